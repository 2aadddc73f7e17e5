//! A board of shapes painted over one another, that changes a shape at a time.

use std::cmp::Reverse;

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Board, Cell, Puzzle};

use crate::canvas::Canvas;
use crate::random::Random;
use crate::shape::{Paints, Shape};
use crate::trial::Design;

/// A region of less than this share of the board is a speck: it looks like an accident.
const SPECK_SHARE: usize = 96;

/// No color should cover more of the board than this.
const MAX_COVER: f64 = 0.6;

#[derive(Clone)]
pub(crate) struct Shapes<'a> {
    canvas: &'a Canvas,
    paints: &'a Paints<'a>,
    background: char,
    /// From the bottom up.
    shapes: Vec<Shape>,
}

impl<'a> Shapes<'a> {
    pub fn new(canvas: &'a Canvas, paints: &'a Paints<'a>, random: &mut Random) -> Self {
        let shapes = (0..random.within(2..=3)).map(|_| Shape::new(paints, random)).collect();
        Self { canvas, paints, background: random.pick(paints.colors), shapes }
    }

    /// The board with one shape added, removed, replaced, raised or altered.
    pub fn changed(&self, random: &mut Random) -> Self {
        let (mut changed, place) = (self.clone(), random.below(self.shapes.len()));
        let shapes = &mut changed.shapes;
        // Removing is likelier than adding, so that a board has no more shapes than it needs.
        match random.below(20) {
            0..3 => shapes.insert(random.below(shapes.len() + 1), Shape::new(self.paints, random)),
            3..7 if shapes.len() > 1 => drop(shapes.remove(place)),
            7..10 => shapes[place] = Shape::new(self.paints, random),
            10 => shapes[place..].rotate_left(1),
            11 => changed.background = random.pick(self.paints.colors),
            _ => shapes[place].change(self.paints, random),
        }
        changed
    }

    fn is_speck(&self, graph: &RegionGraph, region: usize) -> bool {
        (graph.sizes()[region] as usize) < self.canvas.cell_count() / SPECK_SHARE
    }

    /// Gives each speck the color of its largest neighbor. Ties go by color, which keeps any symmetry.
    fn remove_specks(&self, cells: &mut [char]) {
        let Ok(puzzle) = Puzzle::new(&self.canvas.board(cells)) else { return };
        let graph = RegionGraph::new(&puzzle);
        let rank = |&next: &u32| {
            (graph.sizes()[next as usize], Reverse(puzzle.colors()[usize::from(graph.colors()[next as usize])]))
        };
        for (index, cell) in cells.iter_mut().enumerate() {
            let region = graph.region_at(Cell::new(index / puzzle.cols(), index % puzzle.cols()));
            let speck = region.filter(|&region| self.is_speck(&graph, region));
            if let Some((_, Reverse(color))) = speck.and_then(|speck| graph.neighbors(speck).iter().map(rank).max()) {
                *cell = color;
            }
        }
    }
}

impl Design for Shapes<'_> {
    fn board(&self) -> Board {
        let mut cells = vec![self.background; self.canvas.cell_count()];
        self.shapes.iter().for_each(|shape| shape.paint(self.paints, &mut cells));
        self.remove_specks(&mut cells);
        self.canvas.board(&cells)
    }

    fn blemishes(&self, graph: &RegionGraph) -> f64 {
        let mut cover = vec![0; graph.color_count()];
        graph.colors().iter().zip(graph.sizes()).for_each(|(&color, size)| cover[usize::from(color)] += size);
        let unused = self.paints.colors.len().saturating_sub(cover.iter().filter(|&&cells| cells > 0).count());
        let largest = f64::from(cover.iter().copied().fold(0, u32::max)) / f64::from(cover.iter().sum::<u32>());
        let is_uneven = self.paints.colors.len() > 1 && largest > MAX_COVER;
        let has_specks = (0..graph.region_count()).any(|region| self.is_speck(graph, region));
        (unused + usize::from(is_uneven) + usize::from(has_specks)) as f64
    }
}

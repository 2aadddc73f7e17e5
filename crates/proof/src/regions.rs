//! A board's regions, found by a plain flood fill.

use std::collections::BTreeSet;

use floodq_common::{Cell, Puzzle};

pub(crate) struct Regions<'a> {
    pub puzzle: &'a Puzzle,
    /// Each region's first cell.
    pub cells: Vec<Cell>,
    /// Each region's color, as its place in [`Puzzle::colors`].
    pub colors: Vec<usize>,
    pub neighbors: Vec<Vec<usize>>,
    /// The regions of each color, last first: that one is seldom reached, so it soon shows that a color is not finished.
    pub of_color: Vec<Vec<usize>>,
    pub target: Option<usize>,
    of_cell: Vec<Vec<Option<usize>>>,
}

impl<'a> Regions<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Self {
        let mut of_cell = vec![vec![None; puzzle.cols()]; puzzle.rows()];
        let (mut cells, mut colors) = (Vec::new(), Vec::new());
        for first in puzzle.topology().cells() {
            let (Some(color), None) = (number(puzzle, puzzle.color_at(first)), of_cell[first.row][first.col]) else {
                continue;
            };
            let mut open = vec![first];
            while let Some(cell) = open.pop() {
                if puzzle.color_at(cell) == puzzle.color_at(first) && of_cell[cell.row][cell.col].is_none() {
                    of_cell[cell.row][cell.col] = Some(cells.len());
                    open.extend(puzzle.neighbors(cell));
                }
            }
            cells.push(first);
            colors.push(color);
        }
        let mut of_color = vec![Vec::new(); puzzle.colors().len()];
        for (region, &color) in colors.iter().enumerate().rev() {
            of_color[color].push(region);
        }
        let mut neighbors = vec![Vec::new(); cells.len()];
        for cell in puzzle.topology().cells() {
            let Some(region) = of_cell[cell.row][cell.col] else { continue };
            let around = puzzle.neighbors(cell).filter_map(|next| of_cell[next.row][next.col]);
            neighbors[region].extend(around.filter(|&other| other != region));
        }
        for list in &mut neighbors {
            list.sort_unstable();
            list.dedup();
        }
        Self { puzzle, cells, colors, neighbors, of_color, target: number(puzzle, puzzle.target()), of_cell }
    }

    pub fn count(&self) -> usize {
        self.cells.len()
    }

    pub fn at(&self, cell: Cell) -> Option<usize> {
        *self.of_cell.get(cell.row)?.get(cell.col)?
    }
}

/// How two puzzles differ as games, if they do.
pub(crate) fn difference(a: &Puzzle, b: &Puzzle) -> Option<String> {
    if (a.rows(), a.cols()) != (b.rows(), b.cols()) {
        return Some(format!("it has {}x{} cells, not {}x{}", a.rows(), a.cols(), b.rows(), b.cols()));
    }
    // Colors are numbered as they first appear, so their names do not matter.
    if let Some(cell) = a.topology().cells().find(|&cell| number(a, a.color_at(cell)) != number(b, b.color_at(cell))) {
        return Some(format!("the cell at {cell} has another color"));
    }
    let around = |puzzle: &Puzzle, cell| puzzle.neighbors(cell).collect::<BTreeSet<Cell>>();
    if let Some(cell) = a.topology().cells().find(|&cell| around(a, cell) != around(b, cell)) {
        return Some(format!("the cell at {cell} has other neighbors"));
    }
    let settings = [
        (a.rules() != b.rules(), "other rules"),
        ((a.start(), a.has_best_start()) != (b.start(), b.has_best_start()), "another start"),
        (number(a, a.target()) != number(b, b.target()), "another target"),
    ];
    settings.iter().find(|(differs, _)| *differs).map(|(_, what)| format!("it has {what}"))
}

fn number(puzzle: &Puzzle, color: Option<char>) -> Option<usize> {
    puzzle.colors().iter().position(|&known| Some(known) == color)
}

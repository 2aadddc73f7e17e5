//! One position of a board, with a move marked on it.

use floodq_common::colors::shades;
use floodq_common::puzzle::RegionGraph;
use floodq_common::{Cell, Move, Printable, Puzzle};

use crate::frame::Frame;
use crate::picture::{Align, BLACK, GRAY, Picture, Point, Polylines, WHITE, shortened};
use crate::rgb::{Rgb, ink};

/// In a smaller disc than this, a letter cannot be read.
const LEAST_LETTERED: f32 = 7.0;
/// More lines than this between the nodes of a graph would only blacken the picture.
const MOST_LINKS: usize = 20_000;
const LONGEST_SIDE: f32 = 1800.0;

/// A board by itself, about `size` pixels along its longer side.
pub fn board(puzzle: &Puzzle, size: f32) -> Picture {
    let mut painter = Painter::new(puzzle);
    let margin = if painter.frame.outlines.is_tiling() { 0.0 } else { 0.5 };
    let [width, height] = [painter.frame.outlines.width, painter.frame.outlines.height].map(|side| side + 2.0 * margin);
    let side = size.clamp(1.0, LONGEST_SIDE) / width.max(height);
    (painter.frame.side, painter.frame.origin) = (side, [margin * side; 2]);
    let mut picture = Picture::new([width * side, height * side]);
    painter.paint(&mut picture, puzzle, None);
    picture
}

/// Paints the positions of one board.
pub(crate) struct Painter {
    pub frame: Frame,
    colors: Vec<char>,
    shades: Vec<Rgb>,
    links: Vec<[Cell; 2]>,
    /// Whether the graph has too many edges to draw.
    pub omits_links: bool,
}

impl Painter {
    pub fn new(puzzle: &Puzzle) -> Self {
        let mut frame = Frame::new(puzzle);
        let [across, down] = frame.size();
        // Nodes have space between them, and names to show.
        let least = if frame.outlines.is_tiling() { 8.0 } else { 22.0 };
        frame.side = (400.0 / (across * down).sqrt()).clamp(least, 64.0).min(LONGEST_SIDE / across.max(down));
        let links = Some(frame.outlines.links()).filter(|links| links.len() <= MOST_LINKS);
        let (omits_links, links) = (links.is_none(), links.unwrap_or_default());
        Self { frame, colors: puzzle.colors().into(), shades: shades(puzzle), links, omits_links }
    }

    /// How much one position holds, counted in square cells.
    pub fn weight(&self, puzzle: &Puzzle) -> usize {
        let corners: usize = puzzle.topology().cells().map(|cell| self.frame.outlines.corners(cell).len()).sum();
        (corners / 4 + self.links.len()).max(1)
    }

    /// Paints `position`. The region of `step` is outlined, with a disc of the new color on it.
    pub fn paint(&self, picture: &mut Picture, position: &Puzzle, step: Option<Move>) {
        let (frame, graph) = (&self.frame, RegionGraph::new(position));
        let region_of = |cell: &Cell| graph.region_at(*cell);
        let mut cells: Vec<Cell> = position.topology().cells().filter(|cell| region_of(cell).is_some()).collect();
        cells.sort_by_cached_key(|cell| region_of(cell).map(|region| region as u32));
        let regions = || cells.chunk_by(|a, b| region_of(a) == region_of(b)).zip(graph.colors().iter().copied());
        let touched = step.and_then(|step| region_of(&step.cell()));

        match frame.outlines.is_tiling() {
            true => self.paint_lattice(picture, regions(), &cells),
            false => self.paint_graph(picture, position),
        }
        // Each region shows its character, for color-blind eyes. A graph's nodes lie apart, so there each one does.
        let (size, is_tiling) = ((1.1 * frame.inradius()).min(20.0), frame.outlines.is_tiling());
        for (cells, color) in regions().filter(|_| frame.inradius() >= LEAST_LETTERED) {
            if !is_tiling {
                cells.iter().for_each(|&cell| self.letter(picture, frame.center(cell), size, color.into()));
            } else if region_of(&cells[0]) != touched {
                self.letter(picture, frame.safest_point(cells), size, color.into());
            }
        }
        let Some((step, (cells, _))) = step.zip(touched.and_then(|region| regions().nth(region))) else { return };
        let (outline, weight) = (Polylines::from(frame.outline(cells)), (frame.side / 10.0).clamp(1.5, 3.5));
        picture.lines(outline.clone(), WHITE, 2.2 * weight, 1.0);
        picture.lines(outline, BLACK, weight, 1.0);
        let at = if is_tiling { frame.safest_point(cells) } else { frame.center(step.cell()) };
        self.disc(picture, at, (0.72 * frame.inradius()).max(6.0), step.color);
    }

    /// One shape for each color, so that no seams show between cells.
    fn paint_lattice<'a>(&self, picture: &mut Picture, regions: impl Iterator<Item = (&'a [Cell], u8)>, all: &[Cell]) {
        let mut by_color = vec![Polylines::default(); self.shades.len()];
        regions.for_each(|(cells, color)| by_color[usize::from(color)].extend(self.frame.outline(cells)));
        let has_lines = self.frame.inradius() >= LEAST_LETTERED;
        let mut borders = Polylines::default();
        for (loops, &shade) in by_color.into_iter().zip(&self.shades).filter(|(loops, _)| !loops.is_empty()) {
            borders.extend(loops.iter().filter(|_| has_lines));
            picture.fill(loops, shade);
        }
        if has_lines {
            picture.lines(self.frame.mesh(all), WHITE, 1.0, 0.2);
            picture.lines(borders, BLACK, 1.0, 0.35);
        }
    }

    /// One shape for each node, since a small one may lie on top of a large one.
    fn paint_graph(&self, picture: &mut Picture, position: &Puzzle) {
        let frame = &self.frame;
        let color = |cell| position.color_at(cell).and_then(|color| self.number(color));
        let links = self.links.iter().filter(|ends| ends.iter().all(|&cell| color(cell).is_some()));
        let links: Vec<Vec<Point>> = links.map(|ends| ends.map(|cell| frame.center(cell)).into()).collect();
        picture.lines(links, GRAY, (frame.side / 16.0).clamp(0.5, 2.0), 0.8);
        for cell in frame.outlines.drawing_order() {
            picture.fill(vec![frame.polygon(cell)], color(cell).map_or(WHITE, |color| self.shades[color]));
            if frame.inradius() >= LEAST_LETTERED {
                picture.lines(vec![frame.polygon(cell)], BLACK, 1.0, 0.35);
            }
        }
        if frame.inradius() >= LEAST_LETTERED && !self.links.is_empty() {
            for cell in position.topology().cells() {
                let name =
                    position.node_name(cell).map_or_else(|| cell.col.to_string(), |name| Printable(name).to_string());
                let ([x, y], size) = (frame.center(cell), (0.3 * frame.side).clamp(9.0, 13.0));
                let name = shortened(&name, size, 2.0 * frame.side);
                picture.text([x, y + frame.inradius() + 0.8 * size], Align::Center, size, BLACK, &name);
            }
        }
    }

    fn number(&self, color: char) -> Option<usize> {
        self.colors.iter().position(|&known| known == color)
    }

    /// A disc of a color, ringed so that it shows on any other.
    pub fn disc(&self, picture: &mut Picture, at: Point, radius: f32, color: char) {
        let Some(color) = self.number(color) else { return };
        picture.disc(at, radius + 2.6, BLACK);
        picture.disc(at, radius + 1.4, WHITE);
        picture.disc(at, radius, self.shades[color]);
        self.letter(picture, at, (1.45 * radius).min(28.0), color);
    }

    /// Emoji are left out, since they would only repeat the shade.
    fn letter(&self, picture: &mut Picture, at: Point, size: f32, color: usize) {
        let symbol = self.colors[color];
        if symbol.is_ascii() || symbol.is_alphanumeric() {
            picture.text(at, Align::Center, size, ink(self.shades[color]), &symbol.to_string());
        }
    }
}

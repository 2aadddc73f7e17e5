//! One position of a board, with a move marked on it.

use floodq_common::colors::shades;
use floodq_common::puzzle::RegionGraph;
use floodq_common::{Cell, Move, Printable, Puzzle};

use crate::frame::Frame;
use crate::picture::{Align, BLACK, GRAY, Paint, Picture, Point, Polylines, Shape, WHITE, shortened};
use crate::rgb::{Rgb, ink};

/// In a smaller disc than this, a letter cannot be read.
const MIN_LETTERED_RADIUS: f32 = 7.0;
/// More lines than this between the nodes of a graph would only blacken the picture.
const MAX_LINKS: usize = 20_000;
const MAX_SIDE: f32 = 1800.0;
/// The pixels across a panel, and how far they may grow so that its cells can show letters.
const PANEL_SIDES: [f32; 2] = [280.0, 400.0];
const BORDER: Paint = Paint::Stroke { shade: BLACK, width: 1.0, opacity: 0.35 };

/// A board by itself, about `size` pixels along its longer side.
pub fn board(puzzle: &Puzzle, size: f32) -> Picture {
    let mut painter = Painter::new(puzzle);
    let margin = if painter.frame.outlines.is_tiling() { 0.0 } else { 0.5 };
    let [width, height] = [painter.frame.outlines.width, painter.frame.outlines.height].map(|side| side + 2.0 * margin);
    let side = size.clamp(1.0, MAX_SIDE) / width.max(height);
    painter.frame.side = side;
    painter.frame.origin = [margin * side; 2];
    let mut picture = Picture::new([width * side, height * side]);
    painter.paint_whole(&mut picture, puzzle);
    picture
}

/// Paints the positions of one board.
pub(crate) struct Painter {
    pub frame: Frame,
    /// The regions of the board as it began.
    first: RegionGraph,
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
        let [usual, most] = PANEL_SIDES.map(|pixels| pixels / (across * down).sqrt());
        let lettered = (MIN_LETTERED_RADIUS / frame.inradius()).ceil();
        let side = match frame.outlines.is_tiling() {
            true if lettered <= most => usual.max(lettered),
            true => usual.max(8.0),
            // Nodes have space between them, and names to show.
            false => most.max(22.0),
        };
        // Whole pixels keep the sides of squares sharp.
        frame.side = side.min(64.0).floor().min(MAX_SIDE / across.max(down));
        let links = Some(frame.outlines.links()).filter(|links| links.len() <= MAX_LINKS);
        Self {
            frame,
            first: RegionGraph::new(puzzle),
            colors: puzzle.colors().into(),
            shades: shades(puzzle),
            omits_links: links.is_none(),
            links: links.unwrap_or_default(),
        }
    }

    /// How much one position holds, counted in square cells.
    pub fn weight(&self, puzzle: &Puzzle) -> usize {
        let corners: usize = puzzle.topology().cells().map(|cell| self.frame.outlines.corners(cell).len()).sum();
        (corners / 4 + self.links.len()).max(1)
    }

    /// The board as it began, for [`paint`](Self::paint) to draw over. A graph's nodes may overlap, so it has none.
    pub fn stamp(&self, puzzle: &Puzzle) -> Option<Picture> {
        self.frame.outlines.is_tiling().then(|| {
            let mut stamp = Picture::new(self.frame.size());
            self.paint_whole(&mut stamp, puzzle);
            stamp
        })
    }

    /// Paints `position` on a picture that has the stamp. The region of `step` is outlined, with a disc of the new color.
    pub fn paint(&self, picture: &mut Picture, position: &Puzzle, step: Option<Move>) {
        let frame = &self.frame;
        let regions = regions(position);
        let touched = step.and_then(|step| regions.iter().find(|region| region.cells.contains(&step.cell())));
        let mut paints = Vec::new();
        if frame.outlines.is_tiling() {
            picture.shapes.push(Shape::Stamp(frame.origin));
            let is_untouched = |region: &&Region| touched.is_none_or(|touched| touched.cells[0] != region.cells[0]);
            for region in regions.iter().filter(|region| self.has_changed(region)).filter(is_untouched) {
                picture.path(frame.outline(&region.cells), self.region_paints(region.color));
                self.label(picture, region);
            }
            paints.extend(touched.map(|region| Paint::Fill(self.shades[region.color])));
        } else {
            self.paint_whole(picture, position);
        }

        let Some((step, Region { cells, .. })) = step.zip(touched) else { return };
        let width = (frame.side / 10.0).clamp(1.5, 3.5);
        paints.push(Paint::Stroke { shade: WHITE, width: 2.0 * width, opacity: 1.0 });
        paints.push(Paint::Stroke { shade: BLACK, width, opacity: 1.0 });
        picture.path(frame.outline(cells), paints);
        let at = if frame.outlines.is_tiling() { frame.safest_point(cells) } else { frame.center(step.cell()) };
        self.disc(picture, at, (0.72 * frame.inradius()).max(6.0), step.color);
    }

    /// Regions only grow, so one of the same size and color as at first is the same.
    fn has_changed(&self, region: &Region) -> bool {
        self.first.region_at(region.cells[0]).is_none_or(|first| {
            self.first.sizes()[first] as usize != region.cells.len()
                || usize::from(self.first.colors()[first]) != region.color
        })
    }

    fn has_letters(&self) -> bool {
        self.frame.inradius() >= MIN_LETTERED_RADIUS
    }

    fn region_paints(&self, color: usize) -> impl Iterator<Item = Paint> {
        [Paint::Fill(self.shades[color])].into_iter().chain(self.has_letters().then_some(BORDER))
    }

    fn paint_whole(&self, picture: &mut Picture, position: &Puzzle) {
        let regions = regions(position);
        match self.frame.outlines.is_tiling() {
            true => self.paint_lattice(picture, &regions),
            false => self.paint_graph(picture, position),
        }
        for region in &regions {
            self.label(picture, region);
        }
    }

    /// A region shows its character, for color-blind eyes. A graph's nodes lie apart, so there each one does.
    fn label(&self, picture: &mut Picture, Region { cells, color }: &Region) {
        let size = (1.1 * self.frame.inradius()).min(20.0);
        match self.frame.outlines.is_tiling() {
            _ if !self.has_letters() => {}
            true => self.letter(picture, self.frame.safest_point(cells), size, *color),
            false => cells.iter().for_each(|&cell| self.letter(picture, self.frame.center(cell), size, *color)),
        }
    }

    /// One shape for each color, so that no seams show between cells.
    fn paint_lattice(&self, picture: &mut Picture, regions: &[Region]) {
        let mut by_color = vec![Polylines::default(); self.shades.len()];
        for region in regions {
            by_color[region.color].extend(self.frame.outline(&region.cells));
        }
        let mut borders = Polylines::default();
        for (loops, &shade) in by_color.into_iter().zip(&self.shades).filter(|(loops, _)| !loops.is_empty()) {
            borders.extend(loops.iter().filter(|_| self.has_letters()));
            picture.path(loops, [Paint::Fill(shade)]);
        }
        if self.has_letters() {
            let cells: Vec<Cell> = regions.iter().flat_map(|region| &region.cells).copied().collect();
            picture.lines(self.frame.mesh(&cells), WHITE, 1.0, 0.2);
            picture.path(borders, [BORDER]);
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
            let fill = Paint::Fill(color(cell).map_or(WHITE, |color| self.shades[color]));
            picture.path(vec![frame.polygon(cell)], [fill].into_iter().chain(self.has_letters().then_some(BORDER)));
        }
        if self.has_letters() && !self.links.is_empty() {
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

/// Connected cells of one color, row by row.
struct Region {
    cells: Vec<Cell>,
    color: usize,
}

fn regions(position: &Puzzle) -> Vec<Region> {
    let graph = RegionGraph::new(position);
    let empty = |&color: &u8| Region { cells: Vec::new(), color: color.into() };
    let mut regions: Vec<Region> = graph.colors().iter().map(empty).collect();
    for cell in position.topology().cells() {
        if let Some(region) = graph.region_at(cell) {
            regions[region].cells.push(cell);
        }
    }
    regions
}

//! Boards whose cells are not squares: hexagons, diamonds, and maps.

use fastrand::Rng;

use super::page::{self, BLACK, WHITE};
use super::{Canvas, Color, Rect, Shot, between, mix, palette};

/// Hexagons with their points up, or transposed to have flat tops.
#[derive(Clone, Copy, Debug)]
pub struct Hexagons {
    pub seed: u64,
    pub rows: usize,
    pub cols: usize,
    pub width: f32,
    pub has_flat_tops: bool,
    /// Whether the first row is the one that lies half a cell to the right.
    pub starts_shifted: bool,
    /// The color of the lines between cells.
    pub lines: Option<Color>,
}

impl Hexagons {
    pub fn random(seed: u64) -> Self {
        let random = &mut Rng::with_seed(!seed);
        Self {
            seed,
            rows: random.usize(6..=13),
            cols: random.usize(6..=13),
            width: between(random, 20.0, 34.0),
            has_flat_tops: seed % 2 == 1,
            starts_shifted: seed % 4 >= 2,
            lines: [None, Some(BLACK), Some(WHITE)][seed as usize % 3],
        }
    }

    pub fn draw(self) -> Shot {
        let random = &mut Rng::with_seed(self.seed);
        let count = random.usize(4..=6);
        let colors = visible(random, count);
        let (rows, cols, high) = (self.rows as i32, self.cols as i32, 0.866 * self.width);
        let shift = |row: i32| (row + i32::from(self.starts_shifted)).rem_euclid(2) as f32 / 2.0;
        let mut cells: Vec<Vec<_>> =
            (0..rows).map(|_| (0..cols).map(|_| Some(random.usize(..count))).collect()).collect();
        let swap = |x: f32, y: f32| if self.has_flat_tops { (y, x) } else { (x, y) };
        let (width, height) = swap((cols as f32 + 0.5) * self.width, (rows as f32 + 1.0 / 3.0) * high);
        let board = Rect::new(37.0, 61.0, width, height);
        let mut canvas = titled_page(random, board);
        let color_at = |x: f32, y: f32| {
            let (x, y) = swap(x - board.x, y - board.y);
            let near = (-1..=1).flat_map(|down| {
                (-1..=1).map(move |right| ((y / high) as i32 + down, (x / self.width) as i32 + right))
            });
            let distance = |(row, col): (i32, i32)| {
                (x - (col as f32 + 0.5 + shift(row)) * self.width).hypot(y - (row as f32 + 2.0 / 3.0) * high)
            };
            let ((row, col), margin) = nearest(near, distance);
            let color = colors[(*cells.get(usize::try_from(row).ok()?)?.get(usize::try_from(col).ok()?)?)?];
            Some(self.lines.map_or(color, |line| mix(line, color, (margin / 2.0 - 0.3).clamp(0.0, 1.0))))
        };
        canvas.paint(board.grown(2.0), color_at);
        if self.starts_shifted {
            for (row, cells) in cells.iter_mut().enumerate() {
                cells.insert(if row % 2 == 0 { 0 } else { self.cols }, None);
            }
        }
        if self.has_flat_tops {
            cells = (0..cells[0].len()).map(|col| cells.iter().map(|row| row[col]).collect()).collect();
        }
        Shot { canvas, cells, board }
    }
}

/// Patches with black lines between them, each made of the points that are nearest to one site.
pub struct Map {
    pub canvas: Canvas,
    pub board: Rect,
    sites: Vec<[f32; 2]>,
    /// The number of each patch's color.
    pub colors: Vec<usize>,
}

impl Map {
    /// Countries of irregular shape.
    pub fn countries(seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let mut site =
            |index: usize| [index % 6, index / 6].map(|step| 60.0 * step as f32 + between(random, 10.0, 50.0));
        Self::draw(seed, (0..30).map(&mut site).collect())
    }

    /// Squares that stand on a corner, cut in half along the board's edges.
    pub fn diamonds(seed: u64) -> Self {
        let corners = (0..13 * 11).filter(|index| index % 2 == 0);
        Self::draw(seed, corners.map(|index| [index % 13, index / 13].map(|step| 30.0 * step as f32)).collect())
    }

    fn draw(seed: u64, sites: Vec<[f32; 2]>) -> Self {
        let (random, board) = (&mut Rng::with_seed(!seed), Rect::new(40.0, 60.0, 360.0, 300.0));
        let (shades, mut canvas) = (visible(random, 5), titled_page(random, board));
        let colors: Vec<_> = sites.iter().map(|_| random.usize(..5)).collect();
        canvas.paint(board, |x, y| {
            let (site, margin) = nearest_site(&sites, x - board.x, y - board.y);
            Some(mix(BLACK, shades[colors[site]], (margin / 2.0 - 0.6).clamp(0.0, 1.0)))
        });
        Self { canvas, board, sites, colors }
    }

    pub fn patch_at(&self, x: f32, y: f32) -> usize {
        nearest_site(&self.sites, x - self.board.x, y - self.board.y).0
    }
}

fn nearest_site(sites: &[[f32; 2]], x: f32, y: f32) -> (usize, f32) {
    let near = (0..sites.len()).filter(|&site| (sites[site][0] - x).abs().max((sites[site][1] - y).abs()) < 90.0);
    nearest(near, |site| (sites[site][0] - x).hypot(sites[site][1] - y))
}

/// The nearest item, and how much farther the next one is.
fn nearest<T: Copy + Default>(items: impl Iterator<Item = T>, distance: impl Fn(T) -> f32) -> (T, f32) {
    let (mut best, mut first, mut second) = (T::default(), f32::MAX, f32::MAX);
    for item in items {
        let own = distance(item);
        second = second.min(own.max(first));
        if own < first {
            (best, first) = (item, own);
        }
    }
    (best, second - first)
}

/// Colors that show on a white page and beside black lines.
fn visible(random: &mut Rng, count: usize) -> Vec<Color> {
    let is_vivid = |color: &Color| color.iter().any(|one| color.iter().any(|other| one - other > 50.0));
    std::iter::repeat_with(|| palette(random, count)).find(|colors| colors.iter().all(is_vivid)).unwrap()
}

fn titled_page(random: &mut Rng, board: Rect) -> Canvas {
    let mut canvas = Canvas::new(board.width + 90.0, board.height + 110.0, WHITE);
    page::text(&mut canvas, random, Rect::new(board.x, 14.0, 0.7 * board.width, 18.0), BLACK);
    canvas
}

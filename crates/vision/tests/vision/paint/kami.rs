//! Games of folded paper under uneven light.

use fastrand::Rng;

use super::page::{self, WHITE};
use super::{Canvas, Color, Rect, Shot, between, chance, mix};

const PAPERS: [Color; 10] = [
    [226.0, 208.0, 170.0],
    [205.0, 50.0, 55.0],
    [20.0, 140.0, 105.0],
    [235.0, 170.0, 45.0],
    [25.0, 65.0, 95.0],
    [55.0, 45.0, 35.0],
    [70.0, 185.0, 200.0],
    [125.0, 25.0, 70.0],
    [235.0, 110.0, 40.0],
    [150.0, 165.0, 120.0],
];
const BAR: Color = [32.0, 26.0, 16.0];

#[derive(Clone, Copy, Debug)]
pub enum Screen {
    /// 16:9, with the board at the top edge.
    Short,
    /// A margin above the board, whose outer columns lose this share of their width.
    Tall { cropped: f32 },
    /// Margins at the sides.
    Tablet,
}

/// A Kami 2 screenshot that is `width` pixels wide.
pub fn triangles(seed: u64, width: f32, screen: Screen) -> Shot {
    triangles_of(seed, width, screen, |random| (papers(random), random.bool()))
}

/// `level` gives the papers, and whether there are blanks.
pub fn triangles_of(seed: u64, width: f32, screen: Screen, level: impl FnOnce(&mut Rng) -> (Vec<Color>, bool)) -> Shot {
    let random = &mut Rng::with_seed(seed);
    let (column, top, bar) = match screen {
        Screen::Short => (width / 10.0, 0.0, 1.6),
        Screen::Tall { cropped } => (width / (10.0 - 2.0 * cropped), 0.11 * width, 3.0),
        Screen::Tablet => (width / 13.3, 0.0, 1.6),
    };
    let board = Rect::new(width / 2.0 - 5.0 * column, top, 10.0 * column, 28.0 * column / 3f32.sqrt());
    let mut canvas = Canvas::new(width, 2.0 * top + board.height + bar * column, WHITE);
    canvas.shade(canvas.area(), 0.0, backdrop);

    let (papers, blanks) = level(random);
    let cells = regions(random, 29, 10, papers.len(), blanks, 0.58);
    let folds = folds(random, 29 * 10);
    let (screen_width, screen_height) = (canvas.area().width, canvas.area().height);
    canvas.shade(board, 0.0, |x, y| {
        let (col, down) = (((x * 10.0) as usize).min(9), y * 28.0);
        let (row, across) = ((down as usize).min(27), x * 10.0 - col as f32);
        let boundary = if (row + col).is_multiple_of(2) { 1.0 - across } else { across };
        let row = row + usize::from(down - row as f32 > boundary);
        match cells[row][col] {
            Some(paper) => lit(papers[paper], x, y, folds[row * 10 + col], random),
            None => backdrop((board.x + x * board.width) / screen_width, (top + y * board.height) / screen_height),
        }
    });
    let buttons = if matches!(screen, Screen::Tall { .. }) { 3.0 } else { 4.0 };
    let strip = Rect::new(board.x, top + board.height, board.width, bar * column);
    toolbar(&mut canvas, random, strip, buttons / 10.0, &papers);
    Shot { canvas, cells, board }
}

/// A Kami 1 screenshot that is `width` pixels wide.
pub fn squares(seed: u64, width: f32) -> Shot {
    squares_of(seed, width, papers)
}

pub fn squares_of(seed: u64, width: f32, papers: impl FnOnce(&mut Rng) -> Vec<Color>) -> Shot {
    let random = &mut Rng::with_seed(seed);
    let board = Rect::new(0.0, 0.0, width, width * 10.0 / 16.0);
    let bar = between(random, 0.06, 0.13) * width;
    let mut canvas = Canvas::new(width, board.height + bar, BAR);
    let papers = papers(random);
    let cells = regions(random, 10, 16, papers.len(), false, 1.0);
    let folds = folds(random, 160);
    canvas.shade(board, 0.0, |x, y| {
        let (row, col) = (((y * 10.0) as usize).min(9), ((x * 16.0) as usize).min(15));
        lit(papers[cells[row][col].unwrap()], x, y, folds[row * 16 + col], random)
    });
    toolbar(&mut canvas, random, Rect::new(0.0, board.height, width, bar), 0.45, &papers);
    Shot { canvas, cells, board }
}

/// Pastels that run from cream through green to pink, with lilac in one corner.
fn backdrop(x: f32, y: f32) -> Color {
    let middle = mix([242.0, 240.0, 216.0], [206.0, 232.0, 212.0], x);
    let top = mix([238.0, 235.0, 234.0], [198.0, 184.0, 218.0], x.powi(4));
    let bottom = mix([240.0, 212.0, 222.0], [208.0, 219.0, 225.0], x);
    if y < 0.3 { mix(top, middle, y / 0.3) } else { mix(middle, bottom, ((y - 0.3) / 0.62).powi(2).min(1.0)) }
}

fn papers(random: &mut Rng) -> Vec<Color> {
    let mut papers = PAPERS;
    random.shuffle(&mut papers);
    papers[..random.usize(3..=5)].to_vec()
}

fn folds(random: &mut Rng, cells: usize) -> Vec<f32> {
    (0..cells).map(|_| between(random, 0.95, 1.05)).collect()
}

/// Paper with its grain, under a lamp at the top right.
fn lit(paper: Color, x: f32, y: f32, fold: f32, random: &mut Rng) -> Color {
    let light = (1.12 - 0.2 * (1.0 - x).hypot(y)) * fold * between(random, 0.95, 1.05);
    paper.map(|value| (value * light).min(255.0))
}

/// Patches of every color, each around a random cell.
fn regions(
    random: &mut Rng,
    rows: usize,
    cols: usize,
    colors: usize,
    blanks: bool,
    high: f32,
) -> Vec<Vec<Option<usize>>> {
    let count = random.usize(14..50);
    let mut center = |index: usize| {
        let color = Some(index % colors).filter(|_| !(blanks && index >= 2 * colors && chance(random, 0.35)));
        (random.usize(..rows), random.usize(..cols), color)
    };
    let centers: Vec<_> = (0..count).map(&mut center).collect();
    let color = |row: usize, col: usize| {
        let distance = |at: &(usize, usize, _)| (at.0.abs_diff(row) as f32 * high).hypot(at.1.abs_diff(col) as f32);
        centers.iter().min_by(|one, other| distance(one).total_cmp(&distance(other))).unwrap().2
    };
    (0..rows).map(|row| (0..cols).map(|col| color(row, col)).collect()).collect()
}

/// Dark buttons over a share of `strip`, then a swatch of each paper.
fn toolbar(canvas: &mut Canvas, random: &mut Rng, strip: Rect, buttons: f32, papers: &[Color]) {
    let swatch =
        |x: f32| papers[(((x - buttons) / (1.0 - buttons) * papers.len() as f32) as usize).min(papers.len() - 1)];
    canvas.shade(strip, 0.0, |x, _| if x < buttons { BAR } else { swatch(x) });
    let line = Rect::new(
        strip.x + 0.03 * strip.width,
        strip.y + 0.4 * strip.height,
        0.9 * buttons * strip.width,
        strip.width / 30.0,
    );
    page::text(canvas, random, line, WHITE);
}

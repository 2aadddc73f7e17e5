//! Tells paper from the blank cells of a Kami 2 board, where the game's backdrop shows.
//!
//! Cream and white paper come close to the backdrop's colors, but paper has a grain and the backdrop has none.

use floodq_common::Cell;

use super::thresholds::{
    DOUBTFUL_LIKENESS, MIN_BACKDROP_LIGHTNESS, MIN_GRAIN, NEAR, NEAR_IN_PHOTO, PAPER_LIKENESS, PLAIN_BLANK,
};
use crate::candidate::Candidate;
use crate::colors::cell_color::CellColor;
use crate::colors::lab::Lab;
use crate::flaw::Flaw;
use crate::grid::Grid;
use crate::hints::Crop;
use crate::picture::Picture;
use crate::point::Point;
use crate::stats;

/// The backdrop in CIELAB, at even steps from the top left of a 16:9 screen's board to its bottom right.
const BACKDROP: [[[i8; 3]; 5]; 8] = [
    [[93, 2, 0], [93, 0, 1], [91, -1, 1], [86, 3, -7], [70, 18, -17]],
    [[96, -2, 4], [96, -5, 9], [94, -6, 9], [91, -3, 1], [85, 3, -9]],
    [[97, -4, 9], [95, -8, 14], [94, -9, 14], [92, -8, 9], [89, -4, -2]],
    [[95, -3, 9], [94, -8, 14], [92, -11, 15], [91, -12, 11], [89, -9, 2]],
    [[92, 1, 8], [92, -5, 13], [90, -11, 14], [89, -13, 10], [87, -10, 2]],
    [[90, 6, 5], [89, 0, 9], [89, -8, 11], [88, -11, 8], [87, -9, 1]],
    [[88, 11, 2], [87, 6, 5], [87, -3, 6], [88, -7, 4], [87, -7, -1]],
    [[88, 13, -1], [87, 9, 1], [88, 2, 2], [88, -3, 1], [87, -2, -4]],
];
/// The share of the backdrop's height that the table covers.
const TABLE_HEIGHT: f32 = 0.91;

pub struct Papers {
    /// The cells that are not blank.
    pub cells: Vec<Cell>,
    /// The cells that could be either.
    pub doubtful: Vec<Cell>,
}

pub fn find(picture: &Picture, area: Crop, grid: &Grid) -> Papers {
    let (start, end) = (grid.origin, grid.end());
    let is_half = |cell: Cell| [0, grid.size.rows - 1].contains(&cell.row) || grid.is_cut(cell);
    let look = |cell: Cell| {
        let center = grid.center(cell);
        let shade = CellColor::of(&picture.pixels_at(grid.sample_points(cell))).unwrap_or_default().median;
        let on_board = Point::new((center.x - start.x) / (end.x - start.x), (center.y - start.y) / (end.y - start.y));
        // On other screens the backdrop fills the screen, and the board does not.
        let (x, y) = ((center.x - area.x as f32) / area.width as f32, (center.y - area.y as f32) / area.height as f32);
        let distance =
            backdrop(on_board.x, on_board.y).distance(shade).min(backdrop(x, y / TABLE_HEIGHT).distance(shade));
        (cell, distance, grain(picture, center, grid.pitch.x, is_half(cell)))
    };
    let looks: Vec<_> = grid.cells().map(look).collect();
    let usual = stats::median(looks.iter().filter(|look| look.1 > 3.0 * NEAR).map(|look| look.2));
    // In a half cell, the ringing of its edges passes for grain. That is ignored unless some paper is pale.
    let has_pale =
        looks.iter().any(|&(cell, distance, grain)| !is_half(cell) && distance < 3.0 * NEAR && grain > 0.6 * usual);
    let likeness = |&(cell, distance, grain): &(Cell, f32, f32)| {
        let most = if is_half(cell) && !has_pale { 0.7 } else { 2.5 };
        distance / NEAR + if usual < MIN_GRAIN { 1.0 } else { (2.5 * grain / usual).min(most) }
    };
    let cells_where = |holds: &dyn Fn(f32) -> bool| {
        Vec::from_iter(looks.iter().filter(|look| holds(likeness(look))).map(|look| look.0))
    };
    // With no plain blank and much plainly pale paper, a few smoother cells are that paper too.
    let unsure = cells_where(&|likeness| likeness < DOUBTFUL_LIKENESS.end);
    let pale = looks.iter().filter(|look| look.1 < 2.0 * NEAR && likeness(look) >= DOUBTFUL_LIKENESS.end).count();
    if usual >= MIN_GRAIN && pale > 3 * unsure.len() && cells_where(&|likeness| likeness < PLAIN_BLANK).is_empty() {
        return Papers { cells: grid.cells().collect(), doubtful: Vec::new() };
    }
    Papers {
        cells: cells_where(&|likeness| likeness > PAPER_LIKENESS),
        doubtful: cells_where(&|likeness| DOUBTFUL_LIKENESS.contains(&likeness)),
    }
}

/// Makes a color blank if it is the backdrop. In a photograph, noise passes for grain, and the backdrop for paper.
pub fn drop_backdrop(picture: &Picture, candidate: &mut Candidate) {
    let grid = candidate.grid;
    let (start, end) = (grid.origin, grid.end());
    let cells: Vec<_> = candidate.colored_cells().collect();
    let mut looks = vec![Vec::new(); candidate.colors.len()];
    for (cell, color) in cells {
        let (center, shade) = (grid.center(cell), CellColor::of(&picture.pixels_at(grid.sample_points(cell))));
        let expected = backdrop((center.x - start.x) / (end.x - start.x), (center.y - start.y) / (end.y - start.y));
        looks[color].push((shade.unwrap_or_default().median, expected));
    }
    let apart = |one: Lab, other: Lab| (one.a - other.a).hypot(one.b - other.b);
    for (color, looks) in looks.into_iter().enumerate().rev() {
        let own = candidate.colors[color].shade.median;
        let mean = |distance: &dyn Fn(&(Lab, Lab)) -> f32| looks.iter().map(distance).sum::<f32>() / looks.len() as f32;
        let from_backdrop = mean(&|&(seen, expected)| apart(seen, expected));
        if own.l < MIN_BACKDROP_LIGHTNESS || from_backdrop > NEAR_IN_PHOTO {
            continue;
        }
        // Paper has one hue all over, and the backdrop runs through several.
        if from_backdrop < mean(&|&(seen, _)| apart(seen, own)).max(NEAR_IN_PHOTO / 2.0) {
            candidate.make_blank(color);
            candidate.flaws.push(Flaw::Backdrop);
        } else if from_backdrop < NEAR {
            candidate.flaws.push(Flaw::MayBeObstacle(color));
        }
    }
}

/// The backdrop at `x` and `y`, which run from 0 to 1 over the table.
fn backdrop(x: f32, y: f32) -> Lab {
    let between = |share: f32, count: usize| {
        let at = share.clamp(0.0, 0.999) * (count - 1) as f32;
        [(at as usize, 1.0 - at.fract()), (at as usize + 1, at.fract())]
    };
    let mut color = Lab::default();
    for (row, down) in between(y, BACKDROP.len()) {
        for (col, across) in between(x, BACKDROP[0].len()) {
            let [l, a, b] = BACKDROP[row][col].map(f32::from);
            color = color + Lab::new(l, a, b) * (down * across);
        }
    }
    color
}

/// How rough the middle of a cell is, as a share of its brightness. A gradient or an upright edge has no roughness.
fn grain(picture: &Picture, center: Point, width: f32, is_half: bool) -> f32 {
    let (reach, step) =
        ((if is_half { 0.09 } else { 0.15 } * width).max(2.0) as i64, (width / 24.0).round().max(1.0) as i64);
    let gray = |x: i64, y: i64| {
        let pixel = picture.pixel((center.x as i64 + x).try_into().ok()?, (center.y as i64 + y).try_into().ok()?)?;
        Some(0.3 * f32::from(pixel[0]) + 0.59 * f32::from(pixel[1]) + 0.11 * f32::from(pixel[2]))
    };
    let twist = |(x, y): (i64, i64)| {
        let [a, b, c, d] = [gray(x, y)?, gray(x + step, y)?, gray(x, y + step)?, gray(x + step, y + step)?];
        Some((a - b - c + d).abs() / (a + 40.0))
    };
    let offsets = || (-reach..=reach - step).step_by((step as usize).div_ceil(2));
    let twists: Vec<_> = offsets().flat_map(|y| offsets().map(move |x| (x, y))).filter_map(twist).collect();
    twists.iter().sum::<f32>() / twists.len().max(1) as f32
}

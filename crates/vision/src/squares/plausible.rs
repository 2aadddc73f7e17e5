//! Tells boards from other things that lie on a grid: logos, menus, tables, QR codes.

use floodq_common::limits::MAX_CELLS;

use super::KAMI_1;
use crate::cluster::DISTINCT;
use crate::doubt::Doubt;
use crate::sight::Sight;
use crate::{Crop, Geometry, Hints, Size, stats};

/// The most cells from one beat of a rhythm to the next.
const LONGEST_RHYTHM: usize = 20;

/// Whether a board could have this shape. A row of buttons could not.
pub fn shape(geometry: &Geometry) -> bool {
    let Size { rows, cols } = geometry.size;
    rows.min(cols) >= 3 && rows.max(cols) <= 6 * rows.min(cols) && rows * cols <= MAX_CELLS
}

/// Whether the cells are mostly clear, and share their colors.
pub fn cells(sight: &Sight) -> bool {
    let cells = sight.cells.len();
    sight.doubtful.len() * 4 <= cells && sight.colors.len() * 3 <= cells * 2 + 3
}

/// The sight, with any doubts about its being a board, unless it plainly is none.
pub fn board(mut sight: Sight, area: Crop, hints: &Hints) -> Option<Sight> {
    let (Size { rows, cols }, pitch) = (sight.geometry.size, sight.geometry.pitch);
    let borders = sight.borders();
    if !cells(&sight) || borders < 2 * sight.doubtful.len() + 2 {
        return None;
    }
    if sight.geometry.size != KAMI_1 && repeats(&sight) {
        sight.doubts.push(Doubt::Repeats);
    }
    let vivid = sight.colors.iter().filter(|color| !color.shade.median.is_gray()).count();
    let few_colors = hints.colors.is_none() && sight.colors.len() < 3;
    let is_tiny = sight.geometry.cell_area() * ((rows * cols) as f32) < 0.015 * area.width as f32 * area.height as f32;
    let oddities = [
        few_colors,
        is_tiny,
        is_tiny && sight.corners() < 20,
        hints.colors.is_none() && vivid == 0,
        sight.corners() < 8,
        rows.max(cols) > 2 * rows.min(cols),
        !(0.85..1.18).contains(&(pitch.x / pitch.y)),
        pitch.x.min(pitch.y) < 7.0,
        sight.doubts.iter().any(Doubt::is_about_size),
        sight.doubts.contains(&Doubt::Repeats),
        sight.separation < DISTINCT,
        sight.doubtful.len() * 10 > borders,
    ];
    // Each of these happens on real boards, but seldom with another.
    let most = if sight.corners() >= 40 && !few_colors && sight.doubtful.len() * 20 < borders { 2 } else { 1 };
    if oddities.into_iter().filter(|&odd| odd).count() > most || sight.corners() == 0 {
        return None;
    }
    if sight.corners() < 4 {
        sight.doubts.push(Doubt::FewRegions);
    }
    if hints.colors.is_none() && pitch.x.min(pitch.y) < 12.0 && sight.colors.iter().any(|color| color.spread > 3.5) {
        sight.doubts.push(Doubt::Blurred);
    }
    if has_patch(&sight) {
        sight.doubts.push(Doubt::Covered);
    }
    Some(sight)
}

/// Whether the borders come in a rhythm. Then the lattice is too fine, and has gaps or patterns for cells.
fn repeats(sight: &Sight) -> bool {
    let Size { rows, cols } = sight.geometry.size;
    [(rows, 1, 0), (cols, 0, 1)].into_iter().any(|(lines, down, right)| {
        let mut borders = vec![0.0; lines];
        for cell in sight.geometry.cells().filter(|&cell| sight.differs(cell, -down, -right)) {
            borders[if down > 0 { cell.row } else { cell.col }] += 1.0;
        }
        let periods = 2..=(lines / 3).min(LONGEST_RHYTHM);
        // On a real board, cells differ more the farther apart they are.
        let unlike = |lag: usize| {
            let pairs = sight.geometry.cells().filter(|cell| lag <= if down > 0 { cell.row } else { cell.col });
            stats::share(pairs, |cell| sight.differs(cell, -down * lag as isize, -right * lag as isize))
        };
        let (mut most, noise) = (unlike(1), ((rows * cols) as f32).sqrt().recip());
        let mut recurs = |lag: usize| {
            let unlike = unlike(lag);
            most = most.max(unlike);
            unlike < 0.6 * most - noise
        };
        periods.into_iter().any(|period| has_beat(&borders[1..], period) || recurs(period))
    })
}

/// Whether one line of each `period` has far more borders than another, time after time.
fn has_beat(borders: &[f32], period: usize) -> bool {
    let bars: Vec<_> = borders.chunks_exact(period).filter(|bar| bar.iter().any(|&count| count > 0.0)).collect();
    let total = |beat: usize| bars.iter().map(|bar| bar[beat]).sum::<f32>();
    let ends = stats::best(0..period, |&beat| total(beat)).zip(stats::best(0..period, |&beat| -total(beat)));
    bars.len() >= 4
        && ends.is_some_and(|(loud, quiet)| stats::share(&bars, |bar| bar[loud] > 2.0 * bar[quiet] + 1.0) > 0.8)
}

/// Whether one color is nothing but a solid rectangle inside a busy board, as a dialog would be.
fn has_patch(sight: &Sight) -> bool {
    let Size { rows, cols } = sight.geometry.size;
    let is_patch = |color: usize| {
        let cells = sight.geometry.cells().zip(&sight.cells).filter(|(_, label)| **label == Some(color));
        let (mut top, mut left, mut bottom, mut right, mut count) = (rows, cols, 0, 0, 0);
        for (cell, _) in cells {
            (top, left) = (top.min(cell.row), left.min(cell.col));
            (bottom, right, count) = (bottom.max(cell.row + 1), right.max(cell.col + 1), count + 1);
        }
        // A young flood may be a rectangle, but not one that runs the whole width or height.
        let may_be_flood = (top, left) == (0, 0) && bottom < rows && right < cols;
        count >= 4 && !may_be_flood && count * 10 >= (bottom - top) * (right - left) * 9
    };
    sight.geometry.size != KAMI_1 && (0..sight.colors.len()).any(is_patch)
}

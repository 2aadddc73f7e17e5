//! Tells boards from other things that lie on a grid: logos, menus, tables, QR codes.

use floodq_common::limits::MAX_CELLS;

use super::thresholds::{
    BLURRED_PITCH, BLURRED_SPREAD, FEW_CORNERS, FEW_CORNERS_IF_TINY, MAX_PERIOD, MAX_STRETCH, MIN_CORNERS, RECURS,
    SURE_CORNERS, TINY, TINY_PITCH,
};
use crate::candidate::Candidate;
use crate::colors::thresholds::DISTINCT;
use crate::flaw::Flaw;
use crate::games::KAMI_1;
use crate::grid::{Grid, Shifts};
use crate::hints::{Crop, Hints, Size};
use crate::stats;

/// Whether a board could have this shape. A row of buttons could not.
pub fn shape(grid: &Grid) -> bool {
    let Size { rows, cols } = grid.size;
    rows.min(cols) >= 3 && rows.max(cols) <= MAX_STRETCH * rows.min(cols) && rows * cols <= MAX_CELLS
}

/// Whether the cells are mostly clear, and share their colors.
pub fn cells(candidate: &Candidate) -> bool {
    let cells = candidate.cells.len();
    candidate.doubtful.len() * 4 <= cells && candidate.colors.len() * 3 <= cells * 2 + 3
}

/// The candidate, with any doubts about its being a board, unless it plainly is none.
pub fn board(mut candidate: Candidate, area: Crop, hints: &Hints) -> Option<Candidate> {
    let (Size { rows, cols }, pitch) = (candidate.grid.size, candidate.grid.pitch);
    let borders = candidate.borders();
    if !cells(&candidate) || borders < 2 * candidate.doubtful.len() + 2 {
        return None;
    }
    if !KAMI_1.contains(&candidate.grid.size) && repeats(&candidate) {
        candidate.flaws.push(Flaw::Repeats);
    }
    let few_colors = hints.colors.is_none() && candidate.colors.len() < 3;
    let is_tiny = candidate.grid.cell_area() * ((rows * cols) as f32) < TINY * area.width as f32 * area.height as f32;
    let warning_signs = [
        few_colors,
        is_tiny,
        is_tiny && candidate.corners() < FEW_CORNERS_IF_TINY,
        hints.colors.is_none() && candidate.vivid_colors() == 0,
        candidate.corners() < FEW_CORNERS,
        rows.max(cols) > 2 * rows.min(cols),
        !(0.85..1.18).contains(&(pitch.x / pitch.y)),
        pitch.x.min(pitch.y) < TINY_PITCH,
        // The strokes of block letters are nearly even too.
        candidate.grid.shifts != [Shifts::NONE; 2] && candidate.colors.len() < 4,
        candidate.flaws.iter().any(Flaw::is_about_size),
        candidate.flaws.contains(&Flaw::Repeats),
        candidate.separation < DISTINCT,
        candidate.doubtful.len() * 10 > borders,
    ];
    // Each of these happens on real boards, but seldom with another.
    let most = if candidate.corners() >= SURE_CORNERS && !few_colors && candidate.doubtful.len() * 20 < borders {
        2
    } else {
        1
    };
    if warning_signs.into_iter().filter(|&sign| sign).count() > most || candidate.corners() == 0 {
        return None;
    }
    if candidate.corners() < MIN_CORNERS {
        candidate.flaws.push(Flaw::FewRegions);
    }
    if hints.colors.is_none()
        && pitch.x.min(pitch.y) < BLURRED_PITCH
        && candidate.colors.iter().any(|color| color.spread > BLURRED_SPREAD)
    {
        candidate.flaws.push(Flaw::Blurred);
    }
    if has_solid_rectangle(&candidate) {
        candidate.flaws.push(Flaw::Covered);
    }
    Some(candidate)
}

/// Whether the borders repeat with a period. Then the lattice is too fine, and has gaps or patterns for cells.
fn repeats(candidate: &Candidate) -> bool {
    let Size { rows, cols } = candidate.grid.size;
    [(rows, 1, 0), (cols, 0, 1)].into_iter().any(|(lines, down, right)| {
        let mut borders = vec![0.0; lines];
        for cell in candidate.grid.cells().filter(|&cell| candidate.differs(cell, -down, -right)) {
            borders[if down > 0 { cell.row } else { cell.col }] += 1.0;
        }
        let periods = 2..=(lines / 3).min(MAX_PERIOD);
        // On a real board, cells differ more the farther apart they are.
        let unlike = |lag: usize| {
            let pairs = candidate.grid.cells().filter(|cell| lag <= if down > 0 { cell.row } else { cell.col });
            stats::share(pairs, |cell| candidate.differs(cell, -down * lag as isize, -right * lag as isize))
        };
        let (mut most, noise) = (unlike(1), ((rows * cols) as f32).sqrt().recip());
        let mut recurs = |lag: usize| {
            let unlike = unlike(lag);
            most = most.max(unlike);
            unlike < RECURS * most - noise
        };
        periods.into_iter().any(|period| has_period(&borders[1..], period) || recurs(period))
    })
}

/// Whether one line of each `period` has far more borders than another, time after time.
fn has_period(borders: &[f32], period: usize) -> bool {
    let periods_seen: Vec<_> =
        borders.chunks_exact(period).filter(|counts| counts.iter().any(|&count| count > 0.0)).collect();
    let total = |phase: usize| periods_seen.iter().map(|counts| counts[phase]).sum::<f32>();
    let ends = stats::best(0..period, |&phase| total(phase)).zip(stats::best(0..period, |&phase| -total(phase)));
    periods_seen.len() >= 4
        && ends.is_some_and(|(busiest, emptiest)| {
            stats::share(&periods_seen, |counts| counts[busiest] > 2.0 * counts[emptiest] + 1.0) > 0.8
        })
}

/// Whether one color is nothing but a solid rectangle inside a busy board, as a dialog would be.
fn has_solid_rectangle(candidate: &Candidate) -> bool {
    let Size { rows, cols } = candidate.grid.size;
    let is_rectangle = |color: usize| {
        let cells = candidate.grid.cells().zip(&candidate.cells).filter(|(_, label)| **label == Some(color));
        let (mut top, mut left, mut bottom, mut right, mut count) = (rows, cols, 0, 0, 0);
        for (cell, _) in cells {
            (top, left) = (top.min(cell.row), left.min(cell.col));
            (bottom, right, count) = (bottom.max(cell.row + 1), right.max(cell.col + 1), count + 1);
        }
        // A young flood may be a rectangle, but not one that runs the whole width or height.
        let may_be_flood = (top, left) == (0, 0) && bottom < rows && right < cols;
        count >= 4 && !may_be_flood && count * 10 >= (bottom - top) * (right - left) * 9
    };
    !KAMI_1.contains(&candidate.grid.size) && (0..candidate.colors.len()).any(is_rectangle)
}

//! Reads the board's corner cells where a tall phone leaves only their tips in view.
//!
//! A tip of a few pixels is blurred with the bar or the bezel beside it. It must not make a color of its own.

use floodq_common::Cell;

use super::thresholds::{SAME, SLIVER, SLIVER_SHARES, SLIVER_SLACK};
use crate::candidate::Candidate;
use crate::colors::lab::{self, Rgb, contrast};
use crate::grid::Grid;
use crate::picture::Picture;
use crate::point::Point;
use crate::stats;

pub fn is_sliver(grid: &Grid, cell: Cell) -> bool {
    let is_cut = match grid.lattice.touches_left(cell) {
        true => cell.col == 0 && grid.hidden[0] > SLIVER,
        false => cell.col + 1 == grid.size.cols && grid.hidden[1] > SLIVER,
    };
    is_cut && [0, grid.size.rows - 1].contains(&cell.row)
}

/// Makes the slivers blank, so that they take no part in sorting the colors.
pub fn leave_out(candidate: &mut Candidate) {
    let grid = candidate.grid;
    for cell in grid.cells().filter(|&cell| is_sliver(&grid, cell)) {
        candidate.cells[grid.index(cell)] = None;
    }
}

/// Gives each sliver the color of its one neighbor, unless it plainly shows another.
pub fn fill_in(picture: &Picture, candidate: &mut Candidate) {
    let grid = candidate.grid;
    for cell in grid.cells().filter(|&cell| is_sliver(&grid, cell)) {
        let Some(neighbor) = grid.neighbors(cell).next() else { continue };
        let beside = picture.pixels_at(grid.sample_points(neighbor));
        let beside = [0, 1, 2].map(|channel| stats::median(beside.iter().map(|pixel| f32::from(pixel[channel]))));
        let pixels = pixels_of(picture, &grid, cell);
        let showing = |color: Rgb| stats::share(&pixels, |pixel| contrast(pixel.map(f32::from), color) < 1.5 * SAME);
        let shown = |&color: &usize| showing(lab::to_rgb(candidate.colors[color].shade.median));
        let is_like_neighbor = showing(beside) > SLIVER_SHARES[0];
        let other = stats::best(0..candidate.colors.len(), shown)
            .filter(|color| !is_like_neighbor && shown(color) > SLIVER_SHARES[1]);
        candidate.cells[grid.index(cell)] = other.or(candidate.cells[grid.index(neighbor)]);
        candidate.doubtful.remove(&cell);
        candidate.doubtful.extend((!is_like_neighbor).then_some(cell));
    }
}

/// The pixels of a sliver. The lattice may lie a few pixels too far out, so they are taken from where the bar ends.
fn pixels_of(picture: &Picture, grid: &Grid, cell: Cell) -> Vec<[u8; 3]> {
    let (edge, inward) = if cell.row == 0 { (grid.origin.y, 1.0) } else { (grid.end().y, -1.0) };
    let max_depth = (SLIVER_SLACK * grid.pitch.y) as u16;
    let bar_depth = |col: usize| {
        let x = grid.at(col as f32 + 0.5, 0.0).x;
        let pixel = |depth: f32| Some(picture.pixel_at(Point::new(x, edge + inward * depth))?.map(f32::from));
        let bar = pixel(-f32::from(max_depth));
        let is_bar =
            |&depth: &u16| pixel(f32::from(depth) + 0.5).zip(bar).is_some_and(|(own, bar)| contrast(own, bar) < SAME);
        (0..max_depth).take_while(is_bar).count() as f32
    };
    // Blanks, and paper above its own swatch, look like more of the bar.
    let shift = inward * stats::quantile((1..grid.size.cols.saturating_sub(1)).map(bar_depth), 0.25);
    picture.pixels_at(grid.points_in(cell, 0.8, 8).into_iter().map(|point| point.plus(0.0, shift)))
}

//! Finds a board whose size the user has given.

use floodq_common::Lattice;

use super::block::Side;
use super::choose::{Proposal, look, score};
use super::thresholds::FINALISTS;
use super::{complete, extent, plausible};
use crate::candidate::Candidate;
use crate::flaw::Flaw;
use crate::grid::Grid;
use crate::hints::{Crop, Hints, Size};
use crate::picture::Picture;
use crate::point::Point;
use crate::work_image::WorkImage;
use crate::{fit, stats};

/// The board, given that it has `size`. `unaided` is what was found without knowing that.
pub fn find(
    picture: &Picture,
    image: &WorkImage,
    proposals: &[Proposal],
    unaided: Option<Candidate>,
    size: Size,
    hints: &Hints,
) -> Option<Candidate> {
    let unaided = match unaided {
        Some(mut candidate) if candidate.grid.size == size => {
            candidate.flaws.retain(|doubt| !doubt.is_about_size());
            return Some(candidate);
        }
        other => other,
    };
    let clear = unaided.filter(|unaided| unaided.doubt_count() == 0);
    let window = |proposal: &Proposal| Some(proposal.scan.grid(extent::window(proposal.scan, proposal.block, size)?));
    let places = proposals
        .iter()
        .take(FINALISTS)
        .flat_map(|proposal| [window(proposal), Some(divide(proposal.grid.bounds(), size))]);
    let candidates =
        places.flatten().chain([divide(image.area, size)]).filter_map(|place| look(picture, image, place, hints));
    let is_board = |candidate: &Candidate| {
        let pitch = candidate.grid.pitch;
        (0.4..2.5).contains(&(pitch.x / pitch.y)) && plausible::cells(candidate) && candidate.borders() > 0 && !takes_in_page(candidate)
            // Where a board is plain to see, a finer grid in one corner of it is not what the user means.
            && clear.as_ref().is_none_or(|clear| clear.grid.share_within(&candidate.grid) > 0.5)
    };
    let mut candidate =
        stats::best(candidates.filter(is_board).filter_map(|candidate| fit::check(picture, candidate)), score)?;
    candidate.flaws.extend(clear.map(|unaided| Flaw::OtherSize(unaided.grid.size)));
    Some(candidate)
}

/// Whether most of an outer row or column has a color that the board has nowhere but along its rim.
fn takes_in_page(candidate: &Candidate) -> bool {
    let (grid, Size { rows, cols }) = (&candidate.grid, candidate.grid.size);
    let is_mixed = |cells: &[Option<usize>]| cells.iter().any(|&color| color != cells[0]);
    let row = |row: usize| candidate.cells[row * cols..][..cols].to_vec();
    let col = |col: usize| candidate.cells.iter().skip(col).step_by(cols).copied().collect::<Vec<_>>();
    let (mixed_rows, mixed_cols): (Vec<_>, Vec<_>) =
        ((0..rows).map(|at| is_mixed(&row(at))).collect(), (0..cols).map(|at| is_mixed(&col(at))).collect());
    let mut is_in_play = vec![false; candidate.colors.len()];
    for (cell, color) in candidate.colored_cells() {
        let is_inner = (1..rows - 1).contains(&cell.row) && (1..cols - 1).contains(&cell.col);
        is_in_play[color] |= is_inner && mixed_rows[cell.row] && mixed_cols[cell.col];
    }
    let is_foreign = |cell| candidate.cells[grid.index(cell)].is_some_and(|color| !is_in_play[color]);
    rows.min(cols) >= 5
        && Side::ALL.into_iter().any(|side| stats::share(complete::border(grid, side), is_foreign) > 0.6)
}

fn divide(area: Crop, size: Size) -> Grid {
    Grid { fill: Point::new(0.8, 0.8), ..Grid::filling(area, Lattice::Squares, size) }
}

//! Finds a board whose size the user has given.

use floodq_common::Lattice;

use super::choose::{Proposal, look, score};
use super::thresholds::FINALISTS;
use super::{extent, plausible};
use crate::candidate::Candidate;
use crate::flaw::Flaw;
use crate::grid::Grid;
use crate::hints::{Crop, Hints, Size};
use crate::picture::Picture;
use crate::point::Point;
use crate::stats;
use crate::work_image::WorkImage;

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
    let divided = divide(image.area, size);
    let window = |proposal: &Proposal| Some(proposal.scan.grid(extent::window(proposal.scan, proposal.block, size)?));
    let places = proposals
        .iter()
        .take(FINALISTS)
        .flat_map(|proposal| [window(proposal), Some(divide(proposal.grid.bounds(), size))]);
    let candidates = places.flatten().chain([divided]).filter_map(|place| look(picture, image, place, hints));
    // With a crop too, the user has said where every cell is.
    let is_given = |candidate: &Candidate| hints.crop.is_some() && candidate.grid == divided;
    let fitting =
        candidates.filter(|candidate| is_given(candidate) || (plausible::cells(candidate) && candidate.borders() > 0));
    let mut candidate = stats::best(fitting, score)?;
    let clear = unaided.filter(|unaided| unaided.doubt_count() == 0 && !is_given(&candidate));
    candidate.flaws.extend(clear.map(|unaided| Flaw::OtherSize(unaided.grid.size)));
    Some(candidate)
}

fn divide(area: Crop, size: Size) -> Grid {
    Grid { fill: Point::new(0.8, 0.8), ..Grid::filling(area, Lattice::Squares, size) }
}

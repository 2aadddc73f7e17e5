//! Reads the blocks that may be the board, and picks one.

use super::block::{Block, Side};
use super::scan::Scan;
use super::thresholds::{
    APART, CONTENDER, FEW_CELLS, FINALISTS, FLAW_PENALTY, MISSING_OUTLINE, REPEATS_PENALTY, RIVAL,
};
use super::{beyond, complete, extent, misfits, plausible};
use crate::candidate::Candidate;
use crate::flaw::Flaw;
use crate::grid::Grid;
use crate::hints::Hints;
use crate::picture::Picture;
use crate::point::Point;
use crate::work_image::WorkImage;
use crate::{fit, stats};

/// A block that may be the board.
pub struct Proposal<'a> {
    pub scan: &'a Scan<'a>,
    pub block: Block,
    pub grid: Grid,
    /// What [`score`] is likely to be.
    pub estimate: f32,
}

/// How much of the picture so many borders between cells account for.
///
/// Halving the pitch doubles the borders, so cells must weigh more than their width for the true pitch to win.
/// Of two pitches that fit alike, the one with squarer cells wins.
pub fn explained(borders: f32, grid: &Grid) -> f32 {
    let Point { x, y } = grid.pitch;
    borders * x.min(y).powf(2.2) / x.max(y).sqrt()
}

/// What a candidate explains, less what it leaves in doubt.
pub fn score(candidate: &Candidate) -> f32 {
    let penalty = |doubt: &Flaw| if *doubt == Flaw::Repeats { REPEATS_PENALTY } else { FLAW_PENALTY };
    let clear = candidate.borders() as f32 - 4.0 * candidate.doubtful.len() as f32;
    explained(clear, &candidate.grid) * candidate.flaws.iter().map(penalty).product::<f32>()
}

pub fn look(picture: &Picture, image: &WorkImage, grid: Grid, hints: &Hints) -> Option<Candidate> {
    let mut candidate = Candidate::of(picture, grid, hints.colors)?;
    candidate.doubtful.extend(misfits::find(image, &candidate));
    Some(candidate)
}

/// Reads a grid that no scan vouches for.
pub fn read_grid(picture: &Picture, image: &WorkImage, grid: Grid, hints: &Hints) -> Option<Candidate> {
    let mut candidate = look(picture, image, grid, hints)?;
    let mut unfinished = fit::continuing_sides(picture, &candidate);
    unfinished.extend(candidate.cut_sides(image.area));
    unfinished.extend(beyond::open_sides(picture, &candidate));
    unfinished.sort_unstable();
    unfinished.dedup();
    candidate.flaws.extend(unfinished.into_iter().map(Flaw::GoesOn));
    fit::check(picture, plausible::board(candidate, image.area, hints)?)
}

/// The candidate with its outer lines corrected, and with a flaw if something may still cover one.
pub fn completed(picture: &Picture, image: &WorkImage, candidate: Candidate, hints: &Hints) -> Candidate {
    let mut candidate = with_outer_lines(picture, image, candidate, hints);
    for flaw in beyond::signs_of_cover(picture, image.area, &candidate) {
        candidate.add_flaw(flaw);
    }
    candidate
}

/// The candidate with its outer lines corrected, if that reads better.
fn with_outer_lines(picture: &Picture, image: &WorkImage, candidate: Candidate, hints: &Hints) -> Candidate {
    let read = |grid: Option<Grid>| read_grid(picture, image, grid?, hints);
    let size_flaws = |candidate: &Candidate| candidate.flaws.iter().filter(|flaw| flaw.is_about_size()).count();
    let candidate = unframed(picture, image, candidate, hints);
    let Some(mut whole) = read(complete::grid(picture, image.area, &candidate)) else { return candidate };
    // What was seen past a side that has not moved is still there.
    let (old, new) = (candidate.grid, whole.grid);
    let moves = [
        new.origin.x - old.origin.x,
        new.end().x - old.end().x,
        new.origin.y - old.origin.y,
        new.end().y - old.end().y,
    ];
    for (side, pixels) in Side::ALL.into_iter().zip(moves) {
        let flaw = Flaw::GoesOn(side.name());
        whole.flaws.extend(
            (pixels.abs() < 1.0 && candidate.flaws.contains(&flaw) && !whole.flaws.contains(&flaw)).then_some(flaw),
        );
    }
    let is_better = size_flaws(&whole) <= size_flaws(&candidate) || whole.score() > candidate.score();
    if is_better { unframed(picture, image, whole, hints) } else { candidate }
}

/// The candidate without a frame that fits its lattice, or with a flaw if what is inside does not read.
fn unframed(picture: &Picture, image: &WorkImage, candidate: Candidate, hints: &Hints) -> Candidate {
    match complete::without_frame(&candidate) {
        Some(inner) if !candidate.flaws.iter().any(|flaw| matches!(flaw, Flaw::GoesOn(_))) => {
            let flaws = [&candidate.flaws[..], &[Flaw::NoOutline]].concat();
            read_grid(picture, image, inner, hints).unwrap_or(Candidate { flaws, ..candidate })
        }
        _ => candidate,
    }
}

/// Reads the proposals, which come best first, and picks the board.
pub fn choose(picture: &Picture, image: &WorkImage, proposals: &[Proposal], hints: &Hints) -> Option<Candidate> {
    let read = |proposal: &Proposal| {
        let mut candidate = look(picture, image, proposal.grid, hints)?;
        let unfinished = extent::unfinished_sides(proposal.scan, proposal.block);
        candidate.flaws.extend(unfinished.into_iter().map(|side| Flaw::GoesOn(side.name())));
        if extent::missing_outline(proposal.scan, proposal.block) > MISSING_OUTLINE {
            candidate.flaws.push(Flaw::NoOutline);
        }
        // Among so few cells, a mixed one has no others of its color to give it away.
        if proposal.block.area() <= FEW_CELLS && !proposal.scan.is_flat(proposal.block) {
            candidate.flaws.push(Flaw::FewRegions);
        }
        fit::check(picture, plausible::board(candidate, image.area, hints)?)
    };
    let mut candidates: Vec<Candidate> = Vec::new();
    let mut allowance = FINALISTS;
    for proposal in proposals {
        let leader = stats::best(&candidates, |candidate| score(candidate));
        let could_matter = leader.is_none_or(|leader| {
            let is_apart = proposal.grid.share_within(&leader.grid) < APART;
            proposal.estimate > if is_apart { RIVAL } else { CONTENDER } * score(leader)
        });
        if could_matter && allowance > 0 {
            allowance -= 1;
            candidates.extend(read(proposal));
        }
    }
    let mut candidate = stats::best(&candidates, |candidate| score(candidate))?.clone();
    if !candidate.flaws.iter().any(|flaw| matches!(flaw, Flaw::GoesOn(_))) {
        candidate.flaws.extend(fit::continuing_sides(picture, &candidate).into_iter().map(Flaw::GoesOn));
    }
    let mut candidate = completed(picture, image, candidate, hints);
    let apart =
        candidates.iter().filter(|other| other.grid.share_within(&candidate.grid) < APART && !is_palette(other));
    let rival = stats::best(apart, |other| score(other)).filter(|rival| score(rival) > RIVAL * score(&candidate));
    candidate.flaws.extend(rival.map(|rival| Flaw::SecondBoard(rival.grid.bounds())));
    let fuller = candidates.iter().find(|other| shows_more(other, &candidate)).map(|other| other.grid.size);
    candidate.flaws.extend(fuller.map(Flaw::MayBe));
    Some(candidate)
}

/// Whether this is one row of buttons, all unlike, among bars of one color each.
fn is_palette(candidate: &Candidate) -> bool {
    let rows = candidate.cells.chunks(candidate.grid.size.cols);
    let mixed = Vec::from_iter(rows.filter(|row| row.iter().any(|cell| *cell != row[0])));
    matches!(mixed[..], [row] if (1..row.len()).all(|col| !row[..col].contains(&row[col])))
}

/// Whether `other` is as clear a reading of the same place as `chosen`, with more in it.
fn shows_more(other: &Candidate, chosen: &Candidate) -> bool {
    let (inner, outer) = (&chosen.grid, &other.grid);
    let is_larger =
        (0.9..1.1).contains(&(outer.cell_area() / inner.cell_area())) && other.doubtful.len() <= chosen.doubtful.len();
    let is_finer = other.doubt_count() == 0
        && other.colors.len() >= chosen.colors.len()
        && other.regions().len() > chosen.regions().len();
    inner.share_within(outer) > 0.9 && other.cells.len() > chosen.cells.len() && (is_larger || is_finer)
}

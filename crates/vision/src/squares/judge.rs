//! Reads the blocks that may be the board, and picks one.

use super::block::Block;
use super::survey::Survey;
use super::{extent, misfits, plausible};
use crate::doubt::Doubt;
use crate::plane::Plane;
use crate::sight::Sight;
use crate::{Geometry, Hints, Picture, Point, stats};

/// How many blocks are read in full.
pub const FINALISTS: usize = 14;
/// A second board is worth a warning if it explains this share of what the first does.
const RIVAL: f32 = 0.2;

/// A block that may be the board.
pub struct Guess<'a> {
    pub survey: &'a Survey<'a>,
    pub block: Block,
    pub geometry: Geometry,
    /// What [`worth`] is likely to be.
    pub promise: f32,
}

/// How much of the picture so many borders between cells account for.
///
/// Halving the pitch doubles the borders, so cells must weigh more than their width for the true pitch to win.
/// Of two pitches that fit alike, the one with squarer cells wins.
pub fn explained(borders: f32, geometry: &Geometry) -> f32 {
    let Point { x, y } = geometry.pitch;
    borders * x.min(y).powf(2.2) / x.max(y).sqrt()
}

/// What a sight explains, less what it leaves in doubt.
pub fn worth(sight: &Sight) -> f32 {
    let penalty = |doubt: &Doubt| if *doubt == Doubt::Repeats { 0.1 } else { 0.7 };
    let clear = sight.borders() as f32 - 4.0 * sight.doubtful.len() as f32;
    explained(clear, &sight.geometry) * sight.doubts.iter().map(penalty).product::<f32>()
}

pub fn look(picture: &Picture, plane: &Plane, geometry: Geometry, hints: &Hints) -> Option<Sight> {
    let mut sight = Sight::of(picture, geometry, hints.colors)?;
    sight.doubtful.extend(misfits::find(plane, &sight));
    Some(sight)
}

/// Reads the guesses, which come best first, and picks the board.
pub fn choose(picture: &Picture, plane: &Plane, guesses: &[Guess], hints: &Hints) -> Option<Sight> {
    let read = |guess: &Guess| {
        let mut sight = look(picture, plane, guess.geometry, hints)?;
        let unfinished = extent::unfinished_sides(guess.survey, guess.block);
        sight.doubts.extend(unfinished.into_iter().map(|side| Doubt::GoesOn(side.name())));
        if extent::missing_outline(guess.survey, guess.block) > 0.5 {
            sight.doubts.push(Doubt::NoOutline);
        }
        // Among so few cells, a mixed one has no others of its color to give it away.
        if guess.block.area() <= 20 && !guess.survey.is_flat(guess.block) {
            sight.doubts.push(Doubt::FewRegions);
        }
        plausible::board(sight, plane.area, hints)
    };
    let mut sights: Vec<Sight> = Vec::new();
    let mut allowance = FINALISTS;
    for guess in guesses {
        let leader = stats::best(&sights, |sight| worth(sight));
        let could_matter = leader.is_none_or(|leader| {
            let is_apart = guess.geometry.share_within(&leader.geometry) < 0.2;
            guess.promise > if is_apart { RIVAL } else { 0.7 } * worth(leader)
        });
        if could_matter && allowance > 0 {
            allowance -= 1;
            sights.extend(read(guess));
        }
    }
    let mut sight = stats::best(&sights, |sight| worth(sight))?.clone();
    let apart = sights.iter().filter(|other| other.geometry.share_within(&sight.geometry) < 0.2);
    let rival = stats::best(apart, |other| worth(other)).filter(|rival| worth(rival) > RIVAL * worth(&sight));
    sight.doubts.extend(rival.map(|rival| Doubt::Rival(rival.geometry.bounds())));
    let fuller = sights.iter().find(|other| shows_more(other, &sight)).map(|other| other.geometry.size);
    sight.doubts.extend(fuller.map(Doubt::MayBe));
    Some(sight)
}

/// Whether `other` is as clear a reading of the same place as `chosen`, with more in it.
fn shows_more(other: &Sight, chosen: &Sight) -> bool {
    let (inner, outer) = (&chosen.geometry, &other.geometry);
    let is_larger =
        (0.9..1.1).contains(&(outer.cell_area() / inner.cell_area())) && other.doubtful.len() <= chosen.doubtful.len();
    let is_finer =
        other.trouble() == 0 && other.colors.len() >= chosen.colors.len() && other.regions() > chosen.regions();
    inner.share_within(outer) > 0.9 && other.cells.len() > chosen.cells.len() && (is_larger || is_finer)
}

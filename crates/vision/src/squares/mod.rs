//! Finds a board of squares.
//!
//! Evenly spaced edges suggest many lattices. Each is laid over the picture, and its best block of cells is read.
//! The reading that explains the most wins.

mod block;
mod combs;
mod extent;
mod judge;
mod misfits;
mod pairs;
mod plausible;
mod ruler;
mod sized;
mod survey;

use self::judge::Guess;

use self::combs::Comb;
use self::survey::Survey;
use super::plane::Plane;
use super::sight::Sight;
use super::{Crop, Hints, Picture, Size};

/// The board of Kami 1, the only one of squares whose game has free rules.
pub const KAMI_1: Size = Size::new(10, 16);

/// The pixels that are searched at first, and again if the cells may have been too small to see.
const PLANE_PIXELS: [f32; 2] = [2.1e6, 9e6];
/// Finer lattices are slow to survey, so they wait until no coarser one has made a clear board.
const FINE_PITCH: f32 = 13.0;

pub fn find(picture: &Picture, area: Crop, hints: &Hints) -> Option<Sight> {
    let [coarse, fine] = PLANE_PIXELS.map(|pixels| Plane::reduction_to(area, pixels));
    let search = |reduction| search(picture, &Plane::new(picture, area, reduction), hints);
    let first = search(coarse);
    let is_clear = |sight: &Sight| sight.trouble() == 0 || sight.geometry.pitch.x > 8.0 * coarse as f32;
    if fine == coarse || first.as_ref().is_some_and(is_clear) { first } else { search(fine).or(first) }
}

fn search(picture: &Picture, plane: &Plane, hints: &Hints) -> Option<Sight> {
    let survey = |combs: [Comb; 2]| Survey::new(plane, ruler::align(plane, combs));
    let is_fine = |combs: &[Comb; 2]| combs.iter().any(|comb| comb.pitch < FINE_PITCH);
    let (fine, coarse): (Vec<_>, Vec<_>) = pairs::of(&combs::find(plane)).into_iter().partition(is_fine);
    let mut surveys: Vec<_> = coarse.into_iter().map(survey).collect();
    let first = search_surveys(picture, plane, &surveys, hints);
    if fine.is_empty() || first.as_ref().is_some_and(|sight| sight.doubts.is_empty() && sight.corners() >= 30) {
        return first;
    }
    surveys.extend(fine.into_iter().map(survey));
    search_surveys(picture, plane, &surveys, hints)
}

fn search_surveys(picture: &Picture, plane: &Plane, surveys: &[Survey], hints: &Hints) -> Option<Sight> {
    let mut guesses = Vec::new();
    for survey in surveys {
        for block in extent::boards(survey) {
            let geometry = survey.geometry(block);
            guesses.push(Guess {
                survey,
                block,
                geometry,
                promise: judge::explained(extent::borders(survey, block) as f32, &geometry),
            });
        }
    }
    guesses.retain(|guess| guess.promise > 0.0 && plausible::shape(&guess.geometry));
    guesses.sort_by(|one, other| other.promise.total_cmp(&one.promise));

    let unaided = judge::choose(picture, plane, &guesses, hints);
    match hints.size {
        Some(size) => sized::find(picture, plane, &guesses, unaided, size, hints),
        None => unaided,
    }
}

//! Finds a board of squares.
//!
//! Evenly spaced edges suggest many lattices. Each is laid over the picture, and its best block of cells is read.
//! The reading that explains the most wins.

mod block;
mod combs;
mod extent;
mod misfits;
mod pairs;
mod plausible;
mod ruler;
mod survey;

use floodq_common::Lattice;

use self::block::Block;

use self::combs::Comb;
use self::survey::Survey;
use super::doubt::Doubt;
use super::plane::Plane;
use super::sight::Sight;
use super::{Crop, Geometry, Hints, Picture, Point, Size, stats};

/// The board of Kami 1, the only one of squares whose game has free rules.
pub const KAMI_1: Size = Size::new(10, 16);

/// The pixels that are searched at first, and again if the cells may have been too small to see.
const PLANE_PIXELS: [f32; 2] = [2.1e6, 9e6];
/// Finer lattices are slow to survey, so they wait until no coarser one has made a clear board.
const FINE_PITCH: f32 = 13.0;
/// How many blocks are read in full.
const FINALISTS: usize = 10;
/// A second board is worth a warning if it explains this share of what the first does.
const RIVAL: f32 = 0.2;

/// A block that may be the board.
struct Guess<'a> {
    survey: &'a Survey<'a>,
    block: Block,
    geometry: Geometry,
    /// What [`worth`] is likely to be.
    promise: f32,
}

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
                promise: explained(extent::borders(survey, block) as f32, &geometry),
            });
        }
    }
    guesses.retain(|guess| guess.promise > 0.0 && plausible::shape(&guess.geometry));
    guesses.sort_by(|one, other| other.promise.total_cmp(&one.promise));

    let unaided = choose(picture, plane, &guesses, hints);
    match hints.size {
        Some(size) => of_size(picture, plane, &guesses[..guesses.len().min(FINALISTS)], unaided, size, hints),
        None => unaided,
    }
}

/// How much of the picture so many borders between cells account for.
///
/// Halving the pitch doubles the borders, so cells must weigh more than their width for the true pitch to win.
/// Of two pitches that fit alike, the one with squarer cells wins.
fn explained(borders: f32, geometry: &Geometry) -> f32 {
    let Point { x, y } = geometry.pitch;
    borders * x.min(y).powi(2) / x.max(y).powf(0.3)
}

/// What a sight explains, less what it leaves in doubt.
fn worth(sight: &Sight) -> f32 {
    let penalty = |doubt: &Doubt| if *doubt == Doubt::Repeats { 0.1 } else { 0.7 };
    let clear = sight.borders() as f32 - 4.0 * sight.doubtful.len() as f32;
    explained(clear, &sight.geometry) * sight.doubts.iter().map(penalty).product::<f32>()
}

fn look(picture: &Picture, plane: &Plane, geometry: Geometry, hints: &Hints) -> Option<Sight> {
    let mut sight = Sight::of(picture, geometry, hints.colors)?;
    sight.doubtful.extend(misfits::find(plane, &sight));
    Some(sight)
}

/// Reads the guesses, which come best first, and picks the board.
fn choose(picture: &Picture, plane: &Plane, guesses: &[Guess], hints: &Hints) -> Option<Sight> {
    let read = |guess: &Guess| {
        let mut sight = look(picture, plane, guess.geometry, hints)?;
        let unfinished = extent::unfinished_sides(guess.survey, guess.block);
        sight.doubts.extend(unfinished.into_iter().map(|side| Doubt::GoesOn(side.name())));
        if extent::missing_outline(guess.survey, guess.block) > 0.5 {
            sight.doubts.push(Doubt::NoOutline);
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
    let is_larger = |other: &&Sight| {
        let (inner, outer) = (&sight.geometry, &other.geometry);
        let same_cells = (0.9..1.1).contains(&(outer.cell_area() / inner.cell_area()));
        same_cells
            && inner.share_within(outer) > 0.9
            && other.cells.len() > sight.cells.len()
            && other.doubtful.len() <= sight.doubtful.len()
    };
    let larger = sights.iter().find(is_larger).map(|other| Doubt::MayBe(other.geometry.size));
    sight.doubts.extend(larger);
    Some(sight)
}

/// The board, given that it has `size`.
fn of_size(
    picture: &Picture,
    plane: &Plane,
    guesses: &[Guess],
    unaided: Option<Sight>,
    size: Size,
    hints: &Hints,
) -> Option<Sight> {
    let unaided = match unaided {
        Some(mut sight) if sight.geometry.size == size => {
            sight.doubts.retain(|doubt| !doubt.is_about_size());
            return Some(sight);
        }
        other => other,
    };
    let divided = divide(plane.area, size);
    let window = |guess: &Guess| Some(guess.survey.geometry(extent::window(guess.survey, guess.block, size)?));
    let places = guesses.iter().flat_map(|guess| [window(guess), Some(divide(guess.geometry.bounds(), size))]);
    let sights = places.flatten().chain([divided]).filter_map(|place| look(picture, plane, place, hints));
    // With a crop too, the user has said where every cell is.
    let is_told = |sight: &Sight| hints.crop.is_some() && sight.geometry == divided;
    let fitting = sights.filter(|sight| is_told(sight) || (plausible::cells(sight) && sight.borders() > 0));
    let mut sight = stats::best(fitting, worth)?;
    let clear = unaided.filter(|unaided| unaided.trouble() == 0 && !is_told(&sight));
    sight.doubts.extend(clear.map(|unaided| Doubt::OtherSize(unaided.geometry.size)));
    Some(sight)
}

fn divide(area: Crop, size: Size) -> Geometry {
    Geometry {
        lattice: Lattice::Squares,
        size,
        origin: Point::new(area.x as f32, area.y as f32),
        pitch: Point::new(area.width as f32 / size.cols as f32, area.height as f32 / size.rows as f32),
        fill: Point::new(0.8, 0.8),
    }
}

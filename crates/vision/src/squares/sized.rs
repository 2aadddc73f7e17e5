//! Finds a board whose size the user has given.

use floodq_common::Lattice;

use super::judge::{FINALISTS, Guess, look, worth};
use super::{extent, plausible};
use crate::doubt::Doubt;
use crate::plane::Plane;
use crate::sight::Sight;
use crate::{Crop, Geometry, Hints, Picture, Point, Size, stats};

/// The board, given that it has `size`. `unaided` is what was found without knowing that.
pub fn find(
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
    let places =
        guesses.iter().take(FINALISTS).flat_map(|guess| [window(guess), Some(divide(guess.geometry.bounds(), size))]);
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

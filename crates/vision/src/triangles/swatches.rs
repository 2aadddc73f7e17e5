//! Counts the colors in the bar under a Kami 2 board.

use super::thresholds::{BUTTONS, DARK_BAR, MAX_SWATCHES, SAME};
use crate::colors::lab::{Rgb, contrast};
use crate::grid::Grid;
use crate::stats;
use crate::work_image::WorkImage;

/// How many swatches there are, if the bar is in view and plain to see.
pub fn count(image: &WorkImage, board: &Grid) -> Option<usize> {
    // Below the folded corner that marks the chosen swatch.
    let strip = [1.2, 2.0].map(|rows| board.end().y + rows * board.pitch.y);
    // The bar spans the screen, which on a tall phone is narrower than the board.
    let [left, right] = board.visible_span();
    let x = |col: f32| left + (right - left) * col / board.size.cols as f32;
    let color = |col: f32| image.mean([[col - 0.05, col + 0.05].map(x), strip]);
    let differ = |one: Option<Rgb>, other: Option<Rgb>| one.zip(other).map(|(one, other)| contrast(one, other) > SAME);
    let fits = |buttons: f32, count: usize| {
        let width = (board.size.cols as f32 - buttons) / count as f32;
        let at = |swatch: usize, share: f32| color(buttons + (swatch as f32 + share) * width);
        let plain = |swatch| {
            (1..8).all(|step| differ(at(swatch, step as f32 / 9.0), at(swatch, (step + 1) as f32 / 9.0)) != Some(true))
        };
        (0..count).all(plain) && (1..count).all(|swatch| differ(at(swatch - 1, 0.88), at(swatch, 0.12)) == Some(true))
    };
    let has_buttons = stats::share(1..30, |step| color(step as f32 / 10.0).is_some_and(|rgb| rgb[1] < DARK_BAR)) > 0.3;
    let counts: Vec<_> =
        (2..=MAX_SWATCHES).filter(|&count| BUTTONS.iter().any(|&buttons| fits(buttons, count))).collect();
    counts.last().copied().filter(|_| has_buttons)
}

//! Always plays the color with the most cells beside the flooded region.

use std::cmp::Reverse;

use super::flood::Flood;

/// All the moves of the game, once this rule has played it out.
pub(super) fn solve(mut flood: Flood<'_>) -> Vec<u8> {
    while let Some(color) = best_color(&flood) {
        flood.play(color);
    }
    flood.into_moves()
}

/// As [`solve`], but finishing moves come first, which is how the searches play.
pub(super) fn complete(mut flood: Flood<'_>) -> Vec<u8> {
    while let Some(color) = best_color(&flood) {
        flood.pay(color);
    }
    flood.into_moves()
}

fn best_color(flood: &Flood<'_>) -> Option<u8> {
    flood.playable().min_by_key(|&color| Reverse(flood.cells_beside(color))).filter(|_| !flood.is_won())
}

//! Finds how much of a Kami 2 board a tall phone cuts off.
//!
//! The game fits the board to the screen's height, so a narrow screen hides most of each outer column. In a screenshot
//! the picture ends there. In a photograph the bezel begins, and must not be read as paper.

use super::thresholds::{BEZEL, OVERHANG, SCREEN_EDGE};
use crate::colors::lab::contrast;
use crate::grid::Grid;
use crate::stats;
use crate::work_image::WorkImage;

/// The share of the left column that is hidden, and of the right one.
pub fn hidden_columns(image: &WorkImage, board: &Grid) -> [f32; 2] {
    let (start, end) = (board.origin, board.end());
    let outside = [-start.x, end.x - image.width as f32].map(|pixels| pixels / board.pitch.x);
    // No fold or border runs upright inside a column.
    let bezel = |edge: f32, inward: f32| {
        let contrasts = |hidden: f32| {
            let x = edge + inward * hidden * board.pitch.x;
            (1..board.size.rows).filter_map(move |row| {
                let y = [row - 1, row].map(|row| board.at(0.0, row as f32).y);
                Some(contrast(image.mean([[x - 3.0, x - 1.0], y])?, image.mean([[x + 1.0, x + 3.0], y])?))
            })
        };
        let margin = 4.0 / board.pitch.x;
        let tried = (0..50)
            .map(|step| step as f32 / 50.0)
            .filter(|hidden| (margin..OVERHANG.x.min(1.0 - margin)).contains(hidden));
        let strength = |&hidden: &f32| stats::quantile(contrasts(hidden), 1.0 - SCREEN_EDGE);
        stats::best(tried, strength)
            .filter(|hidden| strength(hidden) > BEZEL)
            .map_or(0.0, |hidden| hidden + margin / 4.0)
    };
    let bezels = [bezel(start.x, 1.0), bezel(end.x, -1.0)];
    [0, 1].map(|side| outside[side].max(bezels[side]).clamp(0.0, 0.95))
}

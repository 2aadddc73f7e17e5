//! The color of a patch of a screenshot.

use floodq_vision::Picture;
use palette::color_difference::EuclideanDistance;
use palette::{FromColor, Lab, Srgb};

use crate::geometry::Rect;

/// Samples along each side of a patch.
const STEPS: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Color {
    pub rgb: [u8; 3],
    lab: Lab,
}

impl Color {
    pub fn new(rgb: [u8; 3]) -> Self {
        Self { rgb, lab: Lab::from_color(Srgb::from(rgb).into_format::<f32>()) }
    }

    /// The median of each channel, which a label or a mark does not upset. What is out of view counts as black.
    pub fn of(frame: &Picture, patch: Rect) -> Self {
        let share = |step: usize| (step as f32 + 0.5) / STEPS as f32;
        let pixels: [[u8; 3]; STEPS * STEPS] = std::array::from_fn(|index| {
            let (x, y) = (patch.x + share(index % STEPS) * patch.width, patch.y + share(index / STEPS) * patch.height);
            frame.pixel(x as u32, y as u32).unwrap_or_default()
        });
        Self::new([0, 1, 2].map(|channel| *pixels.map(|pixel| pixel[channel]).select_nth_unstable(pixels.len() / 2).1))
    }

    /// In CIELAB, where 2 is barely visible and 20 is another color.
    pub fn distance(self, other: Self) -> f32 {
        self.lab.distance(other.lab)
    }

    /// Whether this could be `beneath`, seen through black, white or gray that is not opaque.
    pub fn is_dimmed(self, beneath: Self) -> bool {
        let [seen, own] = [self, beneath].map(|Self { rgb, .. }| {
            let gray = rgb.iter().copied().map(f32::from).sum::<f32>() / 3.0;
            rgb.map(|channel| f32::from(channel) - gray)
        });
        let dot = |one: [f32; 3], other: [f32; 3]| one.iter().zip(other).map(|(a, b)| a * b).sum::<f32>();
        let (along, kept, full) = (dot(seen, own), dot(seen, seen).sqrt(), dot(own, own).sqrt());
        along > 0.9 * kept * full && kept > (0.08 * full).max(4.0)
    }
}

/// A board's colors, each with its character.
#[derive(Clone, Debug)]
pub(super) struct BoardColors(pub Vec<(char, Color)>);

impl BoardColors {
    pub fn of(board: &floodq_common::Board) -> Self {
        Self(board.palette.iter().filter_map(|(&color, swatch)| Some((color, Color::new(swatch.shade()?)))).collect())
    }

    pub fn shade(&self, color: char) -> Option<Color> {
        self.0.iter().find(|(known, _)| *known == color).map(|&(_, shade)| shade)
    }

    /// The color that is closest to `shade`, and how far it is.
    pub fn nearest(&self, shade: Color) -> Option<(char, f32)> {
        let distances = self.0.iter().map(|&(color, known)| (color, known.distance(shade)));
        distances.min_by(|one, other| one.1.total_cmp(&other.1))
    }
}

#[cfg(test)]
mod tests {
    use super::Color;

    #[test]
    fn dimming_keeps_the_hue_and_an_opaque_cover_does_not() {
        let over_red = |rgb| Color::new(rgb).is_dimmed(Color::new([220, 60, 60]));
        assert_eq!([[55, 15, 15], [246, 206, 206]].map(over_red), [true; 2]);
        assert_eq!([[0, 0, 0], [255, 255, 255], [30, 30, 60], [15, 55, 15]].map(over_red), [false; 4]);
    }
}

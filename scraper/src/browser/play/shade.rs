//! The color of a patch of a screenshot.

use palette::color_difference::EuclideanDistance;
use palette::{FromColor, Lab, Srgb};

use crate::browser::geometry::Rect;
use crate::vision::Picture;

/// Samples along each side of a patch.
const STEPS: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shade {
    pub rgb: [u8; 3],
    lab: Lab,
}

impl Shade {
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
}

/// A board's colors, each with its character.
#[derive(Clone, Debug)]
pub(super) struct Colors(pub Vec<(char, Shade)>);

impl Colors {
    pub fn of(board: &floodq_common::Board) -> Self {
        Self(board.palette.iter().filter_map(|(&color, swatch)| Some((color, Shade::new(swatch.shade()?)))).collect())
    }

    /// The color that is closest to `shade`, and how far it is.
    pub fn nearest(&self, shade: Shade) -> Option<(char, f32)> {
        let distances = self.0.iter().map(|&(color, known)| (color, known.distance(shade)));
        distances.min_by(|one, other| one.1.total_cmp(&other.1))
    }
}

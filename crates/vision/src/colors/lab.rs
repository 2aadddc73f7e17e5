//! Colors in CIELAB, where distance follows what people see. A distance of 2 is barely visible, and 20 is another color.

pub use palette::color_difference::EuclideanDistance;
use palette::{FromColor, Srgb};

use super::thresholds::GRAY;

pub type Lab = palette::Lab;

/// Red, green and blue, from 0 to 255.
pub type Rgb = [f32; 3];

/// The largest difference in any channel: a quick stand-in for distance, good enough to find edges.
pub fn contrast(one: Rgb, other: Rgb) -> f32 {
    (one[0] - other[0]).abs().max((one[1] - other[1]).abs()).max((one[2] - other[2]).abs())
}

pub fn from_rgb(rgb: Rgb) -> Lab {
    Lab::from_color(Srgb::from(rgb.map(|value| value / 255.0)))
}

pub fn from_bytes(rgb: [u8; 3]) -> Lab {
    from_rgb(rgb.map(f32::from))
}

pub fn to_bytes(color: Lab) -> [u8; 3] {
    Srgb::from_color(color).into_format::<u8>().into()
}

pub fn to_rgb(color: Lab) -> Rgb {
    to_bytes(color).map(f32::from)
}

pub fn is_gray(color: Lab) -> bool {
    color.a.hypot(color.b) < GRAY
}

/// Whether one color could be the other, made lighter or darker.
pub fn have_one_hue(one: Lab, other: Lab) -> bool {
    let cosine = (one.a * other.a + one.b * other.b) / (one.a.hypot(one.b) * other.a.hypot(other.b));
    if is_gray(one) || is_gray(other) { is_gray(one) == is_gray(other) } else { cosine > 0.96 }
}

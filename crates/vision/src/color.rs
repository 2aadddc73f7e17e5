//! Colors in CIELAB, where distance follows what people see.

use std::ops::{Add, Mul, Sub};

use palette::{FromColor, Srgb};

/// Red, green and blue, from 0 to 255.
pub type Rgb = [f32; 3];

/// The largest difference in any channel: a quick stand-in for distance, good enough to find edges.
pub fn contrast(one: Rgb, other: Rgb) -> f32 {
    (one[0] - other[0]).abs().max((one[1] - other[1]).abs()).max((one[2] - other[2]).abs())
}

/// A color in CIELAB. A distance of 2 is barely visible, and one of 20 is another color.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lab {
    pub l: f32,
    pub a: f32,
    pub b: f32,
}

impl Lab {
    pub fn from_rgb(rgb: Rgb) -> Self {
        let [red, green, blue] = rgb.map(|value| value / 255.0);
        let lab: palette::Lab = palette::Lab::from_color(Srgb::new(red, green, blue));
        Self { l: lab.l, a: lab.a, b: lab.b }
    }

    pub fn from_bytes(rgb: [u8; 3]) -> Self {
        Self::from_rgb(rgb.map(f32::from))
    }

    pub fn to_bytes(self) -> [u8; 3] {
        let lab: palette::Lab = palette::Lab::new(self.l, self.a, self.b);
        Srgb::from_color(lab).into_format::<u8>().into()
    }

    pub fn distance(self, other: Self) -> f32 {
        let Self { l, a, b } = self - other;
        (l * l + a * a + b * b).sqrt()
    }

    /// Whether the color is too close to gray to have a hue.
    pub fn is_gray(self) -> bool {
        self.a.hypot(self.b) < 8.0
    }

    /// Whether one color could be the other, made lighter or darker.
    pub fn has_hue_of(self, other: Self) -> bool {
        let cosine = (self.a * other.a + self.b * other.b) / (self.a.hypot(self.b) * other.a.hypot(other.b));
        if self.is_gray() || other.is_gray() { self.is_gray() == other.is_gray() } else { cosine > 0.96 }
    }
}

impl Add for Lab {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { l: self.l + other.l, a: self.a + other.a, b: self.b + other.b }
    }
}

impl Sub for Lab {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f32> for Lab {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self { l: self.l * factor, a: self.a * factor, b: self.b * factor }
    }
}

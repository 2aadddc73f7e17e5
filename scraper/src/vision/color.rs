//! Colors in CIELAB, where distance follows what people see.

use std::ops::{Add, Mul, Sub};

use palette::{FromColor, Srgb};

/// Red, green and blue, from 0 to 255.
pub type Rgb = [f32; 3];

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

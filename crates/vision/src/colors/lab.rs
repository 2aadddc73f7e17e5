//! Colors in CIELAB, where distance follows what people see. A distance of 2 is barely visible, and 20 is another color.
//!
//! These few formulas of the CIE stand here because a library of color spaces takes many seconds to compile.

use std::ops::{Add, Mul};

use super::thresholds::{GRAY, ONE_HUE};

/// Red, green and blue, from 0 to 255.
pub type Rgb = [f32; 3];

/// From linear sRGB to XYZ as shares of the white point D65, and back.
const TO_XYZ: [Rgb; 3] =
    [[0.433_95, 0.376_21, 0.189_84], [0.212_673, 0.715_152, 0.072_175], [0.017_757, 0.109_468, 0.872_775]];
const FROM_XYZ: [Rgb; 3] =
    [[3.079_954, -1.537_139, -0.542_815], [-0.921_258, 1.876_011, 0.045_247], [0.052_887, -0.204_026, 1.151_139]];
/// Below this value, CIELAB's cube root gives way to a straight line.
const KNEE: f32 = 6.0 / 29.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lab {
    pub l: f32,
    pub a: f32,
    pub b: f32,
}

impl Lab {
    pub const fn new(l: f32, a: f32, b: f32) -> Self {
        Self { l, a, b }
    }

    pub fn distance(self, other: Self) -> f32 {
        ((self.l - other.l).powi(2) + (self.a - other.a).powi(2) + (self.b - other.b).powi(2)).sqrt()
    }

    pub fn chroma(self) -> f32 {
        (self.a * self.a + self.b * self.b).sqrt()
    }

    /// CIEDE2000, which is slower than [`Self::distance`] but truer between vivid colors. Angles are in degrees.
    pub fn ciede2000(self, other: Self) -> f32 {
        let vividness = |chroma: f32| (chroma.powi(7) / (chroma.powi(7) + 25f32.powi(7))).sqrt();
        let cos = |degrees: f32| degrees.to_radians().cos();
        let stretch = 1.5 - 0.5 * vividness(self.chroma().midpoint(other.chroma()));
        let [one, two] = [self, other].map(|color| Self { a: color.a * stretch, ..color });
        let [hue_one, hue_two] = [one, two].map(|color| color.b.atan2(color.a).to_degrees());
        let turn = (hue_two - hue_one + 180.0).rem_euclid(360.0) - 180.0;
        let (hue, chroma) = ((hue_one + turn / 2.0).rem_euclid(360.0), one.chroma().midpoint(two.chroma()));
        let hue_weight = 1.0 - 0.17 * cos(hue - 30.0) + 0.24 * cos(2.0 * hue) + 0.32 * cos(3.0 * hue + 6.0)
            - 0.2 * cos(4.0 * hue - 63.0);
        let from_middle = (one.l.midpoint(two.l) - 50.0).powi(2);
        let by_lightness = (two.l - one.l) / (1.0 + 0.015 * from_middle / (20.0 + from_middle).sqrt());
        let by_chroma = (two.chroma() - one.chroma()) / (1.0 + 0.045 * chroma);
        let by_hue = 2.0 * (one.chroma() * two.chroma()).sqrt() * (turn / 2.0).to_radians().sin()
            / (1.0 + 0.015 * chroma * hue_weight);
        let blue_turn = 60.0 * (-((hue - 275.0) / 25.0).powi(2)).exp();
        let rotation = -2.0 * vividness(chroma) * blue_turn.to_radians().sin();
        (by_lightness.powi(2) + by_chroma.powi(2) + by_hue.powi(2) + rotation * by_chroma * by_hue).sqrt()
    }
}

impl Add for Lab {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.l + other.l, self.a + other.a, self.b + other.b)
    }
}

impl Mul<f32> for Lab {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::new(self.l * factor, self.a * factor, self.b * factor)
    }
}

/// The largest difference in any channel: a quick stand-in for distance, good enough to find edges.
pub fn contrast(one: Rgb, other: Rgb) -> f32 {
    (one[0] - other[0]).abs().max((one[1] - other[1]).abs()).max((one[2] - other[2]).abs())
}

pub fn from_rgb(rgb: Rgb) -> Lab {
    let linear = |value: f32| if value <= 0.040_45 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) };
    let root = |share: f32| if share > KNEE.powi(3) { share.cbrt() } else { share / (3.0 * KNEE * KNEE) + 4.0 / 29.0 };
    let [x, y, z] = multiply(TO_XYZ, rgb.map(|value| linear(value / 255.0))).map(root);
    Lab::new(116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z))
}

pub fn from_bytes(rgb: [u8; 3]) -> Lab {
    from_rgb(rgb.map(f32::from))
}

pub fn to_bytes(color: Lab) -> [u8; 3] {
    let cube = |root: f32| if root > KNEE { root.powi(3) } else { 3.0 * KNEE * KNEE * (root - 4.0 / 29.0) };
    let encoded = |value: f32| if value <= 0.003_130_8 { 12.92 * value } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 };
    let y = (color.l + 16.0) / 116.0;
    let xyz = [y + color.a / 500.0, y, y - color.b / 200.0].map(cube);
    multiply(FROM_XYZ, xyz).map(|value| (255.0 * encoded(value) + 0.5) as u8)
}

pub fn to_rgb(color: Lab) -> Rgb {
    to_bytes(color).map(f32::from)
}

pub fn is_gray(color: Lab) -> bool {
    color.chroma() < GRAY
}

/// Whether one color could be the other, made lighter or darker.
pub fn have_one_hue(one: Lab, other: Lab) -> bool {
    let cosine = (one.a * other.a + one.b * other.b) / (one.chroma() * other.chroma());
    if is_gray(one) || is_gray(other) { is_gray(one) == is_gray(other) } else { cosine > ONE_HUE }
}

/// The contrast that is left between `shade` and the best highlight of `base`, of up to `max_percent`.
///
/// A highlight mixes a color with white, black or a gray page, or multiplies its brightness.
pub fn tint_error(shade: Rgb, base: Rgb, max_percent: u8) -> f32 {
    let highlights = |share: f32| {
        let mixed = |paint: f32| base.map(|value| value + (paint - value) * share);
        [mixed(0.0), mixed(80.0), mixed(255.0), base.map(|value| (value * (1.0 + share)).min(255.0))]
    };
    let all = (1..=max_percent).flat_map(|percent| highlights(f32::from(percent) / 100.0));
    all.map(|highlight| contrast(highlight, shade)).fold(f32::MAX, f32::min)
}

fn multiply(matrix: [Rgb; 3], vector: Rgb) -> Rgb {
    matrix.map(|row| row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colors_have_their_standard_values_and_come_back() {
        assert!(from_bytes([255, 0, 0]).distance(Lab::new(53.24, 80.09, 67.20)) < 0.05);
        let random = &mut fastrand::Rng::with_seed(1);
        for rgb in (0..2000).map(|_| [(); 3].map(|()| random.u8(..))) {
            assert_eq!(to_bytes(from_bytes(rgb)), rgb);
        }
    }

    #[test]
    fn ciede2000_has_its_standard_values() {
        let blue = Lab::new(50.0, 2.6772, -79.7751).ciede2000(Lab::new(50.0, 0.0, -82.7485));
        let far = Lab::new(50.0, 2.5, 0.0).ciede2000(Lab::new(73.0, 25.0, -18.0));
        assert!((blue - 2.0425).abs() < 0.001 && (far - 27.1492).abs() < 0.001, "{blue} {far}");
    }
}

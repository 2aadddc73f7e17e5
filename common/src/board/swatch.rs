//! What a color is called, and how it looks.

use serde::{Deserialize, Serialize};

use crate::colors::hex;

/// The label and shade of one color.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Swatch {
    /// What people call the color, such as `teal`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The shade, as `#rrggbb`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rgb: Option<String>,
}

impl Swatch {
    /// A swatch with a name, a shade of red, green and blue, or both.
    pub fn new(name: Option<String>, shade: Option<[u8; 3]>) -> Self {
        Self { name, rgb: shade.map(hex) }
    }

    /// Red, green and blue, if `rgb` is `#rrggbb` or `#rgb`. Draw with this: `rgb` itself is a user's text.
    pub fn shade(&self) -> Option<[u8; 3]> {
        let digits = self.rgb.as_deref()?.strip_prefix('#')?.chars().take(7);
        match digits.map(|digit| digit.to_digit(16).map(|value| value as u8)).collect::<Option<Vec<u8>>>()?[..] {
            [red, green, blue] => Some([red * 17, green * 17, blue * 17]),
            [r1, r0, g1, g0, b1, b0] => Some([r1 << 4 | r0, g1 << 4 | g0, b1 << 4 | b0]),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Swatch;

    #[test]
    fn only_hex_codes_are_shades() {
        let shade = |rgb: &str| Swatch { name: None, rgb: Some(rgb.into()) }.shade();
        assert_eq!(shade("#5bBFba"), Some([91, 191, 186]));
        assert_eq!(shade("#f00"), Some([255, 0, 0]));
        assert_eq!([shade("red"), shade("#12345"), shade("#1234567"), shade("#é00")], [None; 4]);
        assert_eq!(Swatch::new(None, Some([1, 2, 255])).shade(), Some([1, 2, 255]));
    }
}

//! A board as it travels.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Cell, Lattice, Rules, Start};

/// A board as it was written, not yet checked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Board {
    /// One string a row and one character a cell. `.` is a blank cell.
    pub rows: Vec<String>,
    /// By default `free` on triangles, else `fixed`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<Rules>,
    /// By default `squares`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lattice: Option<Lattice>,
    /// Where fixed rules flood from. By default `[0, 0]`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<Cell>,
    /// The moves that the game allows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quota: Option<u32>,
    /// Any text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The label and shade of each row character that has them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(feature = "schema", schemars(extend("propertyNames" = {"minLength": 1, "maxLength": 1})))]
    pub palette: BTreeMap<char, Swatch>,
}

impl Board {
    /// A board of these rows, with every setting at its default.
    pub fn new(rows: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { rows: rows.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// The rules given, or those that the lattice implies.
    pub fn rules_or_default(&self) -> Rules {
        self.rules.unwrap_or(if self.lattice == Some(Lattice::Triangles) { Rules::Free } else { Rules::Fixed })
    }

    /// Sets the start, working out `center` from the rows.
    pub fn set_start(&mut self, start: Start) {
        self.start = Some(start.cell(self.rows.len(), self.rows.first().map_or(0, |row| row.chars().count())));
    }

    /// What the user calls `color`: its name in the palette, or else the character itself.
    pub fn label(&self, color: char) -> String {
        self.palette.get(&color).and_then(|swatch| swatch.name.clone()).unwrap_or_else(|| color.to_string())
    }
}

/// The label and shade of one color.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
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
        Self { name, rgb: shade.map(|[red, green, blue]| format!("#{red:02x}{green:02x}{blue:02x}")) }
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

//! The size of a board, and sizes that grow.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::span::{SyntaxError, parse_json};

/// The size of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub cols: usize,
}

/// The sizes of a series of boards. One is written `29x10`, or `14` for a square, and in JSON also `[29, 10]`. Sizes
/// that grow are written `6x8..12x16`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sizes {
    /// That of the first board.
    pub first: Size,
    /// That of the last.
    pub last: Size,
}

impl From<Size> for Sizes {
    fn from(size: Size) -> Self {
        Self { first: size, last: size }
    }
}

impl FromStr for Sizes {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let size = |text: &str| {
            let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
            Some(Size { rows: rows.trim().parse().ok()?, cols: cols.trim().parse().ok()? })
        };
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        match (size(first), size(last)) {
            (Some(first), Some(last)) if first.rows <= last.rows && first.cols <= last.cols => Ok(Self { first, last }),
            _ => Err(SyntaxError("rows and columns, such as 14x14, or sizes that grow, such as 6x6..14x14")),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}

impl Serialize for Sizes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.first == self.last {
            true => serializer.collect_str(&self.first),
            false => serializer.collect_str(&format_args!("{}..{}", self.first, self.last)),
        }
    }
}

impl<'de> Deserialize<'de> for Sizes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse_json(Value::deserialize(deserializer)?, "x")
    }
}

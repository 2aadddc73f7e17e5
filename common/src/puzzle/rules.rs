//! The two games, and the words for a move and a start.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Cell;
use crate::Printable;

/// A word that is not one of the choices for a setting.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("\"{}\" is not a known {setting}: use {choices}", Printable(.given))]
pub struct UnknownName {
    setting: &'static str,
    given: String,
    choices: String,
}

impl UnknownName {
    pub(crate) fn new(setting: &'static str, given: &str, choices: &[&str]) -> Self {
        let choices = match choices {
            [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
            _ => choices.concat(),
        };
        Self { setting, given: given.chars().take(40).collect(), choices }
    }
}

/// An enum whose variants have one name each, the same in JSON, headers and flags.
macro_rules! named_enum {
    ($(#[$meta:meta])* pub enum $type:ident as $setting:literal {
        $($(#[$variant_meta:meta])* $variant:ident = $name:literal,)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$variant_meta])* #[serde(rename = $name)] $variant,)+
        }

        impl $type {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name in JSON, headers and flags.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::puzzle::UnknownName;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let found = Self::ALL.iter().find(|variant| variant.name().eq_ignore_ascii_case(text.trim()));
                found.copied().ok_or_else(|| $crate::puzzle::UnknownName::new($setting, text, &[$($name),+]))
            }
        }
    };
}
pub(crate) use named_enum;

named_enum! {
    /// Which regions a move may recolor.
    pub enum Rules as "set of rules" {
        /// Every move recolors the region of the start cell: Color Flood, Flood-It.
        Fixed = "fixed",
        /// A move recolors any region: Kami.
        Free = "free",
    }
}

/// Recolors the region that holds a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Move {
    /// The row of a cell in the region, from 0.
    pub row: usize,
    /// The column of that cell, from 0.
    pub col: usize,
    /// The new color, as its character in the board's rows.
    pub color: char,
}

impl Move {
    /// Gives the region of `cell` the color written `color`.
    pub const fn new(cell: Cell, color: char) -> Self {
        Self { row: cell.row, col: cell.col, color }
    }

    /// The cell to touch.
    pub const fn cell(self) -> Cell {
        Cell::new(self.row, self.col)
    }
}

/// A start as people write it: `ROW,COL` or `center`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Start {
    /// This cell.
    At(Cell),
    /// Half the rows and half the columns, rounded down.
    Center,
}

impl Start {
    /// The cell meant, on a board of `rows` by `cols`.
    pub fn cell(self, rows: usize, cols: usize) -> Cell {
        match self {
            Self::At(cell) => cell,
            Self::Center => Cell::new(rows / 2, cols / 2),
        }
    }
}

impl FromStr for Start {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        if text.trim().eq_ignore_ascii_case("center") {
            return Ok(Self::Center);
        }
        let cell = || {
            let (row, col) = text.split_once(',')?;
            Some(Cell::new(row.trim().parse().ok()?, col.trim().parse().ok()?))
        };
        cell().map(Self::At).ok_or_else(|| UnknownName::new("start", text, &["ROW,COL (from 0)", "center"]))
    }
}

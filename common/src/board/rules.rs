//! The games, and a move in them.

use serde::{Deserialize, Serialize};

use super::Start;
use crate::named_enum;
use crate::topology::Cell;

named_enum! {
    /// Which regions a move may recolor.
    pub enum Rules as "set of rules" {
        /// Every move recolors the region of the start cell: Color Flood, Flood-It.
        Fixed = "fixed",
        /// A move recolors any region: Kami.
        Free = "free",
        /// Two players take turns, each recoloring a territory of their own: Filler, 7 Colors.
        TwoPlayer = "two-player",
    }
}

impl Rules {
    /// What naming a start says about the rules: only fixed rules have one.
    pub fn implied_by(start: Option<Start>) -> Option<Self> {
        start.map(|_| Self::Fixed)
    }
}

/// Recolors the region that holds a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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

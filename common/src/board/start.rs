//! Where fixed rules flood from.

use std::fmt;
use std::str::FromStr;

use crate::names::UnknownName;
use crate::topology::Cell;

/// A start as people write it: `ROW,COL`, `center`, a corner such as `top-left`, or `best`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// This cell.
    At(Cell),
    /// Half the rows and half the columns, rounded down.
    Center,
    /// The first cell of the first row.
    TopLeft,
    /// The last cell of the first row.
    TopRight,
    /// The first cell of the last row.
    BottomLeft,
    /// The last cell of the last row.
    BottomRight,
    /// Whichever cell takes the fewest moves.
    Best,
}

impl Start {
    pub(super) const NAMED: [(&str, Self); 6] = [
        ("center", Self::Center),
        ("top-left", Self::TopLeft),
        ("top-right", Self::TopRight),
        ("bottom-left", Self::BottomLeft),
        ("bottom-right", Self::BottomRight),
        ("best", Self::Best),
    ];

    /// The cell meant, on a board of `rows` by `cols`. Only a search can find the best start, so that gives 0,0.
    pub fn cell(self, rows: usize, cols: usize) -> Cell {
        let (bottom, right) = (rows.saturating_sub(1), cols.saturating_sub(1));
        match self {
            Self::At(cell) => cell,
            Self::Center => Cell::new(rows / 2, cols / 2),
            Self::TopLeft | Self::Best => Cell::new(0, 0),
            Self::TopRight => Cell::new(0, right),
            Self::BottomLeft => Cell::new(bottom, 0),
            Self::BottomRight => Cell::new(bottom, right),
        }
    }
}

impl From<Cell> for Start {
    fn from(cell: Cell) -> Self {
        Self::At(cell)
    }
}

impl fmt::Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Self::NAMED.iter().find(|(_, start)| start == self) {
            Some((name, _)) => f.pad(name),
            None => self.cell(0, 0).fmt(f),
        }
    }
}

impl FromStr for Start {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        let word = text.trim().replace([' ', '_'], "-");
        let named = Self::NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(&word)).map(|&(_, start)| start);
        let cell = || {
            let (row, col) = text.split_once(',')?;
            Some(Self::At(Cell::new(row.trim().parse().ok()?, col.trim().parse().ok()?)))
        };
        named.or_else(cell).ok_or_else(|| {
            let choices: Vec<&str> =
                ["ROW,COL (from 0)"].into_iter().chain(Self::NAMED.map(|(name, _)| name)).collect();
            UnknownName::new("start", text, &choices)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_give_their_cells() {
        let cell = |text: &str| <[usize; 2]>::from(text.parse::<Start>().unwrap().cell(3, 5));
        let starts = ["top-left", "Top Right", "bottom_left", "bottom-right", "center", "1, 4"];
        assert_eq!(starts.map(cell), [[0, 0], [0, 4], [2, 0], [2, 4], [1, 2], [1, 4]]);
    }
}

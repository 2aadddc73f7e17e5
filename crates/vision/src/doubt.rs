//! What may be wrong with a reading as a whole, and what the user can do about it.

use floodq_common::Cell;

use super::{Crop, Size};

/// A warning names at most this many cells.
const MOST_NAMED: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    /// There seem to be more cells past this side.
    GoesOn(&'static str),
    NoOutline,
    FewRegions,
    /// The cells form a pattern, and may be parts of larger ones.
    Repeats,
    /// A larger size fits nearly as well.
    MayBe(Size),
    /// The user gave another size than this one, which fits well.
    OtherSize(Size),
    /// There is a second board here.
    Rival(Crop),
    Covered,
    /// These two colors may be one.
    CloseColors(usize, usize),
    /// One color may be two.
    MixedColor,
    /// The cells are small, and their colors run into each other.
    Blurred,
    /// The game's palette has this many colors, and the board has fewer.
    Palette(usize),
}

impl Doubt {
    /// Whether knowing the board's size settles it.
    pub fn is_about_size(&self) -> bool {
        matches!(self, Self::GoesOn(_) | Self::NoOutline | Self::FewRegions | Self::Repeats | Self::MayBe(_))
    }

    pub fn warning(self, size: Size, names: &[String]) -> String {
        let colors = names.len();
        match self {
            Self::GoesOn(side) => format!(
                "the board was read as {size}, but it seems to go on past its {side} edge: \
                 use a picture of the whole board, or give --size"
            ),
            Self::NoOutline => {
                format!(
                    "the board was read as {size}, but part of it looks like the page: if that is wrong, give --size"
                )
            }
            Self::FewRegions => {
                format!(
                    "the board was read as {size}, but it has too few regions to be sure: if that is wrong, give --size"
                )
            }
            Self::Repeats => format!(
                "the board was read as {size}, but its cells form a pattern and may be larger: if so, give --size"
            ),
            Self::MayBe(other) => {
                format!("the board was read as {size}, but it may be {other}: if so, give --size {other}")
            }
            Self::OtherSize(seen) => format!("the board was read as {size}, as asked, but it looks like {seen}"),
            Self::Rival(place) => {
                format!("the picture seems to hold a second board: to read that one, give --crop {place}")
            }
            Self::Covered => "one color is a single solid rectangle: something may be covering the board".into(),
            Self::CloseColors(one, other) => format!(
                "{} and {} are much alike: if they are one color, give --colors {}",
                names[one],
                names[other],
                colors - 1
            ),
            Self::Blurred => format!(
                "{colors} colors were seen, but the cells are small and blurred: if that is wrong, give --colors or use a larger picture"
            ),
            Self::MixedColor => {
                format!("{colors} colors were seen, but one of them may be two: if so, give --colors {}", colors + 1)
            }
            Self::Palette(swatches) => format!(
                "the game's palette has {swatches} colors, and {colors} were seen on the board: \
                 if it has them all, give --colors {swatches}"
            ),
        }
    }
}

/// The warning that names doubtful cells, each with what it was read as.
pub fn about_cells(cells: &[Cell], read_as: impl Fn(Cell) -> String) -> Option<String> {
    let named: Vec<_> =
        cells.iter().take(MOST_NAMED).map(|&cell| format!("{cell} (read as {})", read_as(cell))).collect();
    let named = named.join(", ");
    match cells.len() {
        0 => None,
        1 => Some(format!("the cell at {named} is doubtful")),
        2..=MOST_NAMED => Some(format!("the cells at {named} are doubtful")),
        count => Some(format!("{count} cells are doubtful, the first at {named}")),
    }
}

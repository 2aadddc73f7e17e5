//! What a reader may find wrong with a candidate, before its colors have names.

use floodq_common::Cell;

use crate::doubt::{Cure, Doubt};
use crate::hints::{Crop, Size};

/// A doubt names at most this many cells.
const MOST_NAMED: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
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
    SecondBoard(Crop),
    Covered,
    /// These two colors may be one.
    CloseColors(usize, usize),
    /// One color may be two.
    MixedColor,
    /// The cells are small, and their colors run into each other.
    Blurred,
    /// The game's palette has this many colors, and the board has another number.
    Palette(usize),
}

impl Flaw {
    /// Whether knowing the board's size settles it.
    pub fn is_about_size(&self) -> bool {
        matches!(self, Self::GoesOn(_) | Self::NoOutline | Self::FewRegions | Self::Repeats | Self::MayBe(_))
    }

    /// The doubt about a board of `size`, whose colors have `names`.
    pub fn to_doubt(self, size: Size, names: &[String]) -> Doubt {
        let colors = names.len();
        let sized = |but: &str| format!("the board was read as {size}, but {but}");
        let counted = |but: &str| format!("{colors} colors were seen, but {but}");
        let (kind, message, cure) = match self {
            Self::GoesOn(side) => {
                ("goes_on", sized(&format!("it seems to go on past its {side} edge")), Cure::Size(None))
            }
            Self::NoOutline => ("no_outline", sized("part of it looks like the page"), Cure::Size(None)),
            Self::FewRegions => ("few_regions", sized("it has too few regions to be sure"), Cure::Size(None)),
            Self::Repeats => ("repeats", sized("its cells form a pattern and may be larger"), Cure::Size(None)),
            Self::MayBe(other) => ("may_be_larger", sized(&format!("it may be {other}")), Cure::Size(Some(other))),
            Self::OtherSize(seen) => (
                "other_size",
                format!("the board was read as {size}, as asked, but it looks like {seen}"),
                Cure::Size(Some(seen)),
            ),
            Self::SecondBoard(place) => {
                ("second_board", "the picture seems to hold a second board".into(), Cure::Crop(place))
            }
            Self::Covered => (
                "covered",
                "one color is a single solid rectangle, so something may be covering the board".into(),
                Cure::NewPicture,
            ),
            Self::CloseColors(one, other) => (
                "close_colors",
                format!("{} and {} are much alike, and may be one color", names[one], names[other]),
                Cure::Colors(Some(colors - 1)),
            ),
            Self::MixedColor => ("mixed_color", counted("one of them may be two"), Cure::Colors(Some(colors + 1))),
            Self::Blurred => ("blurred", counted("the cells are small and blurred"), Cure::Colors(None)),
            Self::Palette(swatches) => {
                ("palette", counted(&format!("the game's palette has {swatches}")), Cure::Colors(Some(swatches)))
            }
        };
        Doubt { kind, message, cure: Some(cure) }
    }
}

/// The kind of [`about_cells`].
pub const CELLS: &str = "cells";

/// The doubt that names doubtful cells, each with what it was read as.
pub fn about_cells(cells: &[Cell], read_as: impl Fn(Cell) -> String) -> Option<Doubt> {
    let named: Vec<_> =
        cells.iter().take(MOST_NAMED).map(|&cell| format!("{cell} (read as {})", read_as(cell))).collect();
    let named = named.join(", ");
    let message = match cells.len() {
        0 => return None,
        1 => format!("the cell at {named} is doubtful"),
        2..=MOST_NAMED => format!("the cells at {named} are doubtful"),
        count => format!("{count} cells are doubtful, the first at {named}"),
    };
    Some(Doubt { kind: CELLS, message, cure: Some(Cure::CheckCells) })
}

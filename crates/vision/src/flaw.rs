//! What a reader may find wrong with a candidate, before its colors have names.

use floodq_common::{Cell, Rules};

use crate::doubt::Cure;
use crate::hints::{Crop, Size};
use crate::view::Transform;
use floodq_common::Doubt;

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
    /// Drawn back, the reading differs from the picture.
    Misfit,
    /// The user's grid fits badly, and one of that size fits here.
    OtherPlace(Crop),
    /// The board has holes, or an irregular edge.
    Ragged,
    /// So many cells of one color were made blank.
    Obstacles(usize),
    MayBeObstacle(usize),
    /// Pale cells were made blank by their hue alone.
    Backdrop,
    /// The board has the size and the look of an upright Kami 1 level, but no folds were seen.
    MayBeKami,
    /// The first pair of nodes that may or may not touch, and how many such pairs there are.
    UnclearTouch([usize; 2], usize),
    /// The board was read as a graph, though a lattice fits a part of it.
    NoLattice,
}

impl Flaw {
    /// Whether the cells are in the right place all the same, so that no other reader would do better.
    pub fn is_about_colors(&self) -> bool {
        matches!(self, Self::CloseColors(..) | Self::MixedColor | Self::Blurred | Self::Palette(_))
    }

    /// Takes the places that it names from a view to the picture.
    pub fn move_to(&mut self, to_picture: Transform) {
        if let Self::SecondBoard(place) = self {
            *place = Crop::around(place.corners().map(|corner| to_picture.apply(corner)));
        }
    }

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
            Self::Misfit => ("misfit", sized("its cells do not line up with the picture"), Cure::CheckCells),
            Self::OtherPlace(place) => {
                ("other_place", sized("its cells do not line up with the crop"), Cure::Crop(place))
            }
            Self::Ragged => {
                ("ragged", "the board has holes or an irregular edge, so cells may be missing".into(), Cure::CheckCells)
            }
            Self::Obstacles(cells) => (
                "obstacles",
                format!("{cells} gray, marked cells were taken for obstacles and left blank, but they may be a color"),
                Cure::Colors(Some(colors + 1)),
            ),
            Self::MayBeObstacle(color) => (
                "may_be_obstacle",
                format!("{} was read as a color, but it may be an obstacle or a hole", names[color]),
                Cure::Blank(names[color].clone()),
            ),
            Self::Backdrop => {
                ("backdrop", "the palest cells were left blank, but some may be paper".into(), Cure::CheckCells)
            }
            Self::MayBeKami => (
                "rules",
                "fixed rules were assumed, but this may be Kami, whose rules are free".into(),
                Cure::Rules(Rules::Free),
            ),
            Self::UnclearTouch([one, other], pairs) => {
                let more = if pairs > 1 { format!(", or {} more pairs do", pairs - 1) } else { String::new() };
                (
                    "unclear_touch",
                    format!("it is unclear whether nodes {one} and {other} touch{more}"),
                    Cure::CheckCells,
                )
            }
            Self::NoLattice => (
                "no_lattice",
                "the board was read as a graph of patches, but part of it looks like a grid".into(),
                Cure::CheckCells,
            ),
            Self::Palette(swatches) => {
                ("palette", counted(&format!("the game's palette has {swatches}")), Cure::Colors(Some(swatches)))
            }
        };
        let mut doubt = cure.add_to(Doubt::note(kind, message));
        doubt.blocking = ["covered", "no_lattice", "ragged", "unclear_touch", "misfit", "few_regions"].contains(&kind);
        doubt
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
    let mut doubt = Cure::CheckCells.add_to(Doubt::note(CELLS, message));
    doubt.blocking = cells.len() >= 10;
    Some(doubt)
}

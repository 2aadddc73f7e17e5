//! What a reader may find wrong with a candidate, before its colors have names.

use floodq_common::{Cell, Cure, Doubt, Rules};

use crate::hints::{Crop, Size};
use crate::transform::Transform;

/// A doubt names at most this many cells.
const MAX_NAMED: usize = 12;
/// The advice for a doubt that no option settles.
const CHECK: &str = "compare the reading with the picture";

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
        let if_so = |kind, message: String, cure| Doubt::blocking(kind, message).with_cures("if so, give", [cure]);
        let to_settle =
            |kind, message: String, cure| Doubt::blocking(kind, message).with_cures("to settle it, give", [cure]);
        let to_check = |kind, message: &str| Doubt::blocking(kind, format!("{message}: {CHECK}"));
        let ask_size = |kind, but: &str| to_settle(kind, sized(but), Cure::ask("size"));
        let elsewhere = |kind, message: &str, place: Crop| {
            Doubt::blocking(kind, message).with_cures("to read that one, give", [Cure::set("crop", place)])
        };
        match self {
            Self::GoesOn(side) => ask_size("goes_on", &format!("it seems to go on past its {side} edge")),
            Self::NoOutline => ask_size("no_outline", "part of it looks like the page"),
            Self::FewRegions => ask_size("few_regions", "it has too few regions to be sure"),
            Self::Repeats => ask_size("repeats", "its cells form a pattern and may be larger"),
            Self::MayBe(other) => {
                if_so("may_be_larger", sized(&format!("it may be {other}")), Cure::set("size", other))
            }
            Self::OtherSize(seen) => {
                let message = format!("the board was read as {size}, as asked, but it looks like {seen}");
                if_so("other_size", message, Cure::set("size", seen))
            }
            Self::SecondBoard(place) => elsewhere("second_board", "the picture seems to hold a second board", place),
            Self::OtherPlace(place) => {
                elsewhere("other_place", &sized("its cells do not line up with the crop"), place)
            }
            Self::Covered => Doubt::blocking(
                "covered",
                "something may be covering the board: take a picture with the whole board in clear view",
            ),
            Self::CloseColors(one, other) => {
                let message = format!("{} and {} are much alike, and may be one color", names[one], names[other]);
                if_so("close_colors", message, Cure::set("colors", colors - 1))
            }
            Self::MixedColor => {
                if_so("mixed_color", counted("one of them may be two"), Cure::set("colors", colors + 1))
            }
            Self::Blurred => to_settle("blurred", counted("the cells are small and blurred"), Cure::ask("colors")),
            Self::Palette(buttons) => {
                let message = counted(&format!("the game's palette has {buttons}"));
                to_settle("palette", message, Cure::set("colors", buttons))
            }
            Self::Misfit => to_check("misfit", &sized("its cells do not line up with the picture")),
            Self::Ragged => to_check("ragged", "the board has holes or an irregular edge, so cells may be missing"),
            Self::Backdrop => to_check("backdrop", "the palest cells were left blank, but some may be paper"),
            Self::Obstacles(cells) => {
                let message = format!(
                    "{cells} gray, marked cells were taken for obstacles and left blank, but they may be a color"
                );
                if_so("obstacles", message, Cure::set("colors", colors + 1))
            }
            Self::MayBeObstacle(color) => {
                let message = format!("{} was read as a color, but it may be an obstacle or a hole", names[color]);
                if_so("may_be_obstacle", message, Cure::set("blank", &names[color]))
            }
            Self::MayBeKami => {
                let message = "fixed rules were assumed, but this may be Kami, whose rules are free";
                if_so("rules", message.into(), Cure::set("rules", Rules::Free))
            }
            Self::UnclearTouch([one, other], pairs) => {
                let more = if pairs > 1 { format!(", or {} more pairs do", pairs - 1) } else { String::new() };
                to_check("unclear_touch", &format!("it is unclear whether nodes {one} and {other} touch{more}"))
            }
            Self::NoLattice => {
                to_check("no_lattice", "the board was read as a graph of patches, but part of it looks like a grid")
            }
        }
    }
}

/// The kind of [`about_cells`].
pub const CELLS: &str = "cells";

/// The doubt that names doubtful cells, each with what it was read as.
pub fn about_cells(cells: &[Cell], read_as: impl Fn(Cell) -> String) -> Option<Doubt> {
    let named: Vec<_> =
        cells.iter().take(MAX_NAMED).map(|&cell| format!("{cell} (read as {})", read_as(cell))).collect();
    let named = named.join(", ");
    let message = match cells.len() {
        0 => return None,
        1 => format!("the cell at {named} is doubtful"),
        2..=MAX_NAMED => format!("the cells at {named} are doubtful"),
        count => format!("{count} cells are doubtful, the first at {named}"),
    };
    Some(Doubt::blocking(CELLS, format!("{message}: {CHECK}")))
}

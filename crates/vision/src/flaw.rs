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
    /// The user gave this many colors, and the picture has another number.
    OtherCount(usize),
    /// Cells of one shade have different symbols. Told apart by those, there would be this many colors.
    Symbols(usize),
    /// The cells carry marks that no flood game has.
    Marks,
    /// The board has the size and the look of a level under free rules.
    MayBeFree,
    /// The board has the colors of a game for two, or is dealt like one.
    MayBeForTwo,
    /// Two players hold territories, in places that do not tell who moves.
    TwoFloods,
    /// There are this many floods.
    Floods(usize),
    /// The region of this cell looks like the start, but not surely.
    MayStart(Cell),
    /// The game has a target, which could not be read.
    NoTarget,
    /// The board was read as a graph, which is never sure.
    Graph,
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
            Self::OtherCount(given) => {
                let message = format!("{given} colors were asked for, but {colors} were seen");
                Doubt::blocking("other_count", message)
                    .with_cures("if that is right, give", [Cure::set("colors", colors)])
            }
            Self::Symbols(all) => {
                if_so("symbols", counted("their symbols may tell more apart"), Cure::set("colors", all))
            }
            Self::Marks => {
                let message =
                    "the cells carry marks that their colors do not explain, so this may be another kind of puzzle";
                Doubt::blocking("marks", message)
                    .with_cures("if it is a flood game, give", [Cure::set("colors", colors)])
            }
            Self::MayBeFree => {
                let message =
                    "this looks like a level of Kami or Overflowing Palette, where a move recolors any region";
                if_so("rules", message.into(), Cure::set("rules", Rules::Free))
            }
            Self::MayBeForTwo => {
                let message = "this looks like Filler or another game for two";
                if_so("rules", message.into(), Cure::set("rules", Rules::TwoPlayer))
            }
            Self::TwoFloods => {
                let message = "this looks like a game for two, in which the player on the left may be the one to move";
                if_so("rules", message.into(), Cure::set("rules", Rules::TwoPlayer))
            }
            Self::Floods(count) => {
                let message = format!("{count} regions look flooded, so the game may have several players");
                Doubt::blocking("start", message)
                    .with_cures("to flood the board from one cell, give", [Cure::ask("start")])
            }
            Self::MayStart(cell) => if_so(
                "start",
                "the game may have started elsewhere than at the top left".into(),
                Cure::set("start", cell),
            ),
            Self::NoTarget => {
                let message = "this looks like Overflowing Palette, but its target color could not be read";
                to_settle("target", message.into(), Cure::ask("target"))
            }
            Self::Graph => {
                to_check("graph", "the board has no known lattice, so its patches and which touch are a guess")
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

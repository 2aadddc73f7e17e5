//! The options that can settle a doubt about a picture.

use floodq_common::{self as common, Doubt, Rules};

use crate::hints::{Crop, Size};

/// What a user can do about a doubt or an error. A program shows it in its own terms: a flag, a parameter or a button.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cure {
    /// Give the board's size, which may be this one.
    Size(Option<Size>),
    /// Give the number of colors, which may be this one.
    Colors(Option<usize>),
    /// Look in this part of the picture.
    Crop(Crop),
    /// Give both the board's place and its size.
    CropAndSize,
    /// Make the color of this name blank.
    Blank(String),
    /// Give these rules.
    Rules(Rules),
    /// Compare the reading with the picture, and correct the board.
    CheckCells,
    /// Take another picture, with the whole board in clear view.
    NewPicture,
}

impl Cure {
    pub fn add_to(self, doubt: Doubt) -> Doubt {
        const IF_WRONG: &str = "if the reading is wrong, give";
        let (ask, help) = (common::Cure::ask, "it may help to give");
        match self {
            Self::Size(Some(size)) => doubt.with_cures("if so, give", [common::Cure::set("size", size)]),
            Self::Size(None) => doubt.with_cures(IF_WRONG, [ask("size")]),
            Self::Colors(Some(colors)) => doubt.with_cures(IF_WRONG, [common::Cure::set("colors", colors)]),
            Self::Colors(None) => doubt.with_cures(IF_WRONG, [ask("colors")]),
            Self::Crop(crop) => doubt.with_cures("to read that one, give", [common::Cure::set("crop", crop)]),
            Self::CropAndSize => doubt.with_cures(help, [ask("crop"), ask("size")]),
            Self::Blank(color) => doubt.with_cures("if so, give", [common::Cure::set("blank", color)]),
            Self::Rules(rules) => doubt.with_cures("for the other game, give", [common::Cure::set("rules", rules)]),
            Self::CheckCells => advise(doubt, "compare the reading with the picture"),
            Self::NewPicture => advise(doubt, "take a picture with the whole board in clear view"),
        }
    }
}

fn advise(mut doubt: Doubt, advice: &str) -> Doubt {
    doubt.message = format!("{}: {advice}", doubt.message);
    doubt
}

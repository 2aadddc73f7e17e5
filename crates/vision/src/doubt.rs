//! What the user is told of a doubtful reading, and what could settle it.

use std::fmt;

use floodq_common::Rules;

use crate::hints::{Crop, Size};

/// Something that may be wrong with a reading. It displays as a sentence, without its cure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Doubt {
    pub(crate) kind: &'static str,
    pub(crate) message: String,
    pub(crate) cure: Option<Cure>,
}

impl Doubt {
    /// A name in snake case for programs to go by, such as `close_colors`. The manual lists them.
    pub fn kind(&self) -> &'static str {
        self.kind
    }

    /// What the user can do, if the reading is wrong in this way.
    pub fn cure(&self) -> Option<Cure> {
        self.cure.clone()
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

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
    /// Give the board's four corners and its size.
    Corners,
    /// Make the color of this name blank.
    Blank(String),
    /// Give these rules.
    Rules(Rules),
    /// Compare the reading with the picture, and correct the board.
    CheckCells,
    /// Take another picture, with the whole board in clear view.
    NewPicture,
}

impl fmt::Display for Cure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size(None) => f.write_str("give the board's size"),
            Self::Size(Some(size)) => write!(f, "give the size {size}"),
            Self::Colors(None) => f.write_str("give the number of colors"),
            Self::Colors(Some(count)) => write!(f, "give {count} as the number of colors"),
            Self::Crop(crop) => write!(f, "give the crop {crop}"),
            Self::CropAndSize => f.write_str("give the board's place and size"),
            Self::Corners => f.write_str("give the board's four corners and its size"),
            Self::Blank(name) => write!(f, "make {name} blank"),
            Self::Rules(rules) => write!(f, "give {rules} rules"),
            Self::CheckCells => f.write_str("compare the reading with the picture"),
            Self::NewPicture => f.write_str("take a picture with the whole board in clear view"),
        }
    }
}

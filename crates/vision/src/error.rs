//! Why a picture gives no board.

use floodq_common::{Cure, Doubt};

use crate::hints::{BadHint, Crop, Hints};
use crate::limits::{MAX_PICTURE_BYTES, MAX_PICTURE_PIXELS};

/// Why a picture gives no board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum VisionError {
    #[error("this is not a PNG, JPEG, WebP, GIF or BMP picture")]
    NotAPicture,
    #[error("{0} pictures cannot be read: save it as PNG, JPEG or WebP")]
    Unsupported(&'static str),
    #[error("the picture is larger than {} MiB, which is the limit", MAX_PICTURE_BYTES >> 20)]
    TooManyBytes,
    #[error("the picture has {width}x{height} pixels, and the limit is {MAX_PICTURE_PIXELS} in all")]
    #[non_exhaustive]
    TooManyPixels { width: u32, height: u32 },
    #[error("the picture is damaged: {0}")]
    Damaged(String),
    #[error("the crop {crop} lies outside the picture, which is {width} pixels wide and {height} high")]
    #[non_exhaustive]
    CropOutside { crop: Crop, width: u32, height: u32 },
    #[error("{0}")]
    BadHint(#[from] BadHint),
    #[error("no board was found in the picture")]
    NoBoard,
}

impl VisionError {
    /// The cause, and what a user can do who has already given these `hints`.
    pub fn to_doubt(&self, hints: &Hints) -> Doubt {
        let doubt = Doubt::blocking("unreadable", self);
        let has_place = hints.crop.is_some() || hints.corners.is_some();
        match self {
            Self::NoBoard if !has_place => {
                doubt.with_cures("it may help to give", [Cure::ask("crop"), Cure::ask("size")])
            }
            Self::NoBoard if hints.size.is_none() => doubt.with_cures("it may help to give", [Cure::ask("size")]),
            _ => doubt,
        }
    }
}

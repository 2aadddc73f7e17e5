//! Why a picture gives no board.

use super::{Crop, MAX_PICTURE_BYTES, MAX_PICTURE_PIXELS};

/// Why a picture gives no board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum VisionError {
    #[error("this is not a PNG, JPEG or WebP picture")]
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
    BadHint(#[from] super::BadHint),
    #[error("no board was found in the picture: if it has one, give its place and size with --crop and --size")]
    NoBoard,
}

//! The most that the reader accepts.

/// The most bytes in a picture file.
pub const MAX_PICTURE_BYTES: usize = 32 << 20;

/// The most pixels in a picture: a little more than an 8K screen has.
pub const MAX_PICTURE_PIXELS: u64 = 36_000_000;

/// The most patches in a board that is read as a graph.
pub const MAX_PATCHES: usize = 2048;

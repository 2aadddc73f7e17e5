//! Pixels in, a reading out.
//!
//! Nothing about the board need be known: [`read`] finds its place, lattice, size and colors.
//!
//! ```no_run
//! use floodq_vision::{self as vision, Hints};
//!
//! let reading = vision::read(&std::fs::read("screenshot.png")?, &Hints::default())?;
//! println!("{}", reading.board.rows.join("\n"));
//! for doubt in &reading.doubts {
//!     eprintln!("{doubt}");
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod candidate;
mod colors;
mod decode;
mod edges;
mod error;
mod evidence;
mod exact;
mod fit;
mod flaw;
mod games;
mod geometry;
mod graph;
mod grid;
mod hexagons;
mod hints;
mod limits;
mod overlay;
mod paper;
mod periodic;
mod picture;
mod point;
mod readers;
mod reading;
mod sampler;
mod squares;
mod stats;
mod thresholds;
mod tilt;
mod transform;
mod triangles;
mod view;
mod work;
mod work_image;

pub use decode::{SNIFF_BYTES, is_picture};
pub use error::VisionError;
pub use geometry::Geometry;
pub use hints::{BadHint, Corners, Crop, Hints, Size};
pub use limits::{MAX_PICTURE_BYTES, MAX_PICTURE_PIXELS};
pub use picture::Picture;
pub use point::Point;
pub use reading::{Reading, UnknownColor};

/// Reads the board in a PNG, JPEG, WebP, GIF or BMP file.
pub fn read(bytes: &[u8], hints: &Hints) -> Result<Reading, VisionError> {
    Picture::decode(bytes)?.read(hints)
}

//! Pixels in, a reading out.
//!
//! Nothing about the board need be known: [`read`] finds its place, lattice, size and colors.
//!
//! ```no_run
//! use floodq_vision::{self as vision, Hints};
//!
//! let reading = vision::read(&std::fs::read("screenshot.png")?, &Hints::default())?;
//! println!("{}", reading.board.rows.join("\n"));
//! reading.warnings.iter().for_each(|warning| eprintln!("{warning}"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cluster;
mod color;
mod doubt;
mod error;
mod geometry;
mod hints;
mod light;
mod names;
mod overlay;
mod picture;
mod plane;
mod reading;
mod sample;
mod sight;
mod squares;
mod stats;
mod strays;
mod triangles;

pub use error::VisionError;
pub use geometry::{Geometry, Point};
pub use hints::{BadHint, Crop, Hints, Size};
pub use picture::{MAX_PICTURE_BYTES, MAX_PICTURE_PIXELS, Picture, SNIFF_BYTES, is_picture};
pub use reading::Reading;

/// Reads the board in a PNG, JPEG or WebP file.
pub fn read(bytes: &[u8], hints: &Hints) -> Result<Reading, VisionError> {
    Picture::decode(bytes)?.read(hints)
}

impl Picture {
    /// Finds the board in the picture and reads it.
    pub fn read(&self, hints: &Hints) -> Result<Reading, VisionError> {
        hints.check()?;
        let area = self.clip(hints.crop)?;
        let sight = match triangles::find(self, area, hints) {
            Some(triangles) if triangles.trouble() == 0 => Some(triangles),
            triangles => {
                triangles.into_iter().chain(squares::find(self, area, hints)).min_by_key(|sight| sight.trouble())
            }
        };
        sight.map(Reading::new).ok_or(VisionError::NoBoard)
    }
}

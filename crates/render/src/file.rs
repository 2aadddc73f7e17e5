//! A picture as a file.

use std::path::Path;

use crate::picture::Picture;

impl Picture {
    /// The bytes of a PNG file if `path` ends in `.png`, and otherwise those of an SVG.
    pub fn to_file(&self, path: &Path) -> Vec<u8> {
        let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
        if is_png { self.to_png() } else { self.to_svg().into_bytes() }
    }
}

//! A picture as a file.

use std::io;
use std::path::Path;

use crate::picture::Picture;

impl Picture {
    /// The bytes of a PNG file if `path` ends in `.png`, and otherwise those of an SVG.
    pub fn to_file(&self, path: &Path) -> Vec<u8> {
        let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
        if is_png { self.to_png() } else { self.to_svg().into_bytes() }
    }

    /// Writes [`to_file`](Self::to_file). An error names the path.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        let written = std::fs::write(path, self.to_file(path));
        written.map_err(|error| io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display())))
    }
}

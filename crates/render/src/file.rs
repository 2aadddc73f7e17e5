//! A picture as a file.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::picture::Picture;

impl Picture {
    /// Writes a PNG if `path` ends in `.png`, and otherwise an SVG. An error names the path.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
        let write = || {
            let mut file = BufWriter::new(File::create(path)?);
            if is_png { self.write_png(&mut file) } else { self.write_svg(&mut file) }?;
            file.flush()
        };
        write().map_err(|error| io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display())))
    }
}

//! Pictures of answers.

use std::path::PathBuf;

pub use floodq_render::{chart, steps};

use super::file_names::parse_new_file;

/// Checks where a picture is to go, and that its name says which format it is.
pub fn parse_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = parse_new_file(text)?;
    let is_picture =
        ["svg", "png"].iter().any(|&kind| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(kind)));
    is_picture.then_some(path).ok_or("name a file that ends in .svg or .png")
}

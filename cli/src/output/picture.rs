//! The names of picture files.

use std::path::{Path, PathBuf};

pub use floodq_render::{chart, steps};

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// `out.svg` for the first board, then `out-2.svg` and so on.
pub fn numbered(path: &Path, number: u64) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(if number == 1 { ".".into() } else { format!("-{number}.") });
    name.push(path.extension().unwrap_or_default());
    path.with_file_name(name)
}

/// Checks where a picture is to go, before a long search is spent on it.
pub fn parse_path(text: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    if !has_extension(&path, "svg") && !has_extension(&path, "png") {
        return Err("name a file that ends in .svg or .png".into());
    }
    match path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        Some(_) => Err("its folder does not exist".into()),
        None => Ok(path),
    }
}

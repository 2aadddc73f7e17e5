//! The names of files to write.

use std::path::{Path, PathBuf};

/// `out.svg` for the first board, then `out-2.svg` and so on.
pub fn numbered(path: &Path, number: u64) -> PathBuf {
    if number == 1 {
        return path.into();
    }
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}"));
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

/// Checks where a file is to go, before a long search is spent on it.
pub fn parse_new_file(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    match path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        Some(_) => Err("its folder does not exist"),
        None => Ok(path),
    }
}

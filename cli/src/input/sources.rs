//! What each INPUT names: a file, the files of a folder, a page, a game ID, or standard input.

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use floodq_format::is_game_id;
use walkdir::{DirEntry, WalkDir};

use super::pages::is_page;

#[derive(Debug)]
pub(super) enum Source {
    StandardInput,
    /// Only a regular file has a size.
    File {
        path: PathBuf,
        size: Option<u64>,
    },
    /// A file in a folder, which is skipped if it is plainly no board.
    FileInFolder {
        path: PathBuf,
        size: u64,
    },
    /// Comes after the `files` of a folder.
    EndOfFolder {
        name: String,
        files: usize,
    },
    Page(String),
    GameId(String),
    Unreadable {
        name: String,
        cause: String,
    },
}

impl Source {
    /// The bytes that there are to read, if that is known.
    pub fn size(&self) -> Option<u64> {
        match self {
            Self::StandardInput | Self::Page(_) => None,
            Self::File { size, .. } => *size,
            Self::FileInFolder { size, .. } => Some(*size),
            Self::EndOfFolder { .. } | Self::GameId(_) | Self::Unreadable { .. } => Some(0),
        }
    }
}

pub(super) fn list(input: &OsStr) -> Vec<Source> {
    let (path, name) = (Path::new(input), input.to_string_lossy().into_owned());
    vec![match path.metadata() {
        _ if input == "-" => Source::StandardInput,
        Ok(metadata) if metadata.is_dir() => return folder(path, name),
        Err(_) if is_game_id(&name) => Source::GameId(name),
        _ if is_page(&name) => Source::Page(name),
        Ok(metadata) => Source::File { path: path.to_owned(), size: metadata.is_file().then_some(metadata.len()) },
        Err(error) if name.starts_with("www.") => {
            Source::Unreadable { name, cause: format!("{}: for a page, put https:// in front", describe(&error)) }
        }
        Err(error) => Source::Unreadable { name, cause: describe(&error) },
    }]
}

/// An I/O error without its number, which says nothing to most people.
pub(super) fn describe(error: &std::io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_lowercase()
}

/// The regular files under `path`, without hidden ones and the documents that come with a collection.
fn folder(path: &Path, name: String) -> Vec<Source> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_document =
            name.ends_with(".md") || ["readme", "license", "copying"].iter().any(|stem| name.starts_with(stem));
        entry.depth() == 0 || !(name.starts_with('.') || is_document)
    };
    let walk = WalkDir::new(path).follow_links(true).sort_by(natural_order);
    let source = |entry: walkdir::Result<DirEntry>| match entry.and_then(|entry| Ok((entry.metadata()?, entry))) {
        Ok((metadata, entry)) => {
            metadata.is_file().then(|| Source::FileInFolder { path: entry.into_path(), size: metadata.len() })
        }
        // An error with no I/O cause is a link to a folder that is already being read.
        Err(error) => {
            Some(Source::Unreadable { name: error.path()?.display().to_string(), cause: describe(error.io_error()?) })
        }
    };
    let mut sources: Vec<Source> = walk.into_iter().filter_entry(is_wanted).filter_map(source).collect();
    sources.push(Source::EndOfFolder { name, files: sources.len() });
    sources
}

/// Orders names as people do: `level2` before `level10`.
fn natural_order(one: &DirEntry, other: &DirEntry) -> Ordering {
    let (one, other) = (one.file_name(), other.file_name());
    natord::compare(&one.to_string_lossy(), &other.to_string_lossy()).then_with(|| one.cmp(other))
}

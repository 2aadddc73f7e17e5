//! What each INPUT names: a file, the files of a folder, a page, a game ID, or standard input.

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use floodq_browser::Site;
use floodq_common::format::{self, Format, ReadOptions, Reader};
use walkdir::{DirEntry, WalkDir};

#[derive(Debug)]
pub(super) enum Source {
    StandardInput,
    /// Only a regular file has a size.
    File {
        path: PathBuf,
        size: Option<u64>,
    },
    /// A file in a folder, which is skipped if it is plainly no board.
    Member {
        path: PathBuf,
        size: u64,
    },
    /// Comes after the `members` of a folder.
    EndOfFolder {
        name: String,
        members: usize,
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
            Self::Member { size, .. } => Some(*size),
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
        _ if Site::is_site(&name) => Source::Page(name),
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

/// Whether a name that no file has is a game ID, or a link that holds a whole one.
fn is_game_id(name: &str) -> bool {
    if name.contains("://") {
        let mut options = ReadOptions::default();
        options.format = Some(Format::Tatham);
        return Reader::new(name.as_bytes(), options).all(|job| job.is_ok());
    }
    let size = name.split([':', '#', '_', 'c']).next().and_then(|size| size.split_once('x'));
    let is_sized = size.is_some_and(|(cols, rows)| cols.parse::<u32>().is_ok() && rows.parse::<u32>().is_ok());
    // A missing file may well be called `10x10_easy`.
    is_sized && (name.contains([':', '#']) || name.contains('_') && format::parse(name).is_ok())
}

/// The regular files under `path`, without hidden ones and the documents that come with a collection.
fn folder(path: &Path, name: String) -> Vec<Source> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_document =
            name.ends_with(".md") || ["readme", "license", "copying"].iter().any(|stem| name.starts_with(stem));
        entry.depth() == 0 || !(name.starts_with('.') || is_document)
    };
    let walk =
        WalkDir::new(path).follow_links(true).sort_by(|one, other| by_number(one.file_name(), other.file_name()));
    let source = |entry: walkdir::Result<DirEntry>| match entry.and_then(|entry| Ok((entry.metadata()?, entry))) {
        Ok((metadata, entry)) => {
            metadata.is_file().then(|| Source::Member { path: entry.into_path(), size: metadata.len() })
        }
        // An error with no I/O cause is a link to a folder that is already being read.
        Err(error) => {
            Some(Source::Unreadable { name: error.path()?.display().to_string(), cause: describe(error.io_error()?) })
        }
    };
    let mut sources: Vec<Source> = walk.into_iter().filter_entry(is_wanted).filter_map(source).collect();
    sources.push(Source::EndOfFolder { name, members: sources.len() });
    sources
}

/// Orders names as people do: `level2` before `level10`.
fn by_number(one: &OsStr, other: &OsStr) -> Ordering {
    fn parts(name: &OsStr) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.as_encoded_bytes().chunk_by(|one, next| one.is_ascii_digit() && next.is_ascii_digit()).map(|part| {
            let digits = &part[part.iter().take_while(|&&digit| digit == b'0').count()..];
            (if part[0].is_ascii_digit() { b'0' } else { part[0] }, digits.len(), digits)
        })
    }
    parts(one).cmp(parts(other)).then_with(|| one.cmp(other))
}

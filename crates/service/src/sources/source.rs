//! Where boards come from, and what each place is called.

use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use floodq_browser::{self as browser, Site};
use floodq_common::public_name;
use floodq_toolkit as toolkit;
use tokio::sync::Semaphore;

use super::Schedule;

/// Each capture of a page has a browser of its own, so that a crash or a hang costs one try of one source.
const MAX_BROWSERS: usize = 3;
const MAX_NAME_LENGTH: usize = 64;

/// What all the sources of one program share.
pub struct WatchSettings {
    /// When to look.
    pub schedule: Schedule,
    /// How often to try a look again. By default twice, or on a schedule until the next look is due.
    pub retries: Option<usize>,
    /// Whether a folder's boards are also its files of text, and not only its pictures.
    pub takes_text: bool,
    pub(super) pages: browser::Options,
    pub(super) boards: toolkit::Options,
    pub(super) browsers: Semaphore,
}

impl WatchSettings {
    /// Settings that open pages and read boards in these ways.
    pub fn new(schedule: Schedule, pages: browser::Options, boards: toolkit::Options) -> Self {
        // Only one browser at a time can use a kept profile, and only one tab can be in front.
        let is_shared = pages.browser_profile.is_some() || pages.attach.is_some();
        let browsers = Semaphore::new(if is_shared { 1 } else { MAX_BROWSERS });
        Self { schedule, retries: None, takes_text: false, pages, boards, browsers }
    }
}

/// The place that a source reads. It displays without its secrets.
pub enum Origin {
    /// A page, or a file at an address.
    Page(Box<Site>),
    /// A file or a folder, read when the schedule says.
    Files(PathBuf),
    /// A folder whose files are read as they come.
    Watched(PathBuf),
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Page(site) => site.fmt(f),
            Self::Files(path) | Self::Watched(path) => path.display().fmt(f),
        }
    }
}

/// A page, a file or a folder that shows boards.
pub struct Source {
    /// What links, feeds and notices call it, as [`link_name`] writes it.
    pub name: String,
    /// Whether the user chose that name.
    pub is_named: bool,
    /// The place that it reads.
    pub origin: Origin,
    pub(super) settings: Arc<WatchSettings>,
}

impl Source {
    /// Takes `[NAME=]INPUT`. By default the name is the profile's, the host, or the file's. The error is the cause.
    pub fn parse(text: &OsStr, settings: &Arc<WatchSettings>) -> Result<Self, String> {
        let is_name =
            |name: &str| !name.is_empty() && name.chars().all(|one| one.is_alphanumeric() || "-_ ".contains(one));
        let named = text.to_str().and_then(|text| text.split_once('='));
        let named = named.filter(|(name, _)| is_name(name) && !Path::new(text).exists());
        let input = named.map_or(text, |(_, input)| input.as_ref());
        // An address that is mistyped must not become a path, whose name would show its secrets.
        let is_address =
            |input: &&str| input.contains("://") || (public_name(input) != *input && !Path::new(input).exists());
        let (origin, own_name) = match input.to_str().filter(|input| Site::is_site(input) || is_address(input)) {
            Some(address) => {
                let site = Site::parse(address).map_err(|error| error.to_string())?;
                let name = site.with(&settings.pages).map_err(|error| error.to_string())?.short_name();
                (Origin::Page(Box::new(site)), name)
            }
            None => {
                let (path, name) = path_and_name(input)?;
                (Origin::Files(path), name)
            }
        };
        let name = link_name(named.map_or(&own_name, |(name, _)| name));
        Ok(Self { name, is_named: named.is_some(), origin, settings: settings.clone() })
    }

    /// A folder whose files are read as they come, whatever the schedule.
    pub fn watched(folder: &OsStr, settings: &Arc<WatchSettings>) -> Result<Self, String> {
        let (path, name) = path_and_name(folder)?;
        Ok(Self { name: link_name(&name), is_named: false, origin: Origin::Watched(path), settings: settings.clone() })
    }
}

fn path_and_name(input: &OsStr) -> Result<(PathBuf, String), String> {
    let path = std::path::absolute(input).map_err(|error| format!("\"{}\" is no source: {error}", input.display()))?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    Ok((path, name))
}

/// A name as it stands in a link: lowercase letters and digits, with a hyphen for whatever lies between them.
pub fn link_name(name: &str) -> String {
    let words: Vec<&str> =
        name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").to_lowercase().chars().take(MAX_NAME_LENGTH).collect();
    if name.is_empty() { "source".into() } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_is_named_without_its_secrets() {
        let settings = Arc::new(WatchSettings::new(Schedule::default(), Default::default(), Default::default()));
        let described = |text: &str| match Source::parse(text.as_ref(), &settings) {
            Ok(source) => format!("{} {}", source.name, source.origin),
            Err(cause) => cause,
        };
        assert_eq!(
            described("https://S3cret@example.org/a?token=S3cret"),
            "example-org https://example.org/a?token=***"
        );
        assert_eq!(described("My day=http://example.org/?day=3"), "my-day http://example.org/?day=3");
        for mistyped in ["htp://me:S3cret@example.org", "me:S3cret@example.org/a", "http://me:S3cret@example.org:x"] {
            assert!(described(mistyped).contains("is not a page") && !described(mistyped).contains("S3cret"));
        }
    }
}

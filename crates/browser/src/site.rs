//! A page, and what a profile says about it.

use std::collections::BTreeMap;
use std::fmt;
use std::io::Read;
use std::path::Path;

use floodq_common::{Assumption, Board, Lattice, Rules, Start, Swatch, UnknownName, public_name};
use floodq_vision::{BadHint, Hints, Reading, Size};
use serde::Deserialize;
use url::Url;

use super::error::Fault;
use super::{Error, Options};

const PONDER: &str = "ponder";
const MAX_PROFILE_BYTES: u64 = 1 << 16;
/// How far in CIELAB a color may be from a profile's shade and still take its name.
const SAME_COLOR: f32 = 12.0;

/// A page with a board, and what is known about it.
#[derive(Clone, Debug)]
pub struct Site {
    rules: Option<Rules>,
    start: Option<Start>,
    target: Option<String>,
    name: Option<String>,
    quota: Option<u32>,
    size: Option<Size>,
    lattice: Option<Lattice>,
    pub(super) url: Url,
    pub(super) clicks: Vec<String>,
    pub(super) board: Option<String>,
    colors: Vec<(String, [u8; 3])>,
}

/// A profile as it is written.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Profile {
    url: Option<String>,
    name: Option<String>,
    quota: Option<u32>,
    size: Option<String>,
    lattice: Option<Lattice>,
    target: Option<String>,
    clicks: Vec<String>,
    board: Option<String>,
    rules: Option<Rules>,
    start: Option<String>,
    colors: BTreeMap<String, String>,
}

impl Site {
    /// Whether `text` names a page or a profile, and not a file of boards or a picture.
    pub fn is_site(text: &str) -> bool {
        web_address(text).is_some() || is_html(text) || is_profile(text)
    }

    /// Takes an http, https or file URL, the path of an `.html` file or a `.toml` profile, or `ponder`.
    pub fn parse(text: &str) -> Result<Self, Error> {
        if let Some(url) = web_address(text).or_else(|| is_html(text).then(|| file_address(text))?) {
            let site = Self::at(url);
            let ponder = Self::from_profile(PONDER, None)?;
            let place = |url: &Url| Some(format!("{}{}", url.host_str()?.trim_start_matches("www."), url.path()));
            return Ok(if place(&site.url) == place(&ponder.url) { Self { url: site.url, ..ponder } } else { site });
        }
        if is_profile(text) {
            Ok(Self::from_profile(text, None)?)
        } else {
            Err(Fault::NotASite(public_name(text)).into())
        }
    }

    fn at(url: Url) -> Self {
        Self {
            rules: None,
            start: None,
            target: None,
            name: None,
            quota: None,
            size: None,
            lattice: None,
            url,
            clicks: Vec::new(),
            board: None,
            colors: Vec::new(),
        }
    }

    /// The whole address, with any secret that it holds. To show it, display the site.
    pub fn url(&self) -> &Url {
        &self.url
    }

    /// A name for the site that stays the same from day to day: the profile's, or else the host or the file's.
    pub fn short_name(&self) -> String {
        let file = || Path::new(self.url.path()).file_stem()?.to_str();
        self.name.as_deref().or(self.url.host_str()).or_else(file).unwrap_or("page").into()
    }

    /// The site as it is opened with `options`: with their profile and their clicks.
    pub fn with(&self, options: &Options) -> Result<Self, Error> {
        let mut site = match &options.profile {
            Some(name) => Self::from_profile(name, Some(self.url.clone()))?,
            None => self.clone(),
        };
        site.rules = site.rules.or(self.rules);
        site.start = site.start.or(self.start);
        site.target = site.target.or_else(|| self.target.clone());
        site.clicks.extend_from_slice(&options.clicks);
        Ok(site)
    }

    fn from_profile(name: &str, url: Option<Url>) -> Result<Self, Fault> {
        let mut text = String::new();
        let read = match name {
            PONDER => include_bytes!("ponder.toml").as_slice().read_to_string(&mut text),
            path => std::fs::File::open(path).and_then(|file| file.take(MAX_PROFILE_BYTES).read_to_string(&mut text)),
        };
        let site = read.map_err(|error| error.to_string()).and_then(|_| Self::from_toml(&text, url));
        site.map_err(|reason| Fault::Profile(public_name(name), reason))
    }

    fn from_toml(text: &str, url: Option<Url>) -> Result<Self, String> {
        let profile: Profile = toml::from_str(text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            format!("line {}: {}", before.split('\n').count(), error.message())
        })?;
        let url = url.or_else(|| web_address(profile.url.as_deref()?));
        let url = url.ok_or("it needs a `url` that begins with http://, https:// or file://")?;
        let start = profile.start.map(|start| start.parse::<Start>()).transpose().map_err(|error| error.to_string())?;
        let colors = profile.colors.into_iter().map(|(name, rgb)| {
            let shade =
                parse_shade(&rgb).ok_or_else(|| format!("the color \"{name}\" is not written like \"#5bbfba\""))?;
            Ok((name, shade))
        });
        let colors = colors.collect::<Result<_, String>>()?;
        let size = profile.size.map(|size| size.parse()).transpose().map_err(|error: BadHint| error.to_string())?;
        let Profile { name, quota, lattice, target, rules, clicks, board, .. } = profile;
        Ok(Self { rules, start, target, name, quota, size, lattice, url, clicks, board, colors })
    }

    /// The caller's hints, and the profile's where the caller gives none.
    pub(super) fn complete(&self, mut hints: Hints) -> Hints {
        hints.size = hints.size.or(self.size);
        hints.lattice = hints.lattice.or(self.lattice);
        hints.rules = hints.rules.or(self.rules).or(Rules::implied_by(self.start));
        hints
    }

    /// Adds what pixels cannot tell: the start, the quota, the target, and the site's own names.
    pub(super) fn describe(&self, reading: &mut Reading, chosen_target: Option<&str>) -> Result<(), UnknownName> {
        let target = chosen_target.or(self.target.as_deref());
        let target_shade = target.and_then(|target| self.shade_of(target));
        let target_on_board = target_shade.and_then(|shade| reading.nearest_color(shade));
        let mut matches: Vec<_> =
            self.colors.iter().filter_map(|(name, shade)| Some((name, reading.nearest_color(*shade)?))).collect();
        // The closest name is written last, so it stays.
        matches.sort_by(|(_, one), (_, other)| other.1.total_cmp(&one.1));
        let board = &mut reading.board;
        for (name, (color, _)) in matches.into_iter().filter(|(_, (_, distance))| *distance <= SAME_COLOR) {
            for (&other, swatch) in &mut board.palette {
                if other == color {
                    swatch.name = Some(name.clone());
                } else if swatch.name.as_ref() == Some(name) {
                    swatch.name = Some(format!("other {name}"));
                }
            }
        }
        board.quota = self.quota.or(board.quota);
        board.name = self.name.clone().or(board.name.take());
        if let Some(start) = self.start {
            board.set_start(start);
            reading.assumed.retain(|&assumption| assumption != Assumption::Start);
        }
        match (target, target_on_board) {
            (Some(_), Some((color, distance))) if distance <= SAME_COLOR => board.target = Some(color),
            (Some(target), _) => add_target(board, target, target_shade)?,
            (None, _) => {}
        }
        Ok(())
    }

    /// The shade that the profile gives `color`, or that `color` spells.
    fn shade_of(&self, color: &str) -> Option<[u8; 3]> {
        let named = self.colors.iter().find(|(name, _)| name.eq_ignore_ascii_case(color));
        named.map(|&(_, shade)| shade).or_else(|| parse_shade(color))
    }
}

fn parse_shade(text: &str) -> Option<[u8; 3]> {
    let swatch = Swatch { rgb: Some(text.into()), ..Swatch::default() };
    swatch.shade()
}

/// A target that no cell has gets its `shade`, by which its button is found.
fn add_target(board: &mut Board, target: &str, shade: Option<[u8; 3]>) -> Result<(), UnknownName> {
    board.set_target(target)?;
    if let Some(swatch) = board.target.and_then(|color| board.palette.get_mut(&color)) {
        swatch.rgb = swatch.rgb.take().or(Swatch::new(None, shade).rgb);
    }
    Ok(())
}

/// The address, without its secrets.
impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&public_name(self.url.as_str()))
    }
}

fn web_address(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "file"))
}

fn file_address(path: &str) -> Option<Url> {
    Url::from_file_path(std::path::absolute(path).ok()?).ok()
}

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    Path::new(path).extension().is_some_and(|given| extensions.iter().any(|known| given.eq_ignore_ascii_case(known)))
}

fn is_html(text: &str) -> bool {
    has_extension(text, &["html", "htm"]) && Path::new(text).is_file()
}

fn is_profile(text: &str) -> bool {
    has_extension(text, &["toml"]) || (text == PONDER && !Path::new(text).exists())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ponder_is_known_by_name_and_by_address() {
        for text in ["ponder", "https://ponderclub.co/color-flood?day=3"] {
            let site = Site::parse(text).unwrap();
            assert_eq!((site.colors.len(), site.board.is_some()), (5, true), "{text}");
        }
        assert!(Site::parse("https://example.org/color-flood").unwrap().colors.is_empty());
    }

    #[test]
    fn only_pages_and_profiles_are_sites() {
        for text in ["board.txt", "javascript:alert(1)", "chrome://version", "missing.html", "C:\\boards", ""] {
            assert!(!Site::is_site(text) && Site::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_password_is_never_shown() {
        assert_eq!(Site::parse("http://me:secret@example.org/a").unwrap().to_string(), "http://example.org/a");
    }

    #[test]
    fn a_bad_profile_names_its_fault() {
        let url = "url = 'http://example.org'\n";
        for (text, reason) in [
            (format!("{url}bord = 'x'"), "line 2: unknown field `bord`"),
            (format!("{url}start = 'left'"), "\"left\" is not a known start"),
            (format!("{url}size = 'big'"), "a size is ROWSxCOLS"),
            (format!("{url}colors.teal = 'cyan'"), "the color \"teal\""),
            ("url = 'ftp://example.org'".into(), "it needs a `url`"),
        ] {
            let error = Site::from_toml(&text, None).unwrap_err();
            assert!(error.starts_with(reason), "{error}");
        }
    }
}

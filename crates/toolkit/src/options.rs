//! How to read an input, and what to put in place of its own settings.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use floodq_common::UnknownName;
use floodq_common::limits::MAX_COLORS;
use floodq_common::{Board, Cure, Lattice, Printable, Rules, Spelling, Start};
use floodq_format::{self as format, Format, ReadOptions};
use floodq_vision::Hints;

/// How to read an input, and what to put in place of its own settings.
#[derive(Clone, Debug)]
pub struct Options {
    /// What errors and ids call the input, such as its path. Without one, a job has an id only if the input gives it.
    pub name: Option<String>,
    /// Reads the input as text of this format. By default the content decides.
    pub format: Option<Format>,
    /// Overrides every board's rules.
    pub rules: Option<Rules>,
    /// Overrides every board's start.
    pub start: Option<Start>,
    /// Overrides every board's lattice. In a picture, only this lattice is looked for.
    pub lattice: Option<Lattice>,
    /// Overrides every board's edges.
    pub edges: Option<Vec<[usize; 2]>>,
    /// The color that every board must end in: a character, a name or a shade.
    pub target: Option<String>,
    /// Overrides every board's quota.
    pub quota: Option<u32>,
    /// Overrides the second player's cell, in a game for two.
    pub opponent: Option<Start>,
    /// Takes a board as it was read, even if a doubt could change the puzzle.
    pub accept_doubts: bool,
    /// Hands on what a level pack claims of each board, in the job's `meta`, for [`check`](crate::check()).
    pub keep_claims: bool,
    /// What is known about the board in a picture.
    pub hints: Hints,
    /// The colors in a picture that are obstacles, and no cells.
    pub blanks: Vec<String>,
    /// How warnings and errors write a cure. By default it is in plain words.
    pub spell: Spelling,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            name: None,
            format: None,
            rules: None,
            start: None,
            lattice: None,
            edges: None,
            target: None,
            quota: None,
            opponent: None,
            accept_doubts: false,
            keep_claims: false,
            hints: Hints::default(),
            blanks: Vec::new(),
            spell: Cure::to_string,
        }
    }
}

/// An option that does not exist, or a value that it cannot take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OptionError {
    /// No option has this name.
    #[error("there is no option called \"{}\": use {known}", Printable(.option))]
    Unknown {
        /// The name that was given.
        option: String,
        /// The names that there are.
        known: String,
    },
    /// The value is wrong.
    #[error("{option}: {}", Printable(.cause))]
    Value {
        /// The option's name.
        option: String,
        /// What is wrong with its value.
        cause: String,
    },
}

impl OptionError {
    pub(crate) fn unknown(option: &str, known: &[&str]) -> Self {
        Self::Unknown { option: option.chars().take(40).collect(), known: known.join(", ") }
    }

    pub(crate) fn value(option: &str, cause: String) -> Self {
        Self::Value { option: option.into(), cause }
    }
}

pub(crate) fn parse<T: FromStr<Err: Display>>(value: &str) -> Result<T, String> {
    value.parse().map_err(|error: T::Err| error.to_string())
}

pub(crate) fn number<T: FromStr + PartialOrd + Display>(value: &str, range: RangeInclusive<T>) -> Result<T, String> {
    let number = value.trim().parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("give a whole number from {} to {}", range.start(), range.end()))
}

/// A parameter with no value, as in `?accept_doubts`, is on.
pub(crate) fn flag(value: &str) -> Result<bool, String> {
    match value.to_ascii_lowercase().as_str() {
        "true" | "1" | "" => Ok(true),
        "false" | "0" => Ok(false),
        _ => Err("give true or false".into()),
    }
}

impl Options {
    /// Every name that [`set`](Self::set) takes.
    pub const NAMES: &[&str] = &[
        "format",
        "rules",
        "start",
        "opponent",
        "lattice",
        "edges",
        "target",
        "quota",
        "accept_doubts",
        "size",
        "colors",
        "crop",
        "corners",
        "blank",
    ];

    /// Sets one option from its text, which is the same in every front end. Each `blank` adds one more color.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let result = match name {
            "format" => parse(value).map(|parsed| self.format = Some(parsed)),
            "rules" => parse(value).map(|parsed| self.rules = Some(parsed)),
            "start" => parse(value).map(|parsed| self.start = Some(parsed)),
            "lattice" => parse(value).map(|parsed| self.lattice = Some(parsed)),
            "target" => parse(value).map(|parsed| self.target = Some(parsed)),
            "quota" => number(value, 0..=u32::MAX).map(|quota| self.quota = Some(quota)),
            "opponent" => parse(value).map(|parsed| self.opponent = Some(parsed)),
            "accept_doubts" => flag(value).map(|accept| self.accept_doubts = accept),
            "size" => parse(value).map(|parsed| self.hints.size = Some(parsed)),
            "crop" => parse(value).map(|parsed| self.hints.crop = Some(parsed)),
            "corners" => parse(value).map(|parsed| self.hints.corners = Some(parsed)),
            "edges" => format::parse_edges(value).map(|edges| self.edges = Some(edges)).map_err(|why| why.to_string()),
            "colors" => number(value, 1..=MAX_COLORS).map(|colors| self.hints.colors = Some(colors)),
            "blank" => {
                self.blanks.push(value.into());
                Ok(())
            }
            _ => return Err(OptionError::unknown(name, Self::NAMES)),
        };
        result.map_err(|cause| OptionError::value(name, cause))
    }

    /// Overrides the settings of `board`. It fails if the target names no color.
    pub fn apply(&self, board: &mut Board) -> Result<(), UnknownName> {
        self.for_text().apply(board)
    }

    /// The same for a board that was seen in a picture, whose rules are only a guess: a start says that they are fixed.
    pub fn apply_to_guess(&self, board: &mut Board) -> Result<(), UnknownName> {
        let mut overrides = self.for_text();
        overrides.rules = self.known_rules();
        overrides.apply(board)
    }

    /// The hints to read a picture with: [`hints`](Self::hints), and what the overrides say about the game.
    pub fn picture_hints(&self) -> Hints {
        let mut hints = self.hints;
        hints.rules = self.known_rules();
        hints.lattice = self.lattice.or(hints.lattice);
        hints
    }

    pub(crate) fn known_rules(&self) -> Option<Rules> {
        self.rules.or(self.hints.rules).or(Rules::implied_by(self.start))
    }

    pub(crate) fn for_text(&self) -> ReadOptions {
        let mut text = ReadOptions::default();
        text.name.clone_from(&self.name);
        text.without_ids = self.name.is_none();
        text.format = self.format;
        text.rules = self.rules;
        text.start = self.start;
        text.lattice = self.lattice;
        text.edges.clone_from(&self.edges);
        text.target.clone_from(&self.target);
        text.keep_claims = self.keep_claims;
        text
    }
}

//! How to read an input, and what to put in place of its own settings.

use std::fmt::Display;
use std::str::FromStr;

use floodq_common::UnknownName;
use floodq_common::limits::MAX_COLORS;
use floodq_common::{Board, Cure, Lattice, Printable, Rules, Spelling, Start};
use floodq_format::{self as format, Format, ReadOptions};
use floodq_vision::{BadHint, Hints};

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
    #[error("there is no option called \"{}\": use {}", Printable(.0), Options::NAMES.join(", "))]
    Unknown(String),
    /// The value is wrong.
    #[error("{option}: {cause}")]
    Value {
        /// The option's name.
        option: String,
        /// What is wrong with its value.
        cause: String,
    },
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
        fn parse<T: FromStr<Err: Display>>(slot: &mut Option<T>, value: &str) -> Result<(), String> {
            *slot = Some(value.parse().map_err(|error: T::Err| error.to_string())?);
            Ok(())
        }
        let result = match name {
            "format" => parse(&mut self.format, value),
            "rules" => parse(&mut self.rules, value),
            "start" => parse(&mut self.start, value),
            "lattice" => parse(&mut self.lattice, value),
            "target" => parse(&mut self.target, value),
            "quota" => parse(&mut self.quota, value),
            "opponent" => parse(&mut self.opponent, value),
            "accept_doubts" => {
                value.parse().map(|accept| self.accept_doubts = accept).map_err(|_| "use true or false".into())
            }
            "size" => parse(&mut self.hints.size, value),
            "crop" => parse(&mut self.hints.crop, value),
            "corners" => parse(&mut self.hints.corners, value),
            "edges" => format::parse_edges(value).map(|edges| self.edges = Some(edges)).map_err(|why| why.to_string()),
            "colors" => {
                let colors = value.trim().parse().ok().filter(|colors| (1..=MAX_COLORS).contains(colors));
                colors.map(|colors| self.hints.colors = Some(colors)).ok_or_else(|| BadHint::Colors.to_string())
            }
            "blank" => {
                self.blanks.push(value.into());
                Ok(())
            }
            _ => return Err(OptionError::Unknown(name.into())),
        };
        result.map_err(|cause| OptionError::Value { option: name.into(), cause })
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
        (hints.rules, hints.lattice) = (self.known_rules(), self.lattice.or(hints.lattice));
        hints
    }

    pub(crate) fn known_rules(&self) -> Option<Rules> {
        self.rules.or(self.hints.rules).or(Rules::implied_by(self.start))
    }

    pub(crate) fn for_text(&self) -> ReadOptions {
        let mut text = ReadOptions::default();
        (text.name, text.without_ids, text.format) = (self.name.clone(), self.name.is_none(), self.format);
        (text.rules, text.start, text.lattice) = (self.rules, self.start, self.lattice);
        (text.edges, text.target) = (self.edges.clone(), self.target.clone());
        text
    }
}

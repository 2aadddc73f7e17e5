//! An operation with its options, as a front end gathers them from flags, parameters, keywords or JSON.

use std::time::Duration;

use floodq_common::{Spelling, parse_duration};
use floodq_levels::Recipe;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::options::{flag, parse};
use crate::{Detail, Error, ErrorKind, Method, Operation, OptionError, Options, SearchOptions};

floodq_common::named_enum! {
    /// The file format of a picture.
    #[derive(Default)]
    pub enum Image as "image format" {
        /// Scalable Vector Graphics.
        #[default]
        Svg = "svg",
        /// Portable Network Graphics.
        Png = "png",
    }
}

/// The most that a request gets, whatever it asks for. A server sets these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caps {
    /// The time of one board, and of all the boards of a `check` or a `generate` together.
    pub time: Duration,
    /// The bytes that a search may hold.
    pub memory: u64,
    /// The threads of one request.
    pub threads: usize,
    /// The boards that one request may read or make.
    pub boards: usize,
    /// The cells of all those boards together.
    pub cells: usize,
}

impl Default for Caps {
    fn default() -> Self {
        Self { time: Duration::MAX, memory: u64::MAX, threads: usize::MAX, boards: usize::MAX, cells: usize::MAX }
    }
}

impl Caps {
    pub(crate) fn check(&self, boards: usize, cells: usize) -> Result<(), Error> {
        let (limit, unit) = match (boards > self.boards, cells > self.cells) {
            (true, _) => (self.boards, "boards"),
            (_, true) => (self.cells, "cells"),
            _ => return Ok(()),
        };
        Err(Error::plain(
            ErrorKind::TooLarge,
            format!("the request is about more than {limit} {unit}, which is the limit"),
        ))
    }
}

/// An operation with its options. [`answer`](Self::answer) carries it out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// What to do.
    pub operation: Operation,
    /// How to read the board.
    pub board: Options,
    /// How to search.
    pub search: SearchOptions,
    /// The most that it gets.
    pub caps: Caps,
    /// The moves played so far, as a player types them or as JSON.
    pub moves: Option<String>,
    /// How much a hint finds out.
    pub detail: Detail,
    /// The format of a picture.
    pub image: Image,
    /// Whether a picture shows the board by itself, and no solution.
    pub board_only: bool,
    /// Whether `check` also fails a quota above the optimum.
    pub exact: bool,
    /// The further time that a rating may spend on counting solutions.
    pub count_time: Duration,
    /// The methods to compare. By default, all that fit the rules.
    pub algorithms: Vec<Method>,
    /// Whether a layout has the outlines of the cells.
    pub shape: bool,
    /// Whether an export is CSV, and not JSON Lines.
    pub csv: bool,
    recipe: Map<String, Value>,
}

impl Request {
    /// A request with no options. Its refusals write their cures with `spell`.
    pub fn new(operation: Operation, spell: Spelling) -> Self {
        Self {
            operation,
            board: Options { spell, keep_claims: operation == Operation::Check, ..Options::default() },
            search: SearchOptions::default(),
            caps: Caps::default(),
            moves: None,
            detail: Detail::Best,
            image: Image::Svg,
            board_only: false,
            exact: false,
            count_time: Duration::ZERO,
            algorithms: Vec::new(),
            shape: true,
            csv: false,
            recipe: Map::new(),
        }
    }

    /// Sets one option from its text, as a flag or a URL's parameter gives it.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        if self.is_in_recipe(name) {
            // The text of a parameter does not say whether `5` is a number, so the recipe is asked.
            let as_json = serde_json::from_str(value).ok().filter(|json| self.clone().set_recipe(name, json).is_ok());
            return self.set_recipe(name, &as_json.unwrap_or_else(|| value.into()));
        }
        let known = self.operation.options();
        if !known.contains(&name) {
            return Err(OptionError::unknown(name, &known));
        }
        let mut detail = |wanted| flag(value).map(|is_on| self.detail = if is_on { wanted } else { self.detail });
        let result = match name {
            "one" => detail(Detail::One),
            "costs" => detail(Detail::Costs),
            "after" | "moves" => {
                self.moves = Some(value.into());
                Ok(())
            }
            "image" => parse(value).map(|image| self.image = image),
            "board_only" => flag(value).map(|is_on| self.board_only = is_on),
            "exact" => flag(value).map(|is_on| self.exact = is_on),
            "algorithms" => {
                value.split(',').map(parse).collect::<Result<_, _>>().map(|methods| self.algorithms = methods)
            }
            "count_time" => parse_duration(value).map(|time| self.count_time = time).map_err(|why| why.to_string()),
            "shape" => flag(value).map(|is_on| self.shape = is_on),
            "csv" => flag(value).map(|is_on| self.csv = is_on),
            _ if SearchOptions::NAMES.contains(&name) => return self.search.set(name, value),
            _ => return self.board.set(name, value),
        };
        result.map_err(|cause| OptionError::value(name, cause))
    }

    /// Sets one option from JSON: its text, a number, a boolean or a list. `null` leaves it out.
    pub fn set_json(&mut self, name: &str, value: &Value) -> Result<(), OptionError> {
        match (name, value) {
            (_, Value::Null) => Ok(()),
            _ if self.is_in_recipe(name) => self.set_recipe(name, value),
            ("blank", Value::Array(colors)) => colors.iter().try_for_each(|color| self.set(name, &text(color, &[]))),
            ("after" | "moves", Value::Array(moves)) if moves.iter().any(Value::is_object) => {
                self.set(name, &value.to_string())
            }
            ("after" | "moves", _) => self.set(name, &text(value, &[" "])),
            ("edges", _) => self.set(name, &text(value, &[" ", "-"])),
            ("size", _) => self.set(name, &text(value, &["x"])),
            _ => self.set(name, &text(value, &[])),
        }
    }

    /// The levels that `generate` is asked for.
    pub fn recipe(&self) -> Result<Recipe, OptionError> {
        Recipe::deserialize(&self.recipe).map_err(|error| OptionError::value("the recipe", error.to_string()))
    }

    fn is_in_recipe(&self, name: &str) -> bool {
        self.operation == Operation::Generate && (name == "seed" || !SearchOptions::NAMES.contains(&name))
    }

    /// Each field is tried alone, so that an error can name it.
    fn set_recipe(&mut self, name: &str, value: &Value) -> Result<(), OptionError> {
        if let Err(error) = Recipe::deserialize(json!({name: value})) {
            let cause = error.to_string();
            return Err(match cause.split_once("expected one of ").filter(|_| cause.starts_with("unknown field")) {
                Some((_, known)) => OptionError::unknown(name, &[&known.replace('`', "")]),
                None => OptionError::value(name, cause),
            });
        }
        self.recipe.insert(name.into(), value.clone());
        Ok(())
    }
}

/// `value` as a flag would have it. Lists are joined by `separators`, the outermost first, and then by commas.
fn text(value: &Value, separators: &[&str]) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(members) => {
            let (separator, inner) = separators.split_first().unwrap_or((&",", &[]));
            members.iter().map(|member| text(member, inner)).collect::<Vec<_>>().join(separator)
        }
        other => other.to_string(),
    }
}

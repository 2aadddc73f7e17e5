//! The parameters that say how to read a body.

use floodq_common::{Cure, Lattice, Rules};
use floodq_format::Format;
use floodq_toolkit::Options;
use schemars::JsonSchema;

use super::error::Problem;

/// Describes the parameters in the OpenAPI document. [`Options::set`] parses them.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
pub(super) struct ReadQuery {
    /// The format of a board file. By default it is found from the content.
    format: Option<Format>,
    /// Overrides the rules of every board.
    rules: Option<Rules>,
    /// Overrides the start of every board: `ROW,COL`, `center`, `top-left`, `top-right`, `bottom-left`, `bottom-right`,
    /// or `best` for whichever takes fewest moves.
    #[schemars(example = &"center")]
    start: Option<String>,
    /// Overrides the lattice of every board. In a picture, only this lattice is looked for.
    lattice: Option<Lattice>,
    /// For the lattice `graph`: the pairs of columns that touch, such as `0-1 1-2`.
    edges: Option<String>,
    /// The color that every board must end in: its character, name or shade.
    #[schemars(example = &"b")]
    target: Option<String>,
    /// Overrides the quota of every board.
    quota: Option<u32>,
    /// In a game for two, the cell of the player who moves second, written as `start` is.
    opponent: Option<String>,
    /// Takes each board as it was read, even if a doubt could change the puzzle.
    accept_doubts: Option<bool>,
    /// The size of the board in a picture: `ROWSxCOLS`.
    #[schemars(example = &"14x14")]
    size: Option<String>,
    /// How many colors the board in a picture has.
    #[schemars(range(min = 1, max = 64))]
    colors: Option<usize>,
    /// The part of a picture to look in: `X,Y,WIDTH,HEIGHT` in pixels.
    #[schemars(example = &"0,0,1000,1000")]
    crop: Option<String>,
    /// The corners of a tilted board in a picture: `X,Y,X,Y,X,Y,X,Y` in pixels, clockwise from the top left.
    #[schemars(example = &"10,0,990,10,980,990,0,980")]
    corners: Option<String>,
    /// A color in a picture that is an obstacle, and no cell: its character, name or shade. It may be repeated.
    blank: Option<String>,
}

/// The options among a request's parameters, with cures written as parameters.
pub(super) fn parse(parameters: &[(String, String)]) -> Result<Options, Problem> {
    let mut options = Options { spell: as_parameter, ..Options::default() };
    for (name, value) in parameters.iter().filter(|(name, _)| Options::NAMES.contains(&name.as_str())) {
        options.set(name, value).map_err(Problem::wrong_parameter)?;
    }
    Ok(options)
}

fn as_parameter(cure: &Cure) -> String {
    match &cure.value {
        Some(value) => format!("{}={value}", cure.option),
        None => format!("the parameter {}", cure.option),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_option_is_described() {
        let schema = schemars::schema_for!(ReadQuery).to_value();
        let described: BTreeSet<&str> = schema["properties"].as_object().unwrap().keys().map(String::as_str).collect();
        assert_eq!(described, Options::NAMES.iter().copied().collect());
    }
}

//! The toolkit's options as parameters.

use floodq_common::{Algorithm, Cure, Lattice, Rules};
use floodq_format::Format;
use floodq_toolkit::{Operation, Request};
use schemars::JsonSchema;

use super::error::Problem;

/// The request that `parameters` make.
pub(super) fn request<'a>(
    operation: Operation,
    parameters: impl IntoIterator<Item = &'a (String, String)>,
) -> Result<Request, Problem> {
    let mut request = Request::new(operation, as_parameter);
    for (name, value) in parameters {
        request.set(name, value).map_err(Problem::wrong_parameter)?;
    }
    Ok(request)
}

fn as_parameter(cure: &Cure) -> String {
    match &cure.value {
        Some(value) => format!("{}={value}", cure.option),
        None => format!("the parameter {}", cure.option),
    }
}

/// Describes the options in the OpenAPI document. The toolkit parses them, and says which an operation takes.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
pub(super) struct Described {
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
    /// How to search.
    algorithm: Option<Algorithm>,
    /// How long each board may take: at most the server's limit, which is also the default. A hint's default is 5s.
    #[schemars(example = &"1s")]
    time_limit: Option<String>,
    /// The memory that a search may hold: at most its share of the server's limit.
    #[schemars(example = &"100MB")]
    memory_limit: Option<String>,
    /// The states that `beam` keeps at each depth.
    beam_width: Option<u32>,
    /// The seed of `mcts`, of a rating's simulated players, or of new levels.
    seed: Option<u64>,
    /// The threads to search on. A server gives each request one.
    threads: Option<u16>,
    /// The moves played so far, as a player types them or as JSON.
    #[schemars(example = &"b")]
    after: Option<String>,
    /// The same as `after`.
    #[schemars(example = &"b")]
    moves: Option<String>,
    /// Stops at the first best move, which is much quicker under free rules.
    one: Option<bool>,
    /// Gives the cost of every legal move.
    costs: Option<bool>,
    /// The algorithms to compare, separated by commas.
    #[schemars(example = &"greedy,optimal")]
    algorithms: Option<String>,
    /// Also fails a quota above the optimum.
    exact: Option<bool>,
    /// The kind of picture: `svg` by default.
    #[schemars(extend("enum" = ["svg", "png"]))]
    image: Option<String>,
    /// Draws the board by itself, and no solution.
    board_only: Option<bool>,
    /// Whether to give the outlines and neighbors, as by default. Boards of one size and lattice share them.
    shape: Option<bool>,
}

/// Describes the main parameters of `generate`. It takes every other option of `floodq generate` too.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
pub(super) struct DescribedRecipe {
    /// `ROWSxCOLS`, or one number for both: 14 by default.
    #[schemars(example = &"6x8")]
    size: Option<String>,
    /// How many colors: by default 6 for noise and 4 for shapes.
    colors: Option<usize>,
    /// By default squares.
    lattice: Option<Lattice>,
    /// By default those that the lattice implies.
    rules: Option<Rules>,
    /// By default `noise`.
    #[schemars(extend("enum" = ["noise", "shapes"]))]
    style: Option<String>,
    /// The fewest moves that a board needs: a number, or a span such as `4..7`.
    optimum: Option<String>,
    /// The moves that the quota allows beyond the optimum.
    spare: Option<u16>,
    /// Leaves the boards unsolved, with no quota.
    no_quota: Option<bool>,
    /// The same seed gives the same boards. By default 0.
    #[schemars(example = &"7")]
    seed: Option<String>,
}

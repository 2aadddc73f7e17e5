//! One random board to play. It is not solved, so it comes at once and has no quota to give its optimum away.

use std::ops::ControlFlow;

use floodq_common::{Board, Lattice};
use floodq_levels::{self as levels, GenerateError, Recipe, Style};
use floodq_search::Solver;
use serde::Deserialize;

/// Which random board to make.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Deal {
    /// How many rows, and as many columns: 14 by default.
    size: Option<u8>,
    /// How many colors: by default 6 for noise and 4 for shapes.
    colors: Option<usize>,
    /// By default squares.
    lattice: Option<Lattice>,
    /// `noise`, which is the default, or `shapes`.
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>", extend("enum" = ["noise", "shapes"])))]
    style: Option<Style>,
    /// The same seed gives the same board. By default 0.
    #[serde(default)]
    seed: u32,
}

impl Deal {
    /// The board.
    pub fn board(self) -> Result<Board, GenerateError> {
        const MOST_TRIES: u64 = 200;
        let recipe = Recipe {
            size: self.size.map(|side| levels::Size { rows: side.into(), cols: side.into() }.into()),
            colors: self.colors.map(|colors| levels::Span::new(colors, colors)),
            lattice: self.lattice,
            style: self.style.unwrap_or(Style::Noise),
            seed: self.seed.into(),
            no_quota: true,
            tries: MOST_TRIES,
            ..Recipe::default()
        };
        let mut board = Board::default();
        levels::generate(&Solver::new(), &recipe, |level| {
            board = level.board;
            ControlFlow::Break(())
        })?;
        Ok(board)
    }
}

//! A level that was made.

use floodq_common::{Board, Move};
use serde::Serialize;

/// A board, and what is known of it. As JSON it is also a job.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Level {
    /// In a level pack, a name that depends on the puzzle alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The board. It has a quota if its optimum is proven.
    pub board: Board,
    /// The number of `moves`, if the board was solved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<usize>,
    /// No solution is shorter than this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lower_bound: Option<usize>,
    /// The shortest solution found.
    pub moves: Vec<Move>,
    /// As in a [`Rating`](crate::Rating), in a level pack or where a difficulty was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difficulty: Option<f64>,
    /// The most moves for three, two and one stars, wherever there is a `difficulty`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stars: Option<[usize; 3]>,
}

impl Level {
    pub(crate) fn unsolved(board: Board) -> Self {
        Self { id: None, board, length: None, lower_bound: None, moves: Vec::new(), difficulty: None, stars: None }
    }

    pub(crate) fn solved(mut board: Board, moves: Vec<Move>, lower_bound: usize, spare: u16) -> Self {
        board.quota = (moves.len() == lower_bound).then(|| lower_bound as u32 + u32::from(spare));
        Self { length: Some(moves.len()), lower_bound: Some(lower_bound), moves, ..Self::unsolved(board) }
    }
}

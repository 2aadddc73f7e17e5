//! Why a board cannot be played.

use crate::limits::{MAX_CELLS, MAX_COLORS};
use crate::topology::{Cell, GraphError};

/// Why a [`Board`](crate::Board) is not a [`Puzzle`](crate::Puzzle).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum PuzzleError {
    #[error("the board has no cells")]
    Empty,
    #[error("every cell of the board is blank")]
    AllBlank,
    #[error("row {row} has {cells} cell{}, the others have {expected}", if *.cells == 1 { "" } else { "s" })]
    RaggedRow { row: usize, cells: usize, expected: usize },
    #[error("the board has {rows}x{cols} cells, and the limit is {MAX_CELLS} in all")]
    TooManyCells { rows: usize, cols: usize },
    #[error("the board has more than {MAX_COLORS} colors, which is the limit")]
    TooManyColors,
    #[error("the cell at {cell} is {symbol:?}: a color is any letter, digit or symbol but '#' and ':'")]
    BadSymbol { cell: Cell, symbol: char },
    #[error("the {setting} {cell} is outside the board, which has {rows} rows and {cols} columns, counted from 0")]
    Outside { setting: &'static str, cell: Cell, rows: usize, cols: usize },
    #[error("the start {start} is a blank cell: start on a colored one, or use free rules")]
    StartOnBlank { start: Cell },
    #[error(
        "no path leads from the start {start} to the cell at {cell}, so fixed rules cannot flood it: use free rules"
    )]
    CutOff { cell: Cell, start: Cell },
    #[error("the target is {symbol:?}: a color is any letter, digit or symbol but '.', '#' and ':'")]
    BadTarget { symbol: char },
    #[error("a game for two has no {setting}: leave it out, or use fixed rules")]
    #[non_exhaustive]
    NotForTwoPlayers { setting: &'static str },
    #[error("the {setting} {cell} is a blank cell: give each player a colored one")]
    #[non_exhaustive]
    PlayerOnBlank { setting: &'static str, cell: Cell },
    #[error("the start {start} and the opponent {opponent} lie in one region: give each player its own")]
    #[non_exhaustive]
    SharedRegion { start: Cell, opponent: Cell },
    #[error(transparent)]
    Graph(#[from] GraphError),
}

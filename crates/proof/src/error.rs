//! Why a proof is refused, and the limits on its file.

use floodq_common::puzzle::IllegalMove;
use floodq_common::{Cell, PuzzleError, Rules};

/// The most bytes in a proof.
pub const MAX_FILE_BYTES: u64 = 4 << 30;

/// The most bytes in one line. The first holds the board and the moves.
pub const MAX_LINE_BYTES: u64 = 64 << 20;

/// The most bytes that the sets may take in memory, at a bit for each region of each set.
pub const MAX_SET_BYTES: usize = 1 << 30;

/// Why a proof is refused. That says nothing of whether its claim is true.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ProofError {
    #[error("cannot read the proof: {0}")]
    Io(#[from] std::io::Error),
    #[error("this is not a proof: its first line must be JSON with \"format\": \"floodq-proof\"")]
    NotAProof,
    #[error("the proof has format version {version}, and only version 1 is known")]
    #[non_exhaustive]
    Version { version: u64 },
    #[error("line {line}: {cause}")]
    #[non_exhaustive]
    Malformed { line: usize, cause: String },
    #[error("the proof passes the limit of {bytes} bytes {of}")]
    #[non_exhaustive]
    TooLarge { bytes: u64, of: &'static str },
    #[error("the proof's board cannot be played: {0}")]
    Board(#[from] PuzzleError),
    #[error("the proof's board has {0} rules, and proofs exist only for fixed rules")]
    Rules(Rules),
    #[error("the proof is of another board: {difference}")]
    #[non_exhaustive]
    OtherBoard { difference: String },
    #[error("one of the proof's moves cannot be played: {0}")]
    Illegal(#[from] IllegalMove),
    #[error("the proof's moves do not win")]
    NoWin,
    #[error("the proof names a region at {cell}, where the board has none")]
    #[non_exhaustive]
    NoRegion { cell: Cell },
    #[error("nothing shows that the start {start} needs {lower_bound} moves")]
    #[non_exhaustive]
    StartNotCovered { start: Cell, lower_bound: usize },
    #[error("line {line}: the set needs no paid move")]
    #[non_exhaustive]
    SetWins { line: usize },
    #[error("line {line}: nothing shows that the set still needs {need} paid moves after the color {color:?}")]
    #[non_exhaustive]
    MoveNotCovered { line: usize, color: char, need: usize },
    #[error("the check was stopped before its end")]
    Stopped,
}

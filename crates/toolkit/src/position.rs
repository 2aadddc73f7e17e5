//! A board, and the moves that have been played on it.

use floodq_common::{Cure, Job, Move, Puzzle};
use floodq_search::advice;

use crate::{Error, ErrorKind};

/// A game in progress, whose moves the referee has accepted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Position {
    /// The job, with its board as it began.
    pub job: Job,
    /// That board, checked.
    pub puzzle: Puzzle,
    /// The moves played.
    pub moves: Vec<Move>,
    /// The board after them.
    pub now: Puzzle,
}

impl Position {
    /// The board of `job`, after the moves that a player typed.
    pub fn typed(job: Job, moves: &str) -> Result<Self, Error> {
        let puzzle = checked(&job)?;
        let moves = advice::parse_moves(moves, &puzzle).map_err(|error| Error::plain(ErrorKind::BadMove, error))?;
        Self::on(job, puzzle, moves)
    }

    /// The board of `job`, after `moves`.
    pub fn new(job: Job, moves: Vec<Move>) -> Result<Self, Error> {
        let puzzle = checked(&job)?;
        Self::on(job, puzzle, moves)
    }

    fn on(job: Job, puzzle: Puzzle, moves: Vec<Move>) -> Result<Self, Error> {
        let now = advice::position(&puzzle, &moves)?;
        Ok(Self { job, puzzle, moves, now })
    }

    /// A job for the rest of the game. Its quota is what is left.
    pub fn into_rest(self) -> Job {
        if self.moves.is_empty() {
            return self.job;
        }
        let mut board = self.now.to_board();
        board.quota = board.quota.map(|quota| quota.saturating_sub(self.moves.len().try_into().unwrap_or(u32::MAX)));
        Job { board, known_moves: Vec::new(), ..self.job }
    }
}

/// The puzzle of `job`, unless its board cannot be played or a doubt blocks it.
pub(crate) fn checked(job: &Job) -> Result<Puzzle, Error> {
    if let Some(refusal) = job.refusal(Cure::to_string) {
        return Err(Error::plain(ErrorKind::InDoubt, refusal));
    }
    Puzzle::new(&job.board).map_err(|error| Error::plain(ErrorKind::Unplayable, error))
}

//! The moves that a page was seen to take, and the outcome that they make.

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Cell, Game, Job, Move, Outcome, Puzzle, Rules, Status};

/// A board, and the moves played on it so far. The referee accepts them all.
pub(super) struct Record {
    pub job: Job,
    pub first: Puzzle,
    pub moves: Vec<Move>,
    /// The solver's answer for the first position.
    pub solution: Option<Outcome>,
}

impl Record {
    pub fn new(job: Job) -> Result<Self, String> {
        let first = Puzzle::new(&job.board).map_err(|error| error.to_string())?;
        if first.has_best_start() {
            return Err("a page floods from its own start, so the best one cannot be played".into());
        }
        Ok(Self { job, first, moves: Vec::new(), solution: None })
    }

    pub fn position(&self) -> Puzzle {
        Game::after(&self.first, &self.moves).map_or_else(|_| self.first.clone(), |game| game.position())
    }

    /// The position that `step` would lead to, if the rules allow it.
    pub fn after(&self, step: Move) -> Option<Puzzle> {
        Game::after(&self.position(), &[step]).ok().map(|game| game.position())
    }

    pub fn is_won(&self) -> bool {
        Game::new(&self.position()).is_won()
    }

    pub fn regions_left(&self) -> usize {
        RegionGraph::new(&self.position()).region_count()
    }

    /// A job for what is left of the game.
    pub fn rest(&self) -> Job {
        let mut job = self.job.clone();
        job.board.quota = None;
        job.board.rows = self.position().to_board().rows;
        job
    }

    /// Adds a move that the page made unasked. If it is the first and away from the start, the start was wrong.
    pub fn add_unplanned(&mut self, step: Move) -> bool {
        if self.after(step).is_none() && self.moves.is_empty() && self.first.rules() == Rules::Fixed {
            let mut job = self.job.clone();
            job.board.start = Some(self.likeliest_start(step.cell()).into());
            let Ok(record) = Self::new(job) else { return false };
            *self = record;
        }
        let is_legal = self.after(step).is_some();
        if is_legal {
            self.moves.push(Move::new(self.first.start().unwrap_or(step.cell()), step.color));
        }
        is_legal
    }

    /// Every cell of a region is the same start, so name the one that people would: a corner or the center.
    fn likeliest_start(&self, inside: Cell) -> Cell {
        let (rows, cols) = (self.first.rows(), self.first.cols());
        let usual = [[rows / 2, cols / 2], [rows - 1, 0], [0, cols - 1], [rows - 1, cols - 1]].map(Cell::from);
        let region = Game::new(&self.first).region(inside);
        usual.into_iter().find(|cell| region.contains(cell)).unwrap_or(inside)
    }

    /// The outcome holds the moves played. It is `optimal` or `bounded` only if they win the board.
    pub fn into_outcome(self, ending: Result<(), String>) -> Outcome {
        let is_flooded = self.is_won();
        let Self { mut job, first, moves, solution } = self;
        job.board.start = first.start().map(Into::into);
        job.algorithm = solution.as_ref().and_then(|solution| solution.algorithm);
        let mut outcome = match (&ending, solution) {
            (Err(_), Some(refusal)) if refusal.status == Status::Invalid => refusal,
            (Ok(()), solution) if is_flooded => {
                let (bound, stats) = solution.and_then(|known| known.lower_bound.zip(known.stats)).unwrap_or_default();
                Outcome::solved(job, moves.clone(), bound, stats)
            }
            _ => Outcome::failed(job, ending.as_ref().err().map_or("the board is not flooded", String::as_str)),
        };
        outcome.won = Some(outcome.status.is_solved());
        outcome.moves = Some(moves);
        outcome
    }
}

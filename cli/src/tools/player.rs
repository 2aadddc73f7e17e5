//! What `hint` and `review` share: one board, the player's moves on it, and a solver.

use floodq_common::{Board, Move, Printable, Puzzle};
use floodq_search::Solver;
use floodq_search::advice::{self, Suggestion};
use serde::Serialize;

use super::usage::usage;
use crate::input::InputArgs;
use crate::local::interrupt;
use crate::output::drawing::{Artist, Terminal};
use crate::output::{Limits, Threads, json_line, report, write_out};

pub struct Player {
    pub id: String,
    pub board: Board,
    pub puzzle: Puzzle,
    pub moves: Vec<Move>,
    /// The board after `moves`.
    pub position: Puzzle,
    pub solver: Solver,
}

impl Player {
    /// `typed` is the value of `option`.
    pub fn new(
        input: &InputArgs,
        option: &str,
        typed: &str,
        limits: &Limits,
        threads: &Threads,
    ) -> anyhow::Result<Self> {
        let job = input.one_job()?;
        job.warnings.iter().for_each(|warning| anstream::eprintln!("floodq: warning: {}", Printable(warning)));
        let puzzle = Puzzle::new(&job.board)?;
        let moves = advice::parse_moves(typed, &puzzle).map_err(|error| usage(option, error))?;
        let position = advice::position(&puzzle, &moves).map_err(|error| usage(option, error))?;
        let solver = limits.solver().threads(threads.count()).stop_flag(interrupt::stop_flag());
        Ok(Self { id: job.id.unwrap_or_default(), board: job.board, puzzle, moves, position, solver })
    }

    pub fn title(&self) -> &str {
        self.board.name.as_deref().unwrap_or(&self.id)
    }

    pub fn artist(&self) -> Artist<'_> {
        Artist::new(Terminal::stdout(), &self.board, &self.puzzle)
    }

    /// A move in `position`, with its reason.
    pub fn advise(&self, position: &Puzzle, suggestion: Suggestion) -> String {
        let mut text = report::step(&self.artist(), position, suggestion.step);
        text.extend(suggestion.reason.map(|reason| format!(" ({})", Printable(&reason.describe(&self.board)))));
        text
    }

    /// Prints the fields of `advice` after the board's id.
    pub fn print_json(&self, advice: impl Serialize) -> std::io::Result<()> {
        #[derive(Serialize)]
        struct WithId<'a, T> {
            id: &'a str,
            #[serde(flatten)]
            advice: T,
        }
        let mut line = Vec::new();
        json_line(&mut line, &WithId { id: &self.id, advice });
        write_out(line)
    }
}

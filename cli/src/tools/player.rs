//! What `hint` and `review` share: how a position is shown.

use floodq_common::{Cell, Job, Move, Printable, Puzzle};
use floodq_search::advice::Reason;
use floodq_toolkit::{ErrorKind, Position};

use super::usage::usage;
use crate::output::drawing::{Artist, Terminal};
use crate::output::report;

/// The board of `job` after the `typed` moves. A move that cannot be read or played is wrong usage of `option`.
pub fn position(job: Job, option: &str, typed: &str) -> anyhow::Result<Position> {
    Position::typed(job, typed).map_err(|error| match error.kind() {
        ErrorKind::BadMove => usage(option, error).into(),
        _ => error.into(),
    })
}

pub fn title(job: &Job) -> &str {
    job.board.name.as_deref().or(job.id.as_deref()).unwrap_or_default()
}

pub fn artist(position: &Position) -> Artist<'_> {
    Artist::new(Terminal::stdout(), &position.job.board, &position.puzzle)
}

/// The title, the board `shown` with the `marked` cells in brackets, the rules, and what was assumed.
pub fn heading(position: &Position, shown: &Puzzle, marked: &[Cell]) -> String {
    report::heading(&artist(position), title(&position.job), shown, marked, &position.job.assumed)
}

/// A move on the board `before` it, with its reason.
pub fn advise(artist: &Artist, before: &Puzzle, step: Move, reason: Option<Reason>) -> String {
    let mut text = report::step(artist, before, step);
    if let Some(reason) = reason {
        text += &format!(" ({})", Printable(&reason.describe(artist.board)));
    }
    text
}

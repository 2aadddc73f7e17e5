//! Commands for players and level makers.

mod compare;
mod generate;
mod hint;
mod moves;
mod player;
mod review;
mod scores;

use std::process::ExitCode;

use clap::error::ErrorKind;
use floodq_common::Printable;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List every next move that keeps the optimum
    Hint(hint::Hint),
    /// Replay a game, and show which moves lost ground
    Review(review::Review),
    /// Run the algorithms on the same boards, and compare time and accuracy
    Compare(compare::Compare),
    /// Make random boards, each with its true quota
    Generate(generate::Generate),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Hint(command) => command.run(),
            Self::Review(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Generate(command) => command.run(),
        }
    }
}

/// Wrong usage that shows only after the arguments are parsed.
fn usage(option: &str, cause: impl ToString) -> clap::Error {
    clap::Error::raw(ErrorKind::ValueValidation, format!("{option}: {}\n", Printable(&cause.to_string())))
}

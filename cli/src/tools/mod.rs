//! Commands for players and level makers.

mod check;
mod compare;
mod generate;
mod hint;
mod per_board;
mod player;
mod rate;
mod review;
mod scores;
mod usage;
mod verify;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List every next move that keeps the optimum
    Hint(hint::Hint),
    /// Replay a game, and show which moves lost ground
    Review(review::Review),
    /// Run the algorithms on the same boards, and compare time and accuracy
    Compare(compare::Compare),
    /// Make boards of noise or of shapes, each with its true quota, or a pack of levels
    Generate(generate::Generate),
    /// Count each board's shortest solutions, and model how hard it is for a person
    Rate(rate::Rate),
    /// Fail unless every board's quota is proven reachable, and a pack's lengths and stars are true
    Check(check::Check),
    /// Check a proof that `solve --proof` wrote
    Verify(verify::Verify),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Hint(command) => command.run(),
            Self::Review(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Generate(command) => command.run(),
            Self::Rate(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Verify(command) => command.run(),
        }
    }
}

//! `floodq hint`: the best next moves.

use std::path::PathBuf;
use std::process::ExitCode;

use floodq_common::{Cell, Move};
use floodq_search::advice;
use serde_json::json;

use super::player::Player;
use crate::input::InputArgs;
use crate::output::report::{self, fact};
use crate::output::words::{self, count};
use crate::output::{Limits, Threads, picture, progress, write_out};

#[derive(clap::Args)]
pub struct Hint {
    /// The moves played so far: colors such as "b c a", or under free rules "ROW,COL:COLOR ..."
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    after: Option<String>,
    /// Print only how many moves are still needed
    #[arg(long, conflicts_with = "picture")]
    length_only: bool,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    /// Draw the best moves in an .svg or .png file
    #[arg(long, value_name = "FILE", value_parser = picture::parse_path)]
    picture: Option<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    threads: Threads,
}

impl Hint {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let after = self.after.as_deref().unwrap_or_default();
        let player = Player::new(&self.input, "--after", after, &self.limits, &self.threads)?;
        if self.length_only {
            return self.print_length(&player);
        }
        let hint = progress::wait_for(|| advice::hint(&player.solver, &player.puzzle, &player.moves))?;
        if let Some(path) = &self.picture {
            let moves: Vec<Move> = hint.moves.iter().map(|best| best.step).collect();
            let summary = format!("Still needed: {}", report::length(hint.length, hint.lower_bound));
            picture::steps::choices(&player.board, &player.position, &moves, player.title(), &summary).save(path)?;
        }
        match self.json {
            true => player.print_json(hint)?,
            false => write_out(describe(&player, &hint))?,
        }
        Ok(ExitCode::SUCCESS)
    }

    fn print_length(&self, player: &Player) -> anyhow::Result<ExitCode> {
        let solution = progress::wait_for(|| player.solver.solve(&player.position))?;
        let (length, lower_bound) = (solution.moves.len(), solution.lower_bound);
        if self.json {
            player.print_json(json!({"length": length, "lower_bound": lower_bound}))?;
        } else if solution.is_optimal() {
            write_out(format!("{length}\n"))?;
        } else {
            write_out(format!("{lower_bound}..{length}\n"))?;
            anstream::eprintln!("floodq: the search ended before the optimum was proven: it lies in that range");
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn describe(player: &Player, hint: &advice::Hint) -> String {
    let marked: Vec<Cell> = hint.moves.iter().map(|best| best.step.cell()).collect();
    let mut out = report::heading(&player.artist(), player.title(), &player.position, &marked);
    let played = player.moves.len();
    if played > 0 {
        fact(&mut out, "Played", &format!("{}: {}", count(played, "move"), words::moves(&player.board, &player.moves)));
    }
    fact(&mut out, if played > 0 { "Still needed" } else { "Needed" }, &report::length(hint.length, hint.lower_bound));
    if let Some(quota) = player.board.quota.map(|quota| quota as usize) {
        let verdict = match (played + hint.length <= quota, played + hint.lower_bound > quota) {
            (true, _) => " can be met",
            (_, true) => " cannot be met from here",
            _ => ": not yet known whether it can be met",
        };
        fact(&mut out, "Quota", &format!("{quota}{verdict}"));
    }
    let key = match hint.moves.len() {
        _ if !hint.is_optimal() => "Best found",
        1 => "Best move",
        _ => "Best moves",
    };
    for (index, &best) in hint.moves.iter().enumerate() {
        fact(&mut out, if index == 0 { key } else { "" }, &player.advise(&player.position, best));
    }
    if hint.undecided > 0 {
        let others = count(hint.undecided, "other move");
        fact(&mut out, "Undecided", &format!("{others} may be as good: a longer --time-limit may tell"));
    }
    out
}

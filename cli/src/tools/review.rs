//! `floodq review`: a player's game, move by move.

use std::process::ExitCode;

use floodq_common::{Cell, Game};
use floodq_search::advice::{self, Judgment};

use super::player::Player;
use crate::input::InputArgs;
use crate::output::report::{self, fact};
use crate::output::words::{self, count};
use crate::output::{Limits, Threads, progress, write_out};

#[derive(clap::Args)]
pub struct Review {
    /// The game: colors such as "b c a", or under free rules "ROW,COL:COLOR ..."
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    moves: String,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    threads: Threads,
}

impl Review {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let player = Player::new(&self.input, "--moves", &self.moves, &self.limits, &self.threads)?;
        let review = progress::wait_for(|| advice::review(&player.solver, &player.puzzle, &player.moves))?;
        if self.json { player.print_json(&review) } else { write_out(describe(&player, &review)?) }?;
        Ok(if review.won { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn describe(player: &Player, review: &advice::Review) -> anyhow::Result<String> {
    let start: Vec<Cell> = player.puzzle.start().into_iter().collect();
    let mut out = report::heading(&player.artist(), player.title(), &player.puzzle, &start);
    fact(&mut out, "Optimum", &report::length(review.length, review.lower_bound));

    // Only the first move chooses a start, so only that one is written with its cell.
    let mut started = player.board.clone();
    started.start.take_if(|start| *start == floodq_common::Start::Best);
    let board_after = |played: usize| if played == 0 { &player.board } else { &started };
    let played = Vec::from_iter(player.moves.iter().zip(0..).map(|(&step, i)| words::moves(board_after(i), &[step])));
    let width = played.iter().map(|text| words::width(text)).fold("played".len(), usize::max);
    if !played.is_empty() {
        out += &format!("\nmove  {:width$}  left  verdict\n", "played");
    }
    let mut game = Game::new(&player.puzzle);
    for ((judgment, text), number) in review.moves.iter().zip(&played).zip(1..) {
        let left = judgment.remaining.map_or("?".into(), |moves| moves.to_string());
        let (padding, verdict) = (width - words::width(text), verdict(player, &game, judgment));
        out += &format!("{number:>4}  {text}{:padding$}  {left:>4}  {verdict}\n", "");
        game.play(judgment.step)?;
    }

    out.push('\n');
    fact(&mut out, "Result", &player.artist().terminal.bold(&result(review)));
    if !review.won {
        fact(&mut out, "To finish", &words::moves(board_after(played.len()), &review.finish));
    }
    if let Some(quota) = player.board.quota.map(|quota| quota as usize) {
        let standing = match played.len().checked_sub(quota) {
            Some(over @ 1..) => format!("exceeded by {}", count(over, "move")),
            _ if review.won => "met".into(),
            _ => format!("{} left", count(quota - played.len(), "move")),
        };
        fact(&mut out, "Quota", &format!("{quota}: {standing}"));
    }
    Ok(out)
}

/// `game` stands just before the move.
fn verdict(player: &Player, game: &Game, judgment: &Judgment) -> String {
    match (judgment.lost, judgment.better) {
        (None, _) => "not judged in time".into(),
        (Some(0), _) => "best".into(),
        (Some(_), None) => "the board was already won".into(),
        (Some(lost), Some(better)) => {
            format!("lost {}; best was {}", count(lost, "move"), player.advise(&game.position(), better))
        }
    }
}

fn result(review: &advice::Review) -> String {
    let played = count(review.moves.len(), "move");
    match (review.moves.len().saturating_sub(review.length), review.length == review.lower_bound) {
        _ if !review.won => format!("not won after {played}"),
        (0, true) => format!("won in {played}, a perfect game"),
        (0, false) => format!("won in {played}, and nothing shorter was found"),
        (extra, true) => format!("won in {played}, {extra} more than needed"),
        (extra, false) => format!("won in {played}, at least {extra} more than needed"),
    }
}

//! `floodq review`: a player's game, move by move.

use std::process::ExitCode;

use floodq_common::{Board, Cell, Game};
use floodq_render::duel;
use floodq_search::advice::{self, Judgment};
use floodq_toolkit::{Advice, Position};

use super::player;
use crate::input::InputArgs;
use crate::local::interrupt;
use crate::output::drawing::Artist;
use crate::output::report::{self, fact};
use crate::output::words::{self, count};
use crate::output::{Limits, Threads, Warnings, progress, write_json, write_out};

#[derive(clap::Args)]
pub struct Review {
    /// The game: colors such as "b c a", or under free rules "ROW,COL:COLOR ..."
    #[arg(long, visible_alias = "after", value_name = "MOVES", allow_hyphen_values = true)]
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
        let job = match self.input.jobs().only()? {
            Ok(job) => job,
            Err(refusal) => return Ok(report::refuse(&refusal, self.json).map(|()| ExitCode::FAILURE)?),
        };
        Warnings::default().say(&job);
        let position = player::position(job, "--moves", &self.moves)?;
        let solver = self.limits.solver().threads(self.threads.count()).stop_flag(interrupt::stop_flag());
        let review = progress::wait_for(|| floodq_toolkit::review(&solver, &position))?;
        match &review.found {
            _ if self.json => write_json(&review)?,
            Advice::Solitaire(review) => write_out(describe(&position, review)?)?,
            Advice::Duel(review) => write_out(describe_duel(&position, review))?,
        }
        let is_won = match &review.found {
            Advice::Solitaire(review) => review.won,
            Advice::Duel(review) => review.over && review.cells[0] > review.cells[1],
        };
        Ok(if is_won { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// Appends a row for each move: what was played, the number under `heading`, and the verdict.
fn table(out: &mut String, heading: &str, rows: &[[String; 3]]) {
    let width = rows.iter().map(|[played, ..]| words::width(played)).fold("played".len(), usize::max);
    if !rows.is_empty() {
        *out += &format!("\nmove  {:width$}  {heading}  verdict\n", "played");
    }
    for ([played, value, verdict], number) in rows.iter().zip(1..) {
        let (padding, value_width) = (width - words::width(played), heading.len());
        *out += &format!("{number:>4}  {played}{:padding$}  {value:>value_width$}  {verdict}\n", "");
    }
    out.push('\n');
}

fn describe(position: &Position, review: &advice::Review) -> anyhow::Result<String> {
    let (board, artist) = (&position.job.board, player::artist(position));
    let start: Vec<Cell> = position.puzzle.start().into_iter().collect();
    let mut out = player::heading(position, &position.puzzle, &start);
    let optimum = words::length(review.length, review.lower_bound) + words::if_read_right(&position.job.doubts);
    fact(&mut out, "Optimum", &optimum);

    // Only the first move chooses a start, so only that one is written with its cell.
    let started = Board { start: None, ..board.clone() };
    let board_after = |played: usize| if played == 0 { board } else { &started };
    let (mut game, mut rows) = (Game::new(&position.puzzle), Vec::new());
    for judgment in &review.moves {
        let played = words::moves(board_after(rows.len()), &[judgment.step]);
        let left = judgment.remaining.map_or("?".into(), |moves| moves.to_string());
        rows.push([played, left, verdict(&artist, &game, judgment)]);
        game.play(judgment.step)?;
    }
    table(&mut out, "left", &rows);

    fact(&mut out, "Result", &artist.terminal.bold(&result(review)));
    if !review.won {
        fact(&mut out, "To finish", &words::moves(board_after(rows.len()), &review.finish));
    }
    if let Some(quota) = board.quota.map(|quota| quota as usize) {
        let standing = match rows.len().checked_sub(quota) {
            Some(over @ 1..) => format!("exceeded by {}", count(over, "move")),
            _ if review.won => "met".into(),
            _ => format!("{} left", count(quota - rows.len(), "move")),
        };
        fact(&mut out, "Quota", &format!("{quota}: {standing}"));
    }
    Ok(out)
}

/// `game` stands just before the move.
fn verdict(artist: &Artist, game: &Game, judgment: &Judgment) -> String {
    match (judgment.lost, judgment.better) {
        (None, _) => "not judged in time".into(),
        (Some(0), _) => "best".into(),
        (Some(_), None) => "the board was already won".into(),
        (Some(lost), Some(better)) => {
            let best = player::advise(artist, &game.position(), better.step, better.reason);
            format!("lost {}; best was {best}", count(lost, "move"))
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

fn describe_duel(position: &Position, review: &floodq_duel::Review) -> String {
    let (board, artist) = (&position.job.board, player::artist(position));
    let mut out = player::heading(position, &position.puzzle, &board.player_cells());
    let [least, most] = review.score_bounds;
    let best = review.score.map_or_else(|| format!("not proven: the score is {least:+} to {most:+}"), duel::result);
    fact(&mut out, "Perfect play", &(best + words::if_read_right(&position.job.doubts)));
    let row = |judgment: &floodq_duel::Judgment| {
        let played = format!("{}: {}", ["you", "other"][judgment.player], words::label(board, judgment.step.color));
        let verdict = match (judgment.lost, judgment.better) {
            (None, _) => "not judged in time".into(),
            (Some(lost), Some(better)) => {
                format!("lost {}; best was {}", count(lost, "cell"), artist.chip(better.color))
            }
            (Some(_), None) => "best".into(),
        };
        [played, judgment.score.map_or("?".into(), |score| format!("{score:+}")), verdict]
    };
    table(&mut out, "score", &Vec::from_iter(review.moves.iter().map(row)));
    let [yours, others] = review.cells;
    let standing = if review.over { duel::result(yours as i32 - others as i32) } else { "not over".into() };
    fact(&mut out, "Result", &artist.terminal.bold(&format!("{standing}, with {yours} cells to {others}")));
    out
}

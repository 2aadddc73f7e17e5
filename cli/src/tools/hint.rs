//! `floodq hint`: the best next moves.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;

use floodq_common::{Cell, Job, Move, Outcome, Printable};
use floodq_render::duel;
use floodq_search::Solver;
use floodq_search::advice::Notebook;
use floodq_toolkit::{self as toolkit, Advice, Detail, Position, Report};
use serde_json::json;

use super::player;
use crate::input::InputArgs;
use crate::local::interrupt;
use crate::output::files::{self, Content, Files};
use crate::output::report::{self, fact, facts};
use crate::output::words::{self, count};
use crate::output::{ForceArg, Limits, Threads, Warnings, progress, write_json, write_out};

type Found = Report<Advice<toolkit::Hint, floodq_duel::Hint>>;

#[derive(clap::Args)]
pub struct Hint {
    /// The moves played so far: colors such as "b c a", or under free rules "ROW,COL:COLOR ..."
    #[arg(long, visible_alias = "moves", value_name = "MOVES", allow_hyphen_values = true)]
    after: Option<String>,
    /// Stop at the first best move
    #[arg(long)]
    one: bool,
    /// Also list every legal move, with the number of moves that it loses
    #[arg(long, conflicts_with_all = ["one", "length_only"])]
    costs: bool,
    /// Print only how many moves are still needed
    #[arg(long, conflicts_with = "picture")]
    length_only: bool,
    /// Print one line of JSON a board
    #[arg(long)]
    json: bool,
    /// Draw the best moves in an .svg or .png file. Further boards go to FILE-2.svg and so on
    #[arg(long, value_name = "FILE", value_parser = files::parse_picture)]
    picture: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArg,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    threads: Threads,
}

/// What became of one board.
enum Answer {
    Hint(Box<(Position, Found)>),
    Refusal(Box<Outcome>),
}

impl Hint {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let files = self.force.files(&self.input.inputs);
        if let Some(path) = &self.picture {
            files.check(path, Content::Picture)?;
        }
        // Until there is a board, Ctrl-C should simply end the program.
        let mut jobs = self.input.jobs().peekable();
        jobs.peek();
        let solver = self.limits.solver().threads(self.threads.count()).stop_flag(interrupt::stop_flag());
        let (mut number, mut warnings, mut result) = (0, Warnings::default(), Ok(ExitCode::SUCCESS));
        progress::counting(Box::new(|| None), |meter| {
            toolkit::for_each_board(
                &solver,
                jobs,
                |solver, job, notebook| self.answer(solver, job, notebook),
                |answer| {
                    number += 1;
                    meter.count_one();
                    match meter.progress().suspend(|| self.print(answer?, number, &files, &mut warnings)) {
                        Ok(true) => {}
                        Ok(false) => result = Ok(ExitCode::FAILURE),
                        Err(error) => result = Err(error),
                    }
                    if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                },
            )
        });
        anyhow::ensure!(number <= 1 || !solver.is_stopped(), "interrupted");
        result
    }

    fn answer(
        &self,
        solver: &Solver,
        job: Result<Job, Box<Outcome>>,
        notebook: &mut Notebook,
    ) -> anyhow::Result<Answer> {
        let position = match job {
            Ok(job) => player::position(job, "--after", self.after.as_deref().unwrap_or_default())?,
            Err(refusal) => return Ok(Answer::Refusal(refusal)),
        };
        let detail = match (self.one || self.length_only, self.costs) {
            (true, _) => Detail::One,
            (_, true) => Detail::Costs,
            _ => Detail::Best,
        };
        let found = toolkit::hint(solver, &position, detail, notebook)?;
        Ok(Answer::Hint(Box::new((position, found))))
    }

    /// Returns whether the board was answered.
    fn print(&self, answer: Answer, number: u64, files: &Files, warnings: &mut Warnings) -> anyhow::Result<bool> {
        let (position, found) = match answer {
            Answer::Hint(answer) => *answer,
            Answer::Refusal(outcome) => return report::refuse(&outcome, self.json).map(|()| false).map_err(Into::into),
        };
        warnings.say(&position.job);
        if let Some(path) = &self.picture {
            files.save(&picture(&position, &found), &files::numbered(path, number))?;
        }
        let gap = if number > 1 { "\n" } else { "" };
        match &found.found {
            Advice::Solitaire(hint) if self.length_only => self.print_length(&position.job, hint)?,
            _ if self.length_only => anyhow::bail!("--length-only does not apply to a game for two, which has a score"),
            _ if self.json => write_json(&found)?,
            Advice::Solitaire(hint) => write_out(gap.to_owned() + &describe(&position, hint))?,
            Advice::Duel(hint) => write_out(gap.to_owned() + &describe_duel(&position, hint))?,
        }
        Ok(true)
    }

    fn print_length(&self, job: &Job, hint: &toolkit::Hint) -> std::io::Result<()> {
        let (length, lower_bound) = (hint.length, hint.lower_bound);
        if self.json {
            return write_json(&Report::new(job, json!({"length": length, "lower_bound": lower_bound})));
        }
        if length == lower_bound {
            return write_out(format!("{length}\n"));
        }
        write_out(format!("{lower_bound}..{length}\n"))?;
        let title = Printable(player::title(job));
        anstream::eprintln!("floodq: {title}: the search ended before the optimum was proven: it lies in that range");
        Ok(())
    }
}

fn picture(position: &Position, found: &Found) -> floodq_render::Picture {
    let (job, board) = (&position.job, &position.job.board);
    let (moves, summary): (Vec<Move>, String) = match &found.found {
        Advice::Solitaire(hint) => (
            hint.moves.iter().map(|best| best.step).collect(),
            format!("Still needed: {}", words::length(hint.length, hint.lower_bound)),
        ),
        Advice::Duel(hint) => (Vec::from_iter(hint.moves.first().map(|best| best.step)), duel_advice(position, hint)),
    };
    let mut lines = vec![summary + words::if_read_right(&job.doubts)];
    lines.extend(words::caveats(board, &job.doubts, &job.assumed));
    floodq_render::steps::choices(board, &position.now, &moves, player::title(job), &lines.join("\n"))
}

fn played(out: &mut String, position: &Position) {
    if !position.moves.is_empty() {
        let moves = words::moves(&position.job.board, &position.moves);
        fact(out, "Played", &format!("{}: {moves}", count(position.moves.len(), "move")));
    }
}

fn describe(position: &Position, hint: &toolkit::Hint) -> String {
    let marked: Vec<Cell> = hint.moves.iter().map(|best| best.step.cell()).collect();
    let (mut out, artist) = (player::heading(position, &position.now, &marked), player::artist(position));
    played(&mut out, position);
    let played = position.moves.len();
    let needed = words::length(hint.length, hint.lower_bound) + words::if_read_right(&position.job.doubts);
    fact(&mut out, if played > 0 { "Still needed" } else { "Needed" }, &needed);
    if let Some(quota) = position.job.board.quota.map(|quota| quota as usize) {
        let verdict = match (played + hint.length <= quota, played + hint.lower_bound > quota) {
            (true, _) => " can be met",
            (_, true) => " cannot be met from here",
            _ => ": not yet known whether it can be met",
        };
        fact(&mut out, "Quota", &format!("{quota}{verdict}"));
    }
    let key = match hint.moves.len() {
        _ if hint.length > hint.lower_bound => "Best found",
        1 => "Best move",
        _ => "Best moves",
    };
    facts(&mut out, key, hint.moves.iter().map(|best| player::advise(&artist, &position.now, best.step, best.reason)));
    if let Some(undecided @ 1..) = hint.undecided {
        let others = count(undecided, "other move");
        fact(&mut out, "Undecided", &format!("{others} may be as good: a longer --time-limit may tell"));
    }
    let cost = |choice: &toolkit::Choice| {
        let cost = choice.cost.map_or("?".into(), |cost| format!("+{cost}"));
        format!("{cost:>3}  {}", report::step(&artist, &position.now, choice.step))
    };
    facts(&mut out, "Costs", hint.costs.iter().flatten().map(cost));
    out
}

fn duel_advice(position: &Position, hint: &floodq_duel::Hint) -> String {
    let best = hint.moves.first().map(|best| best.step.color);
    duel::advice(&position.job.board, hint.player, best, hint.score, hint.score_bounds)
}

fn describe_duel(position: &Position, hint: &floodq_duel::Hint) -> String {
    let marked = position.job.board.player_cells();
    let (mut out, artist) = (player::heading(position, &position.now, &marked), player::artist(position));
    played(&mut out, position);
    fact(&mut out, "Cells", &format!("you have {}, and the other player {}", hint.cells[0], hint.cells[1]));
    fact(&mut out, "Best", &(duel_advice(position, hint) + words::if_read_right(&position.job.doubts)));
    let line = |choice: &floodq_duel::ScoredMove| {
        let verdict = duel::verdict(choice.score, choice.score_bounds);
        format!("{} takes {}: {verdict}", artist.chip(choice.step.color), count(choice.takes, "cell"))
    };
    facts(&mut out, "Moves", hint.moves.iter().map(line));
    out
}

//! `floodq verify`: checks a proof that `floodq solve --proof` wrote.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, anyhow};
use clap::{Args, FromArgMatches};
use floodq_common::{Job, Printable, Puzzle};
use floodq_search::Solver;
use floodq_toolkit::{ErrorKind, Verdict};

use crate::input::InputArgs;
use crate::output::report::{self, fact};
use crate::output::words::{self, count};
use crate::output::{Warnings, parse_duration, progress, write_json, write_out};

#[derive(Args)]
pub struct Verify {
    /// The proof, or - for standard input
    #[arg(value_name = "PROOF")]
    proof: PathBuf,
    /// Also check that the proof is of this board, with its rules, start and target
    #[arg(long, value_name = "BOARD")]
    board: Option<OsString>,
    /// Take that board as it was read, even if a doubt could change the puzzle
    #[arg(long, requires = "board")]
    accept_doubts: bool,
    /// How long the check may take
    #[arg(long, short, value_name = "TIME", default_value = "1h", value_parser = parse_duration)]
    time_limit: Duration,
    /// Print one line of JSON, with what was proven and of which board
    #[arg(long)]
    json: bool,
}

impl Verify {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let job = self.board.as_ref().map(|board| read_board(board, self.accept_doubts)).transpose()?;
        let name = self.proof.display();
        let file: Box<dyn BufRead> = match self.proof.as_os_str() == "-" {
            true => Box::new(io::stdin().lock()),
            false => Box::new(BufReader::new(File::open(&self.proof).with_context(|| format!("cannot read {name}"))?)),
        };
        let verdict =
            progress::wait_for(|| floodq_toolkit::verify(&Solver::new(), file, job.as_ref(), self.time_limit));
        let verdict = verdict.map_err(|error| match error.kind() {
            ErrorKind::OutOfTime => anyhow!("{name}: {error}: raise --time-limit"),
            _ => anyhow!("{name}: {error}"),
        })?;
        if self.json { write_json(&verdict) } else { write_out(describe(&verdict)?) }?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Reads a board as `floodq solve INPUT` does.
fn read_board(input: &OsString, accept_doubts: bool) -> anyhow::Result<Job> {
    let command = InputArgs::augment_args(clap::Command::new("--board").no_binary_name(true));
    let input = InputArgs::from_arg_matches(&command.try_get_matches_from([&"--".into(), input])?)?;
    let job = input.jobs_with(|options| options.accept_doubts = accept_doubts).only()?;
    let job = job.map_err(|refusal| anyhow!(report::refusal(&refusal)))?;
    Warnings::default().say(&job);
    Ok(job)
}

fn describe(Verdict { verified, .. }: &Verdict) -> anyhow::Result<String> {
    let (mut out, puzzle) = (String::new(), Puzzle::new(&verified.board)?);
    fact(&mut out, "Proof", &format!("holds, with {}", count(verified.sets, "set")));
    let mut board = format!("{}x{} {}", puzzle.rows(), puzzle.cols(), puzzle.lattice());
    board += &match puzzle.start().filter(|_| !puzzle.has_best_start()) {
        Some(start) => format!(", from the start {}", words::cell(&verified.board, start)),
        None => ", from the best start".into(),
    };
    board.extend(puzzle.target().map(|target| format!(", to end in {}", verified.board.label(target))));
    fact(&mut out, "Board", &Printable(&board).to_string());
    let key = if verified.is_optimal() { "Optimum" } else { "Best found" };
    fact(
        &mut out,
        key,
        &(words::length(verified.length, verified.lower_bound) + words::if_read_right(&verified.doubts)),
    );
    report::facts(&mut out, "Read", words::caveats(&verified.board, &verified.doubts, &verified.assumed));
    Ok(out)
}

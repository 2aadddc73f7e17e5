//! `floodq verify`: checks a proof that `floodq solve --proof` wrote.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use clap::{Args, FromArgMatches};
use floodq_common::{Printable, Puzzle};
use floodq_proof::{ProofError, Verified};

use crate::input::InputArgs;
use crate::output::report::{self, fact};
use crate::output::words::{self, count};
use crate::output::{json_line, parse_duration, progress, write_out};

#[derive(Args)]
pub struct Verify {
    /// The proof, or - for standard input
    #[arg(value_name = "PROOF")]
    proof: PathBuf,
    /// Also check that the proof is of this board, with its rules, start and target
    #[arg(long, value_name = "BOARD")]
    board: Option<OsString>,
    /// How long the check may take
    #[arg(long, short, value_name = "TIME", default_value = "1h", value_parser = parse_duration)]
    time_limit: Duration,
    /// Print one line of JSON, with what was proven and of which board
    #[arg(long)]
    json: bool,
}

impl Verify {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let puzzle = self.board.as_ref().map(read_board).transpose()?;
        let name = self.proof.display();
        let file: Box<dyn BufRead> = match self.proof.as_os_str() == "-" {
            true => Box::new(io::stdin().lock()),
            false => Box::new(BufReader::new(File::open(&self.proof).with_context(|| format!("cannot read {name}"))?)),
        };
        let began = Instant::now();
        let is_late = || began.elapsed() > self.time_limit;
        let verified = progress::wait_for(|| floodq_proof::verify_until(file, puzzle.as_ref(), &is_late));
        let verified = verified.map_err(|error| match error {
            ProofError::Stopped => anyhow!("{name}: the check did not end in time: raise --time-limit"),
            other => anyhow!("{name}: {other}"),
        })?;
        if self.json {
            let mut line = Vec::new();
            json_line(&mut line, &verified);
            write_out(line)?;
        } else {
            write_out(describe(&verified)?)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Reads a board as `floodq solve INPUT` does.
fn read_board(input: &OsString) -> anyhow::Result<Puzzle> {
    let command = InputArgs::augment_args(clap::Command::new("--board").no_binary_name(true));
    let job = InputArgs::from_arg_matches(&command.try_get_matches_from([&"--".into(), input])?)?.one_job()?;
    job.warnings.iter().for_each(|warning| anstream::eprintln!("floodq: warning: {}", Printable(warning)));
    Ok(Puzzle::new(&job.board)?)
}

fn describe(verified: &Verified) -> anyhow::Result<String> {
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
    fact(&mut out, key, &report::length(verified.length, verified.lower_bound));
    Ok(out)
}

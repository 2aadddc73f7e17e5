//! `floodq check`: fails a build whose levels have a wrong move limit.

use std::ops::ControlFlow;
use std::process::ExitCode;

use floodq_common::{Algorithm, Printable};
use floodq_toolkit::SearchOptions;

use crate::input::InputArgs;
use crate::output::words::{count, grouped};
use crate::output::{Limits, Threads, Warnings, progress, write_json, write_out};

#[derive(clap::Args)]
pub struct Check {
    /// Also fail a quota that allows more moves than the board needs
    #[arg(long)]
    exact: bool,
    /// Print one line of JSON a board
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    threads: Threads,
}

impl Check {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let jobs = self.input.jobs_with(|options| options.keep_claims = true);
        let (read, mut warnings) = (jobs.progress(), Warnings::default());
        let search = SearchOptions { algorithm: Some(Algorithm::Optimal), ..self.limits.options() };
        let jobs = jobs.map(|job| {
            let mut job = job?;
            warnings.say(&job);
            search.apply(&mut job);
            Ok(job)
        });
        let (mut boards, mut failed, mut written) = (0, 0, Ok(()));
        progress::counting(Box::new(move || read.estimated_total()), |meter| {
            self.limits.solver().threads(self.threads.count()).run_all(jobs, |outcome| {
                let checked = floodq_toolkit::check(&outcome, self.exact);
                boards += 1;
                failed += u64::from(!checked.ok);
                meter.count_one();
                written = meter.progress().suspend(|| self.print(&checked));
                if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        });
        // A closed pipe must not pass a build, so the error loses its kind.
        written.map_err(|error| anyhow::anyhow!("{error}"))?;
        let summary = match failed {
            0 => format!(
                "{} checked: every quota is {}.\n",
                count(boards, "board"),
                if self.exact { "the optimum" } else { "reachable" }
            ),
            _ => format!("{} checked: {} failed.\n", count(boards, "board"), grouped(failed)),
        };
        if self.json {
            anstream::eprint!("{summary}");
        } else {
            write_out(summary).map_err(|error| anyhow::anyhow!("{error}"))?;
        }
        Ok(if failed == 0 && boards > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn print(&self, checked: &floodq_toolkit::Checked) -> std::io::Result<()> {
        if self.json {
            return write_json(checked);
        }
        let name = checked.name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
        checked.problems.iter().try_for_each(|problem| {
            // An error of reading already names its file and line.
            let place =
                if problem.starts_with(&checked.id) { String::new() } else { format!("{}{name}: ", checked.id) };
            write_out(format!("{}\n", Printable(&(place + problem))))
        })
    }
}

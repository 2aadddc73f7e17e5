//! `floodq results --summary`: counts by status, and percentiles of the time to solve.

use std::fmt::Write;
use std::process::ExitCode;

use floodq_common::{Outcome, Status};
use serde_json::{Map, json};

use crate::output::words::{grouped, time};
use crate::output::{OutputArgs, json_line, write_out};

const PERCENTILES: [(&str, usize); 5] = [("p50", 50), ("p90", 90), ("p95", 95), ("p99", 99), ("max", 100)];

#[derive(Default)]
pub struct Summary {
    statuses: [u64; Status::ALL.len()],
    seconds: Vec<f64>,
}

impl Summary {
    pub fn add(&mut self, outcome: &Outcome) {
        self.statuses[outcome.status as usize] += 1;
        self.seconds.extend(outcome.stats.map(|stats| stats.seconds));
    }

    /// Each percentile by nearest rank, and then the total. There are none if no board was solved.
    fn times(&mut self) -> Vec<(&'static str, f64)> {
        if self.seconds.is_empty() {
            return Vec::new();
        }
        self.seconds.sort_by(f64::total_cmp);
        let at = |(name, percent)| (name, self.seconds[usize::div_ceil(self.seconds.len() * percent, 100) - 1]);
        PERCENTILES.map(at).into_iter().chain([("total", self.seconds.iter().sum())]).collect()
    }

    /// Prints it, and returns the exit status that printing the outcomes would have had.
    pub fn print(mut self, output: &OutputArgs) -> anyhow::Result<ExitCode> {
        let (times, boards) = (self.times(), self.statuses.iter().sum::<u64>());
        let counts = || Status::ALL.iter().map(|&status| (status, self.statuses[status as usize]));
        if output.json {
            let statuses = Map::from_iter(counts().map(|(status, count)| (status.name().into(), count.into())));
            let seconds = Map::from_iter(times.into_iter().map(|(name, seconds)| (name.into(), seconds.into())));
            let mut line = Vec::new();
            json_line(&mut line, &json!({"boards": boards, "statuses": statuses, "seconds": seconds}));
            write_out(line)?;
        } else {
            let mut text = format!("{:<10} {:>11}\n", "boards", grouped(boards));
            for (status, count) in counts().filter(|&(_, count)| count > 0) {
                writeln!(text, "{status:<10} {:>11}  {:5.1}%", grouped(count), 100.0 * count as f64 / boards as f64)?;
            }
            text += if times.is_empty() { "" } else { "\ntime to solve\n" };
            for (name, seconds) in times {
                writeln!(text, "{name:<10} {:>11}", time(seconds))?;
            }
            write_out(text)?;
        }
        let is_good = |status: Status| status == Status::Optimal || (status.is_solved() && !output.require_optimal);
        Ok(if counts().all(|(status, count)| count == 0 || is_good(status)) {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let mut summary = Summary { seconds: (1..=10).rev().map(f64::from).collect(), ..Summary::default() };
        assert_eq!(Vec::from_iter(summary.times().iter().map(|&(_, it)| it)), [5.0, 9.0, 10.0, 10.0, 10.0, 55.0]);
    }
}

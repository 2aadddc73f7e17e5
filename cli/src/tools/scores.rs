//! The totals of a comparison, and the forms in which they are printed.

use floodq_common::{Outcome, Status};
use serde::Serialize;

use crate::output::picture::chart::Dot;
use crate::output::{json_line, words};

pub struct Scores {
    pub boards: u64,
    /// Boards whose optimum no algorithm proved.
    unproven: u64,
    tallies: Vec<Tally>,
}

#[derive(Default)]
struct Tally {
    name: String,
    boards: u64,
    seconds: f64,
    moves: u64,
    proven: u64,
    /// Boards with a known optimum. The next two count only these.
    judged: u64,
    excess: u64,
    shortest: u64,
}

#[derive(Serialize)]
struct Row<'a> {
    algorithm: &'a str,
    boards: u64,
    seconds: f64,
    mean_seconds: f64,
    mean_length: f64,
    judged: u64,
    mean_excess: Option<f64>,
    optimal_share: Option<f64>,
    proven_share: f64,
}

impl Scores {
    pub fn new(names: impl Iterator<Item = String>) -> Self {
        Self { boards: 0, unproven: 0, tallies: names.map(|name| Tally { name, ..Tally::default() }).collect() }
    }

    /// Adds one board's outcomes, in the order of the names. Any further ones only help to tell the optimum.
    pub fn add(&mut self, outcomes: &[Outcome]) {
        let Some(shortest) = outcomes.iter().filter_map(|outcome| outcome.length).min() else { return };
        let is_proven = outcomes.iter().any(|outcome| outcome.lower_bound == Some(shortest));
        self.boards += 1;
        self.unproven += u64::from(!is_proven);
        for (tally, outcome) in self.tallies.iter_mut().zip(outcomes) {
            let Some(length) = outcome.length else { continue };
            tally.boards += 1;
            tally.seconds += outcome.stats.map_or(0.0, |stats| stats.seconds);
            tally.moves += length as u64;
            tally.proven += u64::from(outcome.status == Status::Optimal);
            if is_proven {
                tally.judged += 1;
                tally.excess += (length - shortest) as u64;
                tally.shortest += u64::from(length == shortest);
            }
        }
    }

    fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.tallies.iter().filter(|tally| tally.boards > 0).map(|tally| {
            let per_judged = |total: u64| (tally.judged > 0).then(|| total as f64 / tally.judged as f64);
            Row {
                algorithm: &tally.name,
                boards: tally.boards,
                seconds: tally.seconds,
                mean_seconds: tally.seconds / tally.boards as f64,
                mean_length: tally.moves as f64 / tally.boards as f64,
                judged: tally.judged,
                mean_excess: per_judged(tally.excess),
                optimal_share: per_judged(tally.shortest),
                proven_share: tally.proven as f64 / tally.boards as f64,
            }
        })
    }

    pub fn json(&self) -> Vec<u8> {
        let mut out = Vec::new();
        self.rows().for_each(|row| json_line(&mut out, &row));
        out
    }

    pub fn csv(&self) -> anyhow::Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        self.rows().try_for_each(|row| writer.serialize(row))?;
        Ok(writer.into_inner()?)
    }

    pub fn table(&self) -> String {
        let line =
            |name: &str, cells: [&str; 6]| format!("{name:<12}{}\n", cells.map(|cell| format!("{cell:>13}")).concat());
        let percent = |share: f64| match share {
            // Rounding must not make "nearly all" read as "all".
            0.999..1.0 => "99.9%".into(),
            _ => format!("{:.1}%", 100.0 * share),
        };
        let mut out = line("algorithm", ["boards", "mean time", "mean length", "mean excess", "optimal", "proven"]);
        for row in self.rows() {
            let cells = [
                words::grouped(row.boards),
                words::time(row.mean_seconds),
                format!("{:.3}", row.mean_length),
                row.mean_excess.map_or("-".into(), |excess| format!("{excess:.3}")),
                row.optimal_share.map_or("-".into(), percent),
                percent(row.proven_share),
            ];
            out += &line(row.algorithm, cells.each_ref().map(String::as_str));
        }
        if self.unproven > 0 {
            let boards = words::count(self.unproven, "board");
            out += &format!(
                "\n\"mean excess\" and \"optimal\" leave out {boards} whose optimum was not proven in time.\n"
            );
        }
        out
    }

    pub fn dots(&self) -> Vec<Dot> {
        let dot = |row: Row| {
            let label = match row.mean_excess? {
                0.0 => row.algorithm.into(),
                excess => format!("{} (+{excess:.2} moves)", row.algorithm),
            };
            Some(Dot {
                label,
                seconds: row.mean_seconds,
                accuracy: row.optimal_share?,
                proves: row.proven_share == 1.0,
            })
        };
        self.rows().filter_map(dot).collect()
    }
}

#[cfg(test)]
mod tests {
    use floodq_common::{Cell, Job, Move, Stats};

    use super::*;

    #[test]
    fn accuracy_counts_only_boards_with_a_proven_optimum() {
        let solved = |(length, bound)| {
            Outcome::solved(Job::default(), vec![Move::new(Cell::new(0, 0), 'a'); length], bound, Stats::default())
        };
        let mut scores = Scores::new(["greedy".to_string()].into_iter());
        for outcomes in [[(8, 3), (5, 5)], [(4, 3), (4, 4)], [(30, 9), (20, 19)]] {
            scores.add(&outcomes.map(solved));
        }
        let csv = String::from_utf8(scores.csv().unwrap()).unwrap();
        assert_eq!(csv.lines().nth(1), Some("greedy,3,0.0,0.0,14.0,2,1.5,0.5,0.0"));
        assert!(scores.table().contains("leave out 1 board "));
    }
}

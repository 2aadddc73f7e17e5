//! `floodq compare --per-board`: a row for each board.

use floodq_common::{Outcome, Printable};
use serde::Serialize;

use crate::output::lines::csv_field;
use crate::output::{json_line, words};

#[derive(Serialize)]
pub struct BoardRow<'a> {
    id: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    /// If any algorithm proved it.
    optimum: Option<usize>,
    results: Vec<Answer<'a>>,
}

/// An algorithm that does not play the board's rules has no numbers.
#[derive(Serialize)]
struct Answer<'a> {
    algorithm: &'a str,
    length: Option<usize>,
    lower_bound: Option<usize>,
    seconds: Option<f64>,
}

impl<'a> BoardRow<'a> {
    /// `outcomes` are one board's, in the order of `algorithms`. Any further ones only help to tell the optimum.
    pub fn new(algorithms: &'a [String], outcomes: &'a [Outcome]) -> Option<Self> {
        let best = outcomes.iter().filter(|outcome| outcome.length.is_some()).min_by_key(|outcome| outcome.length)?;
        let answer = |(algorithm, outcome): (&'a String, &Outcome)| Answer {
            algorithm,
            length: outcome.length,
            lower_bound: outcome.lower_bound,
            seconds: outcome.stats.map(|stats| stats.seconds),
        };
        Some(Self {
            id: &best.id,
            name: best.board.as_ref().and_then(|board| board.name.as_deref()),
            optimum: best.length.filter(|_| outcomes.iter().any(|outcome| outcome.lower_bound == best.length)),
            results: algorithms.iter().zip(outcomes).map(answer).collect(),
        })
    }

    pub fn json(&self) -> Vec<u8> {
        let mut out = Vec::new();
        json_line(&mut out, self);
        out
    }

    pub fn csv(&self, with_header: bool) -> String {
        let mut out = String::new();
        if with_header {
            let columns = self.results.iter().map(|answer| format!(",{0}_length,{0}_seconds", answer.algorithm));
            out = format!("id,name,optimum{}\n", String::from_iter(columns));
        }
        for text in [self.id, self.name.unwrap_or_default()] {
            csv_field(&mut out, |out| words::push_printable(out, text));
            out.push(',');
        }
        out += &or_else(self.optimum, "");
        out.extend(
            self.results
                .iter()
                .map(|answer| format!(",{},{}", or_else(answer.length, ""), or_else(answer.seconds, ""))),
        );
        out + "\n"
    }

    pub fn table(&self, with_header: bool) -> String {
        let mut out = String::new();
        if with_header {
            let columns = self.results.iter().map(|answer| format!("{:>16}", answer.algorithm));
            out = format!("optimum{}  board\n", String::from_iter(columns));
        }
        out += &format!("{:>7}", or_else(self.optimum, "?"));
        for Answer { length, seconds, .. } in &self.results {
            let cell = length.zip(*seconds).map(|(length, seconds)| format!("{length} in {:>7}", words::time(seconds)));
            out += &format!("{:>16}", or_else(cell, "-"));
        }
        out + &format!("  {}\n", Printable(self.name.unwrap_or(self.id)))
    }
}

fn or_else(value: Option<impl ToString>, missing: &str) -> String {
    value.map_or(missing.into(), |value| value.to_string())
}

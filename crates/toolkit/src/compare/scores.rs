//! The totals of a comparison.

use floodq_common::{Outcome, Status};
use serde::Serialize;

use super::statistics::Sample;

/// The totals of a comparison.
pub struct Scores {
    names: Vec<String>,
    /// The boards of each input, in order.
    inputs: Vec<(String, Group)>,
    all: Group,
}

#[derive(Default)]
struct Group {
    boards: u64,
    /// Boards whose optimum no algorithm proved.
    unproven: u64,
    /// One for each name.
    tallies: Vec<Tally>,
}

#[derive(Clone, Default)]
struct Tally {
    seconds: Sample,
    length: Sample,
    proven: Sample,
    /// These two count only the boards with a known optimum.
    excess: Sample,
    shortest: Sample,
}

/// How one method did. A margin is half the width of a 95% confidence interval, and one board has none.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Score<'a> {
    /// The method's name.
    pub algorithm: &'a str,
    /// The boards that it solved.
    pub boards: u64,
    /// The time of all those searches.
    pub seconds: f64,
    /// The time of one.
    pub mean_seconds: f64,
    /// The moves in a solution.
    pub mean_length: f64,
    /// The boards whose optimum any method proved. The next two count only these.
    pub judged: u64,
    /// The moves beyond the optimum.
    pub mean_excess: Option<f64>,
    /// The boards that it solved in the fewest moves.
    pub optimal_share: Option<f64>,
    /// The boards where it also proved that.
    pub proven_share: f64,
    /// The input that the boards are from. It is `None` for all inputs together.
    pub input: Option<String>,
    /// Of `mean_seconds`.
    pub seconds_margin: Option<f64>,
    /// Of `mean_length`.
    pub length_margin: Option<f64>,
    /// Of `mean_excess`.
    pub excess_margin: Option<f64>,
    /// The lower end of the interval of `optimal_share`.
    pub optimal_share_low: Option<f64>,
    /// Its upper end.
    pub optimal_share_high: Option<f64>,
}

impl Group {
    fn add(&mut self, outcomes: &[Outcome], names: usize, shortest: usize) {
        let is_proven = outcomes.iter().any(|outcome| outcome.lower_bound == Some(shortest));
        self.boards += 1;
        self.unproven += u64::from(!is_proven);
        self.tallies.resize(names, Tally::default());
        for (tally, outcome) in self.tallies.iter_mut().zip(outcomes) {
            let Some(length) = outcome.length else { continue };
            tally.seconds.add(outcome.stats.map_or(0.0, |stats| stats.seconds));
            tally.length.add(length as f64);
            tally.proven.add((outcome.status == Status::Optimal).into());
            if is_proven {
                tally.excess.add((length - shortest) as f64);
                tally.shortest.add((length == shortest).into());
            }
        }
    }
}

impl Scores {
    pub(super) fn new(names: Vec<String>) -> Self {
        Self { names, inputs: Vec::new(), all: Group::default() }
    }

    /// The boards that were compared.
    pub fn boards(&self) -> u64 {
        self.all.boards
    }

    /// The boards whose optimum no algorithm proved.
    pub fn unproven(&self) -> u64 {
        self.all.unproven
    }

    /// Adds one board's outcomes, in the order of the names. Any further ones only help to tell the optimum.
    pub(super) fn add(&mut self, input: &str, outcomes: &[Outcome]) {
        let Some(shortest) = outcomes.iter().filter_map(|outcome| outcome.length).min() else { return };
        if self.inputs.last().is_none_or(|(last, _)| last != input) {
            self.inputs.push((input.into(), Group::default()));
        }
        for group in self.inputs.last_mut().map(|(_, group)| group).into_iter().chain([&mut self.all]) {
            group.add(outcomes, self.names.len(), shortest);
        }
    }

    /// Each input and then all together, or only that if the inputs are one set of boards, or one board each.
    fn groups(&self) -> impl Iterator<Item = (Option<&str>, &Group)> {
        let is_grouped = self.inputs.len() > 1 && (self.inputs.len() as u64) < self.all.boards;
        let inputs = self.inputs.iter().filter(move |_| is_grouped).map(|(input, group)| (Some(input.as_str()), group));
        inputs.chain([(None, &self.all)])
    }

    fn rows_of<'a>(&'a self, (input, group): (Option<&'a str>, &'a Group)) -> impl Iterator<Item = Score<'a>> {
        self.names.iter().zip(&group.tallies).filter_map(move |(algorithm, tally)| {
            let interval = tally.shortest.share_interval();
            Some(Score {
                algorithm,
                boards: tally.length.count,
                seconds: tally.seconds.sum,
                mean_seconds: tally.seconds.mean()?,
                mean_length: tally.length.mean()?,
                judged: tally.excess.count,
                mean_excess: tally.excess.mean(),
                optimal_share: tally.shortest.mean(),
                proven_share: tally.proven.mean()?,
                input: input.map(String::from),
                seconds_margin: tally.seconds.margin(),
                length_margin: tally.length.margin(),
                excess_margin: tally.excess.margin(),
                optimal_share_low: interval.map(|[low, _]| low),
                optimal_share_high: interval.map(|[_, high]| high),
            })
        })
    }

    /// A row for each method on each input, if there are several, and then on all of them together.
    pub fn rows(&self) -> impl Iterator<Item = Score<'_>> {
        self.groups().flat_map(|group| self.rows_of(group))
    }
}

#[cfg(test)]
mod tests {
    use floodq_common::{Cell, Job, Move, Stats};

    use super::*;

    #[test]
    fn each_input_has_a_row_and_accuracy_counts_only_proven_optima() {
        let solved = |(length, bound)| {
            Outcome::solved(Job::default(), vec![Move::new(Cell::new(0, 0), 'a'); length], bound, Stats::default())
        };
        let mut scores = Scores::new(vec!["greedy".into()]);
        for (input, outcomes) in [("a", [(8, 3), (5, 5)]), ("a", [(4, 3), (4, 4)]), ("b", [(30, 9), (20, 19)])] {
            scores.add(input, &outcomes.map(solved));
        }
        let rows = scores.rows().map(|row| (row.input, row.mean_length, row.mean_excess, row.optimal_share));
        let [a, b] = ["a", "b"].map(|input| Some(input.to_owned()));
        assert_eq!(
            Vec::from_iter(rows),
            [(a, 6.0, Some(1.5), Some(0.5)), (b, 30.0, None, None), (None, 14.0, Some(1.5), Some(0.5))]
        );
        assert_eq!(scores.unproven(), 1);
    }
}

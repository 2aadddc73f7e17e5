//! The totals of a run.

use floodq_common::{Outcome, Status};

use super::words::{count, grouped, time};

#[derive(Default)]
pub struct Summary {
    pub boards: u64,
    statuses: [u64; Status::ALL.len()],
    moves: u64,
    quotas_met: u64,
    quotas_too_low: u64,
    quotas_unknown: u64,
    games_lost: u64,
}

impl Summary {
    pub fn add(&mut self, outcome: &Outcome) {
        self.boards += 1;
        self.statuses[outcome.status as usize] += 1;
        self.moves += outcome.length.unwrap_or(0) as u64;
        self.games_lost += u64::from(outcome.won == Some(false));
        if outcome.status.is_solved() && outcome.board.as_ref().is_some_and(|board| board.quota.is_some()) {
            match outcome.meets_quota() {
                Some(true) => self.quotas_met += 1,
                Some(false) => self.quotas_too_low += 1,
                None => self.quotas_unknown += 1,
            }
        }
    }

    fn solved(&self) -> u64 {
        self.statuses[Status::Optimal as usize] + self.statuses[Status::Bounded as usize]
    }

    pub fn is_success(&self, require_optimal: bool) -> bool {
        let answered = if require_optimal { self.statuses[Status::Optimal as usize] } else { self.solved() };
        answered == self.boards && self.games_lost == 0
    }

    pub fn describe(&self, seconds: f64) -> String {
        let statuses = tally(Status::ALL.iter().map(|&status| (self.statuses[status as usize], status.name())));
        let mut text = format!("{} in {}: {statuses}.", count(self.boards, "board"), time(seconds));
        if self.solved() > 0 {
            let mean = self.moves as f64 / self.solved() as f64;
            text += &format!(" {} in all, {mean:.2} a board.", count(self.moves, "move"));
        }
        let quotas =
            tally([(self.quotas_met, "met"), (self.quotas_too_low, "too low"), (self.quotas_unknown, "unknown")]);
        if !quotas.is_empty() {
            text += &format!(" Quotas: {quotas}.");
        }
        text
    }
}

fn tally<'a>(counts: impl IntoIterator<Item = (u64, &'a str)>) -> String {
    let present = counts.into_iter().filter(|&(number, _)| number > 0);
    present.map(|(number, name)| format!("{} {name}", grouped(number))).collect::<Vec<_>>().join(", ")
}

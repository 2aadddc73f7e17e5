//! Exact answers to "does this move end at least so far ahead?". docs/internals/duel.md explains why they are right.

mod arena;
mod dominance;
mod search;
mod set;
mod table;

use self::search::Search;
use crate::budget::Budget;
use crate::position::{Position, Reach};

/// A search from one position, which keeps what it has learned from one question to the next.
pub trait Prover {
    /// A bound on the final lead of the player who makes the last move of `line`, which must not be empty.
    ///
    /// It is a lower bound if it is at least `goal`, and otherwise an upper bound. `None` if the budget ran out.
    fn bound(&mut self, line: &[u8], goal: i32, budget: Budget<'_>) -> Option<i32>;

    /// The work so far.
    fn work(&self) -> Work;
}

/// Counts for [`Stats`](floodq_common::Stats).
#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    pub expanded: u64,
    pub transpositions: u64,
}

/// A prover for `position`, unless more than 512 regions are in reach. The board must have three colors or more.
pub fn prover(position: &Position<'_>, reach: &Reach, memory: usize) -> Option<Box<dyn Prover>> {
    Some(match reach.contested.len() + reach.pockets.len() {
        ..=64 => Box::new(Search::<1>::new(position, reach, memory)),
        65..=128 => Box::new(Search::<2>::new(position, reach, memory)),
        129..=512 => Box::new(Search::<8>::new(position, reach, memory)),
        _ => return None,
    })
}

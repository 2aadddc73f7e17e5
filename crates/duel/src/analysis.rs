//! What can be learned of one position's moves within a budget: a proof if possible, else bounds and estimates.

use std::cmp::Reverse;

use crate::budget::Budget;
use crate::line::play_greedily;
use crate::lookahead::{CELL, estimate_moves};
use crate::position::Position;
use crate::proof::{Prover, prover};
use crate::tuning::{
    FIRST_NARROWING_STATES, GUESS_DEPTH, MAX_LOOKAHEAD, MAX_PROVABLE_SIZE, NARROWING_SHARE, PROOF_SHARE,
};

/// A legal move, and the mover's final lead after it.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub color: u8,
    /// The cells that it takes in.
    pub gain: i32,
    pub least: i32,
    pub most: i32,
    /// In parts of a [`CELL`].
    estimate: i32,
}

impl Candidate {
    fn likely_lead(&self) -> i32 {
        self.estimate.clamp(CELL * self.least, CELL * self.most)
    }

    /// The likely lead to the nearest cell, which is the true one if that is proven.
    pub fn lead(&self) -> i32 {
        (self.likely_lead() + CELL / 2).div_euclid(CELL)
    }
}

/// Which leads to prove.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    BestMove,
    EveryMove,
}

pub struct Analysis {
    /// The best first. It is empty if the game is over.
    pub candidates: Vec<Candidate>,
    /// The least and the most that the mover's final lead can be.
    pub bounds: [i32; 2],
    pub prover: Option<Box<dyn Prover>>,
}

impl Analysis {
    pub fn new(position: &Position<'_>, scope: Scope, budget: Budget<'_>) -> Self {
        if position.is_over() {
            return Self { candidates: Vec::new(), bounds: [position.lead; 2], prover: None };
        }
        let reach = position.reach();
        // With three colors, every move after the first is forced.
        let is_forced = position.graph.color_count() <= 3;
        let gains = position.gains();
        let candidate = |color: u8| {
            let [least, most] = if is_forced {
                [forced_lead(position, color); 2]
            } else {
                let gain = gains[usize::from(color)];
                let after = (gain > 0 && !budget.is_spent()).then(|| position.after(color).reach());
                let (secured, stake) =
                    after.map_or((reach.secured, reach.stake), |after| (-after.secured, after.stake));
                [secured - stake, secured + stake]
            };
            Candidate { color, gain: gains[usize::from(color)], least, most, estimate: CELL * reach.secured }
        };
        let mut candidates: Vec<Candidate> = position.legal_colors().map(candidate).collect();
        let group = if scope == Scope::BestMove { candidates.len() } else { 1 };
        let is_settled = |candidates: &[Candidate]| candidates.chunks(group).all(is_proven);

        let mut prover = if is_forced { None } else { prover(position, &reach, budget.memory) };
        if let Some(prover) = prover.as_deref_mut() {
            look_ahead(position, &mut candidates, GUESS_DEPTH, budget.share(NARROWING_SHARE));
            if reach.contested.len() as f64 * (candidates.len() as f64).log2() <= MAX_PROVABLE_SIZE {
                // The better moves come first, and may use all of the time: the rest are then quick.
                let budget = budget.share(PROOF_SHARE);
                candidates.chunks_mut(group).for_each(|moves| close_in(prover, moves, budget));
            }
            let (budget, groups) = (budget.share(NARROWING_SHARE), candidates.len() / group);
            for (done, moves) in candidates.chunks_mut(group).enumerate() {
                narrow(prover, moves, budget.share(1.0 / (groups - done) as f64));
            }
        }
        if !is_settled(&candidates) {
            look_ahead(position, &mut candidates, MAX_LOOKAHEAD, budget);
        }
        sort(&mut candidates);
        Self { bounds: bounds(&candidates), candidates, prover }
    }

    /// The mover's final lead, if it is proven.
    pub fn proven_lead(&self) -> Option<i32> {
        let [least, most] = self.bounds;
        (least == most).then_some(least)
    }
}

fn forced_lead(position: &Position<'_>, color: u8) -> i32 {
    let mut end = position.after(color);
    play_greedily(&mut end, &mut Vec::new());
    if end.player == position.player { end.lead } else { -end.lead }
}

/// The bounds of the best of `moves`.
fn bounds(moves: &[Candidate]) -> [i32; 2] {
    moves.iter().fold([i32::MIN; 2], |[least, most], next| [least.max(next.least), most.max(next.most)])
}

fn is_proven(moves: &[Candidate]) -> bool {
    let [least, most] = bounds(moves);
    least == most
}

fn sort(candidates: &mut [Candidate]) {
    candidates.sort_by_key(|candidate| Reverse((candidate.likely_lead(), candidate.least, candidate.gain)));
}

fn look_ahead(position: &Position<'_>, candidates: &mut [Candidate], depth: u32, budget: Budget<'_>) {
    let colors: Vec<u8> = candidates.iter().map(|candidate| candidate.color).collect();
    let estimates = estimate_moves(position, &colors, depth, budget).unwrap_or_default();
    for (candidate, estimate) in candidates.iter_mut().zip(estimates) {
        candidate.estimate = estimate;
    }
    sort(candidates);
}

/// Finds out whether any of `moves` reaches `goal`, and notes the bounds that this proves.
fn decide(prover: &mut dyn Prover, moves: &mut [Candidate], goal: i32, budget: Budget<'_>) -> Option<()> {
    for candidate in moves.iter_mut().filter(|candidate| candidate.most >= goal) {
        let lead = prover.bound(&[candidate.color], goal, budget)?;
        if lead >= goal {
            candidate.least = candidate.least.max(lead);
            break;
        }
        candidate.most = lead;
    }
    Some(())
}

/// MTD(f): steps from the guess to the exact lead of the best of `moves`.
fn close_in(prover: &mut dyn Prover, moves: &mut [Candidate], budget: Budget<'_>) {
    let mut goal = moves[0].lead();
    while !is_proven(moves) {
        let [least, most] = bounds(moves);
        goal = goal.clamp(least + 1, most);
        if decide(prover, moves, goal, budget).is_none() {
            return;
        }
    }
}

/// Moves both bounds inward while time lasts. Goals far from the true lead are the cheap ones to decide.
fn narrow(prover: &mut dyn Prover, moves: &mut [Candidate], budget: Budget<'_>) {
    // A cell that changes hands moves the lead by 2.
    let mut steps = [2; 2];
    let mut states = FIRST_NARROWING_STATES;
    for side in [0, 1].into_iter().cycle() {
        let [least, most] = bounds(moves);
        if least == most || budget.is_spent() || states == u64::MAX {
            return;
        }
        let goal = [least + steps[0], most + 1 - steps[1]][side].clamp(least + 1, most);
        if decide(prover, moves, goal, budget.with_states(states)).is_some() {
            steps[side] += 2;
        } else {
            steps[side] = (steps[side] / 2).max(2);
            states = states.saturating_mul(2);
        }
    }
}

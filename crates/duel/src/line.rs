//! Plays a game out to its end: perfectly where the score is proven, and otherwise as well as time allows.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::budget::Budget;
use crate::lookahead::estimate_moves;
use crate::position::Position;
use crate::proof::Prover;
use crate::tuning::{MAX_LOOKAHEAD, MOVE_SHARE};

/// After this many turns with no capture, an unproven game takes something, so that it ends.
const MAX_IDLE_TURNS: usize = 3;

/// The legal colors, by the cells that they take in, most first.
fn by_gain(position: &Position<'_>) -> Vec<(u8, i32)> {
    let gains = position.gains();
    let mut moves: Vec<(u8, i32)> = position.legal_colors().map(|color| (color, gains[usize::from(color)])).collect();
    moves.sort_by_key(|&(_, gain)| Reverse(gain));
    moves
}

/// Finishes the game with the moves that take most.
pub fn play_greedily(position: &mut Position<'_>, line: &mut Vec<u8>) {
    while !position.is_over() {
        let (color, _) = by_gain(position)[0];
        position.play(color);
        line.push(color);
    }
}

/// Finishes the game with the moves that look best.
pub fn play_well(position: &mut Position<'_>, line: &mut Vec<u8>, budget: Budget<'_>) {
    let mut idle_turns = 0;
    while !position.is_over() && position.graph.color_count() > 3 && !budget.is_spent() && position.reach().stake > 0 {
        let moves = by_gain(position);
        let must_take = idle_turns >= MAX_IDLE_TURNS && moves[0].1 > 0;
        let colors: Vec<u8> = moves.iter().filter(|&&(_, gain)| gain > 0 || !must_take).map(|step| step.0).collect();
        let estimates = estimate_moves(position, &colors, MAX_LOOKAHEAD, budget.share(MOVE_SHARE))
            .or_else(|| estimate_moves(position, &colors, 0, budget))
            .unwrap_or_default();
        let best = (0..estimates.len()).min_by_key(|&place| Reverse(estimates[place])).unwrap_or(0);
        idle_turns = if position.play(colors[best]) { 0 } else { idle_turns + 1 };
        line.push(colors[best]);
    }
    play_greedily(position, line);
}

/// A game in which every move keeps a proven score.
pub struct PerfectGame<'a, 'b> {
    pub prover: &'a mut dyn Prover,
    /// The moves from the prover's position.
    pub line: Vec<u8>,
    pub budget: Budget<'b>,
}

/// Whether a capture can be forced from some colors within some turns. The turns also tell who is to move.
type Forced = HashMap<([u8; 2], u32), bool>;

impl PerfectGame<'_, '_> {
    /// Plays on until the game is over, or is a standoff. `None` if the budget runs out first.
    pub fn finish(&mut self, position: &mut Position<'_>, mut lead: i32) -> Option<()> {
        let mut since_capture = Vec::new();
        while !position.is_over() && !since_capture.contains(&(position.colors, position.player)) {
            since_capture.push((position.colors, position.player));
            let color = self.best_move(position, lead)?;
            self.line.push(color);
            if position.play(color) {
                since_capture.clear();
            }
            lead = -lead;
        }
        Some(())
    }

    /// A move that keeps the mover's final `lead` and, if that is more than it has now, also brings it nearer.
    pub fn best_move(&mut self, position: &Position<'_>, lead: i32) -> Option<u8> {
        let moves = by_gain(position);
        let (captures, passes) = moves.split_at(moves.partition_point(|&(_, gain)| gain > 0));
        // The table usually knows one, and then no worse move needs to be refuted.
        for budget in [self.budget.with_states(0), self.budget] {
            for &(color, _) in captures {
                match self.keeps(color, lead, budget) {
                    Some(true) => return Some(color),
                    None if budget.states > 0 => return None,
                    _ => {}
                }
            }
        }
        // Passes can keep a score and yet go round in a circle, so take the one that forces a capture soonest.
        let mut forced = Forced::new();
        let mut turns = 1;
        while !self.budget.is_spent() {
            for &(color, _) in passes {
                if self.keeps(color, lead, self.budget)?
                    && (lead <= position.lead || self.pass_forces_capture(position, color, lead, turns, &mut forced)?)
                {
                    return Some(color);
                }
            }
            turns += 1;
        }
        None
    }

    fn keeps(&mut self, color: u8, lead: i32, budget: Budget<'_>) -> Option<bool> {
        self.line.push(color);
        let bound = self.prover.bound(&self.line, lead, budget);
        self.line.pop();
        Some(bound? >= lead)
    }

    /// Whether after a `pass`, whatever pass replies, the mover can force a capture that keeps `lead` within `turns`.
    fn pass_forces_capture(
        &mut self,
        position: &Position<'_>,
        pass: u8,
        lead: i32,
        turns: u32,
        forced: &mut Forced,
    ) -> Option<bool> {
        let position = position.after(pass);
        let played = self.line.len();
        for (reply, _) in by_gain(&position).into_iter().filter(|&(_, gain)| gain == 0) {
            self.line.extend([pass, reply]);
            let forces = self.forces_capture(&position.after(reply), lead, turns, forced);
            self.line.truncate(played);
            if !forces? {
                return Some(false);
            }
        }
        Some(true)
    }

    fn forces_capture(&mut self, position: &Position<'_>, lead: i32, turns: u32, forced: &mut Forced) -> Option<bool> {
        if let Some(&forces) = forced.get(&(position.colors, turns)) {
            return Some(forces);
        }
        let mut forces = false;
        for (color, gain) in by_gain(position).into_iter().filter(|&(_, gain)| gain > 0 || turns > 1) {
            forces = self.keeps(color, lead, self.budget)?
                && (gain > 0 || self.pass_forces_capture(position, color, lead, turns - 1, forced)?);
            if forces {
                break;
            }
        }
        forced.insert((position.colors, turns), forces);
        Some(forces)
    }
}

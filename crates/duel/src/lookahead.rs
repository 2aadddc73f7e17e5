//! Good moves where no proof is in reach: alpha-beta to a fixed depth, over a soft Voronoi estimate of the score.

use crate::budget::Budget;
use crate::position::{Position, UNREACHED};
use crate::tuning::HALF_CLAIM;

/// Estimates count in parts of a cell.
pub const CELL: i32 = 256;
const INFINITE: i32 = i32::MAX;

/// The mover's likely final lead. Each free region counts for the nearer player, and more so the nearer that one is.
pub fn estimate(position: &Position<'_>) -> i32 {
    let [own, other] = position.distances();
    let claim = |region: usize| match (own[region], other[region]) {
        (UNREACHED, UNREACHED) => 0,
        (_, UNREACHED) => CELL,
        (UNREACHED, _) => -CELL,
        (own, other) => {
            // The turn is worth half a step.
            let nearer = 2 * (other as i32 - own as i32) + 1;
            CELL * nearer / (nearer.abs() + HALF_CLAIM)
        }
    };
    CELL * position.lead + (0..own.len()).map(|region| claim(region) * position.size(region)).sum::<i32>()
}

/// The mover's likely final lead after each of `colors`, looking up to `max_depth` turns further.
///
/// It deepens a turn at a time, and gives the last depth that it finished. `None` if there was no time even to begin.
pub fn estimate_moves(position: &Position<'_>, colors: &[u8], max_depth: u32, budget: Budget<'_>) -> Option<Vec<i32>> {
    let mut estimates = None;
    for depth in 0..=max_depth {
        let mut search = Lookahead { budget, met_horizon: false };
        let value = |&color: &u8| search.value(&position.after(color), depth, -INFINITE, INFINITE).map(|value| -value);
        let Some(deeper) = colors.iter().map(value).collect() else { break };
        estimates = Some(deeper);
        if !search.met_horizon {
            break;
        }
    }
    estimates
}

struct Lookahead<'a> {
    budget: Budget<'a>,
    /// Whether the depth cut some game short, so that looking further could change the answer.
    met_horizon: bool,
}

impl Lookahead<'_> {
    /// Negamax with alpha-beta pruning. `None` once the budget is spent.
    fn value(&mut self, position: &Position<'_>, depth: u32, mut alpha: i32, beta: i32) -> Option<i32> {
        if self.budget.is_spent() {
            return None;
        }
        if position.is_over() {
            return Some(CELL * position.lead);
        }
        if depth == 0 {
            self.met_horizon = true;
            return Some(estimate(position));
        }
        let gains = position.gains();
        let mut colors: Vec<u8> = position.legal_colors().collect();
        if depth > 2 {
            colors.sort_by_cached_key(|&color| estimate(&position.after(color)));
        } else {
            colors.sort_by_key(|&color| -gains[usize::from(color)]);
        }
        let mut best = -INFINITE;
        for color in colors {
            best = best.max(-self.value(&position.after(color), depth - 1, -beta, -alpha)?);
            alpha = alpha.max(best);
            if alpha >= beta {
                break;
            }
        }
        Some(best)
    }
}

//! How long a board takes, how many ways it has, and how hard it is.

use std::time::Duration;

use floodq_common::Puzzle;
use floodq_common::puzzle::RegionGraph;
use serde::{Deserialize, Serialize};

use crate::count::{Count, Counter};
use crate::players;
use floodq_search::Budget;
use floodq_search::advice::Searches;
use floodq_search::{SolveError, Solver};

/// What [`rate`] found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Rating {
    /// The moves of the shortest solution found.
    pub length: usize,
    /// No solution is shorter than this.
    pub lower_bound: usize,
    /// The number of shortest solutions. Under fixed rules each is a sequence of colors, with its start if that is
    /// chosen. Under free rules each is a set of moves, in whatever order, where a move is some cells and their new color.
    pub solutions: u64,
    /// If this is false, a limit ended the count, and there are at least `solutions`.
    pub solutions_exact: bool,
    /// From 0 to 1: how much there is to decide, and how often two simulated players go wrong. It is a model, and no
    /// measurement of people. It is `None` if the time ran out before their games did.
    pub difficulty: Option<f64>,
    /// The most moves for three, two and one stars, wherever there is a `difficulty`.
    pub stars: Option<[usize; 3]>,
}

/// The settings of [`rate_with`].
#[derive(Clone, Copy, Debug, Default)]
pub struct RateOptions {
    /// The seed of the simulated players.
    pub seed: u64,
    /// How long to go on counting solutions, once the small budget that the count always gets is spent.
    pub count_time: Duration,
}

/// Rates `puzzle` within the solver's limits, which cover the whole call. `seed` is that of the simulated players.
pub fn rate(solver: &Solver, puzzle: &Puzzle, seed: u64) -> Result<Rating, SolveError> {
    rate_with(solver, puzzle, RateOptions { seed, ..RateOptions::default() })
}

/// As [`rate`], with more time for the count.
pub fn rate_with(solver: &Solver, puzzle: &Puzzle, options: RateOptions) -> Result<Rating, SolveError> {
    let (time_limit, memory) = solver.limits();
    let graph = RegionGraph::new(puzzle);
    // The count gets a quarter of the memory, and the players at least a tenth of the time.
    let solver = solver.clone().memory_limit(memory - memory / 4);
    let mut searches = Searches::new(&solver, puzzle, &graph);
    let best = searches.finish_in(&[], 0..usize::MAX, time_limit - time_limit / 10)?;
    let (length, lower_bound) = (best.moves.len(), best.lower_bound);
    let play = |budget: Budget<'_>| players::model(puzzle, &graph, &best.moves, options.seed, budget);
    let (difficulty, stars) =
        solver.with_budget(searches.time_left(), play).map(|all| (all.difficulty, all.stars)).unzip();

    let mut count = Count::ONE_OR_MORE;
    if length == lower_bound {
        let mut counter =
            Counter::new(puzzle, &graph, searches, best.moves, usize::try_from(memory / 4).unwrap_or(usize::MAX));
        count = counter.count(count)?;
        if !count.is_exact && !options.count_time.is_zero() {
            counter.lift_budget(&solver, options.count_time);
            count = counter.count(count)?;
        }
    }
    Ok(Rating { length, lower_bound, solutions: count.solutions, solutions_exact: count.is_exact, difficulty, stars })
}

//! How long a board takes, how many ways it has, and how hard it is.

use floodq_common::Puzzle;
use floodq_common::puzzle::RegionGraph;
use serde::Serialize;

use super::count::{Count, Counter};
use super::players;
use floodq_search::advice::Searches;
use floodq_search::{SolveError, Solver};

/// What [`rate`] found.
#[derive(Clone, Debug, PartialEq, Serialize)]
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
    /// From 0 to 1: how often two simulated players miss a quota near `length`. It is a model, and no measurement of
    /// people. It is `None` if the time ran out before their games did.
    pub difficulty: Option<f64>,
    /// The most moves for three, two and one stars, wherever there is a `difficulty`.
    pub stars: Option<[usize; 3]>,
}

/// Rates `puzzle` within the solver's limits, which cover the whole call. `seed` is that of the simulated players.
pub fn rate(solver: &Solver, puzzle: &Puzzle, seed: u64) -> Result<Rating, SolveError> {
    let ((time_limit, memory), graph) = (solver.limits(), RegionGraph::new(puzzle));
    // The count gets a quarter of the memory, and the players at least a tenth of the time.
    let mut searches = Searches::new(&solver.clone().memory_limit(memory - memory / 4), puzzle, &graph);
    let best = searches.finish_in(&[], 0..usize::MAX, time_limit - time_limit / 10)?;
    let (length, lower_bound) = (best.moves.len(), best.lower_bound);
    let model =
        solver.with_budget(searches.time_left(), |budget| players::model(puzzle, &graph, &best.moves, seed, budget));
    let bytes = usize::try_from(memory / 4).unwrap_or(usize::MAX);
    let count = match length == lower_bound {
        true => Counter::new(puzzle, &graph, &mut searches, length, bytes).count()?,
        false => Count { solutions: 1, is_exact: false },
    };
    let (difficulty, stars) = model.map(|model| (model.difficulty, model.stars)).unzip();
    Ok(Rating { length, lower_bound, solutions: count.solutions, solutions_exact: count.is_exact, difficulty, stars })
}

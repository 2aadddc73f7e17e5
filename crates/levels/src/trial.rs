//! How far one board is from what is wanted.

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Algorithm, Board, Move, Puzzle};

use crate::error::{Flaw, GenerateError};
use crate::level::Level;
use crate::players;
use crate::recipe::Recipe;
use crate::span::Span;
use floodq_search::{Solution, SolveError, Solver};

/// A beam this narrow is nearly always right on boards that can be proven, and much faster than the proof.
const BEAM_WIDTH: u32 = 16;

/// Being off by this many regions is as bad as being off by one move.
const REGIONS_PER_MOVE: f64 = 3.0;

/// A board that is being steered.
pub(crate) trait Design: Sized {
    fn board(&self) -> Board;

    /// How far the board is from looking right, in moves.
    fn blemishes(&self, _graph: &RegionGraph) -> f64 {
        0.0
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    pub optimum: Option<Span<usize>>,
    pub regions: Option<Span<usize>>,
    pub difficulty: Option<Span<f64>>,
    pub tries: u64,
}

pub(crate) struct Trial {
    /// The board as a level, or the first thing that is wrong with it.
    pub result: Result<Level, Flaw>,
    /// How far it is from fit, in moves. A difficulty counts for less than any other flaw.
    pub distance: f64,
    /// The best solution found, if the board was searched.
    pub moves: Vec<Move>,
}

impl Trial {
    /// Skips the search of a board that is farther than `to_beat` even without it.
    pub fn new(
        solver: &Solver,
        recipe: &Recipe,
        wanted: Wanted,
        design: &impl Design,
        to_beat: f64,
    ) -> Result<Self, GenerateError> {
        let unfit = |flaw, distance, moves| Ok(Self { result: Err(flaw), distance, moves });
        let board = design.board();
        let Ok(puzzle) = Puzzle::new(&board) else { return unfit(Flaw::Unplayable, f64::INFINITY, Vec::new()) };
        let graph = RegionGraph::new(&puzzle);
        let off_by = |span: Option<Span<usize>>, number| span.map_or(0, |span| span.nearest(number).abs_diff(number));
        let regions = off_by(wanted.regions, graph.region_count()) as f64 / REGIONS_PER_MOVE;
        let mut distance = regions + design.blemishes(&graph);
        let flaw = (distance > 0.0).then_some(if regions > 0.0 { Flaw::Regions } else { Flaw::Looks });
        if let Some(flaw) = flaw.filter(|_| distance > to_beat || wanted.optimum.is_none()) {
            return unfit(flaw, distance, Vec::new());
        }
        if recipe.no_quota {
            return Ok(Self { result: Ok(Level::unsolved(board)), distance, moves: Vec::new() });
        }

        let solve = |solver: &Solver| solver.solve(&puzzle).map_err(failure);
        let quick = wanted.optimum.map(|_| solve(&solver.clone().algorithm(Algorithm::Beam).beam_width(BEAM_WIDTH)));
        let is_enough = |quick: &Solution| flaw.is_some() || off_by(wanted.optimum, quick.moves.len()) > 0;
        let Solution { moves, lower_bound, .. } =
            quick.transpose()?.filter(is_enough).map_or_else(|| solve(solver), Ok)?;
        distance += off_by(wanted.optimum, moves.len()) as f64;
        match (wanted.optimum, flaw) {
            (Some(optimum), _) if optimum.is_below(moves.len()) => return unfit(Flaw::TooLong, distance, moves),
            (Some(optimum), _) if moves.len() < optimum.min => return unfit(Flaw::TooShort, distance, moves),
            (_, Some(flaw)) => return unfit(flaw, distance, moves),
            _ if recipe.needs_proof() && lower_bound < moves.len() => {
                return unfit(Flaw::Unproven, f64::INFINITY, moves);
            }
            _ => {}
        }

        let mut level = Level::solved(puzzle.to_board(), moves.clone(), lower_bound, recipe.spare);
        if recipe.pack || recipe.difficulty.is_some() {
            let model =
                solver.with_budget(solver.limits().0, |budget| players::model(&puzzle, &graph, &moves, 0, budget));
            let Some(model) = model else { return unfit(Flaw::Unproven, f64::INFINITY, moves) };
            let off_by =
                wanted.difficulty.map_or(0.0, |span| (span.nearest(model.difficulty) - model.difficulty).abs());
            if off_by > 0.0 {
                return unfit(Flaw::Difficulty, off_by / REGIONS_PER_MOVE, moves);
            }
            level.difficulty = Some(model.difficulty);
            level.stars = Some(model.stars);
        }
        Ok(Self { result: Ok(level), distance, moves })
    }
}

fn failure(error: SolveError) -> GenerateError {
    GenerateError::Solver(error.to_string())
}

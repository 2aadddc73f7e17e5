//! Many searches of one puzzle under one time limit.

use std::ops::Range;
use std::time::Duration;

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Algorithm, Cell, Game, Move, Puzzle, Rules};
use rayon::prelude::*;
use web_time::Instant;

use super::candidates::{Candidates, fixed_start};
use crate::engine::Plan;
use crate::fixed::{Analysis, Learned};
use crate::{SolveError, Solver, free};

/// The moves that are handed to the threads at a time.
const BATCH: usize = 256;

/// The most moves that the kept wins have in all. A game that is longer still is searched again.
const MAX_KEPT_MOVES: usize = 4096;

/// The most that a search under free rules holds for each cell, for its copies of the board.
const BYTES_PER_CELL: u64 = 256;

#[cfg(test)]
thread_local! {
    /// The searches that this thread has begun. Each costs at least a pass over the board.
    pub(super) static SEARCHES: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

/// Moves that the referee has seen win, and a lower bound on their number.
pub struct Finish {
    /// The moves after those that were played.
    pub moves: Vec<Move>,
    /// No finish is shorter.
    pub lower_bound: usize,
}

/// Many searches of one puzzle under one time limit, which share what they learn.
pub struct Searches<'a> {
    solver: Solver,
    began: Instant,
    puzzle: &'a Puzzle,
    graph: &'a RegionGraph,
    /// Under fixed rules, what the searches from the start of the last one have learned.
    analysis: Option<Analysis<'a>>,
    /// With a fixed start, whole games that end as fast as they can from the last position asked about, or a sibling.
    wins: Vec<Vec<Move>>,
}

/// What [`Searches`] have learned, apart from their puzzle.
#[derive(Default)]
pub(super) struct Lessons {
    pub analysis: Option<Learned>,
    wins: Vec<Vec<Move>>,
}

impl<'a> Searches<'a> {
    /// `graph` is that of `puzzle`.
    pub fn new(solver: &Solver, puzzle: &'a Puzzle, graph: &'a RegionGraph) -> Self {
        Self::resume(solver, puzzle, graph, Lessons::default())
    }

    /// As [`new`](Self::new), with the `lessons` of earlier searches of the same puzzle.
    pub(super) fn resume(solver: &Solver, puzzle: &'a Puzzle, graph: &'a RegionGraph, lessons: Lessons) -> Self {
        let solver = solver.clone().algorithm(Algorithm::Optimal);
        let analysis = lessons.analysis.map(|learned| Analysis::resume(graph, learned));
        Self { solver, began: Instant::now(), puzzle, graph, analysis, wins: lessons.wins }
    }

    pub(super) fn into_lessons(self) -> Lessons {
        Lessons { analysis: self.analysis.map(Analysis::into_learned), wins: self.wins }
    }

    /// What remains of the solver's time limit.
    pub fn time_left(&self) -> Duration {
        let (time_limit, _) = self.solver.limits();
        if self.solver.stop.is_stopped() { Duration::ZERO } else { time_limit.saturating_sub(self.began.elapsed()) }
    }

    /// The best finish after the legal moves `played`, if it has one of these `lengths`. Else it is any longer one.
    ///
    /// The caller knows that no finish is shorter than the first of the `lengths`.
    pub fn finish(&mut self, played: &[Move], lengths: Range<usize>) -> Result<Finish, SolveError> {
        self.finish_in(played, lengths, Duration::MAX)
    }

    /// As [`finish`](Self::finish), in at most this `time`.
    pub fn finish_in(&mut self, played: &[Move], lengths: Range<usize>, time: Duration) -> Result<Finish, SolveError> {
        let (puzzle, graph, time) = (self.puzzle, self.graph, time.min(self.time_left()));
        #[cfg(test)]
        SEARCHES.set(SEARCHES.get() + 1);
        match puzzle.rules() {
            Rules::Free => return free_finish(&self.solver, puzzle, played, lengths, time),
            Rules::TwoPlayer => return Err(SolveError::TwoPlayers),
            _ => {}
        }
        let start = fixed_start(puzzle).or(played.first().map(|step| step.cell()));
        let Some((start, region)) = start.and_then(|cell| Some((cell, graph.region_at(cell)?))) else {
            let solution = self.solver.clone().time_limit(time).solve(puzzle)?;
            return Ok(Finish { moves: solution.moves, lower_bound: solution.lower_bound });
        };
        self.wins.retain(|win| win.starts_with(&played[..played.len().saturating_sub(1)]));
        let mut rests = self.wins.iter().filter_map(|win| win.strip_prefix(played));
        if let Some(rest) = rests.find(|rest| rest.len() == lengths.start) {
            return Ok(Finish { moves: rest.to_vec(), lower_bound: lengths.start });
        }
        self.analysis.take_if(|analysis| analysis.start() != region);
        let analysis = self.analysis.get_or_insert_with(|| Analysis::new(graph, region));
        let number = |step: &Move| puzzle.colors().iter().position(|&color| color == step.color);
        let colors: Vec<u8> = played.iter().filter_map(number).map(|color| color as u8).collect();
        let plan = self.solver.with_budget(time, |budget| analysis.solve_after(&colors, lengths, budget.unobserved()));
        let finish = refereed(puzzle, played, &plan, |_| start)?;
        let kept = self.wins.iter().map(Vec::len).sum::<usize>() + played.len() + finish.moves.len();
        if fixed_start(puzzle).is_some() && finish.moves.len() == finish.lower_bound && kept <= MAX_KEPT_MOVES {
            self.wins.push([played, &finish.moves].concat());
        }
        Ok(finish)
    }

    /// Gives each of the `candidates` a search of at most this `time`, and takes those that it decides off the list.
    /// Returns the best ones: those that begin a finish of `optimum` moves, which is the fewest after `played`.
    pub fn keeping_optimum(
        &mut self,
        played: &[Move],
        candidates: &mut Candidates,
        optimum: usize,
        time: Duration,
    ) -> Result<Vec<Move>, SolveError> {
        let (mut best, mut region) = (Vec::new(), 0);
        loop {
            let batch = candidates.batch(&mut region, BATCH);
            if batch.is_empty() || self.time_left().is_zero() {
                return Ok(best);
            }
            // The moves that join regions come first, since their verdicts rule out most of the others.
            let (joining, idle): (Vec<Move>, _) = batch.iter().partition(|&&step| candidates.joins(step));
            for mut steps in [joining, idle] {
                steps.retain(|&step| candidates.contains(step));
                for (&step, verdict) in steps.iter().zip(self.judge(played, &steps, optimum, time)?) {
                    match verdict {
                        Some(true) => best.push(candidates.remove(step)),
                        Some(false) => candidates.rule_out(step),
                        None => {}
                    }
                }
            }
        }
    }

    /// For each of the `steps`, whether it is best, or `None` if there was no time to tell.
    fn judge(
        &mut self,
        played: &[Move],
        steps: &[Move],
        optimum: usize,
        time: Duration,
    ) -> Result<Vec<Option<bool>>, SolveError> {
        let verdict = |finish: Finish| {
            let is_best = finish.moves.len() < optimum;
            (is_best || finish.lower_bound >= optimum).then_some(is_best)
        };
        let (lengths, after) = (optimum - 1..optimum, |&step: &Move| [played, &[step]].concat());
        let (cells, (_, memory)) = ((self.puzzle.rows() * self.puzzle.cols()) as u64, self.solver.limits());
        let share = |pool: &rayon::ThreadPool| memory / pool.current_num_threads() as u64;
        // Searches under free rules share nothing, so they run side by side if each thread's board fits the memory.
        let fits = |pool: &&_| self.puzzle.rules() == Rules::Free && share(pool) / 2 >= cells * BYTES_PER_CELL;
        if let Some(pool) = self.solver.pool().filter(fits) {
            let solver = self.solver.clone().threads(1).memory_limit(share(pool) - cells * BYTES_PER_CELL);
            let (puzzle, time_left, began) = (self.puzzle, self.time_left(), Instant::now());
            let judge = |step: &Move| match time_left.saturating_sub(began.elapsed()).min(time) {
                time if time.is_zero() || solver.stop.is_stopped() => Ok(None),
                time => free_finish(&solver, puzzle, &after(step), lengths.clone(), time).map(verdict),
            };
            return pool.install(|| steps.par_iter().with_max_len(1).map(judge).collect());
        }
        let judge = |step: &Move| match self.time_left() {
            Duration::ZERO => Ok(None),
            _ => self.finish_in(&after(step), lengths.clone(), time).map(verdict),
        };
        steps.iter().map(judge).collect()
    }
}

fn free_finish(
    solver: &Solver,
    puzzle: &Puzzle,
    played: &[Move],
    lengths: Range<usize>,
    time: Duration,
) -> Result<Finish, SolveError> {
    solver.with_budget(time, |budget| {
        let position = Game::after(puzzle, played).map_err(|error| SolveError::Refused(error.to_string()))?.position();
        let graph = RegionGraph::new(&position);
        refereed(&position, &[], &free::solve_within(&graph, lengths, budget.unobserved()), |region| {
            graph.anchor(region)
        })
    })
}

fn refereed(puzzle: &Puzzle, played: &[Move], plan: &Plan, cell: impl Fn(usize) -> Cell) -> Result<Finish, SolveError> {
    let colors = puzzle.colors();
    let moves = plan.steps.iter().map(|step| Move::new(cell(step.region as usize), colors[usize::from(step.color)]));
    let finish = Finish { moves: moves.collect(), lower_bound: plan.lower_bound };
    match Game::is_won_by(puzzle, &[played, &finish.moves].concat()) {
        Ok(true) if finish.lower_bound <= finish.moves.len() => Ok(finish),
        _ => Err(SolveError::Refused("its finish does not win, or is shorter than its own bound".into())),
    }
}

//! The signatures, fields, variants and traits of `floodq_solver` in 0.1.0.

use floodq_common::{Algorithm, Board, Job, Move, Outcome, Puzzle, Stats};
use floodq_common::puzzle::IllegalMove;
use floodq_solver::{Cache, Solution, SolveError, Solver, StopFlag, vector_path};
use floodq_solver::advice::{AdviceError, Hint, Judgment, Reason, Review, Suggestion, hint, position, review};
use serde::Serialize;
use std::fmt::{Debug, Display};
use std::ops::ControlFlow;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::Duration;

fn advice_error_variants(value: &AdviceError) {
    match value {
        AdviceError::Illegal { number, cause, .. } => { let _: &usize = number; let _: &IllegalMove = cause; }
        AdviceError::Solve(f0) => { let _: &SolveError = f0; }
        _ => {}
    }
}
implements!(AdviceError: Clone + Debug + Display + Eq + From<SolveError> + PartialEq + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe + std::error::Error);

implements!(Cache: Clone + Debug + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
fn cache_new(bytes: usize) -> Cache { Cache::new(bytes) }

fn hint_fields(value: &Hint) {
    let Hint { length, lower_bound, moves, undecided, .. } = value;
    let _: &usize = length; let _: &usize = lower_bound; let _: &Vec<Suggestion> = moves;
    let _: &usize = undecided;
}
implements!(Hint: Clone + Debug + Eq + PartialEq + RefUnwindSafe + Send + Serialize + Sync + Unpin + UnwindSafe);
fn hint_is_optimal(this: &Hint) -> bool { Hint::is_optimal(this) }

fn judgment_fields(value: &Judgment) {
    let Judgment { step, remaining, lost, better, .. } = value;
    let _: &Move = step; let _: &Option<usize> = remaining; let _: &Option<usize> = lost;
    let _: &Option<Suggestion> = better;
}
implements!(Judgment: Clone + Copy + Debug + Eq + PartialEq + RefUnwindSafe + Send + Serialize + Sync + Unpin + UnwindSafe);

fn reason_variants(value: &Reason) {
    match value {
        Reason::RemovesColor(f0) => { let _: &char = f0; }
        Reason::JoinsColor(f0) => { let _: &char = f0; }
        Reason::Wins => {}
        _ => {}
    }
}
implements!(Reason: Clone + Copy + Debug + Eq + PartialEq + RefUnwindSafe + Send + Serialize + Sync + Unpin + UnwindSafe);
fn reason_describe(this: Reason, board: &Board) -> String { Reason::describe(this, board) }

fn review_fields(value: &Review) {
    let Review { won, length, lower_bound, moves, finish, .. } = value;
    let _: &bool = won; let _: &usize = length; let _: &usize = lower_bound;
    let _: &Vec<Judgment> = moves; let _: &Vec<Move> = finish;
}
implements!(Review: Clone + Debug + Eq + PartialEq + RefUnwindSafe + Send + Serialize + Sync + Unpin + UnwindSafe);

fn solution_fields(value: &Solution) {
    let Solution { moves, lower_bound, stats, .. } = value;
    let _: &Vec<Move> = moves; let _: &usize = lower_bound; let _: &Stats = stats;
}
implements!(Solution: Clone + Debug + PartialEq + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
fn solution_is_optimal(this: &Solution) -> bool { Solution::is_optimal(this) }

fn solve_error_variants(value: &SolveError) {
    match value {
        SolveError::NeedsFixedRules(f0) => { let _: &Algorithm = f0; }
        SolveError::Refused(f0) => { let _: &String = f0; }
        _ => {}
    }
}
implements!(SolveError: Clone + Debug + Display + Eq + PartialEq + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe + std::error::Error);
implements!(AdviceError: From<SolveError>);

implements!(Solver: Clone + Debug + Default + Send + Sync + Unpin);
fn solver_run_all(this: &Solver, jobs: impl Iterator<Item = Result<Job, Box<Outcome>>> + Send, deliver: impl FnMut(Outcome) -> ControlFlow<()> + Send) { Solver::run_all(this, jobs, deliver) }
const _: Duration = Solver::DEFAULT_TIME_LIMIT;
const _: u64 = Solver::DEFAULT_MEMORY_LIMIT;
fn solver_new() -> Solver { Solver::new() }
fn solver_algorithm(this: Solver, algorithm: Algorithm) -> Solver { Solver::algorithm(this, algorithm) }
fn solver_time_limit(this: Solver, limit: Duration) -> Solver { Solver::time_limit(this, limit) }
fn solver_memory_limit(this: Solver, bytes: u64) -> Solver { Solver::memory_limit(this, bytes) }
fn solver_beam_width(this: Solver, width: u32) -> Solver { Solver::beam_width(this, width) }
fn solver_seed(this: Solver, seed: u64) -> Solver { Solver::seed(this, seed) }
fn solver_threads(this: Solver, threads: usize) -> Solver { Solver::threads(this, threads) }
fn solver_stop_flag(this: Solver, stop: StopFlag) -> Solver { Solver::stop_flag(this, stop) }
fn solver_cache(this: Solver, cache: Cache) -> Solver { Solver::cache(this, cache) }
fn solver_solve(this: &Solver, puzzle: &Puzzle) -> Result<Solution, SolveError> { Solver::solve(this, puzzle) }
fn solver_run(this: &Solver, job: Job) -> Outcome { Solver::run(this, job) }

implements!(StopFlag: Clone + Debug + Default + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
fn stop_flag_new() -> StopFlag { StopFlag::new() }
fn stop_flag_stop(this: &StopFlag) { StopFlag::stop(this) }
fn stop_flag_is_stopped(this: &StopFlag) -> bool { StopFlag::is_stopped(this) }

fn suggestion_fields(value: &Suggestion) {
    let Suggestion { step, reason, .. } = value;
    let _: &Move = step; let _: &Option<Reason> = reason;
}
implements!(Suggestion: Clone + Copy + Debug + Eq + PartialEq + RefUnwindSafe + Send + Serialize + Sync + Unpin + UnwindSafe);

fn call_hint(solver: &Solver, puzzle: &Puzzle, after: &[Move]) -> Result<Hint, AdviceError> { hint(solver, puzzle, after) }

fn call_position(puzzle: &Puzzle, moves: &[Move]) -> Result<Puzzle, AdviceError> { position(puzzle, moves) }

fn call_review(solver: &Solver, puzzle: &Puzzle, moves: &[Move]) -> Result<Review, AdviceError> { review(solver, puzzle, moves) }

fn call_vector_path() -> &'static str { vector_path() }

//! The signatures, fields, variants and traits of `floodq_common::message` in 0.1.0.

use floodq_common::{Algorithm, Board, Cell, Job, Lattice, Move, Outcome, Rules, Start, Stats, Status, Swatch};
use floodq_common::puzzle::UnknownName;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

fn algorithm_variants(value: &Algorithm) {
    match value {
        Algorithm::Optimal | Algorithm::Ida | Algorithm::Astar | Algorithm::Beam => {}
        Algorithm::Mcts | Algorithm::Greedy => {}
        _ => {}
    }
}
implements!(Algorithm: Clone + Copy + Debug + Default + Display + Eq + FromStr<Err = UnknownName> + Hash + JsonSchema + PartialEq + RefUnwindSafe + Send + Serialize + Sync + Unpin + UnwindSafe + for<'de> Deserialize<'de>);
const _: &[Algorithm] = Algorithm::ALL;
fn algorithm_name(this: Algorithm) -> &'static str { Algorithm::name(this) }

fn board_fields(value: &Board) {
    let Board { rows, rules, lattice, start, quota, name, palette, .. } = value;
    let _: &Vec<String> = rows; let _: &Option<Rules> = rules; let _: &Option<Lattice> = lattice;
    let _: &Option<Cell> = start; let _: &Option<u32> = quota; let _: &Option<String> = name;
    let _: &BTreeMap<char, Swatch> = palette;
}
implements!(Board: Clone + Debug + Default + Eq + JsonSchema + PartialEq + RefUnwindSafe + Send + Serialize + Sync + Unpin + UnwindSafe + for<'de> Deserialize<'de>);
fn board_new(rows: impl IntoIterator<Item = impl Into<String>>) -> Board { Board::new(rows) }
fn board_rules_or_default(this: &Board) -> Rules { Board::rules_or_default(this) }
fn board_set_start(this: &mut Board, start: Start) { Board::set_start(this, start) }
fn board_label(this: &Board, color: char) -> String { Board::label(this, color) }

fn job_fields(value: &Job) {
    let Job { id, board, algorithm, time_limit_ms, memory_limit_bytes, beam_width, seed, batch, index, warnings, .. } = value;
    let _: &Option<String> = id; let _: &Board = board; let _: &Option<Algorithm> = algorithm;
    let _: &Option<u64> = time_limit_ms; let _: &Option<u64> = memory_limit_bytes; let _: &Option<u32> = beam_width;
    let _: &Option<u64> = seed; let _: &Option<String> = batch; let _: &Option<u64> = index;
    let _: &Vec<String> = warnings;
}
implements!(Job: Clone + Debug + Default + Eq + JsonSchema + PartialEq + RefUnwindSafe + Send + Serialize + Sync + Unpin + UnwindSafe + for<'de> Deserialize<'de>);
fn job_new(board: Board) -> Job { Job::new(board) }
fn job_from_json(body: &[u8]) -> Result<Job, Box<Outcome>> { Job::from_json(body) }
fn job_id_of_body(body: &[u8]) -> String { Job::id_of_body(body) }

fn outcome_fields(value: &Outcome) {
    let Outcome { version, id, status, length, lower_bound, moves, quota_met, error, board, algorithm, batch, index, stats, warnings, won, .. } = value;
    let _: &u32 = version; let _: &String = id; let _: &Status = status;
    let _: &Option<usize> = length; let _: &Option<usize> = lower_bound; let _: &Option<Vec<Move>> = moves;
    let _: &Option<bool> = quota_met; let _: &Option<String> = error; let _: &Option<Board> = board;
    let _: &Option<Algorithm> = algorithm; let _: &Option<String> = batch; let _: &Option<u64> = index;
    let _: &Option<Stats> = stats; let _: &Vec<String> = warnings; let _: &Option<bool> = won;
}
implements!(Outcome: Clone + Debug + JsonSchema + PartialEq + RefUnwindSafe + Send + Serialize + Sync + Unpin + UnwindSafe + for<'de> Deserialize<'de>);
fn outcome_solved(job: Job, moves: Vec<Move>, lower_bound: usize, stats: Stats) -> Outcome { Outcome::solved(job, moves, lower_bound, stats) }
fn outcome_invalid(job: Job, error: impl ToString) -> Outcome { Outcome::invalid(job, error) }
fn outcome_failed(job: Job, error: impl ToString) -> Outcome { Outcome::failed(job, error) }
fn outcome_cancelled(job: Job) -> Outcome { Outcome::cancelled(job) }
fn outcome_meets_quota(this: &Outcome) -> Option<bool> { Outcome::meets_quota(this) }
fn outcome_supersedes(this: &Outcome, earlier: &Outcome) -> bool { Outcome::supersedes(this, earlier) }

fn stats_fields(value: &Stats) {
    let Stats { regions, edges, colors, first_bound, expanded, transpositions, cached, seconds, .. } = value;
    let _: &usize = regions; let _: &usize = edges; let _: &usize = colors;
    let _: &usize = first_bound; let _: &u64 = expanded; let _: &u64 = transpositions;
    let _: &bool = cached; let _: &f64 = seconds;
}
implements!(Stats: Clone + Copy + Debug + Default + JsonSchema + PartialEq + RefUnwindSafe + Send + Serialize + Sync + Unpin + UnwindSafe + for<'de> Deserialize<'de>);

fn status_variants(value: &Status) {
    match value {
        Status::Optimal | Status::Bounded | Status::Invalid | Status::Failed => {}
        Status::Cancelled => {}
        _ => {}
    }
}
implements!(Status: Clone + Copy + Debug + Display + Eq + FromStr<Err = UnknownName> + Hash + JsonSchema + PartialEq + RefUnwindSafe + Send + Serialize + Sync + Unpin + UnwindSafe + for<'de> Deserialize<'de>);
const _: &[Status] = Status::ALL;
fn status_name(this: Status) -> &'static str { Status::name(this) }
fn status_is_solved(this: Status) -> bool { Status::is_solved(this) }

fn swatch_fields(value: &Swatch) {
    let Swatch { name, rgb, .. } = value;
    let _: &Option<String> = name; let _: &Option<String> = rgb;
}
implements!(Swatch: Clone + Debug + Default + Eq + JsonSchema + PartialEq + RefUnwindSafe + Send + Serialize + Sync + Unpin + UnwindSafe + for<'de> Deserialize<'de>);
fn swatch_new(name: Option<String>, shade: Option<[u8; 3]>) -> Swatch { Swatch::new(name, shade) }
fn swatch_shade(this: &Swatch) -> Option<[u8; 3]> { Swatch::shade(this) }

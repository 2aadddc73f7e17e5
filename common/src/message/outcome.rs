//! The answer to a job.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{Algorithm, Job};
use crate::board::{Board, Move, Start};
use crate::names::named_enum;

named_enum! {
    /// What became of a job.
    pub enum Status as "status" {
        /// `length` equals `lower_bound`: no shorter solution exists.
        Optimal = "optimal",
        /// The moves win, and the optimum lies between `lower_bound` and `length`.
        Bounded = "bounded",
        /// The job or board cannot be solved as given.
        Invalid = "invalid",
        /// Our fault, after every retry.
        Failed = "failed",
        /// Withdrawn by its sender.
        Cancelled = "cancelled",
    }
}

impl Status {
    /// Whether an outcome with this status holds winning moves.
    pub fn is_solved(self) -> bool {
        matches!(self, Self::Optimal | Self::Bounded)
    }
}

/// The size of a board's graph, and the work that it took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Stats {
    /// Connected patches of one color.
    pub regions: usize,
    /// Pairs of regions that touch.
    pub edges: usize,
    /// Colors on the board.
    pub colors: usize,
    /// The lower bound before any search.
    pub first_bound: usize,
    /// States whose moves were tried.
    pub expanded: u64,
    /// States dropped because the search already held them, or a better one.
    pub transpositions: u64,
    /// Whether the answer came from the cache of proven solutions.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub cached: bool,
    /// The time spent solving.
    pub seconds: f64,
}

/// The answer to a job.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Outcome {
    /// The version of this message: 1.
    pub version: u32,
    /// The job's id.
    pub id: String,
    /// What became of the job.
    pub status: Status,
    /// The number of moves, if the board was solved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub length: Option<usize>,
    /// No solution is shorter than this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lower_bound: Option<usize>,
    /// Moves that win, if the board was solved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<Move>>,
    /// The name of each move's node, on a graph whose nodes have names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub move_nodes: Vec<String>,
    /// Whether the board's quota can be met. Absent if there is no quota, or the bounds lie on both sides of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quota_met: Option<bool>,
    /// Why the job is `invalid` or `failed`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The job's board. If it was solved, the rules, lattice and start used are spelled out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub board: Option<Board>,
    /// Whether the job asked for the `best` start, and the board's `start` is the cell that was chosen.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub best_start: bool,
    /// The algorithm that the job asked for, or that solved it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub algorithm: Option<Algorithm>,
    /// The job's batch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub batch: Option<String>,
    /// The job's place in its batch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub index: Option<u64>,
    /// The number of jobs in that batch, if the job gave it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub batch_size: Option<u64>,
    /// The job's `meta`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<serde_json::Value>,
    /// The size of the graph and the work done, if the board was solved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stats: Option<Stats>,
    /// What the reader should know besides, such as doubtful cells in a picture.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Whether the page showed a win, if the moves were played in one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub won: Option<bool>,
}

impl Outcome {
    fn answering(mut job: Job, status: Status, error: Option<String>) -> Self {
        let best_start = job.board.start.is_some() && std::mem::take(&mut job.board.best_start);
        Self {
            best_start,
            version: 1,
            id: job.id.unwrap_or_default(),
            status,
            length: None,
            lower_bound: None,
            moves: None,
            move_nodes: Vec::new(),
            quota_met: None,
            error,
            board: (!job.board.rows.is_empty()).then_some(job.board),
            algorithm: job.algorithm,
            batch: job.batch,
            index: job.index,
            batch_size: job.batch_size,
            meta: job.meta,
            stats: None,
            warnings: job.warnings,
            won: None,
        }
    }

    /// `moves` win the job's board, and nothing shorter than `lower_bound` does.
    pub fn solved(job: Job, moves: Vec<Move>, lower_bound: usize, stats: Stats) -> Self {
        let status = if moves.len() == lower_bound { Status::Optimal } else { Status::Bounded };
        let (length, lower_bound) = (Some(moves.len()), Some(lower_bound));
        let move_nodes = moves.iter().filter_map(|step| job.board.nodes.get(step.col).cloned()).collect();
        let (moves, stats) = (Some(moves), Some(stats));
        let outcome = Self { length, lower_bound, moves, move_nodes, stats, ..Self::answering(job, status, None) };
        Self { quota_met: outcome.meets_quota(), ..outcome }
    }

    /// The job cannot be solved as given.
    pub fn invalid(job: Job, error: impl ToString) -> Self {
        Self::answering(job, Status::Invalid, Some(error.to_string()))
    }

    /// The job went wrong through no fault of its sender.
    pub fn failed(job: Job, error: impl ToString) -> Self {
        Self::answering(job, Status::Failed, Some(error.to_string()))
    }

    /// The job was withdrawn.
    pub fn cancelled(job: Job) -> Self {
        Self::answering(job, Status::Cancelled, None)
    }

    /// The job again, if the outcome has its board. An outcome does not tell the job's limits, seed or beam width.
    pub fn to_job(&self) -> Option<Job> {
        let mut job = Job::new(self.board.clone()?);
        if self.best_start {
            job.board.set_start(Start::Best);
        }
        (job.id, job.algorithm, job.meta) = (Some(self.id.clone()), self.algorithm, self.meta.clone());
        (job.batch, job.index, job.batch_size) = (self.batch.clone(), self.index, self.batch_size);
        // What a worker said of the old limits is no doubt about the board.
        job.warnings = self.warnings.iter().filter(|text| !text.starts_with("the worker cut ")).cloned().collect();
        Some(job)
    }

    /// Whether the board's quota can be met. `None` if there is no quota, or the bounds lie on both sides of it.
    pub fn meets_quota(&self) -> Option<bool> {
        let quota = self.board.as_ref()?.quota? as usize;
        let met = self.length? <= quota;
        (met || self.lower_bound? > quota).then_some(met)
    }

    /// Whether to keep this outcome in place of an `earlier` one of the same job: `optimal` is best, then the
    /// shortest `bounded`, then the latest.
    pub fn supersedes(&self, earlier: &Self) -> bool {
        let rank = |outcome: &Self| (outcome.status == Status::Optimal, outcome.length.map(Reverse));
        rank(self) >= rank(earlier)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Cell;

    fn solved(length: usize, lower_bound: usize, quota: u32) -> Outcome {
        let board = Board { quota: Some(quota), ..Board::new(["ab"]) };
        Outcome::solved(Job::new(board), vec![Move::new(Cell::new(0, 0), 'b'); length], lower_bound, Stats::default())
    }

    #[test]
    fn the_best_outcome_is_kept() {
        let best_first = [solved(5, 5, 0), solved(5, 3, 0), solved(6, 3, 0), Outcome::cancelled(Job::default())];
        for (i, later) in best_first.iter().enumerate() {
            for (j, earlier) in best_first.iter().enumerate() {
                assert_eq!(later.supersedes(earlier), i <= j);
            }
        }
    }

    #[test]
    fn a_job_for_the_best_start_is_still_one_when_it_is_retried() {
        let mut job = Job::new(Board { best_start: true, ..Board::new(["ab"]) });
        (job.id, job.meta) = (Some("x".into()), Some(7.into()));
        let mut started = job.clone();
        started.board.start = Some(Cell::new(0, 1));
        let json = serde_json::to_value(Outcome::solved(started, vec![], 0, Stats::default())).unwrap();
        assert_eq!(json["board"]["start"], serde_json::json!([0, 1]));
        assert_eq!(serde_json::from_value::<Outcome>(json).unwrap().to_job(), Some(job));
    }

    #[test]
    fn a_quota_between_the_bounds_is_not_yet_known() {
        assert_eq!([3, 4, 5, 6].map(|quota| solved(6, 4, quota).quota_met), [Some(false), None, None, Some(true)]);
    }
}

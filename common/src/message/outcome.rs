//! The answer to a job.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Algorithm, Job};
use crate::{Assumption, Board, Doubt, Move, Puzzle, Start, named_enum};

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
        /// Cancelled by its sender.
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
    /// In a game for two, the first player's cells less the other's at the end of `moves`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<i32>,
    /// In a game for two that is `bounded`, the least and the most that the score can be when both play their best.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score_bounds: Option<[i32; 2]>,
    /// Moves that win, if the board was solved. In a game for two, they are both players', in turns.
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
    /// The job's doubts. If one is blocking, an answer holds only if the board was read right.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<Doubt>,
    /// The settings that nothing in the picture or page gave.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assumed: Vec<Assumption>,
    /// The doubts in words, and any other remarks for people.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Whether the page showed a win, if the moves were played in one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub won: Option<bool>,
}

impl Outcome {
    fn answering(job: Job, status: Status, error: Option<String>) -> Self {
        Self {
            best_start: false,
            version: 1,
            id: job.id.unwrap_or_default(),
            status,
            length: None,
            lower_bound: None,
            score: None,
            score_bounds: None,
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
            doubts: job.doubts,
            assumed: job.assumed,
            warnings: job.warnings,
            won: None,
        }
    }

    /// `moves` win the job's board, and nothing shorter than `lower_bound` does.
    pub fn solved(job: Job, moves: Vec<Move>, lower_bound: usize, stats: Stats) -> Self {
        let mut outcome = Self::played(job, moves, stats);
        outcome.set_lower_bound(lower_bound);
        outcome
    }

    /// In a game for two, `moves` end at `score`, and the best play of both ends within `bounds`.
    pub fn scored(job: Job, moves: Vec<Move>, score: i32, bounds: [i32; 2], stats: Stats) -> Self {
        let mut outcome = Self::played(job, moves, stats);
        outcome.score = Some(score);
        match bounds == [score; 2] {
            true => outcome.status = Status::Optimal,
            false => outcome.score_bounds = Some(bounds),
        }
        outcome
    }

    fn played(mut job: Job, moves: Vec<Move>, stats: Stats) -> Self {
        let best_start = job.board.has_best_start();
        if best_start {
            // A board that is already won has no move to name the cell, and any colored one serves.
            let colored = || Puzzle::new(&job.board).ok()?.start();
            job.board.start = moves.first().map(|first| first.cell()).or_else(colored).map(Start::At);
        }
        Self {
            best_start,
            length: Some(moves.len()),
            move_nodes: moves.iter().filter_map(|step| job.board.nodes.get(step.col).cloned()).collect(),
            moves: Some(moves),
            stats: Some(stats),
            ..Self::answering(job, Status::Bounded, None)
        }
    }

    fn set_lower_bound(&mut self, lower_bound: usize) {
        self.lower_bound = Some(lower_bound);
        self.status = if self.length == Some(lower_bound) { Status::Optimal } else { Status::Bounded };
        self.quota_met = self.meets_quota();
    }

    /// The job cannot be solved as given.
    pub fn invalid(job: Job, error: impl ToString) -> Self {
        Self::answering(job, Status::Invalid, Some(error.to_string()))
    }

    /// The job went wrong through no fault of its sender.
    pub fn failed(job: Job, error: impl ToString) -> Self {
        Self::answering(job, Status::Failed, Some(error.to_string()))
    }

    /// The job was cancelled.
    pub fn cancelled(job: Job) -> Self {
        Self::answering(job, Status::Cancelled, None)
    }

    /// The job again, if the outcome has its board. An outcome does not tell the job's limits, seed or beam width.
    pub fn to_job(&self) -> Option<Job> {
        let mut job = Job::new(self.asked_board()?.into_owned());
        job.id = Some(self.id.clone());
        job.algorithm = self.algorithm;
        job.meta.clone_from(&self.meta);
        job.batch.clone_from(&self.batch);
        job.index = self.index;
        job.batch_size = self.batch_size;
        job.doubts.clone_from(&self.doubts);
        job.assumed.clone_from(&self.assumed);
        // Had the doubts not been accepted, the board would have been refused.
        job.accept_doubts = self.is_in_doubt() && self.status != Status::Invalid;
        if self.status == Status::Bounded && self.score.is_none() {
            job.known_moves = self.moves.clone().unwrap_or_default();
        }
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

    /// Whether the puzzle may be another one, so that an answer holds only if the board was read right.
    pub fn is_in_doubt(&self) -> bool {
        self.doubts.iter().any(|doubt| doubt.blocking)
    }

    /// All that is known of a job from this outcome and a `later` one: the shorter solution, and the higher bound.
    ///
    /// An answer outlasts a later failure. If the later outcome is about another puzzle, it alone counts.
    #[must_use]
    pub fn merge(self, later: Self) -> Self {
        if !self.status.is_solved() || self.is_about_another_puzzle(&later) {
            return later;
        }
        if !later.status.is_solved() {
            return self;
        }
        let Some(lower_bound) = self.lower_bound.max(later.lower_bound) else {
            let gap = |outcome: &Self| outcome.score_bounds.map_or(0, |[least, most]| most.abs_diff(least));
            return if gap(&self) < gap(&later) { self } else { later };
        };
        let mut shorter = if self.length < later.length { self } else { later };
        shorter.set_lower_bound(lower_bound);
        shorter
    }

    fn is_about_another_puzzle(&self, other: &Self) -> bool {
        // A job that cannot be read has no board, and is not the one that was solved.
        let (Some(mine), Some(theirs)) = (self.asked_board(), other.asked_board()) else {
            return other.status == Status::Invalid;
        };
        !mine.is_same_puzzle(&theirs)
    }

    /// The board as its job gave it, before a best start was chosen.
    fn asked_board(&self) -> Option<Cow<'_, Board>> {
        let board = self.board.as_ref()?;
        Some(match self.best_start {
            true => Cow::Owned(Board { start: Some(Start::Best), ..board.clone() }),
            false => Cow::Borrowed(board),
        })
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
    fn merging_keeps_the_shorter_solution_and_the_higher_bound() {
        let merged = solved(5, 3, 4).merge(solved(6, 5, 4));
        assert_eq!(merged, solved(5, 5, 4));
        assert_eq!(solved(6, 4, 4).merge(solved(5, 3, 4)), solved(5, 4, 4));
        let failed = Outcome::failed(Job::new(Board::new(["ab"])), "a crash");
        assert_eq!([merged.clone().merge(failed.clone()), failed.merge(merged.clone())], [merged.clone(), merged]);
    }

    #[test]
    fn an_answer_does_not_outlast_its_board() {
        let edited = Outcome::failed(Job::new(Board::new(["ba"])), "a crash");
        assert_eq!(solved(5, 5, 4).merge(edited.clone()), edited);
        let unreadable = Outcome::invalid(Job::default(), "no board");
        assert_eq!(solved(5, 5, 4).merge(unreadable.clone()), unreadable);
    }

    #[test]
    fn a_job_for_the_best_start_is_still_one_when_it_is_retried() {
        let mut job = Job::new(Board { start: Some(Start::Best), ..Board::new(["ab"]) });
        (job.id, job.meta) = (Some("x".into()), Some(7.into()));
        let moves = vec![Move::new(Cell::new(0, 1), 'a')];
        let json = serde_json::to_value(Outcome::solved(job.clone(), moves, 1, Stats::default())).unwrap();
        assert_eq!(json["board"]["start"], serde_json::json!([0, 1]));
        assert_eq!(serde_json::from_value::<Outcome>(json).unwrap().to_job(), Some(job));
    }

    #[test]
    fn a_quota_between_the_bounds_is_not_yet_known() {
        assert_eq!([3, 4, 5, 6].map(|quota| solved(6, 4, quota).quota_met), [Some(false), None, None, Some(true)]);
    }
}

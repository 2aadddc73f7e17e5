//! The operations that hand a board to one other crate: reviews, ratings and proofs.

use std::io::{BufRead, Write};
use std::time::Duration;

use floodq_common::{Job, Outcome, Rules};
use floodq_levels::{RateOptions, Rating};
use floodq_proof::{ProofError, Verified};
use floodq_search::advice::{self, Review};
use floodq_search::{LostSets, Solver};
use serde::Serialize;
use web_time::Instant;

use crate::position::checked;
use crate::{Advice, Error, ErrorKind, Position, Report};

/// Judges the moves that led to `position`, one by one.
pub fn review(solver: &Solver, position: &Position) -> Result<Report<Advice<Review, floodq_duel::Review>>, Error> {
    let Position { job, puzzle, moves, .. } = position;
    let review = match puzzle.rules() {
        Rules::TwoPlayer => Advice::Duel(solver.with_duel_limits(|limits| floodq_duel::review(puzzle, moves, limits))?),
        _ => Advice::Solitaire(advice::review(solver, puzzle, moves)?),
    };
    Ok(Report::new(job, review))
}

/// Counts the shortest solutions of the job's board, and models how hard it is. The job's seed is that of the players.
///
/// The count has a small budget of its own, and then `count_time` more.
pub fn rate(solver: &Solver, job: &Job, count_time: Duration) -> Result<Report<Rating>, Error> {
    Ok(Report::new(
        job,
        floodq_levels::rate_with(solver, &checked(job)?, RateOptions { seed: job.seed.unwrap_or(0), count_time })?,
    ))
}

/// A solved board, and the evidence for its lower bound.
#[derive(Debug)]
pub struct Proof {
    /// The answer that the evidence is for.
    pub outcome: Outcome,
    sets: LostSets,
}

/// Solves `job`, and keeps what a checker needs.
pub fn prove(solver: &Solver, job: Job) -> Result<Proof, Error> {
    let puzzle = checked(&job)?;
    if puzzle.rules() != Rules::Fixed {
        return Err(Error::plain(
            ErrorKind::Unplayable,
            format!("there is no proof file under {} rules", puzzle.rules()),
        ));
    }
    let (outcome, sets) = solver.run_with_proof(job);
    Ok(Proof { outcome: Error::unless_solved(outcome)?, sets })
}

impl Proof {
    /// The media type of a proof file.
    pub const MEDIA_TYPE: &str = "text/plain; charset=utf-8";

    /// Writes the proof file.
    pub fn write(&self, file: impl Write) -> std::io::Result<()> {
        floodq_proof::write_outcome(file, &self.outcome, &self.sets)
    }
}

/// What a proof has shown.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Always true, since a proof that does not hold is an [`Error`].
    pub holds: bool,
    /// What holds, and of which board. In JSON its fields stand beside `holds`.
    #[serde(flatten)]
    pub verified: Verified,
}

/// The time that [`verify`] gets unless told otherwise.
pub const VERIFY_TIME_LIMIT: Duration = Duration::from_secs(3600);

/// Checks a proof file, and that it is of `board` if one is given. Of `solver` only the stop flag counts.
pub fn verify(
    solver: &Solver,
    file: impl BufRead,
    board: Option<&Job>,
    time_limit: Duration,
) -> Result<Verdict, Error> {
    let puzzle = board.map(checked).transpose()?;
    let began = Instant::now();
    match floodq_proof::verify_until(file, puzzle.as_ref(), &|| solver.is_stopped() || began.elapsed() > time_limit) {
        Ok(verified) => Ok(Verdict { holds: true, verified }),
        Err(ProofError::Stopped) => {
            Err(Error::plain(ErrorKind::OutOfTime, "the check did not end within its time limit"))
        }
        Err(error) => Err(Error::plain(ErrorKind::Unproven, error)),
    }
}

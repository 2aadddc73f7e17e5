//! One board that was read, with its overrides applied and its doubts put into words.

use floodq_common::{Assumption, Doubt, Job, Puzzle};

use crate::{Error, Options, Seen};

/// A playable board that no doubt blocks, and where it was seen.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Input {
    /// The job. Its warnings are its doubts, with their cures as the front end spells them.
    pub job: Job,
    /// The picture, if the board came from one.
    pub picture: Option<Box<Seen>>,
}

impl From<Job> for Input {
    fn from(job: Job) -> Self {
        Self { job, picture: None }
    }
}

impl Input {
    /// Applies the overrides to a job that is already decoded, and checks its board.
    pub fn from_job(job: Job, options: &Options) -> Result<Self, Error> {
        let mut input = Self::from(job);
        let applied = options.apply(&mut input.job.board);
        input.checked(applied, options)
    }

    /// Checks a board whose overrides were just applied, with this result.
    pub(crate) fn checked(mut self, applied: Result<(), impl ToString>, options: &Options) -> Result<Self, Error> {
        self.job.word_doubts(options.spell);
        if let Err(cause) = applied {
            return Err(Error::of_board(Doubt::blocking("unplayable", cause), self, options));
        }
        match Puzzle::new(&self.job.board) {
            Ok(_) => self.admitted(options),
            Err(error) => Err(Error::of_puzzle(&error, self, options)),
        }
    }

    /// The last step for every playable board, whatever it was read from.
    pub(crate) fn admitted(mut self, options: &Options) -> Result<Self, Error> {
        let job = &mut self.job;
        job.assumed.retain(|assumption| match assumption {
            Assumption::Rules => options.known_rules().is_none(),
            _ => options.start.is_none(),
        });
        job.board.quota = options.quota.or(job.board.quota);
        job.board.opponent = options.opponent.or(job.board.opponent);
        doubt_target(job);
        job.accept_doubts |= options.accept_doubts && job.blocking_doubt().is_some();
        job.word_doubts(options.spell);
        Error::unless_in_doubt(self, options)
    }
}

/// The rules allow a target that no cell has, but it costs a move and is more often a slip.
fn doubt_target(job: &mut Job) {
    let board = &job.board;
    if let Some(target) = board.target.filter(|&target| !board.rows.iter().any(|row| row.contains(target))) {
        let message =
            format!("the target \"{}\" is not on the board, so it counts as a new color", board.label(target));
        job.add_doubt(Doubt::note("absent_target", message));
    }
}

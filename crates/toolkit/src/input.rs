//! One board that was read, with its overrides applied and its doubts put into words.

use floodq_common::{Assumption, Doubt, Job, Puzzle};

use crate::{Error, Options, Seen, slips};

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
        for doubt in [slips::absent_target(&job.board), slips::unstated_free_rules(&job.board)].into_iter().flatten() {
            job.add_doubt(doubt);
        }
        job.accept_doubts |= options.accept_doubts && job.blocking_doubt().is_some();
        job.word_doubts(options.spell);
        Error::unless_in_doubt(self, options)
    }
}

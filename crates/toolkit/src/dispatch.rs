//! Carries out a request.

use std::ops::ControlFlow;
use std::time::Duration;

use floodq_common::{Cure, Job, Outcome};
use floodq_levels::{GenerateError, Level};
use floodq_render::lines;
use floodq_search::Solver;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use web_time::Instant;

use crate::position::checked;
use crate::search_options::milliseconds;
use crate::{Answer, Error, ErrorKind, Image, Operation, Position, Proof, Request, VERIFY_TIME_LIMIT};

/// The longer side of a picture of a board by itself, in pixels.
pub const BOARD_PIXELS: f32 = 640.0;

/// Carries out the operation of this name, for a caller that has only JSON. `request` holds the board and the options.
///
/// `solver` gives the default limits, the stop flag and the callback for progress.
pub fn call(operation: &str, request: &[u8], solver: &Solver) -> Result<Answer, Error> {
    call_with_file(operation, b"{}", request, solver)
}

/// As [`call`], with the `options` as a JSON object beside the bytes of a `file`.
pub fn call_with_file(operation: &str, options: &[u8], file: &[u8], solver: &Solver) -> Result<Answer, Error> {
    let operation = operation.parse().map_err(|error| Error::plain(ErrorKind::Malformed, error))?;
    let options: Map<String, Value> = serde_json::from_slice(options)
        .map_err(|error| Error::plain(ErrorKind::Malformed, format!("the options are malformed: {error}")))?;
    let mut request = Request::new(operation, as_json);
    for (name, value) in &options {
        request.set_json(name, value)?;
    }
    request.answer(file, solver)
}

/// Writes a cure as a member of a JSON object.
pub fn as_json(cure: &Cure) -> String {
    match &cure.value {
        _ if cure.option == Cure::ACCEPT_DOUBTS => format!("\"{}\": true", cure.option),
        Some(value) => format!("\"{}\": {}", cure.option, json!(value)),
        None => format!("\"{}\"", cure.option),
    }
}

impl Request {
    /// Carries out the request. `body` is a board file, a picture, a proof, or JSON that may hold further options.
    ///
    /// `solver` gives the default limits, the stop flag and the callback for progress.
    pub fn answer(mut self, body: &[u8], solver: &Solver) -> Result<Answer, Error> {
        let body = self.take_options(body)?;
        let file = &body.file[..];
        match self.operation {
            Operation::Solve => {
                let job = self.position(file)?.into_rest();
                Ok(Answer::json(&Error::unless_solved(self.solver(solver, &job).run(job))?))
            }
            Operation::Hint => {
                let position = self.position(file)?;
                Ok(Answer::json(&crate::hint(&self.solver(solver, &position.job), &position, self.breadth)?))
            }
            Operation::Review => {
                if self.moves.is_none() {
                    return Err(Error::plain(ErrorKind::Malformed, "moves: a review needs the moves of the game"));
                }
                let position = self.position(file)?;
                Ok(Answer::json(&crate::review(&self.solver(solver, &position.job), &position)?))
            }
            Operation::Rate => {
                let job = self.job(file)?;
                Ok(Answer::json(&crate::rate(&self.solver(solver, &job), &job)?))
            }
            Operation::Proof => {
                let (job, mut bytes) = (self.position(file)?.into_rest(), Vec::new());
                let written = crate::prove(&self.solver(solver, &job), job)?.write(&mut bytes);
                written.map_err(|error| Error::plain(ErrorKind::Failed, error))?;
                Ok(Answer { media_type: Proof::MEDIA_TYPE, bytes })
            }
            Operation::Verify => {
                let board = (!file.is_empty()).then(|| self.job(file)).transpose()?;
                let time = self.search.time_limit.unwrap_or(VERIFY_TIME_LIMIT).min(self.caps.time);
                Ok(Answer::json(&crate::verify(solver, &body.proof[..], board.as_ref(), time)?))
            }
            Operation::Check => self.check(file, solver),
            Operation::Generate if file.is_empty() => Ok(Answer::json(&json!({"levels": self.generate(solver)?}))),
            Operation::Generate => Err(Error::plain(ErrorKind::Malformed, "the recipe is not a JSON object")),
            Operation::Picture => self.picture(file, solver),
            Operation::Read => Ok(Answer::json(&crate::reading(file, &self.board)?)),
            Operation::ReadMany => self.read_many(file),
            Operation::Layout => self.layout(file),
            Operation::Merge => {
                let merged = outcomes(file)?.into_iter().reduce(Outcome::merge);
                Ok(Answer::json(&merged.ok_or_else(|| Error::plain(ErrorKind::Malformed, "outcomes: there are none"))?))
            }
            Operation::Export => Ok(self.export(&outcomes(file)?)),
        }
    }

    /// The one board of `file`, with the search's options in place of its own.
    fn job(&self, file: &[u8]) -> Result<Job, Error> {
        Ok(self.limited(crate::read_first(file, &self.board)?.job, self.caps.time))
    }

    fn limited(&self, mut job: Job, time_left: Duration) -> Job {
        self.search.apply(&mut job);
        job.time_limit_ms = job.time_limit_ms.map(|time| time.min(milliseconds(time_left)));
        job.memory_limit_bytes = job.memory_limit_bytes.map(|bytes| bytes.min(self.caps.memory));
        job
    }

    fn position(&self, file: &[u8]) -> Result<Position, Error> {
        Position::typed(self.job(file)?, self.moves.as_deref().unwrap_or_default())
    }

    /// `solver`, with the limits of `job` and the threads that were asked for.
    fn solver(&self, solver: &Solver, job: &Job) -> Solver {
        let (time, memory) = solver.limits();
        let solver = solver
            .clone()
            .time_limit(job.time_limit_ms.map_or(time, Duration::from_millis).min(self.caps.time))
            .memory_limit(job.memory_limit_bytes.unwrap_or(memory).min(self.caps.memory));
        match self.search.threads {
            Some(threads) => solver.threads(threads.min(self.caps.threads)),
            None => solver,
        }
    }

    fn all_jobs(&self, file: &[u8]) -> Result<Vec<Result<Job, Box<Outcome>>>, Error> {
        let inputs = crate::read(file, &self.board).take(self.caps.boards.saturating_add(1));
        let jobs: Vec<_> =
            inputs.map(|input| input.map(|input| input.job).map_err(|why| why.into_outcome().into())).collect();
        if jobs.len() > self.caps.boards {
            let cause = format!("the text holds more than {} boards, which is the limit", self.caps.boards);
            return Err(Error::plain(ErrorKind::TooLarge, cause));
        }
        Ok(jobs)
    }

    fn read_many(&self, file: &[u8]) -> Result<Answer, Error> {
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Entry {
            Playable(Box<Job>),
            Invalid(Box<Outcome>),
        }
        let entry = |job: Result<Job, _>| job.map_or_else(Entry::Invalid, |job| Entry::Playable(job.into()));
        Ok(Answer::json(&json!({"boards": Vec::from_iter(self.all_jobs(file)?.into_iter().map(entry))})))
    }

    fn check(&self, file: &[u8], solver: &Solver) -> Result<Answer, Error> {
        let (jobs, began) = (self.all_jobs(file)?, Instant::now());
        let (count, mut boards) = (jobs.len(), Vec::new());
        let with_time_left = |mut job: Job| {
            job.time_limit_ms.get_or_insert(milliseconds(solver.limits().0));
            self.limited(job, self.caps.time.saturating_sub(began.elapsed()))
        };
        self.solver(solver, &Job::default()).run_all(jobs.into_iter().map(|job| job.map(with_time_left)), |outcome| {
            boards.push(crate::check(&outcome, self.exact));
            ControlFlow::Continue(())
        });
        let ok = boards.len() == count && boards.iter().all(|board| board.ok);
        Ok(Answer::json(&json!({"ok": ok, "boards": boards})))
    }

    /// The levels of the request's recipe.
    pub fn generate(&self, solver: &Solver) -> Result<Vec<Level>, Error> {
        let (recipe, began) = (self.recipe()?, Instant::now());
        if recipe.count > self.caps.boards as u64 {
            return Err(Error::plain(ErrorKind::TooLarge, format!("count: the limit is {}", self.caps.boards)));
        }
        let (solver, mut levels) = (self.solver(solver, &self.limited(Job::default(), self.caps.time)), Vec::new());
        let made = floodq_levels::generate(&solver, &recipe, |level| {
            levels.push(level);
            if began.elapsed() < self.caps.time { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        match made {
            Err(error @ GenerateError::Setting { .. }) => Err(Error::plain(ErrorKind::Malformed, error)),
            Err(error) => Err(Error::plain(ErrorKind::Unplayable, error)),
            Ok(()) if (levels.len() as u64) < recipe.count => {
                let cause =
                    format!("the time ran out after {} of {} levels: ask for fewer", levels.len(), recipe.count);
                Err(Error::plain(ErrorKind::OutOfTime, cause))
            }
            Ok(()) => Ok(levels),
        }
    }

    fn picture(&self, file: &[u8], solver: &Solver) -> Result<Answer, Error> {
        if self.image == Image::Png && !cfg!(feature = "png") {
            return Err(Error::plain(ErrorKind::Unsupported, "image: this build draws only svg"));
        }
        let job = self.position(file)?.into_rest();
        let picture = if self.board_only {
            floodq_render::board(&checked(&job)?, BOARD_PIXELS)
        } else {
            let outcome = Error::unless_solved(self.solver(solver, &job).run(job))?;
            floodq_render::solution(&outcome)
                .ok_or_else(|| Error::plain(ErrorKind::Failed, "the solution cannot be drawn"))?
        };
        #[cfg(feature = "png")]
        if self.image == Image::Png {
            return Ok(Answer { media_type: "image/png", bytes: picture.to_png() });
        }
        Ok(Answer { media_type: "image/svg+xml", bytes: picture.to_svg().into_bytes() })
    }

    /// An editor lays out boards that cannot be played yet, so a `board` object is taken as it stands.
    fn layout(&self, file: &[u8]) -> Result<Answer, Error> {
        let board = match serde_json::from_slice::<Job>(file) {
            Ok(job) => job.board,
            Err(_) => crate::reading(file, &self.board)?.board,
        };
        let layout = crate::layout(&board, self.shape).map_err(|error| Error::plain(ErrorKind::Unplayable, error))?;
        Ok(Answer::json(&layout))
    }

    fn export(&self, outcomes: &[Outcome]) -> Answer {
        let (mut csv, mut json) = (String::from(lines::CSV_HEADER), Vec::new());
        for outcome in outcomes {
            if self.csv { lines::csv_row(&mut csv, outcome) } else { lines::json_line(&mut json, outcome) }
        }
        match self.csv {
            true => Answer { media_type: "text/csv; charset=utf-8", bytes: csv.into_bytes() },
            false => Answer { media_type: "application/jsonl", bytes: json },
        }
    }
}

fn outcomes(file: &[u8]) -> Result<Vec<Outcome>, Error> {
    #[derive(Deserialize)]
    struct List {
        outcomes: Vec<Outcome>,
    }
    let list =
        serde_json::from_slice(file).map_err(|error| Error::plain(ErrorKind::Malformed, format!("outcomes: {error}")));
    list.map(|list: List| list.outcomes)
}

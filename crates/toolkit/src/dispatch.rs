//! Carries out a request.

use std::ops::ControlFlow;
use std::time::Duration;

use floodq_common::{Algorithm, Cure, Job, Outcome};
use floodq_levels::{GenerateError, Level};
use floodq_render::lines;
use floodq_search::Solver;
use floodq_search::advice::Notebook;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use web_time::Instant;

use crate::position::checked;
use crate::search_options::milliseconds;
use crate::{Answer, Comparison, Error, ErrorKind, Image, Operation, Position, Proof, Request, VERIFY_TIME_LIMIT};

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
                let solver = self.solver(solver, &position.job);
                Ok(Answer::json(&crate::hint(&solver, &position, self.detail, &mut Notebook::default())?))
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
                Ok(Answer::json(&crate::rate(&self.solver(solver, &job), &job, self.count_time)?))
            }
            Operation::Proof | Operation::Picture => self.file(self.position(file)?.into_rest(), solver),
            Operation::Verify => {
                let board = (!file.is_empty()).then(|| self.job(file)).transpose()?;
                let time = self.search.time_limit.unwrap_or(VERIFY_TIME_LIMIT).min(self.caps.time);
                Ok(Answer::json(&crate::verify(solver, &body.proof[..], board.as_ref(), time)?))
            }
            Operation::Check | Operation::Compare => self.many(self.all_jobs(file)?, solver),
            Operation::Generate if file.is_empty() => Ok(Answer::json(&json!({"levels": self.generate(solver)?}))),
            Operation::Generate => Err(Error::plain(ErrorKind::Malformed, "the recipe is not a JSON object")),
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

    /// Every job in `body`, read as `solve` reads one, for a caller that solves them elsewhere. No caps apply.
    pub fn jobs(mut self, body: &[u8]) -> Result<impl Iterator<Item = Result<Job, Error>>, Error> {
        let file = self.take_options(body)?.file;
        Ok(crate::read(std::io::Cursor::new(file), &self.board).map(move |input| {
            let mut job = input?.job;
            self.search.apply(&mut job);
            match &self.moves {
                Some(moves) => Ok(Position::typed(job, moves)?.into_rest()),
                None => Ok(job),
            }
        }))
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
        let (mut jobs, mut cells) = (Vec::new(), 0);
        for input in crate::read(file, &self.board) {
            let job = input.map(|input| input.job).map_err(|why| Box::new(why.into_outcome()));
            let board = job.as_ref().map_or_else(|outcome| outcome.board.as_ref(), |job| Some(&job.board));
            cells += board.map_or(0, |board| board.rows.iter().map(String::len).sum::<usize>() + board.edges.len());
            jobs.push(job);
            self.caps.check(jobs.len(), cells)?;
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

    /// The answer of `compare`, or else of `check`, for boards that have been read.
    pub fn many(&self, jobs: Vec<Result<Job, Box<Outcome>>>, solver: &Solver) -> Result<Answer, Error> {
        let (count, began) = (jobs.len(), Instant::now());
        let solver = self.solver(solver, &self.limited(Job::default(), self.caps.time));
        let is_late = || began.elapsed() > self.caps.time;
        let (mut boards, mut problem) = (Vec::new(), None);
        let answer = if self.operation == Operation::Compare {
            let scores = Comparison::new(&self.algorithms, self.search).run(&solver, jobs.into_iter(), |_, wrong| {
                problem = wrong.cloned();
                if problem.is_some() || is_late() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            problem.map(Error::unless_solved).transpose()?;
            (scores.boards() == count as u64).then(|| json!({"scores": Vec::from_iter(scores.rows())}))
        } else {
            let to_prove = |job| Job { algorithm: Some(Algorithm::Optimal), ..self.limited(job, self.caps.time) };
            solver.run_all(jobs.into_iter().map(|job| job.map(to_prove)), |outcome| {
                boards.push(crate::check(&outcome, self.exact));
                if is_late() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            (boards.len() == count)
                .then(|| json!({"ok": count > 0 && boards.iter().all(|board| board.ok), "boards": boards}))
        };
        let late = || Error::plain(ErrorKind::OutOfTime, "the time ran out before the last board: send fewer at once");
        answer.as_ref().map(Answer::json).ok_or_else(late)
    }

    /// The levels of the request's recipe.
    pub fn generate(&self, solver: &Solver) -> Result<Vec<Level>, Error> {
        let (recipe, began) = (self.recipe()?, Instant::now());
        let (count, mut cells, mut fits) = (recipe.count.try_into().unwrap_or(usize::MAX), 0, Ok(()));
        self.caps.check(count, 0)?;
        let (solver, mut levels) = (self.solver(solver, &self.limited(Job::default(), self.caps.time)), Vec::new());
        let made = floodq_levels::generate(&solver, &recipe, |level| {
            cells += level.board.rows.iter().map(String::len).sum::<usize>();
            fits = self.caps.check(count, cells);
            levels.push(level);
            if fits.is_ok() && began.elapsed() < self.caps.time {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        fits?;
        match made {
            Err(error @ GenerateError::Setting { .. }) => Err(Error::plain(ErrorKind::Malformed, error)),
            Err(error) => Err(Error::plain(ErrorKind::Unplayable, error)),
            Ok(()) if levels.len() < count => {
                let cause =
                    format!("the time ran out after {} of {} levels: ask for fewer", levels.len(), recipe.count);
                Err(Error::plain(ErrorKind::OutOfTime, cause))
            }
            Ok(()) => Ok(levels),
        }
    }

    /// The answer of `proof`, or else of `picture`, for a board that has been read.
    pub fn file(&self, job: Job, solver: &Solver) -> Result<Answer, Error> {
        let job = self.limited(job, self.caps.time);
        if self.operation == Operation::Proof {
            let mut bytes = Vec::new();
            let written = crate::prove(&self.solver(solver, &job), job)?.write(&mut bytes);
            written.map_err(|error| Error::plain(ErrorKind::Failed, error))?;
            return Ok(Answer { media_type: Proof::MEDIA_TYPE, bytes });
        }
        if self.image == Image::Png && !cfg!(feature = "png") {
            return Err(Error::plain(ErrorKind::Unsupported, "image: this build draws only svg"));
        }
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

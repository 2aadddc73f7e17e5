//! The outcomes of many boards, as a Python iterator.
//!
//! Boards are drawn on the caller's thread, since a generator may be tied to it. A thread of ours solves or submits
//! them, and stops when the iterator is dropped.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use floodq_common as common;
use floodq_search::StopFlag;
use parking_lot::Mutex;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyTuple};

use crate::board::Nodes;
use crate::interrupt::POLL;
use crate::json;
use crate::options::Options;
use crate::outcome::Outcome;
use crate::source::{self, Item, Source};

/// What the thread reports.
pub enum Report {
    Outcome(Box<common::Outcome>),
    Batch(String),
    Notice(String),
    Failure(PyErr),
}

/// The thread's ends of the channels.
pub struct Work {
    pub jobs: Receiver<Item>,
    pub reports: Sender<Report>,
    pub stop: StopFlag,
}

/// The boards that have not been handed to the thread yet.
pub struct Boards {
    objects: Py<PyIterator>,
    current: Option<Source>,
    options: Options,
    count: u64,
}

impl Boards {
    pub fn new(boards: &Bound<PyAny>, options: Options) -> PyResult<Self> {
        let objects = match source::is_text_or_file(boards)? {
            true => PyTuple::new(boards.py(), [boards])?.try_iter()?,
            false => boards.try_iter()?,
        };
        Ok(Self { objects: objects.unbind(), current: None, options, count: 0 })
    }

    /// Every job that is left.
    pub fn all(mut self, py: Python) -> PyResult<Vec<Item>> {
        let mut jobs = Vec::new();
        while let Some((job, _)) = self.next(py)? {
            jobs.push(job);
            py.check_signals()?;
        }
        Ok(jobs)
    }

    /// The next job, with its place and the settings of the search. A bad board is an outcome in its place.
    pub fn next(&mut self, py: Python) -> PyResult<Option<(Item, Nodes)>> {
        let (mut item, nodes) = loop {
            if let Some(Source { jobs, nodes, is_slow }) = &mut self.current
                && let Some(item) = if *is_slow { py.detach(|| jobs.next()) } else { jobs.next() }
            {
                break (item, nodes.clone());
            }
            let Some(object) = self.objects.bind(py).clone().next().transpose()? else { return Ok(None) };
            match Source::of(&object, &self.options) {
                Err(error) if error.is_instance_of::<PyValueError>(py) => {
                    break (Err(Box::new(common::Outcome::invalid(common::Job::default(), error.value(py)))), None);
                }
                source => self.current = Some(source?),
            }
        };
        match &mut item {
            Ok(job) => {
                json::warn(py, "BoardWarning", &job.warnings)?;
                self.options.search.apply(job);
                job.index = Some(self.count);
                job.id.get_or_insert_with(|| self.count.to_string());
            }
            Err(outcome) => {
                outcome.index = Some(self.count);
                if outcome.id.is_empty() {
                    outcome.id = self.count.to_string();
                }
            }
        }
        self.count += 1;
        Ok(Some((item, nodes)))
    }
}

/// Outcomes in the order of their boards. Boards are drawn only a little ahead, and `close()` stops the work.
#[pyclass(module = "floodq")]
pub struct Outcomes {
    /// In a mutex only because Python may share the iterator between threads.
    state: Mutex<State>,
    /// The batch's name, once the broker has been reached.
    #[pyo3(get)]
    pub batch: Option<String>,
}

struct State {
    input: Option<(Boards, Sender<Item>)>,
    /// What drawing a board raised. The outcomes of the boards before it come first.
    raised: Option<PyErr>,
    /// One entry for each board that is being worked on.
    waiting: VecDeque<Nodes>,
    read_ahead: usize,
    reports: Option<Receiver<Report>>,
    stop: StopFlag,
}

impl Outcomes {
    /// Runs `work` on a new thread, with at most `read_ahead` of `boards` in its hands.
    pub fn start(
        boards: Option<Boards>,
        read_ahead: usize,
        work: impl FnOnce(Work) + Send + 'static,
    ) -> PyResult<Self> {
        let ((sender, jobs), (reporter, reports), stop) = (channel(), channel(), StopFlag::new());
        let ends = Work { jobs, reports: reporter, stop: stop.clone() };
        std::thread::Builder::new().name("floodq".into()).spawn(|| work(ends))?;
        let input = boards.map(|boards| (boards, sender));
        let state = State { input, raised: None, waiting: VecDeque::new(), read_ahead, reports: Some(reports), stop };
        Ok(Self { state: Mutex::new(state), batch: None })
    }

    pub fn next(&mut self, py: Python) -> PyResult<Option<Outcome>> {
        self.advance(py).inspect_err(|_| self.close())
    }

    fn advance(&mut self, py: Python) -> PyResult<Option<Outcome>> {
        let state = self.state.get_mut();
        loop {
            py.check_signals()?;
            let has_drawn = state.draw(py)?;
            let Some(reports) = &mut state.reports else { return Ok(None) };
            let report = match reports.recv_timeout(Duration::ZERO) {
                Err(RecvTimeoutError::Timeout) if !has_drawn => py.detach(move || reports.recv_timeout(POLL)),
                report => report,
            };
            match report {
                Ok(Report::Outcome(inner)) => {
                    return Ok(Some(Outcome { inner: *inner, nodes: state.waiting.pop_front().flatten() }));
                }
                Ok(Report::Batch(name)) => self.batch = Some(name),
                Ok(Report::Notice(notice)) => json::warn(py, "QueueWarning", &[notice])?,
                Ok(Report::Failure(error)) => return Err(error),
                Err(RecvTimeoutError::Disconnected) => return state.raised.take().map_or(Ok(None), Err),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }
}

impl State {
    /// Hands one more board to the thread, if there is room for it.
    fn draw(&mut self, py: Python) -> PyResult<bool> {
        let Some((boards, sender)) = self.input.as_mut().filter(|_| self.waiting.len() < self.read_ahead) else {
            return Ok(false);
        };
        match boards.next(py) {
            Ok(Some((item, nodes))) => {
                // If the thread has failed, its report says why.
                _ = sender.send(item);
                self.waiting.push_back(nodes);
            }
            Ok(None) => self.input = None,
            Err(error) if error.is_instance_of::<pyo3::exceptions::PyException>(py) => {
                (self.input, self.raised) = (None, Some(error))
            }
            Err(interrupt) => return Err(interrupt),
        }
        Ok(true)
    }
}

impl Drop for Outcomes {
    fn drop(&mut self) {
        self.close();
    }
}

#[pymethods]
impl Outcomes {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&mut self, py: Python) -> PyResult<Option<Outcome>> {
        self.next(py)
    }

    /// Stops the searches, or stops listening to the broker. Jobs that the broker has are still solved.
    fn close(&mut self) {
        let state = self.state.get_mut();
        state.stop.stop();
        (state.input, state.reports) = (None, None);
    }
}

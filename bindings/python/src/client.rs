//! Solving through RabbitMQ and the workers.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::Duration;

use floodq_client::{Error, Event, ResultsOptions, Submission, SubmitOptions};
use floodq_common::Status;
use floodq_search::StopFlag;
use pyo3::exceptions::{PyConnectionError, PyLookupError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::interrupt::{self, POLL};
use crate::json::{self, value_error};
use crate::options::Options;
use crate::source::Item;
use crate::stream::{Boards, Outcomes, Report, Work};
use crate::values::{self, as_flag, bad};

/// The boards sent beyond the last outcome returned: enough to keep a large fleet busy.
const READ_AHEAD: usize = 50_000;

/// A client of the broker at `amqp_url`, by default that of FLOODQ_AMQP_URL. It connects for each call.
#[pyclass(frozen, module = "floodq")]
pub struct Client {
    inner: Arc<floodq_client::Client>,
    broker_timeout: Option<Duration>,
}

fn to_python(error: Error) -> PyErr {
    match error {
        Error::Setting(_) | Error::UnknownBatch(_) => value_error(error),
        Error::OutcomesGone(_) | Error::JobsLost { .. } => PyLookupError::new_err(error.to_string()),
        _ => PyConnectionError::new_err(error.to_string()),
    }
}

/// Runs `task` to its end, or until the flag is raised.
fn block_on<T: Default>(stop: &StopFlag, task: impl Future<Output = Result<T, Error>>) -> PyResult<T> {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let result = runtime.block_on(async {
        let mut task = std::pin::pin!(task);
        while !stop.is_stopped() {
            if let Ok(result) = tokio::time::timeout(POLL, &mut task).await {
                return result;
            }
        }
        Ok(T::default())
    });
    runtime.shutdown_background();
    result.map_err(to_python)
}

fn report(reports: &Sender<Report>, event: Event) {
    _ = match event {
        Event::Outcome(outcome) => reports.send(Report::Outcome(outcome)),
        Event::Notice(notice) => reports.send(Report::Notice(notice.to_string())),
    };
}

async fn follow(mut submission: Submission, reports: &Sender<Report>) -> Result<(), Error> {
    _ = reports.send(Report::Batch(submission.batch().into()));
    while let Some(event) = submission.next().await? {
        report(reports, event);
    }
    submission.finish().await;
    Ok(())
}

/// One status, or several.
fn statuses(value: &Bound<PyAny>) -> PyResult<Vec<Status>> {
    as_flag(value, ",")?.split(',').map(|status| status.parse().map_err(|error| bad("status", error))).collect()
}

impl Client {
    fn submit_options(&self, batch: Option<String>, pack: bool) -> SubmitOptions {
        SubmitOptions { batch, pack, broker_timeout: self.broker_timeout, ..SubmitOptions::default() }
    }

    fn start(
        &self,
        boards: Option<Boards>,
        read_ahead: usize,
        task: impl AsyncFnOnce(&floodq_client::Client, Receiver<Item>, &Sender<Report>) -> Result<(), Error>
        + Send
        + 'static,
    ) -> PyResult<Outcomes> {
        let client = self.inner.clone();
        Outcomes::start(boards, read_ahead, move |Work { jobs, reports, stop }| {
            if let Err(error) = block_on(&stop, task(&client, jobs, &reports)) {
                _ = reports.send(Report::Failure(error));
            }
        })
    }

    fn send(
        &self,
        boards: &Bound<PyAny>,
        keywords: Option<&Bound<PyDict>>,
        options: SubmitOptions,
    ) -> PyResult<Outcomes> {
        let boards = Boards::new(boards, remote_options(keywords)?)?;
        let read_ahead = if options.wait { READ_AHEAD } else { usize::MAX };
        self.start(Some(boards), read_ahead, async |client, jobs, reports| {
            follow(client.submit(jobs.into_iter(), options).await?, reports).await
        })
    }
}

fn remote_options(keywords: Option<&Bound<PyDict>>) -> PyResult<Options> {
    let options = Options::new(keywords)?;
    match options.search.0.threads {
        Some(_) => Err(PyTypeError::new_err("threads: each worker sets its own")),
        None => Ok(options),
    }
}

#[pymethods]
impl Client {
    #[new]
    #[pyo3(signature = (amqp_url = None, *, amqp_ca = None, amqp_cert = None, amqp_key = None, broker_timeout = None))]
    fn new(
        amqp_url: Option<String>,
        amqp_ca: Option<PathBuf>,
        amqp_cert: Option<PathBuf>,
        amqp_key: Option<PathBuf>,
        broker_timeout: Option<&Bound<PyAny>>,
    ) -> PyResult<Self> {
        let url = amqp_url
            .or_else(|| std::env::var("FLOODQ_AMQP_URL").ok())
            .unwrap_or_else(|| "amqp://127.0.0.1:5672".into());
        let file = |given: Option<PathBuf>, variable| given.or_else(|| std::env::var_os(variable).map(PathBuf::from));
        let (ca, cert, key) =
            (file(amqp_ca, "FLOODQ_AMQP_CA"), file(amqp_cert, "FLOODQ_AMQP_CERT"), file(amqp_key, "FLOODQ_AMQP_KEY"));
        if cert.is_some() != key.is_some() {
            return Err(value_error("give amqp_cert and amqp_key together"));
        }
        let inner = floodq_client::Client::with_tls(&url, ca.as_deref(), cert.as_deref().zip(key.as_deref()))
            .map_err(value_error)?;
        let broker_timeout = broker_timeout.map(|timeout| values::duration("broker_timeout", timeout)).transpose()?;
        Ok(Self { inner: Arc::new(inner), broker_timeout })
    }

    /// As `floodq.solve_many`, through the workers. Boards that `batch` has already answered are not sent again.
    #[pyo3(signature = (boards, *, batch = None, pack = true, **options))]
    fn solve_many(
        &self,
        boards: &Bound<PyAny>,
        batch: Option<String>,
        pack: bool,
        options: Option<&Bound<PyDict>>,
    ) -> PyResult<Outcomes> {
        self.send(boards, options, self.submit_options(batch, pack))
    }

    /// Sends the boards without waiting for their outcomes. Returns the batch's name once the broker has them all.
    #[pyo3(signature = (boards, *, batch = None, pack = true, **options))]
    fn submit(
        &self,
        boards: &Bound<PyAny>,
        batch: Option<String>,
        pack: bool,
        options: Option<&Bound<PyDict>>,
    ) -> PyResult<Option<String>> {
        let mut submit = self.submit_options(batch, pack);
        submit.wait = false;
        let mut refusals = self.send(boards, options, submit)?;
        while let Some(refusal) = refusals.next(boards.py())? {
            let (index, error) = (refusal.inner.index.unwrap_or(0), refusal.inner.error.unwrap_or_default());
            json::warn(boards.py(), "BoardWarning", &[format!("board {index} is invalid: {error}")])?;
        }
        Ok(refusals.batch.take())
    }

    /// The outcomes of a batch, in order. With `wait` it goes on until the batch is complete.
    #[pyo3(signature = (batch, *, status = None, wait = true))]
    fn results(&self, batch: String, status: Option<&Bound<PyAny>>, wait: bool) -> PyResult<Outcomes> {
        let statuses = status.map(statuses).transpose()?.unwrap_or_default();
        let options = ResultsOptions { batch: Some(batch.clone()), follow: wait, statuses, ..Default::default() };
        self.start(None, 0, async |client, _, reports| {
            _ = reports.send(Report::Batch(batch));
            let mut results = client.results(options).await?;
            while let Some(event) = results.next().await? {
                report(reports, event);
            }
            if results.is_incomplete() {
                _ = reports.send(Report::Notice(format!("the batch is not complete: {} answered", results.answered())));
            }
            Ok(())
        })
    }

    /// Sends the batch's "bounded", "failed" and lost jobs again, perhaps with new limits, and returns their outcomes.
    #[pyo3(signature = (batch, *, status = None, pack = true, **options))]
    fn retry(
        &self,
        py: Python,
        batch: String,
        status: Option<&Bound<PyAny>>,
        pack: bool,
        options: Option<&Bound<PyDict>>,
    ) -> PyResult<Vec<crate::outcome::Outcome>> {
        let statuses = status.map(statuses).transpose()?.unwrap_or(vec![Status::Bounded, Status::Failed]);
        let mut search = crate::options::Search::default();
        for (name, value) in options.into_iter().flatten().filter(|(_, value)| !value.is_none()) {
            let name = name.cast::<PyString>()?.to_str()?;
            if name == "threads" || !search.set(name, &value)? {
                return Err(PyTypeError::new_err(format!(
                    "a retry cannot change {name:?}: use algorithm, time_limit, memory_limit, beam_width or seed"
                )));
            }
        }
        let options = self.submit_options(None, pack);
        let mut outcomes = self.start(None, 0, async move |client, _, reports| {
            follow(client.retry(&batch, &statuses, move |job| search.apply(job), options).await?, reports).await
        })?;
        std::iter::from_fn(|| outcomes.next(py).transpose()).collect()
    }

    /// Cancels a batch, or those of its jobs that have these ids. Each gets a "cancelled" outcome.
    #[pyo3(signature = (batch, ids = Vec::new()))]
    fn cancel(&self, py: Python, batch: &str, ids: Vec<String>) -> PyResult<()> {
        let cancel = async || self.inner.cancel(&ids, Some(batch)).await.map(|cancelled| !cancelled.is_batch_known);
        // The search's own polling is too rare for a thread that mostly sleeps.
        if interrupt::run(py, 2, |stop| block_on(&stop, cancel()))?? {
            json::warn(py, "QueueWarning", &[format!("nothing is known of a batch named {batch:?}")])?;
        }
        Ok(())
    }
}

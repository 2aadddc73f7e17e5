//! The queue's promise, on real RabbitMQ: every confirmed job gets an outcome, and `floodq` shows each once.

mod batches;
mod commands;
mod jobs;
mod membership;
mod model;
mod own_broker;
mod packs;
mod workers;

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use floodq_common::puzzle::RandomBoards;
use floodq_common::{Algorithm, Game, Job, Outcome, Puzzle, Status};
use floodq_queue::{self as queue, Depths, JobQueue, Lane, Log, OutcomeLog, topology};
use floodq_tests::{Process, Program, Vhost, http, wait_for, wait_until};
use lapin::options::{BasicPublishOptions, ConfirmSelectOptions};
use lapin::{BasicProperties, Channel, Confirmation, Connection};
use serde_json::Value;
use tokio::runtime::Runtime;

/// A time limit that no test outlasts.
const FOREVER_MS: u64 = 500_000;
const BULK: JobQueue = JobQueue::Single(Lane::Bulk);

fn job(id: &str, side: usize, colors: usize) -> Job {
    let seed = id.bytes().fold(0, |seed: u64, byte| seed.wrapping_mul(257).wrapping_add(byte.into()));
    let mut job = Job::new(RandomBoards::new(side, side, colors, seed).unwrap().next().unwrap());
    job.id = Some(id.into());
    job
}

fn quick(id: &str) -> Job {
    job(id, 5, 4)
}

fn quick_ones(prefix: &str, count: usize) -> Vec<Job> {
    (0..count).map(|index| quick(&format!("{prefix}{index}"))).collect()
}

/// A board that nothing proves, so it takes exactly its time limit.
fn slow(id: &str, ms: u64) -> Job {
    Job {
        time_limit_ms: Some(ms),
        algorithm: Some(Algorithm::Ida),
        memory_limit_bytes: Some(16 << 20),
        ..job(id, 40, 10)
    }
}

/// An archive with a slow board, `middle`, which gives a test time to break something mid-batch.
fn archive_around(ms: u64) -> Vec<Job> {
    [quick_ones("before", 100), vec![slow("middle", ms)], quick_ones("after", 100)].concat()
}

/// `jobs` as members of `batch`, as another tool would send them.
fn in_batch(batch: &str, mut jobs: Vec<Job>) -> Vec<Job> {
    jobs.iter_mut().zip(0..).for_each(|(job, index)| (job.batch, job.index) = (Some(batch.into()), Some(index)));
    jobs
}

fn json_lines(jobs: &[Job]) -> String {
    jobs.iter().map(|job| serde_json::to_string(job).unwrap() + "\n").collect()
}

fn statuses(outcomes: &[Outcome], status: Status) -> usize {
    outcomes.iter().filter(|outcome| outcome.status == status).count()
}

fn ids(outcomes: &[Outcome]) -> Vec<&str> {
    outcomes.iter().map(|outcome| outcome.id.as_str()).collect()
}

/// Asserts one outcome a job, in order, each with moves that win that job's board.
#[track_caller]
fn assert_solved(jobs: &[Job], outcomes: &[Outcome]) {
    assert_eq!(ids(outcomes), Vec::from_iter(jobs.iter().map(|job| job.id.as_deref().unwrap())));
    for (job, outcome) in jobs.iter().zip(outcomes) {
        let expected = if job.time_limit_ms.is_some() { Status::Bounded } else { Status::Optimal };
        assert_eq!(outcome.status, expected, "{}: {:?}", outcome.id, outcome.error);
        let puzzle = Puzzle::new(&job.board).unwrap();
        assert!(Game::after(&puzzle, outcome.moves.as_ref().unwrap()).unwrap().is_won());
    }
}

/// A worker's JSON log lines with this message about this job.
fn events(worker: &Process, message: &str, id: &str) -> Vec<Value> {
    let log = worker.stderr();
    let events = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    events.filter(|event| event["message"] == message && event["job_id"] == id).collect()
}

#[track_caller]
fn wait_for_start(worker: &Process, id: &str) {
    worker.wait_for(&format!("the start of {id}"), || events(worker, "started", id).pop());
}

/// The status and text of `/readyz` or `/healthz`.
fn probe(worker: &Process, path: &str) -> (u16, String) {
    let response = http::get(&format!("{}{path}", worker.monitor_url())).unwrap();
    (response.status, response.body)
}

/// A virtual host, and a test's own way in to it.
struct Rig {
    runtime: Runtime,
    broker: queue::Broker,
    folder: tempfile::TempDir,
    vhost: Vhost,
}

impl Rig {
    fn new() -> Self {
        Self::on(Vhost::new())
    }

    fn on(vhost: Vhost) -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        Self {
            runtime,
            broker: queue::Broker::at(&vhost.url(), "test").unwrap(),
            folder: tempfile::tempdir().unwrap(),
            vhost,
        }
    }

    /// Starts a worker with one thread, and does not wait for it.
    fn start_worker(&self, arguments: &[&str]) -> Process {
        let settings = [("FLOODQ_THREADS", "1"), ("FLOODQ_LOG_FORMAT", "json"), ("FLOODQ_LOG_LEVEL", "debug")];
        Process::spawn(Program::Solver.on(&self.vhost).envs(settings).env("FLOODQ_RETRY_DELAY", "50ms").args(arguments))
    }

    fn worker(&self, arguments: &[&str]) -> Process {
        let worker = self.start_worker(arguments);
        worker.wait_until_ready();
        worker
    }

    fn floodq(&self, arguments: &[&str]) -> Process {
        Process::spawn(Program::Cli.on(&self.vhost).current_dir(self.folder.path()).args(arguments))
    }

    fn write(&self, name: &str, jobs: &[Job]) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::write(&path, json_lines(jobs)).unwrap();
        path
    }

    /// Starts `submit --wait --json` on a file of these jobs.
    fn submit(&self, jobs: &[Job], arguments: &[&str]) -> Process {
        self.write("jobs.jsonl", jobs);
        self.floodq(&[&["submit", "--wait", "--json", "jobs.jsonl"], arguments].concat())
    }

    fn with_channel<T>(&self, action: impl AsyncFnOnce(&Channel) -> T) -> T {
        self.runtime.block_on(async {
            // This declares the queues.
            self.broker.connect().await.unwrap().close().await;
            let connection = Connection::connect(&self.vhost.url(), Default::default()).await.unwrap();
            let result = action(&connection.create_channel().await.unwrap()).await;
            let _ = connection.close(200, "done".into()).await;
            result
        })
    }

    /// Deletes a queue, and declares it again at once.
    fn replace_queue(&self, name: &str) {
        self.with_channel(async |channel| {
            let session = self.broker.connect().await.unwrap();
            channel.queue_delete(name.into(), Default::default()).await.unwrap();
            session.declare_again().await.unwrap();
        });
    }

    fn depth(&self, queue: JobQueue) -> queue::Depth {
        self.runtime.block_on(async { self.broker.connect().await?.depth(queue.name()).await }).unwrap()
    }

    /// Publishes as another tool would, with none of floodq's headers.
    fn send_raw(&self, key: &str, messages: impl IntoIterator<Item = (Vec<u8>, BasicProperties)>) {
        self.with_channel(async |channel| {
            channel.confirm_select(ConfirmSelectOptions::default()).await.unwrap();
            let (options, mut confirms) = (BasicPublishOptions { mandatory: true, immediate: false }, Vec::new());
            for (body, properties) in messages {
                confirms
                    .push(channel.basic_publish(topology::JOBS.into(), key.into(), options, &body, properties).await);
            }
            for confirm in confirms {
                assert_eq!(confirm.unwrap().await.unwrap(), Confirmation::Ack(None));
            }
        });
    }

    fn send(&self, lane: Lane, jobs: &[Job]) {
        self.send_raw(lane.name(), jobs.iter().map(|job| (serde_json::to_vec(job).unwrap(), Default::default())));
    }

    fn send_pack(&self, jobs: &[Job]) {
        self.send_raw(topology::PACK_KEY, [(json_lines(jobs).into(), Default::default())]);
    }

    fn status(&self) -> Value {
        serde_json::from_str(&self.floodq(&["status", "--json"]).success()).unwrap()
    }

    fn results(&self, arguments: &[&str]) -> Vec<Outcome> {
        self.floodq(&[&["results", "--json"], arguments].concat()).outcomes()
    }

    fn purge(&self, queue: JobQueue) {
        self.with_channel(async |channel| channel.queue_purge(queue.name().into(), Default::default()).await.unwrap());
    }

    /// Both results logs, repeats included, once they answer `jobs` different jobs.
    #[track_caller]
    fn both_logs(&self, jobs: usize) -> Vec<Outcome> {
        self.runtime.block_on(async {
            let (mut log, mut outcomes) = (OutcomeLog::start(&self.broker, Default::default()), Vec::new());
            while let Some(message) = log.next_kept().await.unwrap() {
                outcomes.extend(message.outcomes());
            }
            while BTreeSet::from_iter(ids(&outcomes)).len() < jobs {
                let message = tokio::time::timeout(std::time::Duration::from_secs(120), log.next()).await;
                outcomes.extend(message.expect("more outcomes come").outcomes());
            }
            outcomes
        })
    }

    fn depths(&self) -> Depths {
        self.runtime.block_on(self.broker.depths()).unwrap()
    }

    #[track_caller]
    fn wait_for_depths(&self, wanted: impl Fn(Depths) -> bool) {
        wait_until("the queues to reach their depths", || wanted(self.depths()));
    }

    /// The whole results log, repeats included, once it answers `jobs` different jobs.
    #[track_caller]
    fn log(&self, jobs: usize) -> Vec<Outcome> {
        wait_for(&format!("outcomes of {jobs} jobs"), || {
            let outcomes: Vec<Outcome> = self.runtime.block_on(async {
                let (mut reader, mut outcomes) =
                    (OutcomeLog::only(&self.broker, Log::Single, Default::default()), Vec::new());
                while let Some(message) = reader.next_kept().await.unwrap() {
                    outcomes.extend(message.outcomes());
                }
                reader.close().await;
                outcomes
            });
            (BTreeSet::from_iter(ids(&outcomes)).len() >= jobs).then_some(outcomes)
        })
    }

    /// Drains `worker`, and asserts that nothing is left in any queue.
    #[track_caller]
    fn assert_empty_after(&self, worker: &Process) {
        self.wait_for_depths(|depths| depths.waiting() == 0);
        assert!(worker.terminate().success());
        assert_eq!(self.depths().dead, 0);
    }
}

//! Random submits, edits, retries, cancels, purges and kills, against a simple model of what a batch is.

use std::collections::BTreeMap;

use floodq_common::Board;
use serde_json::json;

use super::*;

const BATCHES: [&str; 2] = ["red", "blue"];
const FILES: [&str; 2] = ["a", "b"];
/// The id that a faulty worker crashes on.
const POISON: &str = "a1";

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Queued,
    QueuedAndCancelled,
    Answered(Status),
}

#[derive(Debug)]
struct ModelJob {
    id: String,
    board: Board,
    state: State,
}

/// An answered job's index, id, rows and status.
type Essence<'a> = (Option<u64>, &'a String, &'a Vec<String>, Status);

fn essence(outcomes: &[Outcome]) -> Vec<Essence<'_>> {
    outcomes.iter().map(|it| (it.index, &it.id, &it.board.as_ref().unwrap().rows, it.status)).collect()
}

struct Trial {
    rig: Rig,
    /// The address of a `floodq serve` that archives the broker's outcomes.
    server: String,
    random: fastrand::Rng,
    files: BTreeMap<&'static str, Vec<Job>>,
    /// Each batch is its ids in the order in which they were first sent, each with its latest board.
    batches: BTreeMap<&'static str, Vec<ModelJob>>,
}

impl Trial {
    fn new_job(&mut self, id: String) -> Job {
        Job { id: Some(id), ..quick(&self.random.u64(..).to_string()) }
    }

    fn edit_and_submit(&mut self, batch: &'static str) {
        let file = FILES[self.random.usize(..FILES.len())];
        let mut jobs = self.files.remove(file).unwrap_or_default();
        for job in &mut jobs {
            if self.random.u8(..3) == 0 {
                *job = self.new_job(job.id.clone().unwrap());
            }
        }
        for _ in 0..if jobs.is_empty() { 3 } else { self.random.usize(..2) } {
            jobs.push(self.new_job(format!("{file}{}", jobs.len())));
        }
        self.random.shuffle(&mut jobs);
        let name = format!("{file}.jsonl");
        self.rig.write(&name, &jobs);
        let mut arguments = vec!["submit", &name, "--batch", batch];
        arguments.extend(self.random.bool().then_some("--pack"));
        self.rig.floodq(&arguments).success();

        let members = self.batches.entry(batch).or_default();
        for job in &jobs {
            let new = ModelJob { id: job.id.clone().unwrap(), board: job.board.clone(), state: State::Queued };
            match members.iter_mut().find(|member| member.id == new.id) {
                Some(member) if member.board == new.board && member.state == State::Answered(Status::Optimal) => {}
                Some(member) => *member = new,
                None => members.push(new),
            }
        }
        self.files.insert(file, jobs);
    }

    fn cancel(&mut self, batch: &'static str) {
        let members = self.batches.get_mut(batch).unwrap();
        let id = self.random.bool().then(|| members[self.random.usize(..members.len())].id.clone());
        self.rig.floodq(&Vec::from_iter(["cancel", "--batch", batch].into_iter().chain(id.as_deref()))).success();
        for member in members.iter_mut().filter(|member| id.as_ref().is_none_or(|id| *id == member.id)) {
            if member.state == State::Queued {
                member.state = State::QueuedAndCancelled;
            }
        }
    }

    fn retry(&mut self, batch: &'static str, was_purged: bool) {
        self.rig.floodq(&["retry", "--batch", batch, "--status", "failed,cancelled"]).success();
        for member in self.batches.get_mut(batch).unwrap() {
            let is_lost = was_purged && member.state == State::QueuedAndCancelled;
            if is_lost || matches!(member.state, State::Answered(Status::Failed | Status::Cancelled)) {
                member.state = State::Queued;
            }
        }
    }

    fn purge_and_retry(&mut self) {
        for queue in JobQueue::REGULAR {
            self.rig.purge(queue);
        }
        for batch in Vec::from_iter(self.batches.keys().copied()) {
            self.retry(batch, true);
            self.solve(&[batch]);
        }
    }

    /// Lets workers answer what is queued for these batches. The first may be killed at any moment.
    fn solve(&mut self, batches: &[&'static str]) {
        let has_fault = self.random.bool();
        let arguments = ["--tries", "1", "--panic-on", if has_fault { POISON } else { "none" }];
        let follow = |batch| self.rig.floodq(&["results", "--batch", batch, "--follow", "--json"]);
        let followers = Vec::from_iter(batches.iter().copied().map(follow));
        if self.random.bool() {
            let victim = self.rig.worker(&arguments);
            std::thread::sleep(std::time::Duration::from_millis(self.random.u64(..30)));
            victim.kill();
        }
        let worker = self.rig.worker(&arguments);
        for (batch, follower) in batches.iter().zip(followers) {
            for member in self.batches.get_mut(batch).unwrap() {
                member.state = match member.state {
                    State::Queued if has_fault && member.id == POISON => State::Answered(Status::Failed),
                    State::Queued => State::Answered(Status::Optimal),
                    State::QueuedAndCancelled => State::Answered(Status::Cancelled),
                    answered @ State::Answered(_) => answered,
                };
            }
            self.compare(batch, &follower.outcomes());
        }
        // Jobs whose boards have been edited since may be left.
        let is_idle = || self.rig.depths().waiting() == 0 && worker.metrics().sum("floodq_jobs_running", &[]) == 0.0;
        wait_until("the queues to be empty", is_idle);
        assert!(worker.terminate().success());
        batches.iter().for_each(|batch| self.check_archive(batch));
    }

    /// The archive knows a job only by its outcomes, so it is compared when all are answered.
    fn check_archive(&self, batch: &str) {
        let get = |path: &str| http::get(&format!("{}/api/{path}", self.server)).unwrap().body;
        wait_until("the archive to equal the model", || {
            let export = get(&format!("export?batch={batch}&format=jsonl"));
            let outcomes = Vec::from_iter(export.lines().filter_map(|line| serde_json::from_str(line).ok()));
            essence(&outcomes) == self.answered(batch)
        });
        let size = self.batches[batch].len();
        wait_until("the archive to count the batch", || {
            let row =
                serde_json::from_str::<Value>(&get(&format!("batches?search={batch}"))).unwrap()["batches"][0].take();
            row["done"] == size && row["total"] == size
        });
    }

    fn answered(&self, batch: &str) -> Vec<Essence<'_>> {
        let jobs = self.batches[batch].iter().zip(0..);
        Vec::from_iter(jobs.filter_map(|(job, index)| match job.state {
            State::Answered(status) => Some((Some(index), &job.id, &job.board.rows, status)),
            _ => None,
        }))
    }

    fn compare(&self, batch: &str, outcomes: &[Outcome]) {
        assert_eq!(essence(outcomes), self.answered(batch), "batch {batch}");
    }

    fn check(&self) {
        let status = self.rig.floodq(&["status", "--json"]);
        let results = |batch| self.rig.floodq(&["results", "--batch", batch, "--json"]);
        let results = Vec::from_iter(self.batches.keys().copied().map(results));
        let status: Value = serde_json::from_str(&status.success()).unwrap();
        for ((&batch, jobs), results) in self.batches.iter().zip(results) {
            self.compare(batch, &results.outcomes());
            let is_optimal = |job: &ModelJob| job.state == State::Answered(Status::Optimal);
            assert_eq!(results.wait().success(), jobs.iter().all(is_optimal), "{}", results.stderr());
            let done = jobs.iter().filter(|job| matches!(job.state, State::Answered(_))).count();
            let row = status["batches"].as_array().unwrap().iter().find(|row| row["name"] == batch).unwrap();
            assert_eq!(json!([row["done"], row["total"], row["all_sent"]]), json!([done, jobs.len(), true]), "{batch}");
        }
    }
}

/// `FLOODQ_MODEL_SEED` and `FLOODQ_MODEL_STEPS` choose another run.
#[test]
fn results_status_and_the_archive_always_equal_a_simple_model() {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let random = fastrand::Rng::with_seed(setting("FLOODQ_MODEL_SEED", 1));
    let rig = Rig::new();
    let serve = rig.floodq(&[
        "serve",
        "--no-token",
        "--listen",
        "127.0.0.1:0",
        "--data-dir",
        "archive",
        "--amqp-url",
        &rig.vhost.url(),
    ]);
    let server = serve.wait_for("the address", || serve.stdout().strip_suffix("/\n").map(String::from));
    let mut trial = Trial { rig, server, random, files: BTreeMap::new(), batches: BTreeMap::new() };
    for step in 0..setting("FLOODQ_MODEL_STEPS", 20) {
        let batch = BATCHES[trial.random.usize(..BATCHES.len())];
        let choice = if trial.batches.contains_key(batch) { trial.random.u8(..12) } else { 0 };
        println!("step {step}: choice {choice} for batch {batch}");
        let has_queued = trial.batches.values().flatten().any(|job| !matches!(job.state, State::Answered(_)));
        match choice {
            0..4 => trial.edit_and_submit(batch),
            4..6 => trial.cancel(batch),
            6..8 => trial.retry(batch, false),
            8 if has_queued => trial.purge_and_retry(),
            _ => trial.solve(&Vec::from_iter(trial.batches.keys().copied())),
        }
        trial.check();
    }
}

//! Long runs: one in which things keep dying, and one that watches memory.

use std::io::{BufWriter, Write};
use std::process::{ChildStdin, Stdio};
use std::sync::mpsc;
use std::time::Instant;

use anyhow::{Context, ensure};
use floodq_common::{Game, Job, Outcome, Puzzle, Status};
use floodq_queue::{JobQueue, Lane, topology};
use floodq_solver::Solver;
use floodq_tests::{Broker, Process, Program, Vhost, peak_memory_of, wait_for};
use serde_json::Value;

use crate::archive::{Archive, Run, worker};

const NODES: usize = 3;
const WORKERS: usize = 3;

/// Checks that `outcome` answers the job at `place`, with winning moves, as few as a local search finds.
fn check(place: usize, job: Job, outcome: &Outcome) -> anyhow::Result<()> {
    ensure!(outcome.index == Some(place as u64), "line {place} is the outcome of board {:?}", outcome.index);
    ensure!(outcome.status == Status::Optimal, "board {place} is {}: {:?}", outcome.status, outcome.error);
    let (puzzle, moves) = (Puzzle::new(&job.board)?, outcome.moves.as_deref().unwrap_or_default());
    ensure!(Game::after(&puzzle, moves)?.is_won(), "the moves of board {place} do not win");
    ensure!(Solver::new().solve(&puzzle)?.moves.len() == moves.len(), "board {place} has the wrong length");
    Ok(())
}

/// Three nodes, and workers that each know all of them.
struct Cluster {
    workers: Vec<Process>,
    vhost: Vhost,
    broker: Broker,
}

impl Cluster {
    /// Every node's URL, from `first` on, so that the programs spread over the nodes.
    fn urls(&self, first: usize) -> String {
        let mut urls = self.vhost.urls();
        urls.rotate_left(first % NODES);
        urls.join(",")
    }

    fn start_worker(&self, number: usize) -> Process {
        Process::spawn(Program::Solver.command().args(["--threads", "1"]).env("FLOODQ_AMQP_URL", self.urls(number)))
    }

    fn kill_worker(&mut self, number: usize) -> anyhow::Result<String> {
        ensure!(self.workers[number].status().is_none(), "worker {number} ended by itself");
        self.workers[number] = self.start_worker(number);
        Ok(format!("worker {number}"))
    }

    /// Kills the node that leads `queue`, and brings it back.
    fn kill_leader(&mut self, queue: &str) -> String {
        let node = wait_for("the queue to have a leader", || {
            let response = self.vhost.api("GET", &format!("queues/{}/{queue}", self.vhost.name()), None);
            let queue: Value = serde_json::from_str(&response.body).ok()?;
            // A stream may be listed with no `leader`, and then its `node` is that of its writer.
            let leader = queue["leader"].as_str().or(queue["node"].as_str())?;
            (0..NODES).find(|&node| leader == self.broker.node_name(node))
        });
        self.broker.kill(node);
        self.broker.restart(node);
        format!("node {node}, the leader of {queue}")
    }
}

/// Writes one part of the jobs, and another at each message. Otherwise the workers would finish the batch while the
/// first node restarts, and later kills would hit nothing.
fn feed_in_parts(input: ChildStdin, jobs: impl Iterator<Item = Job> + Send + 'static, part: usize) -> mpsc::Sender<()> {
    let (next_part, wanted) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = BufWriter::new(input);
        for (place, job) in jobs.enumerate() {
            if place > 0 && place % part == 0 {
                input.flush()?;
                wanted.recv()?;
            }
            serde_json::to_writer(&mut input, &job)?;
            writeln!(input)?;
        }
        anyhow::Ok(input.flush()?)
    });
    next_part
}

pub fn soak(boards: usize, kills: usize, seed: u64, pack: bool) -> anyhow::Result<()> {
    let (archive, broker) = (Archive::new(boards, 10, 5, seed)?, Broker::cluster(NODES, ""));
    let mut cluster = Cluster { workers: Vec::new(), vhost: broker.vhost(), broker };
    cluster.workers = (0..WORKERS).map(|number| cluster.start_worker(number)).collect();
    cluster.workers.iter().for_each(Process::wait_until_ready);
    let mut submit = Program::Cli.command();
    submit
        .args(["submit", "--wait"])
        .args(pack.then_some("--pack"))
        .env("FLOODQ_AMQP_URL", cluster.urls(0))
        .stdin(Stdio::piped());
    let mut run = Run::start(&mut submit, "-".as_ref())?;
    let part = boards.div_ceil(kills.max(1)).max(10);
    let next_part = feed_in_parts(run.stdin().context("no pipe")?, archive.jobs(), part);

    let (mut random, began, mut kill_at) = (fastrand::Rng::with_seed(seed), Instant::now(), 0);
    // The peak bytes of any worker and of the sender: over the first part, and over all.
    let (mut early, mut peaks) = ([0; 2], [0; 2]);
    for (place, job) in archive.jobs().enumerate() {
        check(place, job, &run.next_outcome()?)?;
        if place % 1000 == 0 {
            let now = [cluster.workers.iter().filter_map(Process::peak_memory).max(), peak_memory_of(run.id())];
            peaks = [0, 1].map(|which| peaks[which].max(now[which].unwrap_or(0)));
            early = if place < part { peaks } else { early };
        }
        if place % part == 0 {
            kill_at = place + random.usize(..part / 2);
        } else if place % part == part * 3 / 4 {
            let _ = next_part.send(());
        }
        if place == kill_at && kills > 0 {
            let victim = match random.u8(..4) {
                0 => {
                    cluster.kill_leader(if pack { JobQueue::Packs.name() } else { JobQueue::Single(Lane::Bulk).name() })
                }
                1 => cluster.kill_leader(if pack { topology::PACK_RESULTS_LOG } else { topology::RESULTS_LOG }),
                _ => cluster.kill_worker(random.usize(..WORKERS))?,
            };
            println!("{:>6.1} s, board {place}: killed {victim}", began.elapsed().as_secs_f64());
        }
    }
    ensure!(run.finish()? == 0, "more outcomes were shown than boards sent");
    println!("{boards} boards in {:.1} s: none lost, wrong or shown twice", began.elapsed().as_secs_f64());
    for (name, (early, peak)) in ["a worker", "submit"].into_iter().zip(early.into_iter().zip(peaks)) {
        println!(
            "peak memory of {name}: {} MB after {part} boards, {} MB at the end",
            early / 1_000_000,
            peak / 1_000_000
        );
        ensure!(peak <= 2 * early, "the target is twice");
    }
    Ok(())
}

/// The peak bytes of the worker and of the submitter, over one batch.
fn peaks(boards: usize, pack: bool) -> anyhow::Result<[u64; 2]> {
    let (vhost, archive) = (Vhost::new(), Archive::new(boards, 10, 5, 1)?);
    let worker = worker(&vhost, &[]);
    let (mut run, mut submitter) = (Run::submit_as(&vhost, archive.path(), pack)?, None);
    for place in 0..boards {
        ensure!(run.next_outcome()?.index == Some(place as u64), "board {place} is out of order");
        // The figure goes with the process, so it is read as long as it can be.
        if place % 100 == 0 {
            submitter = peak_memory_of(run.id()).or(submitter);
        }
    }
    run.finish()?;
    let peaks = [worker.peak_memory(), submitter].map(|peak| peak.context("memory is only measured on Linux"));
    let [worker, submitter] = peaks;
    let peaks = [worker?, submitter?];
    println!("{boards} boards: worker {:.1} MB, submit {:.1} MB", peaks[0] as f64 / 1e6, peaks[1] as f64 / 1e6);
    Ok(peaks)
}

pub fn memory(boards: usize, pack: bool) -> anyhow::Result<()> {
    let (small, large) = (peaks(boards, pack)?, peaks(10 * boards, pack)?);
    ensure!(small.into_iter().zip(large).all(|(small, large)| large <= 2 * small), "the target is twice");
    Ok(())
}

//! The benchmarks of single jobs. Each comparison alternates its two sides in one run, and takes the median of the rounds.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use floodq_queue::{Broker, Message};
use floodq_solver::Solver;
use floodq_tests::{Process, Program, Vhost, wait_until};
use tokio::runtime::Runtime;

use crate::archive::{Archive, Run, worker};
use crate::bare;

const LATENCY_SAMPLES: u64 = 10;

fn timed<T>(work: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<(T, f64)> {
    let began = Instant::now();
    Ok((work()?, began.elapsed().as_secs_f64()))
}

/// Times the whole `submit --wait` command, against a new worker whose cache cannot help.
fn through_queue(file: &Path) -> anyhow::Result<(usize, f64)> {
    let vhost = Vhost::new();
    let _worker = worker(&vhost, &["--cache-size", "0"]);
    // The very first command on a broker spends a third of a second making sure that its streams are empty.
    Run::submit(&vhost, Archive::new(1, 3, 3, 0)?.path())?.finish()?;
    timed(|| Run::submit(&vhost, file)?.finish())
}

/// Compares floodq's queue with a `baseline`, which gives its boards and seconds.
fn compare(
    file: &Path,
    rounds: usize,
    target: f64,
    name: &str,
    baseline: impl Fn() -> anyhow::Result<(usize, f64)>,
) -> anyhow::Result<()> {
    let mut ratios = Vec::new();
    for _ in 0..rounds {
        let ((boards, theirs), (answered, ours)) = (baseline()?, through_queue(file)?);
        ensure!(answered == boards, "{answered} outcomes for {boards} boards");
        let rate = |seconds: f64| boards as f64 / seconds;
        println!("{name} {theirs:.2} s ({:.0} boards/s), queue {ours:.2} s ({:.0} boards/s)", rate(theirs), rate(ours));
        ratios.push(theirs / ours);
    }
    ratios.sort_by(f64::total_cmp);
    let median = *ratios.get(rounds / 2).context("no rounds")?;
    println!("the queue runs at {:.0}% of the speed of {name}", median * 100.0);
    ensure!(median >= target, "the target is {:.0}%", target * 100.0);
    Ok(())
}

pub fn throughput(file: Option<PathBuf>, boards: usize, rounds: usize) -> anyhow::Result<()> {
    let generated = Archive::new(boards, 14, 8, 1)?;
    let file = file.as_deref().unwrap_or(generated.path());
    compare(file, rounds, 0.7, "floodq solve", || {
        let mut solve = Program::Cli.command();
        timed(|| Run::start(solve.arg("solve"), file)?.finish())
    })
}

pub fn overhead(boards: usize, rounds: usize) -> anyhow::Result<()> {
    let (archive, runtime) = (Archive::new(boards, 3, 3, 1)?, Runtime::new()?);
    let mut job = archive.jobs().next().context("no boards")?;
    job.id = Some(archive.path().display().to_string());
    job.batch = Some("batch-00000000".into());
    job.index = Some(0);
    let (job, outcome) = (Message::encode(&job), Message::encode(&Solver::new().run(job)));
    compare(archive.path(), rounds, 0.5, "the bare loop", || {
        let vhost = Vhost::new();
        let bare = runtime.block_on(bare::Loop::open(&vhost.url()))?;
        timed(|| runtime.block_on(bare.run(boards, job.clone(), outcome.clone())).map(|()| boards))
    })
}

pub fn query(later: usize) -> anyhow::Result<()> {
    let vhost = Vhost::new();
    let _worker = worker(&vhost, &[]);
    let small = Archive::new(20, 5, 4, 1)?;
    Run::start(Program::Cli.on(&vhost).args(["submit", "--wait", "--pack", "--batch", "small"]), small.path())?
        .finish()?;
    let time_results = || {
        let mut results = Program::Cli.on(&vhost);
        results.args(["results", "--json", "--batch", "small"]);
        let (printed, seconds) = timed(|| Ok(Process::spawn(&mut results).outcomes().len()))?;
        ensure!(printed == small.count, "{printed} outcomes for {} boards", small.count);
        Ok(seconds)
    };
    let before = time_results()?;
    Run::submit_as(&vhost, Archive::new(later, 5, 4, 2)?.path(), true)?.finish()?;
    let after = time_results()?;
    println!("`floodq results` for 20 boards took {before:.3} s, and {after:.3} s after {later} later ones");
    ensure!(after <= 2.0 * before, "the target is at most twice as long");
    Ok(())
}

pub fn latency(backlog: usize) -> anyhow::Result<()> {
    let (vhost, archive, runtime) = (Vhost::new(), Archive::new(backlog, 10, 5, 1)?, Runtime::new()?);
    let broker = Broker::at(&vhost.url(), "latency")?;
    Run::start(Program::Cli.on(&vhost).arg("submit"), archive.path())?.finish()?;
    let worker = worker(&vhost, &[]);
    wait_until("the worker to be busy", || worker.metrics().sum("floodq_outcomes_total", &[]) > 0.0);
    let mut times = Vec::new();
    for seed in 0..LATENCY_SAMPLES {
        let board = Archive::new(1, 10, 5, 2 + seed)?;
        let (_, seconds) = timed(|| Run::submit(&vhost, board.path())?.finish())?;
        let waiting = runtime.block_on(broker.depths())?.bulk;
        if waiting == 0 {
            break;
        }
        println!("`floodq submit --wait` took {seconds:.3} s from start to end, and {waiting} bulk jobs still waited");
        times.push(Duration::from_secs_f64(seconds));
    }
    times.sort();
    let slowest = *times.last().context("the backlog was gone before one job was timed: make it longer")?;
    println!("median {:.3?}, slowest {slowest:.3?}", times[times.len() / 2]);
    ensure!(slowest <= Duration::from_secs(1), "the target is 1 s");
    Ok(())
}

//! The benchmark of packs. It compares CPU times, which tell how far a fleet scales even on a machine of two cores.

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use floodq_common::puzzle::RandomBoards;
use floodq_common::{Algorithm, Job};
use floodq_tests::{Broker, Program};

use crate::archive::{Archive, Run, worker, write_jobs};

/// Linux counts CPU time in hundredths of a second.
const TICKS_A_SECOND: f64 = 100.0;
const SETTLE_TIME: Duration = Duration::from_secs(10);
const SLOW_BOARD: Duration = Duration::from_secs(2);

/// The sum of two neighboring fields of `/proc/PID/stat`, counted from 1, in seconds.
fn stat_seconds(process: &str, field: usize) -> anyhow::Result<f64> {
    let stat =
        std::fs::read_to_string(format!("/proc/{process}/stat")).context("CPU time is only measured on Linux")?;
    let after_name = stat.rsplit_once(") ").context("no process name")?.1;
    Ok(after_name.split(' ').skip(field - 3).take(2).map(str::parse::<f64>).sum::<Result<f64, _>>()? / TICKS_A_SECOND)
}

/// The user and system time of a running process.
fn cpu_of(process: impl ToString) -> anyhow::Result<f64> {
    stat_seconds(&process.to_string(), 14)
}

/// The user and system time of a whole run of `floodq`, which must print `boards` outcomes.
fn cpu_of_run(run: Run, boards: usize) -> anyhow::Result<f64> {
    let of_children = || stat_seconds("self", 16);
    let (before, printed) = (of_children()?, run.finish()?);
    ensure!(printed == boards, "{printed} outcomes for {boards} boards");
    Ok(of_children()? - before)
}

/// The microseconds of CPU that a board costs the broker, the worker and `submit --wait --json`.
fn costs(broker: &Broker, archive: &Archive, pack: bool) -> anyhow::Result<[f64; 3]> {
    let broker_id = broker.ctl(0, &["eval", "list_to_integer(os:getpid())."]).trim().to_owned();
    let vhost = broker.vhost();
    let worker = worker(&vhost, &[]);
    // What the worker and the broker do as they start is no cost of a board.
    std::thread::sleep(SETTLE_TIME);
    // A new broker loads its code as it is first used, which a running one has long done.
    Run::submit_as(&vhost, Archive::new(100, 14, 6, 3)?.path(), pack)?.finish()?;
    let before = [cpu_of(&broker_id)?, cpu_of(worker.id())?];
    let submit = cpu_of_run(Run::submit_as(&vhost, archive.path(), pack)?, archive.count)?;
    let seconds = [cpu_of(&broker_id)? - before[0], cpu_of(worker.id())? - before[1], submit];
    Ok(seconds.map(|seconds| seconds * 1e6 / archive.count as f64))
}

/// How long two workers of one thread take over an archive with slow boards, against a perfect split of their work.
///
/// Returns whether the difference is within what the last slow board, which only one of them can solve, explains.
fn stay_busy(broker: &Broker, boards: usize) -> anyhow::Result<bool> {
    let (archive, mut random) = (Archive::new(boards, 14, 6, 2)?, fastrand::Rng::with_seed(1));
    let (mut jobs, slow_boards) = (Vec::from_iter(archive.jobs()), boards.div_ceil(1000));
    for (place, board) in
        random.choose_multiple(0..boards, slow_boards).into_iter().zip(RandomBoards::new(40, 40, 10, 1)?)
    {
        jobs[place] = Job::new(board);
        jobs[place].algorithm = Some(Algorithm::Ida);
        jobs[place].time_limit_ms = Some(SLOW_BOARD.as_millis() as u64);
    }
    write_jobs(archive.path(), jobs.into_iter())?;
    let vhost = broker.vhost();
    let workers = [(); 2].map(|()| worker(&vhost, &["--threads", "1"]));
    let began = Instant::now();
    cpu_of_run(Run::submit_as(&vhost, archive.path(), true)?, boards)?;
    let seconds = began.elapsed().as_secs_f64();
    let solving = workers.map(|worker| worker.metrics().sum("floodq_solve_duration_seconds_sum", &[]));
    let [first, second] = solving.map(|solving| 100.0 * solving / seconds);
    println!(
        "{boards} boards, {slow_boards} of which take {SLOW_BOARD:?}: {seconds:.1} s, in which the two workers were \
         solving {first:.0}% and {second:.0}% of the time"
    );
    Ok(seconds <= 1.1 * (solving[0] + solving[1]) / 2.0 + SLOW_BOARD.as_secs_f64())
}

pub fn run(boards: usize) -> anyhow::Result<()> {
    // This is RabbitMQ's default. The tests' brokers gather statistics five times as often.
    let broker = Broker::with_config("collect_statistics_interval = 5000");
    let archive = Archive::new(boards, 14, 6, 1)?;
    // The first use of a program may build it, which must not count as its time.
    [Program::Cli, Program::Solver].into_iter().for_each(|program| drop(program.path()));
    let local =
        cpu_of_run(Run::start(Program::Cli.command().arg("solve"), archive.path())?, boards)? * 1e6 / boards as f64;
    println!("CPU a board, in microseconds: floodq solve {local:.1}");
    let show = |name: &str, [broker, worker, submit]: [f64; 3]| {
        let ratios = [worker / broker, worker / submit, (broker + worker + submit) / local];
        println!(
            "{name}: broker {broker:.1}, worker {worker:.1}, submit {submit:.1}. A broker core feeds {:.1} worker cores \
             and a sender {:.1}, and all three take {:.2} times the CPU of floodq solve",
            ratios[0], ratios[1], ratios[2]
        );
        ratios
    };
    let [by_broker, by_sender, in_all] = show("packs", costs(&broker, &archive, true)?);
    show("single jobs (a tenth as many)", costs(&broker, &Archive::new(boards.div_ceil(10), 14, 6, 1)?, false)?);
    let targets = [
        (by_broker >= 60.0, "a broker core feeds 60 worker cores"),
        (by_sender >= 8.0, "a sender feeds 8"),
        (in_all <= 1.2, "at most 1.2 times the CPU"),
        (stay_busy(&broker, boards.div_ceil(5))?, "both workers are busy to the end"),
    ];
    let missed = Vec::from_iter(targets.into_iter().filter(|&(is_met, _)| !is_met).map(|(_, target)| target));
    ensure!(missed.is_empty(), "missed: {}", missed.join("; "));
    Ok(())
}

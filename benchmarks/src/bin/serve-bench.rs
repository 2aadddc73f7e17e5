//! Measures `floodq serve` on loopback, and checks after a SIGKILL that it lost nothing.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Parser;
use floodq_common::puzzle::RandomBoards;
use floodq_common::{Game, Outcome, Puzzle, Status};
use floodq_tests::{Process, Program, Vhost, http, wait_until};
use serde_json::json;
use tempfile::TempDir;

const BOARDS_PER_FILE: usize = 5000;
/// The two servers take turns, so that a drift in the speed of the machine falls on both.
const ROUNDS: usize = 3;

/// Sends `floodq serve` different 10x10 boards of 5 colors with `wait`, and prints requests a second and latencies.
///
/// It sends them to a server that syncs its archive and to one with --no-sync, in turns, and prints the ratio.
#[derive(Parser)]
struct Arguments {
    /// The boards to send to each server
    #[arg(long, default_value_t = 30_000)]
    requests: usize,
    /// The callers, each with one connection and one request at a time
    #[arg(long, default_value_t = 16)]
    connections: usize,
    /// Solve on a worker behind a private RabbitMQ
    #[arg(long)]
    broker: bool,
    /// Fill the archive with this many outcomes first, and time listings
    #[arg(long, value_name = "OUTCOMES", default_value_t = 0)]
    archive: usize,
    /// Instead, solve this many packed 14x14 boards on a worker, and compare the CPU time of archiving them with that
    #[arg(long, value_name = "BOARDS")]
    archive_cpu: Option<usize>,
    /// Keep the archives in this folder. A sync costs nothing where the folder is in memory, as /tmp often is
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    disk: PathBuf,
}

/// A server with an archive of its own, and with a worker of its own if it has a broker.
struct Subject {
    name: &'static str,
    flags: &'static [&'static str],
    server: Process,
    url: String,
    _worker: Option<Process>,
    vhost: Option<Vhost>,
    folder: TempDir,
    seconds: f64,
}

impl Subject {
    fn new(name: &'static str, flags: &'static [&'static str], arguments: &Arguments) -> Self {
        let folder = tempfile::tempdir_in(&arguments.disk).expect("the folder of --disk takes new folders");
        let vhost = arguments.broker.then(Vhost::new);
        let _worker = vhost.as_ref().map(|vhost| Process::spawn(&mut Program::Solver.on(vhost)));
        if let Some(worker) = &_worker {
            worker.wait_until_ready();
        }
        let (server, url) = start(folder.path(), vhost.as_ref(), flags);
        Self { name, flags, server, url, _worker, vhost, folder, seconds: 0.0 }
    }
}

fn main() {
    let arguments = Arguments::parse();
    if let Some(boards) = arguments.archive_cpu {
        return measure_archiving(boards, &arguments.disk);
    }
    let Arguments { requests, connections, archive, .. } = arguments;
    let mut subjects = [Subject::new("synced", &[], &arguments), Subject::new("--no-sync", &["--no-sync"], &arguments)];
    println!("{:<44}{:>12}{:>10}{:>10}", "", "requests/s", "p50 ms", "p99 ms");

    if archive > 0 {
        let first = BOARDS_PER_FILE.min(archive);
        for subject in &subjects {
            fill(&subject.url, first, "first");
        }
        time_listings(&subjects[0].url, first);
        for done in (first..archive).step_by(BOARDS_PER_FILE) {
            for subject in &subjects {
                fill(&subject.url, BOARDS_PER_FILE.min(archive - done), "rest");
            }
        }
        time_listings(&subjects[0].url, archive);
    }

    let health = format!("{}/healthz", subjects[0].url);
    measure("GET /healthz, for comparison", connections, requests, |agent, _| agent.get(&health).call());
    let boards = RandomBoards::new(10, 10, 5, 1).expect("the size is allowed").take(requests);
    let jobs = Vec::from_iter(boards.map(|board| json!({"board": board, "batch": "timed"}).to_string()));
    for jobs in jobs.chunks(requests.div_ceil(ROUNDS)) {
        for subject in &mut subjects {
            let (name, submit) =
                (format!("POST /api/jobs?wait, {}", subject.name), format!("{}/api/jobs?wait=60s", subject.url));
            let began = Instant::now();
            let answers = measure(&name, connections, jobs.len(), |agent, n| agent.post(&submit).send(&jobs[n]));
            subject.seconds += began.elapsed().as_secs_f64();
            for answer in &answers {
                check(answer);
            }
        }
    }
    let [synced, unsynced] = [0, 1].map(|which| requests as f64 / subjects[which].seconds);
    println!("synced {synced:.0} requests/s, --no-sync {unsynced:.0}: a ratio of {:.2}", synced / unsynced);

    for subject in subjects {
        subject.server.kill();
        let (_server, url) = start(subject.folder.path(), subject.vhost.as_ref(), subject.flags);
        let kept = count(&url, "batch=timed&status=optimal");
        println!("{}: {kept} of {requests} outcomes are in the archive after SIGKILL", subject.name);
        assert_eq!(kept, requests);
    }
}

/// The server starts once all is solved, so that it does nothing but archive.
fn measure_archiving(count: usize, disk: &Path) {
    let (vhost, folder) = (Vhost::new(), tempfile::tempdir_in(disk).expect("the folder of --disk takes new folders"));
    let boards = RandomBoards::new(14, 14, 6, 1).expect("the size is allowed").take(count);
    let file: String = boards.map(|board| board.rows.concat() + "\n").collect();
    std::fs::write(folder.path().join("boards.txt"), file).expect("the boards are written");

    let worker = Process::spawn(&mut Program::Solver.on(&vhost));
    worker.wait_until_ready();
    let mut submit = Program::Cli.on(&vhost);
    submit.current_dir(&folder).args(["submit", "--wait", "--pack", "--batch", "first", "boards.txt"]);
    assert!(submit.stdout(std::process::Stdio::null()).status().is_ok_and(|status| status.success()));
    let solving = cpu_seconds(&worker);
    drop(worker);

    let (server, url) = start(&folder.path().join("data"), Some(&vhost), &[]);
    wait_until("every outcome to be archived", || {
        std::thread::sleep(Duration::from_millis(200));
        server.metrics().sum("floodq_web_outcomes_total", &[]) == count as f64
    });
    let archiving = cpu_seconds(&server);
    let [solving_each, archiving_each] = [solving, archiving].map(|seconds| seconds * 1e6 / count as f64);
    println!("a worker takes {solving_each:.1} us a board, and the server {archiving_each:.1} us");
    println!("one core of the server archives what {:.1} cores solve", solving / archiving);

    println!("{:<44}{:>12}{:>10}{:>10}", "", "requests/s", "p50 ms", "p99 ms");
    time_listings(&url, count);
    for format in ["csv", "jsonl"] {
        let (address, began) = (format!("{url}/api/export?batch=first&format={format}"), Instant::now());
        let body = ureq::Agent::config_builder().proxy(None).build().new_agent().get(address).call();
        let mut body = body.expect("the server answers").into_body().into_reader();
        std::io::copy(&mut body, &mut std::io::sink()).expect("the export is whole");
        println!("the export as {format} takes {:.2} s", began.elapsed().as_secs_f64());
    }
    server.terminate();
    let bytes = folder.path().join("data/archive.sqlite").metadata().expect("there is an archive").len();
    println!("an outcome takes {} bytes", bytes / count as u64);
}

/// The user and system time so far. Linux counts it in hundredths of a second.
fn cpu_seconds(process: &Process) -> f64 {
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", process.id())).expect("this is Linux");
    stat.split(' ').skip(13).take(2).filter_map(|ticks| ticks.parse::<f64>().ok()).sum::<f64>() / 100.0
}

fn start(folder: &Path, vhost: Option<&Vhost>, flags: &[&str]) -> (Process, String) {
    let mut command = vhost.map_or_else(|| Program::Cli.command(), |vhost| Program::Cli.on(vhost));
    let server = Process::spawn(
        command.args(["serve", "--no-token", "--listen", "127.0.0.1:0", "--data-dir"]).arg(folder).args(flags),
    );
    server.wait_until_ready();
    let url = server.monitor_url();
    (server, url)
}

type Sent = Result<ureq::http::Response<ureq::Body>, ureq::Error>;

/// Makes `total` requests, prints one line of figures, and gives the answers' bodies.
fn measure(
    name: &str,
    connections: usize,
    total: usize,
    send: impl Fn(&ureq::Agent, usize) -> Sent + Sync,
) -> Vec<String> {
    let call = |caller: usize| {
        let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
        let timed = |number| {
            let began = Instant::now();
            let body = send(&agent, number).and_then(|response| response.into_body().read_to_string());
            (began.elapsed(), body.expect("the server answers with 2xx"))
        };
        Vec::from_iter((caller..total).step_by(connections).map(timed))
    };
    let began = Instant::now();
    let (mut times, bodies): (Vec<Duration>, Vec<String>) = std::thread::scope(|scope| {
        let callers = Vec::from_iter((0..connections).map(|caller| scope.spawn(move || call(caller))));
        callers.into_iter().flat_map(|caller| caller.join().expect("every request is answered")).unzip()
    });
    let rate = total as f64 / began.elapsed().as_secs_f64();
    times.sort();
    let percentile = |percent: usize| times[(total * percent).div_ceil(100) - 1].as_secs_f64() * 1e3;
    println!("{name:<44}{rate:>12.0}{:>10.2}{:>10.2}", percentile(50), percentile(99));
    bodies
}

fn check(answer: &str) {
    let outcome: Outcome = serde_json::from_str(answer).expect("the answer is an outcome");
    let puzzle = Puzzle::new(&outcome.board.unwrap_or_default()).expect("the outcome has its board");
    let wins = Game::after(&puzzle, &outcome.moves.unwrap_or_default()).is_ok_and(|game| game.is_won());
    assert!(wins && outcome.status == Status::Optimal, "{answer}");
}

fn fill(url: &str, boards: usize, batch: &str) {
    let boards = RandomBoards::new(10, 10, 5, fastrand::u64(..)).expect("the size is allowed").take(boards);
    let file: String = boards.map(|board| board.rows.join("\n") + "\n\n").collect();
    let response = http::request("POST", &format!("{url}/api/jobs?wait=2m&batch={batch}"), &[], file);
    assert_eq!(response.expect("the server answers").status, 200);
}

fn time_listings(url: &str, size: usize) {
    let indexed = ["", "batch=first", "status=failed", "until=2020-01-01"].map(|filter| (filter, 200));
    for (filter, times) in indexed.into_iter().chain([("sort=seconds", 3), ("search=nothing", 3)]) {
        let address = format!("{url}/api/jobs?{filter}");
        measure(&format!("list among {size} {filter}"), 1, times, |agent, _| agent.get(&address).call());
    }
}

fn count(url: &str, filter: &str) -> usize {
    let (mut count, mut cursor) = (0, String::new());
    loop {
        let page =
            http::get(&format!("{url}/api/jobs?limit=1000&{filter}{cursor}")).expect("the server answers").json();
        count += page["jobs"].as_array().map_or(0, Vec::len);
        let Some(next) = page["next"].as_str() else { return count };
        cursor = format!("&cursor={next}");
    }
}

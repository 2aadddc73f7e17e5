//! The metrics and logs of the three services, and the commands that talk to the broker.

use floodq_common::Job;
use floodq_tests::{Metrics, Process, Program, Vhost, http};

use super::commands::{Output, run};
use super::facts::Facts;
use super::{fixture, serve};

/// Adds each metric's type, the names of its labels, and a histogram's buckets.
fn add_metrics(facts: &mut Facts, program: &str, metrics: &Metrics) {
    let heading = format!("metrics of {program}");
    for line in metrics.0.lines().filter(|line| line.contains("floodq_")) {
        if let Some(name_and_type) = line.strip_prefix("# TYPE ") {
            facts.add(&heading, name_and_type);
        } else if let Some((name, labels)) = line.split_once('{').filter(|_| !line.starts_with('#')) {
            for (label, value) in labels.split("\",").filter_map(|pair| pair.split_once("=\"")) {
                let value = value.split('"').next().unwrap();
                let varies = ["version", "vector_path"].contains(&label);
                facts.add(&heading, format!("{name} has {label}={}", if varies { "..." } else { value }));
            }
        }
    }
}

#[test]
fn services_keep_their_metrics_and_remote_commands_their_output() {
    let (vhost, folder, mut facts) = (Vhost::new(), tempfile::tempdir().unwrap(), Facts::default());
    let settings = [("FLOODQ_LOG_FORMAT", "json"), ("FLOODQ_THREADS", "1"), ("FLOODQ_TRIES", "1")];
    let worker = Process::spawn(Program::Solver.on(&vhost).envs(settings).args(["--panic-on", "doomed"]));
    worker.wait_until_ready();
    for (arguments, output) in [
        ("submit jobs.jsonl --wait --json --batch night --priority bulk", Output::Json),
        ("submit board.png --wait --json --algorithm greedy", Output::JsonTypes),
        ("submit doomed.json --wait --json --batch doomed", Output::Json),
        ("submit board.txt --batch later", Output::Exact),
        ("results --batch later --follow --json", Output::Json),
        ("results --batch night --csv", Output::Csv),
        ("status --json", Output::JsonTypes),
        ("dead list --json", Output::Json),
        ("dead purge", Output::Prose),
        ("cancel --batch night", Output::Prose),
        ("cancel", Output::Prose),
    ] {
        run(&mut facts, Program::Cli.on(&vhost), arguments, output);
    }

    let scraper_in = |state: &str| {
        let mut scraper = Program::Scraper.on(&vhost);
        scraper.env("FLOODQ_STATE_DIR", folder.path().join(state)).env("FLOODQ_PUBLISH_TIMEOUT", "2m");
        scraper
    };
    run(&mut facts, scraper_in("once"), "board.png", Output::Prose);
    run(&mut facts, scraper_in("once"), "missing.png --retries 0", Output::Prose);
    let scraper = Process::spawn(scraper_in("hourly").arg(fixture("board.png")).args(["--every", "1h"]));
    scraper.wait_for("a board", || (scraper.metrics().sum("floodq_scraper_published_total", &[]) > 0.0).then_some(()));

    let (server, url) = serve(Program::Cli.on(&vhost), &folder.path().join("archive"), &[]);
    let job = r#"{"id": "logged", "board": {"rows": ["ab"]}}"#;
    assert_eq!(http::request("POST", &format!("{url}/api/jobs?wait=2m"), &[], job).unwrap().status, 200);

    add_metrics(&mut facts, "floodq-solver", &worker.metrics());
    add_metrics(&mut facts, "floodq-scraper", &scraper.metrics());
    add_metrics(&mut facts, "floodq serve", &Metrics::fetch(&format!("{url}/metrics")));
    let line = worker.wait_for_log(r#""job_id":"logged""#);
    facts.add_json_types("the worker's log of a job", &serde_json::from_str(&line).unwrap());
    for (name, service) in [("floodq-solver", worker), ("floodq-scraper", scraper), ("floodq serve", server)] {
        facts.add(&format!("{name} after SIGTERM"), format!("exits with {}", service.terminate().code().unwrap()));
    }
    facts.assert_release_holds("services");
}

/// The folder holds one board that the release captured while its broker was away.
#[test]
fn the_scraper_carries_on_from_a_released_state_folder() {
    let (vhost, folder) = (Vhost::new(), tempfile::tempdir().unwrap());
    Process::spawn(std::process::Command::new("cp").arg("-R").arg(fixture("scraper-state")).arg(folder.path()))
        .success();
    // What was seen is filed under a hash of the source's path, which differs from machine to machine.
    let (picture, seen) = (fixture("board.png").canonicalize().unwrap(), folder.path().join("scraper-state/seen"));
    std::fs::rename(seen.join("board"), seen.join(Job::id_of_body(picture.as_os_str().as_encoded_bytes()))).unwrap();
    let waiting = std::fs::read_dir(fixture("scraper-state/outbox")).unwrap().next().unwrap().unwrap().path();
    let waiting: serde_json::Value = serde_json::from_slice(&std::fs::read(waiting).unwrap()).unwrap();
    let mut scraper = Program::Scraper.on(&vhost);
    scraper.arg(picture).args(["--publish-timeout", "2m", "--state-dir"]).arg(folder.path().join("scraper-state"));
    // The board that waited is sent, and the same board, read again, is not.
    assert_eq!(Process::spawn(&mut scraper).success(), format!("{}\n", waiting["id"].as_str().unwrap()));
}

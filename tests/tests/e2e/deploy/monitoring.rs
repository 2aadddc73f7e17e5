//! The dashboard and the alerts, on what the real services report under load.

use std::collections::BTreeSet;
use std::process::Command;

use floodq_common::puzzle::RandomBoards;
use floodq_common::{Algorithm, Board, Job};
use floodq_queue::{self as queue, Lane, Publisher};
use floodq_tests::{
    Broker, FileServer, Metrics, Process, Program, Vhost, free_port, http, repository, tool, wait_until,
};
use serde_json::Value;

use super::prometheus::Prometheus;
use super::{items, parse_yaml, read, text};

/// Stands for a user's text, which must reach no metric.
const PRIVATE: &str = "private-words";
const PROVABLE: usize = 40;

fn dashboard() -> Value {
    serde_json::from_str(&read("deploy/grafana/dashboards/floodq.json")).unwrap()
}

fn panels(dashboard: &Value) -> impl Iterator<Item = &Value> {
    let with_collapsed = items(&dashboard["panels"]).flat_map(|panel| items(&panel["panels"]).chain([panel]));
    with_collapsed.filter(|panel| panel["type"] != "row")
}

#[test]
fn every_panel_has_a_unit_a_description_and_the_provisioned_data_source() {
    let source = &parse_yaml(&read("deploy/grafana/provisioning/datasources/prometheus.yml"))["datasources"][0];
    let scraping = parse_yaml(&read("deploy/prometheus/prometheus.yml"));
    assert_eq!(source["jsonData"]["timeInterval"], scraping["global"]["scrape_interval"]);
    for panel in panels(&dashboard()) {
        let title = text(&panel["title"]);
        assert!(panel["description"].is_string() && panel["fieldConfig"]["defaults"]["unit"].is_string(), "{title}");
        assert!(panel["targets"][0]["expr"].is_string() && panel["datasource"]["uid"] == source["uid"], "{title}");
    }
}

/// Boards to prove, and one job each that ends bounded, invalid and failed.
fn load() -> Vec<Job> {
    let job = |id: &str, board| {
        let mut job = Job::new(board);
        (job.id, job.batch, job.board.name) = (Some(id.into()), Some(PRIVATE.into()), Some(PRIVATE.into()));
        job
    };
    let boards = RandomBoards::new(10, 10, 5, 1).unwrap().take(PROVABLE);
    let mut jobs: Vec<Job> =
        boards.enumerate().map(|(index, board)| job(&format!("{PRIVATE}-{index}"), board)).collect();
    let mut rough = job("rough", RandomBoards::new(20, 20, 6, 1).unwrap().next().unwrap());
    rough.algorithm = Some(Algorithm::Greedy);
    jobs.extend([rough, job("ragged", Board::new(["ab", "a"])), job("poison", Board::new(["ab"]))]);
    // One more job comes late, and the last never does, so the batch goes on running.
    let size = Some(jobs.len() as u64 + 2);
    jobs.iter_mut().for_each(|job| job.batch_size = size);
    jobs
}

#[tokio::main]
async fn send(vhost: &Vhost, jobs: &[Job]) {
    let publisher = Publisher::start(&queue::Broker::at(&vhost.url(), "test").unwrap());
    for job in jobs {
        publisher.send_job(job, Lane::Bulk).await.unwrap();
    }
}

/// The `job_id` of each line of a JSON log that has one.
fn logged_ids(process: &Process) -> Vec<String> {
    let log = process.stderr();
    let events = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    events.filter_map(|event| event["job_id"].as_str().map(String::from)).collect()
}

/// The words of `text` that name a metric.
fn metric_names(text: &str) -> BTreeSet<&str> {
    let words = text.split(|character: char| !character.is_ascii_alphanumeric() && !"_:".contains(character));
    words
        .filter(|word| ["floodq_", "floodq:", "queue:floodq", "rabbitmq_"].iter().any(|start| word.starts_with(start)))
        .collect()
}

fn assert_well_named(metrics: &Metrics) {
    Process::spawn_with_input(Command::new(tool("promtool")).args(["check", "metrics"]), &metrics.0).success();
    assert!(!metrics.0.contains(PRIVATE), "{}", metrics.0);
    assert_eq!(metrics.sum("floodq_build_info", &[]), 1.0);
    let manual = read("docs/operating/monitoring.md");
    for name in metrics.0.lines().filter(|line| line.starts_with("# TYPE")).flat_map(metric_names) {
        assert!(metric_names(&manual).contains(name), "{name} is not in the manual");
    }
}

#[test]
fn every_panel_shows_the_load_on_its_own_broker() {
    let broker = Broker::start();
    let (vhost, page) = (broker.vhost(), FileServer::new(repository("examples/page")));
    let folder = tempfile::tempdir().unwrap();
    let start = |program: Program, arguments: &[&str]| {
        Process::spawn(program.on(&vhost).current_dir(&folder).env("FLOODQ_LOG_FORMAT", "json").args(arguments))
    };
    let workers = [(); 2].map(|()| start(Program::Solver, &["--threads=1", "--tries=2", "--panic-on=poison"]));
    let source = page.url(&format!("?seed=7&{PRIVATE}"));
    let scraper = start(Program::Scraper, &[&source, "--every=1h", "--timeout=150s", "--state-dir=scraper"]);
    let web_address = format!("127.0.0.1:{}", free_port());
    let _web = start(Program::Cli, &["serve", "--listen", &web_address, "--data-dir=web"]);

    let address = |service: &Process| service.monitor_url().replace("http://", "");
    let resolve = |name: &str| match name {
        "solver" => workers.iter().map(address).collect(),
        "scraper" => vec![address(&scraper)],
        "web" => vec![web_address.clone()],
        "rabbitmq" => vec![broker.metrics_address(0)],
        _ => panic!("the stack has no service {name}"),
    };
    let prometheus = Prometheus::start(resolve);
    // A rate needs a sample from before the load.
    prometheus.wait_for("sum(up) == 5");
    // So does a batch's, and it is taken by the server.
    prometheus.wait_for("floodq_packed_jobs_waiting");
    let jobs = load();
    send(&vhost, &jobs);

    let scraped = scraper.wait_for("a capture", || logged_ids(&scraper).pop());
    wait_until("a worker to log the scraper's id", || workers.iter().flat_map(logged_ids).any(|id| id == scraped));
    for (status, count) in
        [("optimal", PROVABLE + 1), ("bounded", 1), ("invalid", 1), ("failed", 1), (".+", jobs.len() + 1)]
    {
        prometheus.wait_for(&format!(r#"sum(floodq_outcomes_total{{status=~"{status}"}}) == {count}"#));
    }
    prometheus.wait_for("floodq:outcomes:rate1m > 0 and floodq:backlog:sum == 0 and floodq:workers:sum == 2");
    prometheus.wait_for(&format!(r#"floodq_batch_done_jobs{{slot="1"}} == {}"#, jobs.len()));
    // If the server first saw the batch with all those answered, it has no rate until it moves again.
    let mut late = jobs[0].clone();
    late.id = Some("late".into());
    send(&vhost, &[late]);
    prometheus.wait_for(&format!("sum(floodq_outcomes_total) == {}", jobs.len() + 2));
    prometheus.wait_for(r#"sum(floodq_solve_duration_by_size_seconds_count{cells="201-400"}) == 1"#);
    prometheus.wait_for(r#"ALERTS{alertname="FloodqDeadJobs"}"#);

    let dashboard = dashboard();
    let algorithms = &dashboard["templating"]["list"][0];
    for target in panels(&dashboard).flat_map(|panel| items(&panel["targets"])) {
        // Grafana's shortest rate interval is four scrapes.
        let query = text(&target["expr"])
            .replace("$__rate_interval", "20s")
            .replace("$algorithm", text(&algorithms["allValue"]));
        wait_until(&query, || {
            http::get(&format!("http://{web_address}/api/jobs/{PRIVATE}-0")).unwrap();
            !prometheus.history(&query).is_empty()
        });
    }
    let (metric, label) = text(&algorithms["query"]).trim_start_matches("label_values(").split_once(", ").unwrap();
    let choices = prometheus.api(&format!("label/{}/values", label.trim_end_matches(')')), &[("match[]", metric)]);
    assert_eq!(items(&choices).count(), Algorithm::ALL.len());

    // An alert on a misspelled metric passes its unit test, and never fires.
    for name in metric_names(&read("deploy/prometheus/alerts.yml")) {
        prometheus.wait_for(name);
    }
    for rule in items(&prometheus.api("rules", &[])["groups"]).flat_map(|group| items(&group["rules"])) {
        assert_eq!(rule["health"], "ok", "{rule}");
    }
    for address in ["solver", "scraper", "web"].into_iter().flat_map(resolve) {
        assert_well_named(&Metrics::fetch(&format!("http://{address}/metrics")));
    }
    let answered: f64 = workers.iter().map(|worker| worker.metrics().sum("floodq_outcomes_total", &[])).sum();
    assert_eq!(answered, (jobs.len() + 2) as f64);
}

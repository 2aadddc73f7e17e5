//! A real Prometheus on the deployed configuration.

use std::fs;
use std::process::Command;
use std::time::SystemTime;

use floodq_tests::{Process, free_port, http, repository, tool};
use serde_json::{Value, json};
use tempfile::TempDir;
use url::Url;

use super::{items, parse_yaml, read, text};

pub struct Prometheus {
    process: Process,
    address: String,
    started: u64,
    _folder: TempDir,
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs()
}

impl Prometheus {
    /// Only discovery differs from the deployment: `resolve` stands in for Docker's DNS.
    pub fn start(resolve: impl Fn(&str) -> Vec<String>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for file in fs::read_dir(repository("deploy/prometheus")).unwrap().flatten() {
            fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
        }
        let mut config = parse_yaml(&read("deploy/prometheus/prometheus.yml"));
        for job in config["scrape_configs"].as_array_mut().unwrap() {
            let lookups = job.as_object_mut().unwrap().remove("dns_sd_configs").unwrap();
            // The user's own workers are none of this test's business.
            job.as_object_mut().unwrap().remove("file_sd_configs");
            let names = items(&lookups).flat_map(|lookup| items(&lookup["names"]));
            job["static_configs"] =
                json!([{"targets": names.flat_map(|name| resolve(text(name))).collect::<Vec<_>>()}]);
        }
        fs::write(folder.path().join("prometheus.yml"), config.to_string()).unwrap();

        let address = format!("127.0.0.1:{}", free_port());
        let mut command = Command::new(tool("prometheus"));
        command.current_dir(&folder).args(["--config.file=prometheus.yml", "--storage.tsdb.path=data"]);
        let process = Process::spawn(command.arg(format!("--web.listen-address={address}")));
        let ready = format!("http://{address}/-/ready");
        process.wait_for("being ready", || http::get(&ready).ok().filter(|answer| answer.status == 200));
        Self { process, address, started: now(), _folder: folder }
    }

    /// The `data` of a call that must succeed.
    pub fn api(&self, path: &str, parameters: &[(&str, &str)]) -> Value {
        let url = Url::parse_with_params(&format!("http://{}/api/v1/{path}", self.address), parameters).unwrap();
        let mut answer = http::get(url.as_str()).unwrap().json();
        assert_eq!(answer["status"], "success", "{parameters:?}: {answer}");
        answer["data"].take()
    }

    /// Every finite value that `query` has had since the start, asked for as Grafana asks.
    pub fn history(&self, query: &str) -> Vec<f64> {
        let (start, end) = (self.started.to_string(), now().max(self.started).to_string());
        let data = self.api("query_range", &[("query", query), ("start", &start), ("end", &end), ("step", "1")]);
        let samples = items(&data["result"]).flat_map(|series| items(&series["values"]));
        samples.map(|sample| text(&sample[1]).parse::<f64>().unwrap()).filter(|value| value.is_finite()).collect()
    }

    /// Waits until `query` has had a value. A comparison has one only while it holds.
    #[track_caller]
    pub fn wait_for(&self, query: &str) {
        self.process.wait_for(query, || self.history(query).pop());
    }
}

#[test]
fn promtool_accepts_the_configuration_and_every_alert_is_tested() {
    for arguments in [["check", "config", "prometheus.yml"], ["test", "rules", "tests.yml"]] {
        Process::spawn(Command::new(tool("promtool")).current_dir(repository("deploy/prometheus")).args(arguments))
            .success();
    }
    let [alerts, tests] = ["alerts", "tests"].map(|name| parse_yaml(&read(&format!("deploy/prometheus/{name}.yml"))));
    for rule in items(&alerts["groups"]).flat_map(|group| items(&group["rules"])) {
        let name = text(&rule["alert"]);
        for fires in [true, false] {
            let mut cases = items(&tests["tests"]).flat_map(|test| items(&test["alert_rule_test"]));
            assert!(cases.any(|case| case["alertname"] == name && case["exp_alerts"].is_array() == fires), "{name}");
        }
        assert!(rule["annotations"]["action"].is_string(), "{name} does not say what to do");
        assert!(read("docs/operating/monitoring.md").contains(name), "{name} is not in the manual");
    }
}

//! The compose file, as Compose itself reads it.

use std::process::Command;
use std::sync::LazyLock;

use floodq_tests::{FileServer, Process, Program, Vhost, free_port, http, repository, tool};
use serde_json::Value;
use url::Url;

use super::{items, parse_yaml, read, text};

/// Runs `docker compose config` with `settings` in place of the user's .env.
fn config(files: &[&str], settings: &str) -> Result<Value, String> {
    let is_plugin = Command::new("docker").args(["compose", "version"]).output().is_ok_and(|run| run.status.success());
    let mut compose = Command::new(tool(if is_plugin { "docker" } else { "docker-compose" }));
    compose.env_clear().envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "HOME"));
    let env_file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&env_file, settings).unwrap();
    compose.current_dir(repository("deploy")).args(is_plugin.then_some("compose"));
    compose.args(files.iter().flat_map(|file| ["--file", file])).arg("--env-file").arg(env_file.path());
    let compose = Process::spawn(compose.args(["--profile", "demo", "config"]));
    if compose.wait().success() { Ok(parse_yaml(&compose.stdout())) } else { Err(compose.stderr()) }
}

static STACK: LazyLock<Value> = LazyLock::new(|| config(&["compose.yaml"], "").unwrap());

fn services() -> impl Iterator<Item = (&'static String, &'static Value)> {
    STACK["services"].as_object().unwrap().iter()
}

#[test]
fn every_service_is_pinned_checked_restarted_and_on_loopback() {
    assert_eq!(services().count(), 8);
    for (name, service) in services() {
        let tag = service["image"].as_str().map(|image| image.split_once(':').map_or("", |(_, tag)| tag));
        assert!(tag.is_none_or(|tag| tag.matches('.').count() == 2), "{name} is not pinned");
        assert!(service["healthcheck"]["test"].is_array(), "{name} has no health check");
        assert_eq!(service["restart"], "unless-stopped", "{name}");
        for port in items(&service["ports"]) {
            // Compose 1 prints a string, and Compose 2 an object.
            assert!(port.as_str().or(port["host_ip"].as_str()).unwrap().starts_with("127.0.0.1"), "{name}: {port}");
        }
        for volume in items(&service["volumes"]) {
            let source = volume.as_str().or(volume["source"].as_str()).unwrap().split(':').next().unwrap();
            assert!(!source.starts_with('/') || std::fs::exists(source).unwrap(), "{name} mounts no file: {source}");
        }
    }
}

#[test]
fn the_example_settings_are_the_defaults() {
    let example = read("deploy/.env.example");
    assert_eq!(config(&["compose.yaml"], &example).as_ref(), Ok(&*STACK));
    for setting in read("deploy/compose.yaml").split("${").skip(1) {
        let name = setting.split(':').next().unwrap();
        assert!(example.contains(&format!("\n{name}=")), "{name} is not in .env.example");
    }
}

#[test]
fn opening_the_broker_needs_a_password() {
    let files = ["compose.yaml", "compose.remote.yaml"];
    assert!(config(&files, "PRIVATE_ADDRESS=10.0.0.5").unwrap_err().contains("password"));
    let opened = config(&files, "PRIVATE_ADDRESS=10.0.0.5\nRABBITMQ_PASSWORD=mine").unwrap();
    assert!(opened["services"]["rabbitmq"]["ports"].to_string().contains("10.0.0.5"));
    assert_eq!(opened["services"]["solver"]["environment"]["FLOODQ_AMQP_URL"], "amqp://floodq:mine@rabbitmq:5672");
}

#[test]
fn a_worker_has_time_to_drain() {
    let seconds = |value| text(value).strip_suffix('s').unwrap().parse::<u32>().unwrap();
    let solver = &STACK["services"]["solver"];
    assert!(seconds(&solver["stop_grace_period"]) >= seconds(&solver["environment"]["FLOODQ_GRACE_PERIOD"]) + 5);
}

/// The program that the Dockerfile's `stage` starts.
fn entry_point(stage: &str) -> Program {
    let dockerfile = read("deploy/Dockerfile");
    let stage =
        dockerfile.split("\nFROM ").find(|lines| lines.lines().next().unwrap().ends_with(&format!(" AS {stage}")));
    let starts = |program: &Program| stage.unwrap().contains(&format!("ENTRYPOINT [\"{}\"]", program.name()));
    Program::ALL.into_iter().find(starts).unwrap()
}

/// Only hosts, ports and folders differ from the container's.
#[test]
fn each_program_becomes_healthy_on_its_command_and_environment() {
    let (vhost, page) = (Vhost::new(), FileServer::new(repository("examples/page")));
    let scraping = parse_yaml(&read("deploy/prometheus/prometheus.yml"));
    let ours: Vec<_> = services().filter(|(_, service)| service["build"].is_object()).collect();
    assert_eq!(ours.len(), 4);
    for (name, service) in ours {
        let program = entry_point(text(&service["build"]["target"]));
        let arguments: Vec<&str> = items(&service["command"]).map(text).collect();
        let help = Process::spawn(program.command().args(&arguments).arg("--help")).success();
        let mut health = Url::parse(text(items(&service["healthcheck"]["test"]).last().unwrap())).unwrap();
        let (listener, port) = (format!("0.0.0.0:{}", health.port().unwrap()), free_port());

        let is_known_as =
            |host: &Value| host == name || items(&service["networks"]["default"]["aliases"]).any(|alias| alias == host);
        let lookups = items(&scraping["scrape_configs"]).flat_map(|job| items(&job["dns_sd_configs"]));
        let scraped: Vec<_> = lookups.filter(|lookup| items(&lookup["names"]).any(is_known_as)).collect();
        assert!(matches!(scraped[..], [lookup] if lookup["port"] == health.port().unwrap()), "{name}: {scraped:?}");

        let volume = tempfile::tempdir().unwrap();
        let mut command = program.on(&vhost);
        for (variable, value) in service["environment"].as_object().unwrap() {
            // A program ignores a variable that it does not know.
            assert!(help.split([' ', '\n', '=', ',', ']']).any(|word| word == variable), "{name}: {variable}");
            let value = match (variable.as_str(), text(value)) {
                ("FLOODQ_AMQP_URL", _) => vhost.url(),
                ("FLOODQ_SOURCES", _) => page.url(""),
                (_, value) if value == listener => format!("127.0.0.1:{port}"),
                (_, value) => value.replace("/var/lib/floodq", volume.path().to_str().unwrap()),
            };
            command.env(variable, value);
        }
        let process = Process::spawn(command.args(&arguments).current_dir(&volume));
        health.set_port(Some(port)).unwrap();
        process.wait_for("being healthy", || http::get(health.as_str()).ok().filter(|answer| answer.status == 200));
        assert!(process.terminate().success(), "{name}");
        for line in process.stderr().lines() {
            assert!(serde_json::from_str::<Value>(line).is_ok(), "{name} logged a line that is not JSON: {line}");
        }
    }
}

/// A cheap twin of `.ci/install-check dockerfile`, which compiles them.
#[test]
fn the_dockerfile_copies_the_whole_workspace() {
    let copy = tempfile::tempdir().unwrap();
    for line in read("deploy/Dockerfile").lines().filter(|line| line.starts_with("COPY") && !line.contains("--from")) {
        let words: Vec<&str> = line.split_whitespace().collect();
        let [_, sources @ .., destination] = &words[..] else { panic!("{line}") };
        let mut cp = Command::new("cp");
        Process::spawn(cp.current_dir(repository("")).arg("-R").args(sources).arg(copy.path().join(destination)))
            .success();
    }
    let mut cargo = Command::new(env!("CARGO"));
    let tree = Process::spawn(cargo.current_dir(&copy).args(["tree", "--locked", "--offline", "--depth=0"])).success();
    assert!(Program::ALL.iter().all(|program| tree.contains(&format!("{} v", program.name()))), "{tree}");
}

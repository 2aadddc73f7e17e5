//! The compose file, as far as it can be checked without Docker. tests/compose runs it.

use std::sync::LazyLock;

use floodq_tests::{FileServer, Process, Program, Vhost, free_port, http, repository};
use serde_json::Value;
use url::Url;

use super::{items, parse_yaml, read, text};

/// `text` with each `${NAME:-default}` at its default, and those names and defaults. A default may hold another.
fn with_defaults(mut text: String) -> (String, Vec<(String, String)>) {
    let mut settings = Vec::new();
    while let Some(start) = text.rfind("${") {
        let end = start + text[start..].find('}').unwrap();
        let (name, default) = text[start + 2..end].split_once(":-").map(|(a, b)| (a.to_owned(), b.to_owned())).unwrap();
        text.replace_range(start..=end, &default);
        settings.push((name, default));
    }
    (text, settings)
}

/// compose.yaml with every setting at its default.
static STACK: LazyLock<Value> = LazyLock::new(|| parse_yaml(&with_defaults(read("deploy/compose.yaml")).0));

fn services() -> impl Iterator<Item = (&'static String, &'static Value)> {
    STACK["services"].as_object().unwrap().iter()
}

#[test]
fn every_service_is_pinned_checked_restarted_and_on_loopback() {
    assert_eq!(services().count(), 9);
    for (name, service) in services() {
        let tag = service["image"].as_str().map(|image| image.split_once(':').map_or("", |(_, tag)| tag));
        assert!(tag.is_none_or(|tag| tag.matches('.').count() == 2), "{name} is not pinned");
        let is_kept_up = service["healthcheck"]["test"].is_array() && service["restart"] == "unless-stopped";
        assert_eq!(is_kept_up, name != "secrets", "{name}");
        for port in items(&service["ports"]) {
            assert!(text(port).starts_with("127.0.0.1:"), "{name}: {port}");
        }
        for volume in items(&service["volumes"]) {
            let source = text(volume).split(':').next().unwrap();
            assert!(
                !source.starts_with('.') || repository("deploy").join(source).exists(),
                "{name} mounts no {source}"
            );
        }
    }
}

#[test]
fn the_example_settings_are_the_defaults() {
    let example = read("deploy/.env.example");
    for (name, default) in with_defaults(read("deploy/compose.yaml")).1 {
        // Its default follows the port, so the example must leave it empty.
        let default = if name == "FLOODQ_PUBLIC_URL" { "" } else { &default };
        assert!(example.contains(&format!("\n{name}={default}\n")), "{name}={default} is not in .env.example");
    }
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

        let is_known_as = |host: &Value| {
            host == name || items(&service["networks"]["scraping"]["aliases"]).any(|alias| alias == host)
        };
        let lookups = items(&scraping["scrape_configs"]).flat_map(|job| items(&job["dns_sd_configs"]));
        let scraped: Vec<_> = lookups.filter(|lookup| items(&lookup["names"]).any(is_known_as)).collect();
        assert!(matches!(scraped[..], [lookup] if lookup["port"] == health.port().unwrap()), "{name}: {scraped:?}");

        let volume = tempfile::tempdir().unwrap();
        std::fs::create_dir(volume.path().join("inbox")).unwrap();
        std::fs::write(volume.path().join("password"), "unused, since the URL has its own").unwrap();
        let mut command = program.on(&vhost);
        for (variable, value) in service["environment"].as_object().unwrap() {
            // A program ignores a variable that it does not know.
            assert!(help.split([' ', '\n', '=', ',', ']']).any(|word| word == variable), "{name}: {variable}");
            let value = match (variable.as_str(), text(value)) {
                ("FLOODQ_AMQP_URL", _) => vhost.url(),
                ("FLOODQ_AMQP_PASSWORD_FILE", _) => volume.path().join("password").display().to_string(),
                ("FLOODQ_SOURCES", value) if !value.is_empty() => page.url(""),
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

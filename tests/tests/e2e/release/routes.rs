//! The statuses and JSON fields of the HTTP API, and the routes and parameters that its OpenAPI document lists.

use floodq_common::puzzle::RandomBoards;
use floodq_tests::{Program, http};
use serde_json::{Value, json};

use super::facts::Facts;
use super::{fixture, serve};

const TOKEN: (&str, &str) = ("authorization", "Bearer secret");

fn body_named(name: &str) -> Vec<u8> {
    let endless = RandomBoards::new(40, 40, 10, 1).unwrap().next();
    match name {
        "" => Vec::new(),
        "job" => br#"{"id": "one", "board": {"rows": ["abc", "bbc"], "quota": 3}, "unknown": 1}"#.into(),
        "job-without-id" => br#"{"board": {"rows": ["abc", "bbc"]}}"#.into(),
        "other-board" => br#"{"id": "one", "board": {"rows": ["ab"]}}"#.into(),
        "ragged" => br#"{"id": "ragged", "board": {"rows": ["abc", "b"]}}"#.into(),
        "cut-short" => br#"{"board": {"rows": ["#.into(),
        "endless" => json!({"board": endless, "algorithm": "ida", "memory_limit_bytes": 16 << 20}).to_string().into(),
        "position" => br#"{"board": {"rows": ["abcd"]}, "moves": [{"row": 0, "col": 0, "color": "b"}]}"#.into(),
        "illegal-move" => br#"{"board": {"rows": ["abcd"]}, "moves": [{"row": 5, "col": 0, "color": "b"}]}"#.into(),
        "too-large" => vec![b'a'; 101_000],
        file => std::fs::read(fixture(file)).unwrap(),
    }
}

fn add_documented_routes(facts: &mut Facts, document: &Value) {
    let resolve = |value: &'_ Value| -> Value {
        value["$ref"].as_str().map_or(value, |pointer| document.pointer(&pointer[1..]).unwrap()).clone()
    };
    for (path, operations) in document["paths"].as_object().unwrap() {
        for method in ["get", "post", "delete"].into_iter().filter(|method| operations[method].is_object()) {
            let heading = format!("OpenAPI: {method} {path}");
            facts.add(&heading, "is listed");
            let lists = [&operations["parameters"], &operations[method]["parameters"]];
            for parameter in lists.into_iter().filter_map(Value::as_array).flatten().map(resolve) {
                facts.add(&heading, format!("takes {}", parameter["name"]));
            }
        }
    }
}

#[test]
fn routes_keep_their_statuses_and_fields() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = ["--token", "secret", "--max-body", "100kB", "--threads", "1"];
    let (_server, url) = serve(Program::Cli.command(), folder.path(), &arguments);
    let mut facts = Facts::default();
    // In order: later requests find the jobs of earlier ones. A third word names the body.
    for request in [
        "POST /api/jobs?wait=2m job",
        "POST /api/jobs?wait=2m job-without-id",
        "POST /api/jobs?wait=2m&id=text&start=center&algorithm=ida&time_limit=1m&format=native board.txt",
        "POST /api/jobs?wait=2m&id=free&rules=free board.txt",
        "POST /api/jobs?wait=2m&id=picture board.png",
        "POST /api/jobs?wait=2m&id=file&batch=several jobs.jsonl",
        "POST /api/jobs other-board",
        "POST /api/jobs ragged",
        "POST /api/jobs cut-short",
        "POST /api/jobs too-large",
        "POST /api/jobs?wait=soon job",
        "GET /api/jobs/one",
        "GET /api/jobs/nothing",
        "GET /api/jobs?batch=several&status=optimal&since=2026-01-01&until=2126-01-01&limit=1",
        "POST /api/jobs?id=first endless",
        "POST /api/jobs?id=second&batch=late endless",
        "GET /api/jobs/second?wait=10ms",
        "DELETE /api/jobs?batch=late",
        "DELETE /api/jobs/first",
        "DELETE /api/jobs/one",
        "PUT /api/jobs/one job",
        "POST /api/read board.png",
        "POST /api/read board.txt",
        "POST /api/hint?time_limit=1m position",
        "POST /api/hint?one=true&time_limit=1m job",
        "POST /api/hint illegal-move",
    ] {
        let mut words = request.split(' ');
        let [method, path, body] = [(); 3].map(|()| words.next().unwrap_or_default());
        let response = http::request(method, &format!("{url}{path}"), &[TOKEN], body_named(body)).unwrap();
        facts.add(request, format!("answers {}", response.status));
        let is_long = body == "endless" || ["/first", "/second"].iter().any(|id| path.contains(id));
        (if is_long { Facts::add_json_types } else { Facts::add_json })(&mut facts, request, &response.json());
    }
    for path in ["/", "/api/jobs", "/api/openapi.json", "/metrics", "/healthz", "/readyz"] {
        let status = http::get(&format!("{url}{path}")).unwrap().status;
        facts.add(&format!("GET {path} with no token"), format!("answers {status}"));
    }
    add_documented_routes(&mut facts, &http::get(&format!("{url}/api/openapi.json")).unwrap().json());
    facts.assert_release_holds("routes");
}

//! What other tools are written against: the JSON Schemas, the manual's examples and the Python client.

use std::fs;
use std::process::Command;

use floodq_common::{Algorithm, Board, Job, Outcome, Status, Swatch};
use floodq_solver::Solver;
use floodq_tests::{Process, Program, Vhost, repository, tool};
use schemars::JsonSchema;
use serde_json::{Value, json};

fn assert_schema_is_current<T: JsonSchema>(name: &str) {
    let path = repository(&format!("schemas/{name}.json"));
    let generated = serde_json::to_string_pretty(&schemars::schema_for!(T)).unwrap() + "\n";
    if std::env::var_os("UPDATE_SCHEMAS").is_some() {
        fs::write(&path, &generated).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == generated, "run UPDATE_SCHEMAS=1 tests/run schemas_match_the_types");
}

#[test]
fn the_schemas_match_the_types() {
    assert_schema_is_current::<Job>("job");
    assert_schema_is_current::<Outcome>("outcome");
}

/// Which of `messages` a validator that is not ours accepts.
fn accepted(schema: &str, messages: &[Value]) -> Vec<bool> {
    let script = "import json, sys; from jsonschema import Draft202012Validator as Validator\n\
                  schema = json.load(open(sys.argv[1], 'rb')); Validator.check_schema(schema)\n\
                  print(json.dumps([Validator(schema).is_valid(message) for message in json.load(sys.stdin.buffer)]))";
    let mut python = Command::new(tool("python3"));
    python.args(["-c", script]).arg(repository(&format!("schemas/{schema}.json")));
    serde_json::from_str(&Process::spawn_with_input(&mut python, json!(messages).to_string()).success()).unwrap()
}

#[test]
fn the_job_schema_and_the_worker_accept_the_same_messages() {
    let cases = [
        (true, json!({"board": {"rows": ["ab"]}})),
        (true, json!({"board": {"rows": ["ab"], "start": [0, 1], "palette": {"🟩": {"name": "green"}}}, "new": 1})),
        (true, json!({"id": null, "board": {"rows": ["ab"], "rules": "free"}, "algorithm": "beam"})),
        (false, json!({"rows": ["ab"]})),
        (false, json!({"board": {"rows": "ab"}})),
        (false, json!({"board": {"rows": ["ab"], "start": [0]}})),
        (false, json!({"board": {"rows": ["ab"], "start": {"row": 0, "col": 0}}})),
        (false, json!({"board": {"rows": ["ab"], "palette": {"teal": {}}}})),
        (false, json!({"board": {"rows": ["ab"]}, "algorithm": "magic"})),
        (false, json!({"board": {"rows": ["ab"]}, "time_limit_ms": -1})),
    ];
    let (expected, messages): (Vec<bool>, Vec<Value>) = cases.into_iter().unzip();
    let decoded: Vec<bool> = messages.iter().map(|job| Job::from_json(job.to_string().as_bytes()).is_ok()).collect();
    assert_eq!(decoded, expected);
    assert_eq!(accepted("job", &messages), expected);
}

#[test]
fn an_outcome_of_every_status_fits_the_schema() {
    let mut job = Job::new(Board::new(["aab", "cab", "ccb"]));
    job.board.palette.insert('a', Swatch::new(Some("teal".into()), Some([91, 191, 186])));
    let mut hard = Job::new(floodq_common::puzzle::RandomBoards::new(14, 14, 6, 1).unwrap().next().unwrap());
    hard.algorithm = Some(Algorithm::Greedy);
    let outcomes = [
        Solver::new().run(job.clone()),
        Solver::new().run(hard),
        *Job::from_json(b"?").unwrap_err(),
        Outcome::failed(job.clone(), "crashed"),
        Outcome::cancelled(job),
    ];
    assert_eq!(outcomes.each_ref().map(|outcome| outcome.status), Status::ALL);
    let mut messages = outcomes.map(|outcome| json!(outcome)).to_vec();
    messages.push(json!({"version": 1, "id": "x", "status": "unheard-of"}));
    assert_eq!(accepted("outcome", &messages), [true, true, true, true, true, false]);
}

#[test]
fn the_manuals_job_gets_the_manuals_outcome() {
    let manual = fs::read_to_string(repository("docs/operating/messages.md")).unwrap();
    let mut examples = manual.split("```json").skip(1).map(|block| block.split_once("```").unwrap().0);
    let job = Job::from_json(examples.next().unwrap().as_bytes()).unwrap();
    let shown: Outcome = serde_json::from_str(examples.next().unwrap()).unwrap();
    let mut real = Solver::new().run(job);
    real.stats = real.stats.and(shown.stats);
    assert_eq!(real, shown);
}

#[test]
fn the_python_example_gets_its_answer() {
    let vhost = Vhost::new();
    let worker = Process::spawn(Program::Solver.on(&vhost).args(["--threads", "1"]));
    worker.wait_until_ready();
    let solve = |rows: &[&str]| {
        let mut python = Command::new(tool("python3"));
        Process::spawn(
            python.arg(repository("examples/python/solve.py")).args(rows).env("FLOODQ_AMQP_URL", vhost.url()),
        )
    };
    assert_eq!(solve(&["abc", "bbc"]).success(), "optimal, 2 moves: b c\n");
    let ragged = solve(&["abc", "b"]);
    assert_eq!(ragged.wait().code(), Some(1));
    assert!(ragged.stderr().starts_with("invalid: "), "{}", ragged.stderr());
}

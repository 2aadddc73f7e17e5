//! The archives that releases wrote. Beside each, archive.json has its jobs as that release listed them.

use floodq_tests::{Program, http, repository};
use serde_json::{Value, json};

use super::serve;

/// Calls `check` with the API's address on a copy of the archive of `commit`, and then sees that it holds every job.
fn open(commit: &str, check: impl Fn(&str)) {
    let (stored, folder) = (repository("tests/stored").join(commit), tempfile::tempdir().unwrap());
    std::fs::copy(stored.join("archive.sqlite"), folder.path().join("archive.sqlite")).unwrap();
    let released = std::fs::read_to_string(stored.join("archive.json")).unwrap();
    // This job was renamed only because another batch had its id.
    let released: Vec<Value> = serde_json::from_str(&released.replace("day.txt:5~c35bf69f", "day.txt:5")).unwrap();

    // The second start opens what the first one migrated.
    for _ in 0..2 {
        let (server, url) = serve(Program::Cli.command(), folder.path(), &["--no-token"]);
        check(&format!("{url}/api"));
        let listed = get(&url, "api/jobs")["jobs"].as_array().unwrap().clone();
        for old in released.iter().filter(|job| job["status"] != "pending") {
            assert!(listed.iter().any(|job| extends(job, old)), "{old} is not among {listed:?}");
        }
        assert!(server.terminate().success());
    }
}

fn get(url: &str, path: &str) -> Value {
    http::get(&format!("{url}/{path}")).unwrap().json()
}

/// Whether `value` is `released`, but for fields that were added.
fn extends(value: &Value, released: &Value) -> bool {
    match released.as_object() {
        Some(fields) => fields.iter().all(|(name, field)| extends(&value[name], field)),
        None => value == released,
    }
}

/// Both archives have the job `pending`, which had not been solved, and the finished job `one`.
fn check_common_jobs(api: &str) {
    let resumed = get(api, "jobs/pending?wait=2m");
    assert!(extends(&resumed, &json!({"status": "optimal", "length": 2})), "{resumed}");
    assert_eq!(get(api, "jobs?batch=several&status=optimal")["jobs"].as_array().unwrap().len(), 2);
    let send_again = |rows: Value| {
        let job = json!({"id": "one", "board": {"rows": rows, "quota": 3}});
        http::request("POST", &format!("{api}/jobs"), &[], job.to_string()).unwrap().status
    };
    assert_eq!([send_again(json!(["abc", "bbc"])), send_again(json!(["abc", "bbb"]))], [200, 409]);
}

#[test]
fn an_archive_of_schema_1_opens_with_every_job() {
    open("fcb668f", |api| {
        assert_eq!(http::request("DELETE", &format!("{api}/jobs/slow"), &[], "").unwrap().status, 200);
        check_common_jobs(api);
    });
}

#[test]
fn an_archive_of_schema_2_opens_with_every_job_batch_and_source() {
    open("0adb07b", |api| {
        check_common_jobs(api);
        assert_eq!(get(api, "jobs/retried?wait=2m")["status"], "optimal");
        assert_eq!(get(api, "jobs/day.txt:5?batch=tuesday")["board"]["rows"], json!(["abcd", "bada"]));
        let batches = get(api, "batches")["batches"].as_array().unwrap().clone();
        let counts = |batch: &Value| json!([batch["name"], batch["total"], batch["done"], batch["counts"]["optimal"]]);
        assert_eq!(
            Value::from_iter(batches.iter().map(counts)),
            json!([["several", 3, 3, 2], ["packed", 4, 4, 4], ["tuesday", 2, 2, 2], ["monday", 2, 2, 2]])
        );
        assert_eq!(get(api, "sources")["sources"][0]["job"], "daily-20270102T171259.479Z");
    });
}

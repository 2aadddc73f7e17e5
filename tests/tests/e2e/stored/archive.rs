//! An archive that the release wrote. It has finished jobs, and `slow` and `pending`, which the server had not finished.

use floodq_tests::{Program, http};
use serde_json::Value;

use super::{fixture, serve};

#[test]
fn a_released_archive_opens_with_every_job() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(fixture("archive.sqlite"), folder.path().join("archive.sqlite")).unwrap();
    let finished: Vec<Value> = serde_json::from_slice(&std::fs::read(fixture("archive.json")).unwrap()).unwrap();

    // The second start opens what the first one migrated.
    for _ in 0..2 {
        let (server, url) = serve(Program::Cli.command(), folder.path(), &["--no-token"]);
        let get = |path: &str| http::get(&format!("{url}/api/jobs{path}")).unwrap().json();
        http::request("DELETE", &format!("{url}/api/jobs/slow"), &[], "").unwrap();
        let resumed = get("/pending?wait=2m");
        assert_eq!((&resumed["status"], &resumed["length"]), (&"optimal".into(), &2.into()), "{resumed}");

        let listed = get("");
        let listed =
            listed["jobs"].as_array().unwrap().iter().filter(|job| job["id"] != "pending" && job["id"] != "slow");
        assert_eq!(listed.clone().count(), finished.len());
        for (job, released) in listed.zip(&finished) {
            for (field, value) in released.as_object().unwrap() {
                assert!(extends(&job[field], value), "{field} of {}: {} was {value}", released["id"], job[field]);
            }
        }
        assert_eq!(get("?batch=several&status=optimal")["jobs"].as_array().unwrap().len(), 2);

        let send_again = |rows: &str| {
            let job = format!(r#"{{"id": "one", "board": {{"rows": {rows}, "quota": 3}}}}"#);
            http::request("POST", &format!("{url}/api/jobs"), &[], job).unwrap().status
        };
        assert_eq!([send_again(r#"["abc", "bbc"]"#), send_again(r#"["abc", "bbb"]"#)], [200, 409]);
        assert!(server.terminate().success());
    }
}

/// Whether `value` is `released`, but for fields that were added.
fn extends(value: &Value, released: &Value) -> bool {
    match released.as_object() {
        Some(fields) => fields.iter().all(|(name, field)| extends(&value[name], field)),
        None => value == released,
    }
}

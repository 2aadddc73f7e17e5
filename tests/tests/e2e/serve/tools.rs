//! The toolkit's operations as routes.

use floodq_tests::cases::{Reply, assert_answers_every_case};

use super::*;

const BOARD: &str = "aab\ncab\nccb\n";

#[test]
fn the_api_answers_every_case() {
    let server = Server::start(&[]);
    assert_answers_every_case(|case| {
        let reply = server.post(&format!("/api/{}", case.operation), json!(case.request).to_string());
        let text = |field: &str| reply.json()[field].as_str().map(String::from);
        match (reply.status, reply.headers["content-type"].to_str().unwrap()) {
            (200, "application/json") => Reply::Json(reply.json()),
            (200, media_type) => Reply::File(Some(media_type.into()), reply.body.clone()),
            _ => Reply::Refusal(Some(text("fault").unwrap_or_default()), text("error").unwrap()),
        }
    });
}

#[test]
fn each_tool_answers_as_its_command_does() {
    let server = Server::start(&[]);
    for (path, arguments) in [
        ("hint?after=b", &["hint", "--after", "b"][..]),
        ("review?moves=c+a+b", &["review", "--moves", "c a b"]),
        ("rate", &["rate"]),
    ] {
        let printed = Process::spawn_with_input(Program::Cli.command().args(arguments).args(["--json", "-"]), BOARD);
        let mut printed: Value = serde_json::from_str(&printed.success()).unwrap();
        printed.as_object_mut().unwrap().remove("id");
        assert_eq!(answer(&server.post(&format!("/api/{path}"), BOARD), 200), printed);
    }
    assert_eq!(winning(&server.post("/api/solve", BOARD)).length, Some(2));
    assert_eq!(answer(&server.post("/api/check?quota=1", BOARD), 200)["ok"], false);
    assert_refused(&server.post("/api/review", BOARD), 400, "moves");
    assert_eq!(server.listed(""), [""; 0]);
}

#[test]
fn a_proof_holds_until_it_is_changed() {
    let server = Server::start(&[]);
    let proof = server.post("/api/proof", BOARD).body;
    assert_eq!(answer(&server.post("/api/verify", &proof), 200)["holds"], true);
    assert_eq!(answer(&server.post("/api/verify", proof.replace("ccb", "cdb")), 422)["holds"], false);
}

#[test]
fn a_picture_is_svg_or_png() {
    let server = Server::start(&[]);
    for (query, media_type, start) in [("", "image/svg+xml", "<svg"), ("image=png", "image/png", "\u{fffd}PNG")] {
        let picture = server.post(&format!("/api/picture?{query}"), BOARD);
        assert!(picture.headers["content-type"] == media_type && picture.body.starts_with(start), "{picture:?}");
    }
}

#[test]
fn generate_deals_one_board_or_makes_levels() {
    let server = Server::start(&[]);
    let dealt = answer(&server.get("/api/generate?size=6x8&colors=3&seed=7"), 200);
    assert_eq!((dealt["rows"].as_array().unwrap().len(), dealt.get("quota")), (6, None));
    assert_eq!(answer(&server.get("/api/generate?size=5&colors=3&optimum=4"), 200)["quota"], 4);
    let made = answer(&server.post("/api/generate?count=2", r#"{"size": "5x5", "colors": 3}"#), 200);
    assert_eq!(made["levels"].as_array().unwrap().len(), 2);
    assert_refused(&server.get("/api/generate?colours=3"), 400, "colors");
}

#[test]
fn one_input_means_one_thing() {
    let server = Server::start(&[]);
    let rows = json!(["abcab", "cabca", "bcabc"]);
    for board in [json!({"rows": rows}), rows, json!("abcab\ncabca\nbcabc")] {
        let body = json!({"board": board, "rules": "free", "target": "b", "time_limit": "1m"}).to_string();
        for path in ["jobs?wait=2m", "solve", "hint?one=true"] {
            assert_eq!(answer(&server.post(&format!("/api/{path}"), &body), 200)["length"], 5, "{path}: {body}");
        }
    }
}

#[test]
fn a_game_for_two_is_archived_with_its_score() {
    let server = Server::start(&[]);
    let solved = answer(&server.post("/api/solve?rules=two-player", "abcd\ncdab\nbadc"), 200);
    let archived = answer(&server.post("/api/jobs?wait=2m&rules=two-player", "abcd\ncdab\nbadc"), 200);
    assert!(archived["score"].is_i64() && archived["status"] == "optimal" && archived.get("lower_bound").is_none());
    assert_eq!([&archived["score"], &archived["moves"]], [&solved["score"], &solved["moves"]]);
}

//! The parameters that change a board, and the doubts and cures that come back.

use floodq_common::{Cell, Status};

use super::*;

#[test]
fn lattices_targets_and_starts_are_parameters() {
    let server = Server::start(&[]);
    let solve = |query: &str, body: &str| winning(&server.post(&format!("/api/jobs?wait=2m&{query}"), body));
    for (query, board, length) in [
        ("", "ab\nba", 2),
        ("lattice=diagonals", "ab\nba", 1),
        ("lattice=torus", "abca", 2),
        ("lattice=graph&edges=0-1+0-2+0-3", "abbb", 1),
        ("target=a", "ab", 2),
        ("start=top-right", "aaba", 2),
        ("start=best", "abcba", 2),
    ] {
        let message = json!({"board": {"rows": Vec::from_iter(board.lines())}}).to_string();
        for outcome in [solve(query, board), solve(query, &message)] {
            assert_eq!((outcome.status, outcome.length), (Status::Optimal, Some(length)), "{query}");
        }
    }
    assert_eq!(solve("start=best", "abcba").board.unwrap().start_cell(), Some(Cell::new(0, 2)));
    assert_refused(&server.post("/api/jobs?lattice=graph&edges=0-9", "ab"), 422, "0-9");
    assert_refused(&server.post("/api/jobs?lattice=cubes", "ab"), 400, "hexagons");
}

#[test]
fn a_cure_is_a_parameter_in_words_and_a_value_beside_them() {
    let server = Server::start(&[]);
    let refusal = answer(&server.post("/api/read", "a.b"), 422);
    assert!(refusal["error"].as_str().unwrap().ends_with("rules=free"), "{refusal}");
    assert_eq!(refusal["cures"], json!([{"option": "rules", "value": "free"}]));

    let refusal = answer(&server.post("/api/read", pictures::no_board()), 422);
    assert_eq!(refusal["cures"], json!([{"option": "crop"}, {"option": "size"}]));
    assert!(!refusal.to_string().contains("--"), "{refusal}");
}

#[test]
fn a_guess_of_rules_comes_with_the_answer_and_a_start_ends_it() {
    let server = Server::start(&[]);
    let solve = |query: &str, picture| answer(&server.post(&format!("/api/jobs?wait=2m&{query}"), picture), 200);
    assert_eq!(solve("", pictures::color_flood().1)["rules_guessed"], true);
    let kami = solve("start=center", pictures::kami().1);
    assert_eq!(json!([kami["board"]["rules"], kami["rules_guessed"]]), json!(["fixed", null]));
}

#[test]
fn a_board_in_doubt_is_refused_until_its_doubts_are_accepted_and_they_travel() {
    let server = Server::start(&[]);
    let doubts = json!([{"kind": "covered", "message": "a dialog covers it", "cures": [], "blocking": true}]);
    let body = json!({"board": {"rows": ["abc"]}, "doubts": doubts, "assumed": ["rules"]}).to_string();
    for path in ["jobs?wait=2m&id=x&", "solve?", "hint?", "rate?", "review?moves=b&"] {
        let refused = answer(&server.post(&format!("/api/{path}"), &body), 422);
        assert!(refused["error"].as_str().unwrap().ends_with("accept_doubts=true"), "{refused}");
        assert_eq!(
            json!([refused["status"], refused["fault"], refused["doubts"]]),
            json!(["invalid", "in_doubt", doubts])
        );
        let accepted = answer(&server.post(&format!("/api/{path}accept_doubts=true"), &body), 200);
        assert_eq!([&accepted["doubts"], &accepted["assumed"]], [&doubts, &json!(["rules"])], "{path}");
    }
    assert_eq!(answer(&server.get("/api/jobs"), 200)["jobs"][0]["doubts"], doubts);
    assert!(server.get("/api/export").body.contains("a dialog covers it"));

    let file = format!("{body}\n{}\n", json!({"board": {"rows": ["ab"]}}));
    let first = |query| answer(&server.post(&format!("/api/jobs?id=f&wait=2m{query}"), &file), 200)["jobs"][0].clone();
    assert_eq!([first(""), first("&accept_doubts=true")].map(|job| job["status"].clone()), ["invalid", "optimal"]);
}

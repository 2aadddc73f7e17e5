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
    assert!(solve("target=z", "ab").warnings[0].contains("\"z\" is not on the board"));
    assert_refused(&server.post("/api/jobs?lattice=graph&edges=0-9", "ab"), 422, "0-9");
    assert_refused(&server.post("/api/jobs?lattice=cubes", "ab"), 400, "hexagons");
}

#[test]
fn a_cure_is_a_parameter_in_words_and_a_value_beside_them() {
    let server = Server::start(&[]);
    let reading = answer(&server.post("/api/read", "2 3 2\n1 2 1\n2 2 1"), 200);
    assert!(reading["warnings"][0].as_str().unwrap().ends_with("format=table"), "{reading}");
    assert_eq!(reading["doubts"][0]["cures"], json!([{"option": "format", "value": "table"}]));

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

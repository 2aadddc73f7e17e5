//! `floodq hint`, `review`, `compare` and `generate`.

use serde_json::{Value, json};

use crate::floodq;
use crate::solve::{PINWHEEL, SMALL, hard};

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn a_hint_lists_every_best_move_with_its_reason() {
    let stdout = floodq(&["hint", "-"], PINWHEEL).stdout;
    let moves = "at 1,1: c to a (removes the last c)\n             at 1,1: c to b (removes the last c)\n";
    assert!(stdout.ends_with(moves) && stdout.contains("b [c] b"), "{stdout}");

    let hint = &floodq(&words("hint - --json --after 1,1:a"), PINWHEEL).json_lines()[0];
    assert_eq!(hint["moves"], json!([{"row": 0, "col": 0, "color": "b", "reason": {"rule": "wins"}}]));
    assert!(floodq(&words("hint - --after 0,0:c"), PINWHEEL).stdout.contains("2 cannot be met from here"));
}

#[test]
fn length_only_spoils_nothing() {
    assert_eq!(floodq(&words("hint - --length-only"), SMALL).stdout, "2\n");
    let line = &floodq(&words("hint - --length-only --json --after b"), SMALL).json_lines()[0];
    assert!(line["length"] == 1 && line.get("moves").is_none());
    assert!(floodq(&words("hint - --length-only --time-limit 0"), hard()).stdout.contains(".."));
}

#[test]
fn moves_that_cannot_be_played_are_wrong_usage() {
    for (moves, cause) in
        [("b,z", "move 2: \"z\" is not one of the board's colors"), ("9,9:a", "no colored cell at 9,9")]
    {
        let run = floodq(&["review", "-", "--moves", moves], SMALL);
        assert!(run.code == 2 && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn a_review_shows_where_ground_was_lost() {
    let board = "quota: 2\nabc\nabc\n";
    let run = floodq(&words("review - --moves cbc"), board);
    for part in ["1  c          2  lost 1 move; best was b (removes the last b)", "1 more than needed", "exceeded by 1"]
    {
        assert!(run.code == 0 && run.stdout.contains(part), "{part} in {run:?}");
    }
    let unfinished = floodq(&words("review - --moves b --json"), board);
    let review = &unfinished.json_lines()[0];
    assert!(unfinished.code == 1 && review["won"] == false && review["finish"][0]["color"] == "c");
}

#[test]
fn what_solve_prints_is_a_perfect_game() {
    let board = floodq(&words("generate --size 5x4 --colors 3 --lattice triangles --seed 2"), "").stdout;
    let table = floodq(&words("solve - --table"), &board).stdout;
    for moves in [table.trim_end().rsplit("  ").next().unwrap(), &floodq(&words("solve - --json"), &board).stdout] {
        assert!(floodq(&["review", "-", "--moves", moves], &board).stdout.contains("a perfect game"), "{moves}");
    }
}

#[test]
fn generated_boards_have_their_true_quota_on_any_number_of_threads() {
    for options in ["--size 6x7 --colors 4 --start center", "--size 4 --colors 3 --rules free --blanks 0.2"] {
        let generate = |threads| floodq(&words(&format!("generate -n 12 --seed 5 -j {threads} {options}")), "").stdout;
        assert_eq!(generate(1), generate(3));
        let outcomes = floodq(&words("solve - --json"), generate(1)).json_lines();
        assert_eq!(outcomes.len(), 12);
        assert!(outcomes.iter().all(|outcome| outcome["board"]["quota"] == outcome["lower_bound"]));
    }
}

#[test]
fn an_optimum_is_met_exactly_or_given_up() {
    let boards = floodq(&words("generate --size 6 --colors 4 --optimum 6 --spare 2 -n 5 --seed 1 --json"), "").stdout;
    let outcomes = floodq(&words("solve - --json"), boards).json_lines();
    assert!(
        outcomes.len() == 5 && outcomes.iter().all(|outcome| outcome["length"] == 6 && outcome["board"]["quota"] == 8)
    );

    for (options, cause) in [
        ("--size 3 --optimum 9", "more than 8 moves"),
        ("--size 30 --optimum 3 --tries 50", "50 needed more moves"),
        ("--size 1x9 --lattice triangles --rules fixed --tries 5", "5 could not be played"),
    ] {
        let run = floodq(&words(&format!("generate {options}")), "");
        assert!(run.code == 1 && run.stdout.is_empty() && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn an_unproven_board_gets_no_quota() {
    let run = floodq(&words("generate --size 70 --colors 9 --time-limit 0"), "");
    assert!(run.code == 0 && !run.stdout.contains("quota") && run.stderr.contains("has no quota"), "{run:?}");
}

#[test]
fn compare_agrees_with_solve() {
    let boards = floodq(&words("generate --size 8 --colors 5 -n 10 --seed 3"), "").stdout;
    let total = |algorithm: &str| -> f64 {
        let outcomes = floodq(&["solve", "-", "--json", "--algorithm", algorithm], &boards).json_lines();
        outcomes.iter().map(|outcome| outcome["length"].as_f64().unwrap()).sum()
    };
    let folder = tempfile::tempdir().unwrap();
    let plot = folder.path().join("plot.svg");
    let rows = floodq(&["compare", "-", "--json", "--plot", plot.to_str().unwrap()], &boards).json_lines();
    let names: Vec<&Value> = rows.iter().map(|row| &row["algorithm"]).collect();
    assert_eq!(names, ["greedy", "beam", "mcts", "astar", "ida", "optimal"]);
    assert_eq!(rows[0]["mean_excess"], (total("greedy") - total("optimal")) / 10.0);
    assert!(rows[0]["optimal_share"].as_f64() < Some(1.0) && rows[5]["optimal_share"] == 1.0);
    assert!(std::fs::read_to_string(plot).unwrap().contains(">greedy (+"));
}

#[test]
fn compare_skips_what_does_not_fit_the_rules_unless_it_was_asked_for() {
    let run = floodq(&words("compare - --csv"), PINWHEEL);
    assert_eq!((run.code, run.stdout.lines().count()), (0, 4), "{run:?}");
    let run = floodq(&words("compare - --algorithms beam:2,mcts"), PINWHEEL);
    assert!(run.code == 1 && run.stdout.contains("beam:2") && run.stderr.contains("fixed rules only"), "{run:?}");
}

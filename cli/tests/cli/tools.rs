//! `floodq hint`, `review`, `compare`, `generate` and `rate`.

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
fn a_hint_takes_many_boards_in_order_and_a_bad_one_keeps_its_place() {
    let run = floodq(
        &words("hint - --json --one -j 3"),
        format!("{SMALL}\nname: bad\nabc\nab\nabc\n\n{PINWHEEL}\nabcd\nabcd"),
    );
    let lengths = Vec::from_iter(run.json_lines().iter().map(|line| line["length"].as_u64()));
    assert_eq!((run.code, lengths), (1, vec![Some(2), None, Some(2), Some(3)]));
}

#[test]
fn a_printed_move_is_accepted_back() {
    let hint = floodq(&words("hint - --one"), PINWHEEL).stdout;
    let printed = &hint[hint.find("at 1,1").unwrap()..][..14];
    assert_eq!(floodq(&["hint", "-", "--length-only", "--moves", printed], PINWHEEL).stdout, "1\n");
}

#[test]
fn check_fails_a_build_on_a_wrong_quota() {
    let run = floodq(&words("check -"), format!("{SMALL}\n{}", PINWHEEL.replace("quota: 2", "quota: 1")));
    assert!(run.code == 1 && run.stdout.contains("(pinwheel): the quota of 1 is too low"), "{run:?}");
    assert_eq!(["check -", "check - --exact"].map(|line| floodq(&words(line), SMALL).code), [0, 1]);
    let pack = floodq(&words("generate --pack --size 6 --colors 4 -n 4 --seed 1"), "").stdout;
    assert_eq!(floodq(&words("check - --exact"), &pack).code, 0);
    assert_eq!(floodq(&words("check -"), pack.replacen(r#""stars":["#, r#""stars":[1"#, 1)).code, 1);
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
        ("--size 20 --optimum 3 --tries 4", "4 needed more moves"),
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
fn compare_groups_by_input_in_markdown() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("set_one.txt");
    std::fs::write(&path, format!("{SMALL}\n{SMALL}")).unwrap();
    let stdout = floodq(&["compare", path.to_str().unwrap(), "-", "--markdown", "-a", "greedy"], "abcd\nabcd").stdout;
    let tables = Vec::from_iter(stdout.split("### ").skip(1));
    assert!(
        tables[0].contains("set\\_one.txt\n\n| algorithm | boards |") && tables[0].contains(" 2.00 ± 0.00 |"),
        "{stdout}"
    );
    assert!(tables[2].starts_with("All inputs") && tables[2].contains(" 2.33 ± 1.43 |"), "{stdout}");
}

#[test]
fn compare_skips_what_does_not_fit_the_rules_unless_it_was_asked_for() {
    let run = floodq(&words("compare - --csv"), PINWHEEL);
    assert_eq!((run.code, run.stdout.lines().count()), (0, 4), "{run:?}");
    let run = floodq(&words("compare - --algorithms beam:2,mcts"), PINWHEEL);
    assert!(run.code == 1 && run.stdout.contains("beam:2") && run.stderr.contains("fixed rules only"), "{run:?}");
}

#[test]
fn compare_prints_a_row_for_each_board() {
    let boards = format!("{}\n{PINWHEEL}", SMALL.replace("small", "=small"));
    let compare =
        |format: &str| floodq(&words(format!("compare - --per-board -a greedy,beam:2 {format}").trim()), &boards);
    let rows = compare("--json").json_lines();
    assert_eq!(
        (rows.len(), &rows[0]["optimum"], &rows[1]["results"][1]["algorithm"]),
        (2, &json!(2), &json!("beam:2"))
    );
    let csv = compare("--csv").stdout;
    assert!(csv.starts_with("id,name,optimum,greedy_length,greedy_seconds,") && csv.contains("'=small"), "{csv}");
    assert_eq!(compare("").stdout.lines().count(), 3);
}

#[test]
fn rate_counts_solutions_and_goes_on_after_a_bad_board() {
    let run = floodq(&words("rate -"), format!("name: one way\nabc\n\nname: ragged\nab\na\nab\n\n{PINWHEEL}"));
    assert!(run.code == 1 && run.stdout.contains("1 (unique)       0.030     2/3/4  one way"), "{run:?}");
    assert!(run.stdout.contains("not a measurement") && run.stderr.contains("has 1 cell"), "{run:?}");
    let rating = &floodq(&words("rate - --json"), SMALL).json_lines()[0];
    assert_eq!(
        [&rating["length"], &rating["solutions"], &rating["solutions_exact"]],
        [&json!(2), &json!(2), &json!(true)]
    );
}

#[test]
fn a_pack_has_thumbnails_and_can_be_read_back() {
    let folder = tempfile::tempdir().unwrap();
    let mut arguments =
        words("generate --pack --style shapes --lattice triangles --size 15x6 --optimum 3..4 -n 3 --seed 1");
    arguments.extend(["--thumbnails", folder.path().to_str().unwrap()]);
    let pack = floodq(&arguments, "");
    let outcomes = floodq(&words("solve - --json"), &pack.stdout).json_lines();
    assert_eq!(outcomes.len(), 3, "{pack:?}");
    for (level, outcome) in pack.json_lines().iter().zip(outcomes) {
        assert_eq!([&level["id"], &level["board"]["quota"]], [&outcome["id"], &outcome["lower_bound"]]);
        assert_eq!([&level["stars"][0], &level["board"]["palette"]["a"]["name"]], [&outcome["length"], &json!("blue")]);
        assert!(std::fs::read(level["thumbnail"].as_str().unwrap()).unwrap().starts_with(b"\x89PNG"));
    }
}

/// A game may ship only its seeds.
#[test]
fn seeds_keep_their_boards() {
    for (options, cells) in [
        ("--size 3x4 --no-quota", "eadacaccdbbf"),
        ("--size 4 --colors 4 --optimum 7", "dababdacbdabaada"),
        ("--size 4x3 --colors 3 --lattice triangles --blanks 0.2", "ac..acab.ac."),
        ("--size 4 --blanks 0.3 --start center", ".dbebd.bbed.adfc"),
    ] {
        let run = floodq(&words(&format!("generate --json -n 2 --seed 7 {options}")), "");
        let rows = run.json_lines()[1]["rows"].as_array().unwrap().iter().filter_map(Value::as_str).collect::<String>();
        assert_eq!(rows, cells, "{options}");
    }
}

#[test]
fn moves_on_a_graph_go_by_the_names_of_its_nodes() {
    let graph = json!({"rows": ["aba"], "lattice": "graph", "rules": "free", "edges": [[0, 1], [1, 2]],
        "nodes": ["Oslo", "New York", "Rome"]});
    let hint = floodq(&["hint", "-"], graph.to_string());
    assert!(hint.stdout.contains("at New York: b to a (wins)"), "{hint:?}");
    let review = floodq(&["review", "-", "--moves", "New York:a"], graph.to_string());
    assert!(review.stdout.contains("1  New York:a     0  best"), "{review:?}");
}

#[test]
fn under_the_best_start_the_first_move_names_its_cell() {
    let board = json!({"rows": ["abcba"], "start": "best"}).to_string();
    let hint = floodq(&["hint", "-"], &board);
    assert!(hint.stdout.contains("Best move    at 0,2: "), "{hint:?}");
    let review = floodq(&["review", "-", "--moves", "0,1:c b a"], &board);
    assert!(review.stdout.contains("best was at 0,2: ") && review.stdout.contains("2  b  "), "{review:?}");
}

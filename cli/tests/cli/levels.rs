//! `floodq generate` and `rate`, as a game maker uses them.

use serde_json::json;

use crate::floodq;

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn boards_grow_in_the_makers_palette_from_a_date() {
    let generate = |seed: &str| {
        floodq(
            &words(&format!("generate --json -n 3 --size 4..6 --palette teal,#f4a261,sea=#5bbfba --seed {seed}")),
            "",
        )
    };
    let boards = generate("2027-03-01").json_lines();
    assert_eq!(boards, generate("20270301").json_lines());
    assert_eq!(Vec::from_iter(boards.iter().map(|board| board["rows"].as_array().unwrap().len())), [4, 5, 6]);
    assert_eq!(boards[0]["palette"]["c"], json!({"name": "sea", "rgb": "#5bbfba"}));
    assert_eq!(generate("2027-02-30").code, 2);
}

#[test]
fn a_dealt_filler_board_is_read_back_and_scored() {
    let board = floodq(&words("generate --rules two-player --seed 2"), "").stdout;
    let outcome = &floodq(&words("solve - --json"), &board).json_lines()[0];
    assert_eq!([&outcome["status"], &outcome["score"]], [&json!("optimal"), &json!(-2)]);
    let rated = floodq(&words("rate -"), &board);
    assert!(rated.code == 1 && rated.stderr.contains("a game for two"), "{rated:?}");
}

#[test]
fn more_time_completes_a_count() {
    let board = floodq(&words("generate --seed 0"), "").stdout;
    let count = |line: &str| {
        let rating = &floodq(&words(line), &board).json_lines()[0];
        (rating["solutions"].as_u64().unwrap(), rating["solutions_exact"] == true)
    };
    let (quick, is_exact) = count("rate - --json");
    assert!(quick < 406 && !is_exact);
    assert_eq!(count("rate - --json --count-time 1m"), (406, true));
}

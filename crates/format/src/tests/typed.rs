//! Boards as people type, print and paste them: what is syntax, what is a label, and what gets a doubt.

use super::*;
use crate::{parse, write};
use floodq_common::{Cell, Lattice, Rules};

/// The board has this pattern, and no doubt blocks it.
#[track_caller]
fn assert_read(text: &str, expected: &str) -> Board {
    let job = one(text);
    assert_eq!((pattern(&job.board).as_str(), job.blocking_doubt()), (expected, None), "{text}");
    job.board
}

#[test]
fn structure_and_row_labels_are_not_cells() {
    for text in [
        "int b[3][4] = {\n  {0, 0, 1, 2}, /* top */\n  {1, 2, 2, 0},\n  {2, 1, 0, 0},\n};",
        "var b = new int[][]{new int[]{0,0,1,2}, new int[]{1,2,2,0}, new int[]{2,1,0,0}};",
        "let b = vec![vec![C::R, C::R, C::G, C::B], vec![C::G, C::B, C::B, C::R], vec![C::B, C::G, C::R, C::R]];",
        "A = [0 0 1 2\n     1 2 2 0\n     2 1 0 0];",
        "tensor([[0., 0., 1., 2.],\n        [1., 2., 2., 0.],\n        [2., 1., 0., 0.]], device='cuda:0')",
        "[[<C.R: 1>, <C.R: 1>, <C.G: 2>, <C.B: 3>], [<C.G: 2>, <C.B: 3>, <C.B: 3>, <C.R: 1>], [C.B, C.G, C.R, C.R]]",
        "[0,0,1,2],[1,2,2,0],[2,1,0,0]",
        "     [,1] [,2] [,3] [,4]\n[1,]    7    7    8    9\n[2,]    8    9    9    7\n[3,]    9    8    7    7",
        "R & R & G & B \\\\\nG & B & B & R \\\\\nB & G & R & R \\\\",
        "    0 1 2 3\n  +---------+\n0 | 1 1 2 3 |\n1 | 2 3 3 1 |\n2 | 3 2 1 1 |\n  +---------+",
        "3 R R G B\n2 G B B R\n1 B G R R",
        "  ABCD\n1 RRGB\n2 GBBR\n3 BGRR",
        ",0,1,2,3\n0,1,1,2,3\n1,2,3,3,1\n2,3,2,1,1",
        "row,1,2,3,4\n1,1,1,2,3\n2,2,3,3,1\n3,3,2,1,1",
        "| | | | |\n|-|-|-|-|\n| R | R | G | B |\n| G | B | B | R |\n| B | G | R | R |",
        "a a b c\nb,c,c,a\nc,b,a,a",
        "R, R, G, B.\nG, B, B, R.\nB, G, R, R.",
        "(9,0,0) (9,0,0) (0,9,0) (0,0,9)\n(0,9,0) (0,0,9) (0,0,9) (9,0,0)\n(0,0,9) (0,9,0) (9,0,0) (9,0,0)",
        "grid:\n  - [0, 0, 1, 2]\n  - [1, 2, 2, 0]\n  - [2, 1, 0, 0]",
        "R = red\nRRGB\nGBBR\nBGRR\n\nMoves: 0/25",
        "4 3\n0 0 1 2\n1 2 2 0\n2 1 0 0",
        "3\n4\n0 0 1 2\n1 2 2 0\n2 1 0 0",
        "3x4\nRRGB\nGBBR\nBGRR",
        r#"{"width": 4, "height": 3, "cells": [0, 0, 1, 2, 1, 2, 2, 0, 2, 1, 0, 0]}"#,
        r#"{"rows": 3, "cols": 4, "grid": "001212202100"}"#,
        r#"["R R G B", "G B B R", "B G R R"]"#,
    ] {
        assert_read(text, PATTERN);
    }
    assert_read("[[[255, 0, 0], [0, 0, 255]], [[0, 0, 255], [0, 0, 255]]]", "ab/bb");
    assert_read(r#"[[{"color": "red", "x": 0}, {"color": "tan", "x": 1}]]"#, "ab");
}

#[test]
fn what_is_plainly_harmless_is_skipped() {
    for text in [
        "Easy\n\nRRGB\nGBBR\nBGRR",
        "tough\nRRGB\nGBBR\nBGRR",
        "My level\n========\nRRGB\nGBBR\nBGRR\nGood luck!",
        "Flood #394 9/12\n\n🟥🟥🟩🟦\n🟩🟦🟦🟥\n🟦🟩🟥🟥\n\nhttps://example.org/kami?start=1",
        "2026-04-10\nScore: 12\nAuthor: Sam\nColors: 3\nSize: 4x3\nRRGB\nGBBR\nBGRR",
        "RRGB  // top row\nGBBR # the middle\nBGRR",
        "1 - red\n2 - green\n3 - blue\n\n1123\n2331\n3211\n\nR = red, G = green",
        "A,B,C,D\n1,1,2,3\n2,3,3,1\n3,2,1,1",
        "c1 c2 c3 c4\nR R G B\nG B B R\nB G R R",
        "width: 4\nheight: 3\nRRGBGBBRBGRR",
        "RRGB GBBR BGRR",
        "def level():\n    return [[0, 0, 1, 2], [1, 2, 2, 0], [2, 1, 0, 0]]",
        "function level() {\n  return [\n[0, 0, 1, 2], [1, 2, 2, 0], [2, 1, 0, 0]\n];\n}",
        r#"{"author": "Sam", "difficulty": 3, "rows": ["red red tan blue", "tan blue blue red", "blue tan red red"]}"#,
    ] {
        assert_read(text, PATTERN);
    }
    assert_read("[[0, -1], [2, 0]]", "a./ba");
    assert_read(r#"{"grid": [[1, -1], [1, 1]], "target": 3}"#, "a./aa");
    assert_eq!(assert_read("Moves: 9\nRRGB\nGBBR\nBGRR", PATTERN).quota, Some(9));
}

#[test]
fn two_spellings_of_a_color_are_one() {
    for text in [
        "01 1 2 10\n02 10 10 1\n10 2 01 1",
        "gray Grey red light_blue\nred LightBlue light-blue grey\nlightblue red gray GRAY",
        "1123\n２３３１\n3211",
    ] {
        assert_read(text, PATTERN);
    }
    let board = one("40 11 28 06 36").board;
    assert_eq!(board.color_labeled("6"), board.rows[0].chars().nth(3));
}

#[test]
fn a_heading_or_a_ruled_line_parts_boards() {
    for rows in
        ["RGBBGRG\nGGRYBYY\nBRYGRBB\n", "1 2 3 3 2\n2 2 1 4 3\n3 1 4 2 1\n", &"abcabcabcabcabca\n".repeat(40)[..170]]
    {
        let shape = shapes(rows).concat();
        for headings in [
            ["Stage 1", "Stage 2", "Stage 3"],
            ["Case #1:", "Case #2:", "Case #3:"],
            ["World 1", "World 2", "World 3"],
            ["-- 1 --", "-- 2 --", "-- 3 --"],
            ["1)", "2)", "3)"],
            ["Monday", "Tuesday", "Wednesday"],
            ["# easy", "# medium", "# hard"],
            ["// Level 1", "// Level 2", "// Level 3"],
            ["== Level 1 ==", "== Level 2 ==", "== Level 3 =="],
            ["name: a", "name: b", "name: c"],
            ["", "---", "---"],
            ["=======", "=======", "======="],
            ["", "* * *\nLevel 2", "* * *\nLevel 3"],
        ] {
            let text = headings.map(|heading| format!("{heading}\n{rows}")).concat();
            assert_eq!(verdicts(&text), [shape.as_str(); 3], "{text}");
        }
    }
}

#[test]
fn an_object_may_name_its_levels() {
    let jobs = read(
        r#"{"version": 2, "turns": 4, "l9": [[1, 2]], "l10": {"grid": ["ab", "ba"]}, "hard": {"z": ["abc", "cba"], "a": [[1], [2]]}}"#,
    );
    let levels =
        jobs.iter().flatten().map(|job| (job.board.name.as_deref().unwrap(), job.board.quota, job.doubts.len()));
    assert!(levels.eq(["l9", "l10", "z", "a"].map(|name| (name, Some(4), 0))), "{jobs:?}");
}

#[test]
fn a_setting_under_the_only_board_is_its_own() {
    for text in ["ab\nba\n\ntarget: a\n", "grid = [['a', 'b'], ['b', 'a']]\ntarget = 'a'\n"] {
        assert_eq!(assert_read(text, "ab/ba").target, Some('a'));
    }
}

#[test]
fn a_job_means_what_it_does_to_a_worker() {
    for text in [
        r#"{"id": "x", "board": {"rows": ["abcab", "cabca"]}, "rules": "free", "target": "b", "time_limit_ms": 2000.0}"#,
        r#"{"id": "x", "board": {"rows": ["abc", "cab"]}, "opponent": "top-right", "start": "1,0"}"#,
        r#"{"id": "x", "board": {"rows": ["abc"]}, "edges": [[0, 2], [2, 1]], "assumed": ["rules"], "accept_doubts": true}"#,
    ] {
        assert_eq!(one(text), Job::decode_message(text.as_bytes()).unwrap());
    }
    let board = assert_read(r#"{"board": ["abc"], "edges": "0-2 2-1", "start": "0,1", "rules": "fixed"}"#, "abc");
    assert_eq!((board.start_cell(), board.edges), (Some(Cell::new(0, 1)), vec![[0, 2], [2, 1]]));
}

#[test]
fn a_pack_keeps_its_claims_on_request() {
    let text =
        r#"{"board": {"rows": ["ab"]}, "meta": 1, "length": 1, "stars": [1, 2, 3], "moves": [], "difficulty": 0.5}"#;
    let job = Reader::new(text.as_bytes(), ReadOptions { keep_claims: true, ..ReadOptions::default() })
        .next()
        .unwrap()
        .unwrap();
    assert_eq!((job.meta, job.doubts), (Some(serde_json::json!({"length": 1, "stars": [1, 2, 3]})), Vec::new()));
    assert_eq!(one(text).meta, Some(1.into()));
}

#[test]
fn settings_go_by_the_names_that_games_give_them() {
    for text in [
        r#"{"board": [[0, 1], [1, 2]], "targetColor": 2, "turns": 5, "origin": {"row": 1, "col": 0}}"#,
        r#"{"grid": ["01", "12"], "target_colour": "2", "maxMoves": 5.0, "start": {"x": 0, "y": 1}}"#,
        r#"{"board": {"rows": ["01", "12"], "quota": "5"}, "target": "blue", "start": [1, 0], "colors": ["red", "tan", "blue"]}"#,
        "Max moves: 5.0\nstart = bottom-left\n01\n12\nTarget color: 2",
    ] {
        let board = assert_read(text, "ab/bc");
        assert_eq!(
            (board.target, board.quota, board.start_cell()),
            (Some('2'), Some(5), Some(Cell::new(1, 0))),
            "{text}"
        );
    }
    assert_eq!(assert_read("RG\nGR\nMoves: 0/25", "ab/ba").quota, Some(25));
    assert_eq!(assert_read("target: green\nRG\nGR", "ab/ba").target, Some('G'));
    assert_eq!(shapes(r#"{"levels": [{"grid": [[0, 1]]}, {"grid": ["ab", "ba"]}]}"#), ["1x2", "2x2"]);
    let levels = read(r#"{"turns": 7, "levels": [{"grid": [[0, 1]], "turns": 3}, [[1], [0]]]}"#);
    assert_eq!(levels.into_iter().map(|job| job.unwrap().board.quota).collect::<Vec<_>>(), [Some(3), Some(7)]);
}

#[test]
fn an_outcome_reads_as_its_job() {
    let text = r#"{"id": "x", "batch": "b", "batch_size": 3, "meta": [-1.5], "status": "optimal", "length": 1,
        "best_start": true, "board": {"rows": ["ab"], "start": [0, 1], "rules": "fixed"}}"#;
    let job = one(text);
    assert_eq!((job.id.as_deref(), job.batch_size, job.meta), (Some("x"), Some(3), Some(serde_json::json!([-1.5]))));
    assert_eq!((job.board.has_best_start(), job.board.rules, job.warnings), (true, Some(Rules::Fixed), Vec::new()));
}

#[test]
fn an_outcome_keeps_its_doubts() {
    let mut job = Job {
        id: Some("x".into()),
        accept_doubts: true,
        assumed: vec![floodq_common::Assumption::Start],
        ..one("ab\nba")
    };
    job.add_doubt(floodq_common::Doubt::blocking("misfit", "it is odd"));
    let solved = floodq_common::Outcome::solved(job.clone(), Vec::new(), 0, Default::default());
    for (outcome, is_blocked) in [(solved, false), (floodq_common::Outcome::invalid(job.clone(), "no"), true)] {
        let again = one(serde_json::to_string(&outcome).unwrap());
        assert_eq!(
            (&again.doubts, &again.assumed, again.blocking_doubt().is_some()),
            (&job.doubts, &job.assumed, is_blocked)
        );
    }
}

#[test]
fn a_contest_file_gives_each_of_its_cases() {
    let cases = "3\n112\n123\n321\n2\n1 2\n2 1\n4\n1111\n1221\n2112\n2222\n";
    for text in [format!("3\n{cases}"), format!("{cases}0\n"), cases.to_owned()] {
        assert_eq!(shapes(&text), ["3x3", "2x2", "4x4"], "{text}");
        assert!(read(&text).into_iter().all(|job| job.unwrap().warnings.is_empty()), "{text}");
    }
    assert_eq!(shapes("2 3\n1 2 3\n3 2 1\n2 2\n1 2\n2 1\n0 0"), ["2x3", "2x2"]);
    assert_eq!(shapes("2\n2\n12\n21\n2\n11\n22"), ["2x2", "2x2"]);
    assert_eq!(read(format!("4\n{cases}"))[3], Err("f:1: this line announces 4 boards, and the text has 3".into()));
    assert_eq!(verdicts(format!("2\n{cases}")), ["3x3", "2x2", "size"]);
}

#[test]
fn the_saves_of_other_games_keep_their_settings() {
    let start = |start: &str| {
        assert_read(&format!(";ColorFill;3;2;2;{start};121221;0;1;"), "aba/bba").start_cell().map(<[usize; 2]>::from)
    };
    assert_eq!(
        ["-1", "-2", "-3", "-4", "-5", "1"].map(start),
        [None, Some([0, 2]), Some([1, 0]), Some([1, 2]), Some([1, 1]), Some([0, 1])]
    );
    let board = assert_read("3 2 8 S\n0 1 0\n1 1 0", "aba/bba");
    assert_eq!((board.lattice, board.quota), (Some(Lattice::Torus), Some(8)));
}

#[test]
fn tathams_ids_have_his_colors_and_count_from_0() {
    let board = parse("3x2:012345,9").unwrap();
    assert_eq!(
        board.rows.concat().chars().map(|cell| board.label(cell)).collect::<Vec<_>>(),
        ["red", "yellow", "green", "blue", "orange", "purple"]
    );
    assert_eq!(board.palette[&'1'].shade(), Some([255, 255, 0]));
    let id = |text: &str| write(&parse(text).unwrap(), Format::Tatham).unwrap();
    assert_eq!([id("623\n451"), id("2x1:53,1")], ["3x2:512340,6\n", "2x1:53,1\n"]);
}

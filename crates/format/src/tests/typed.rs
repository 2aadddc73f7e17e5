//! Boards as people type, print and paste them: what is syntax, what is a label, and what gets a doubt.

use super::*;
use crate::{parse, write};
use floodq_common::{Cell, Lattice, Rules};

/// The board has this pattern, and `doubt` starts its only warning. An empty `doubt` stands for none.
#[track_caller]
fn assert_read(text: &str, expected: &str, doubt: &str) -> Board {
    let job = one(text);
    assert_eq!(pattern(&job.board), expected, "{text}");
    let is_as_expected =
        job.warnings.len() == usize::from(!doubt.is_empty()) && job.warnings.concat().starts_with(doubt);
    assert!(is_as_expected, "{text}\n{:?}", job.warnings);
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
        "R R | G B\nG B | B R\n----+----\nB G | R R",
        "    0 1 2 3\n  +---------+\n0 | 1 1 2 3 |\n1 | 2 3 3 1 |\n2 | 3 2 1 1 |\n  +---------+",
        "3 R R G B\n2 G B B R\n1 B G R R\n  a b c d",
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
        assert_read(text, PATTERN, "");
    }
    assert_read("[[[255, 0, 0], [0, 0, 255]], [[0, 0, 255], [0, 0, 255]]]", "ab/bb", "");
    assert_read(r#"[[{"color": "red", "x": 0}, {"color": "tan", "x": 1}]]"#, "ab", "");
}

#[test]
fn what_is_skipped_or_guessed_gets_a_doubt() {
    for (text, expected, doubt) in [
        ("Easy\n\nRRGB\nGBBR\nBGRR", PATTERN, "line 1, \"Easy\", was taken as a title"),
        ("tough\nRRGB\nGBBR\nBGRR", PATTERN, "line 1, \"tough\", was taken as a title"),
        ("RRGB\nGBBR\nBGRR\nGood luck!", PATTERN, "line 4, \"Good luck!\", was taken as a footer"),
        ("Score: 12\nRRGB\nGBBR\nBGRR", PATTERN, "line 1 was skipped, since \"Score\" is not a header key"),
        ("Moves: 9\nRRGB\nGBBR\nBGRR", PATTERN, "the 9 moves on line 1 were taken as the quota"),
        ("a,a,b,c,,limit,9\nb,c,c,a,,,\nc,b,a,a,,,", PATTERN, "the cells that an empty column parts"),
        ("0 1 1 2\n1 2 3 3\n2 3 2 1\n3 1 1 1", "aab/bcc/cba/aaa", "the first column was taken as row numbers"),
        ("Rrgb\nGbbr\nBgrr", PATTERN, "the capital that starts each row"),
        ("ab\n\nba", "ab/ba", "lines 1 and 3 were read as one board"),
        ("[[0, -1], [1, 0]]", "a./ba", "-1 was read as a blank"),
        ("abc\n#bc\ncba", "abc/cba", "line 2 starts with #"),
        ("aab\n---\nbba", "aab/bba", "line 2 was taken as a drawn line"),
        ("2 4\n1 1 3 3\n3 1 1 3\n7", "aabb/baab", "line 4, \"7\", is under the last row"),
        ("3 4 4\n3 4 1 4\n4 3 4 3\n1 4 4 2", "abcb/baba/cbbd", "line 1 was taken as the board's size"),
        (
            r#"{"rule": "free", "rows": ["ab"]}"#,
            "ab",
            "the key \"rule\" is not known, and was skipped: did you mean \"rules\"?",
        ),
        (r#"{"board": {"rows": ["ab"], "wrap": true}}"#, "ab", "the key \"wrap\" is not known"),
        (r#"{"width": 1, "height": 2, "grid": [[1, 2]]}"#, "ab", "the stated width and height are not"),
        (r#"[[{"color": 1, "wall": true}, {"color": 2}]]"#, "ab", "the cells' key \"wall\" was skipped"),
    ] {
        assert_read(text, expected, doubt);
    }
}

#[test]
fn the_last_check_names_what_the_rules_missed() {
    for (text, doubt) in [
        ("1RRGB\n2GBBR\n3BGRR", "the first column was read as cells"),
        ("RxRxG\nGxBxB", "\"x\" was read as a color, though it fills only every second column"),
        ("XXXX\nXabX\nXbaX\nXXXX", "\"X\" was read as a color, though it fills only the border"),
        ("ab!ab\nba!aa\nbb!ab", "\"!\" was read as a color, though it fills only whole columns"),
        ("1 (2) 1\n2 1 2", "\"(2)\" was read as a color of its own, with its brackets"),
        ("1 empty 1\n2 1 2", "\"empty\" was read as a color: write . for a blank"),
        ("011 102\n210 001\n122 020", "labels such as"),
        ("aabcbccacbaa", "the 12 cells were read as a board of one row"),
        (" a b a\nb b a\n a a b", "the rows are staggered, but were read as squares"),
    ] {
        let warnings = one(text).warnings;
        assert!(matches!(&warnings[..], [only] if only.starts_with(doubt)), "{text}\n{warnings:?}");
    }
    assert_read("format: native\nRxRxG\nGxBxB", "ababc/cbdbd", "");
    assert_read("quota: 2\nXXXX\nXabX\nXbaX\nXXXX", "aaaa/abca/acba/aaaa", "");
}

#[test]
fn staggered_rows_are_hexagons_unless_the_lattice_is_given() {
    let text = "a b a\n b b a\na a b";
    assert_eq!(assert_read(text, "aba/bba/aab", "the rows are staggered").lattice, Some(Lattice::Hexagons));
    assert_eq!(assert_read(&format!("lattice: torus\n{text}"), "aba/bba/aab", "").lattice, Some(Lattice::Torus));
    assert_eq!(assert_read("10  2\n 2  2\n10 10", "ab/bb/aa", "").lattice, None);
}

#[test]
fn settings_go_by_the_names_that_games_give_them() {
    for text in [
        r#"{"board": [[0, 1], [1, 2]], "targetColor": 2, "turns": 5, "origin": {"row": 1, "col": 0}}"#,
        r#"{"grid": ["01", "12"], "target_colour": "2", "maxMoves": 5.0, "start": {"x": 0, "y": 1}}"#,
        r#"{"board": {"rows": ["01", "12"], "quota": "5"}, "target": "blue", "start": [1, 0], "colors": ["red", "tan", "blue"]}"#,
        "Max moves: 5.0\nstart = bottom-left\n01\n12\nTarget color: 2",
    ] {
        let board = assert_read(text, "ab/bc", "");
        assert_eq!(
            (board.target, board.quota, board.start_cell()),
            (Some('2'), Some(5), Some(Cell::new(1, 0))),
            "{text}"
        );
    }
    assert_eq!(assert_read("RG\nGR\nMoves: 0/25", "ab/ba", "").quota, Some(25));
    assert_eq!(assert_read("target: green\nRG\nGR", "ab/ba", "").target, Some('G'));
    assert_eq!(
        assert_read("2 3\nR G R\nG G R\nY", "aba/bba", "line 4, \"Y\", was taken as the target").target,
        Some('Y')
    );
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
fn a_contest_file_gives_each_of_its_cases() {
    let cases = "3\n112\n123\n321\n2\n1 2\n2 1\n4\n1111\n1221\n2112\n2222\n";
    for text in [format!("3\n{cases}"), format!("{cases}0\n"), cases.to_owned()] {
        assert_eq!(shapes(&text), ["3x3", "2x2", "4x4"], "{text}");
        assert!(read(&text).into_iter().all(|job| job.unwrap().warnings.is_empty()), "{text}");
    }
    assert_eq!(shapes("2 3\n1 2 3\n3 2 1\n2 2\n1 2\n2 1\n0 0"), ["2x3", "2x2"]);
    assert_eq!(shapes("2\n2\n12\n21\n2\n11\n22"), ["2x2", "2x2"]);
    assert_eq!(read(format!("4\n{cases}"))[3], Err("f:1: this line announces 4 boards, and the text has 3".into()));
    assert_eq!(
        read(format!("2\n{cases}"))[2].as_ref().unwrap().warnings,
        ["line 1 announces 2 boards, and this is one more"]
    );
}

#[test]
fn the_saves_of_other_games_keep_their_settings() {
    let start = |start: &str| {
        assert_read(&format!(";ColorFill;3;2;2;{start};121221;0;1;"), "aba/bba", "")
            .start_cell()
            .map(<[usize; 2]>::from)
    };
    assert_eq!(
        ["-1", "-2", "-3", "-4", "-5", "1"].map(start),
        [None, Some([0, 2]), Some([1, 0]), Some([1, 2]), Some([1, 1]), Some([0, 1])]
    );
    assert_read(";ColorFill;3;2;2;-1;121221;1;12;", "aba/bba", "the ID holds moves");
    let board = assert_read("3 2 8 S\n0 1 0\n1 1 0", "aba/bba", "");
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

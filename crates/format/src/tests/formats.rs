//! Each format is found by its content, and keeps what it says besides the cells.

use super::*;
use crate::{parse, to_native, write};
use floodq_common::{Algorithm, Cell, Lattice, Rules, Start, Swatch};

#[test]
fn every_sample_is_the_same_board_with_no_doubts() {
    for sample in SAMPLES {
        let job = one(sample);
        assert_eq!((pattern(&job.board).as_str(), &job.warnings[..]), (PATTERN, &[][..]), "{sample}");
    }
}

#[test]
fn formats_can_follow_one_another() {
    assert_eq!(shapes(SAMPLES.join("\n")), vec!["3x4"; SAMPLES.len()]);
    assert_eq!(shapes("2 2 2\n1 2 2 1\n2\n1 4 2\n1 2 2 1\n2\n"), ["2x2", "1x4"]);
    assert_eq!(verdicts("12\n21\n\nRGBY\nGBYR\n\nwxyz\nzyxw\nxwzy"), ["2x2", "2x4", "3x4"]);
    assert_eq!(verdicts("RGBY\nGBYR\n\n123\n321\n213"), ["2x4", "3x3"]);
    assert_eq!(shapes("[[[1, 2]], [[1], [2]]]"), ["1x2", "2x1"]);
}

#[test]
fn a_header_sets_everything() {
    let text = "Name: Day 3: easy\nRULES: Free\nlattice : triangles\nstart: center\nquota: 4 # tight\n\
        color: a sea green #2e8b57\ncolor: b #fff\ncolor: c tan\naab\nbcc";
    let board = one(text).board;
    assert_eq!(board.name.as_deref(), Some("Day 3: easy"));
    assert_eq!((board.rules, board.lattice), (Some(Rules::Free), Some(Lattice::Triangles)));
    assert_eq!((board.start_cell(), board.quota), (Some(Cell::new(1, 1)), Some(4)));
    assert_eq!(board.palette[&'a'], Swatch::new(Some("sea green".into()), Some([0x2e, 0x8b, 0x57])));
    assert_eq!(
        (board.palette[&'b'].shade(), board.label('b'), board.label('c')),
        (Some([255; 3]), "b".into(), "tan".into())
    );
}

#[test]
fn a_header_holds_for_its_own_board_only() {
    let quotas: Vec<_> = read("quota: 1\nab\nba\n\nab\nba").into_iter().map(|job| job.unwrap().board.quota).collect();
    assert_eq!(quotas, [Some(1), None]);
}

#[test]
fn options_override_the_header_before_the_board_is_checked() {
    let options = ReadOptions { rules: Some(Rules::Free), start: Some(Start::Center), ..ReadOptions::default() };
    let job = Reader::new(&b"rules: fixed\nstart: 9,9\na.b"[..], options).next().unwrap().unwrap();
    assert_eq!((job.board.rules, job.board.start_cell()), (Some(Rules::Free), Some(Cell::new(0, 1))));
}

#[test]
fn long_labels_go_in_the_palette_and_short_ones_stay() {
    let board = one("blue,black,b,.\n#5bbfba,10,Blue,7").board;
    let labels: Vec<String> = board.rows.concat().chars().map(|cell| board.label(cell)).collect();
    assert_eq!(labels, ["blue", "black", "b", ".", "#5bbfba", "10", "blue", "7"]);
    assert_eq!(board.palette.values().filter_map(Swatch::shade).collect::<Vec<_>>(), [[91, 191, 186]]);
    assert_eq!(parse("[[1, null], [2, 1]]").unwrap().rows, ["1.", "21"]);
}

#[test]
fn limits_starts_and_job_settings_carry_over() {
    assert_eq!((one("2x1:01,7").board.quota, one(SAVE_FILE).board.quota), (Some(7), Some(6)));
    assert_eq!(one("1 4 2\n1 2 2 1\n2").board.quota, None);
    assert_eq!(one("2 3\n1 2\na b a\nb b a").board.start_cell(), Some(Cell::new(1, 2)));
    assert_eq!(one("2 2\n1 0\na b\nb b").board.start_cell(), Some(Cell::new(1, 0)));
    assert_eq!(one(r#"{"rows": ["aba"], "start": "center"}"#).board.start_cell(), Some(Cell::new(0, 1)));
    let job = one(r#"{"id": "x", "algorithm": "ida", "time_limit_ms": 5, "board": {"rows": ["ab"]}}"#);
    assert_eq!((job.id.as_deref(), job.algorithm, job.time_limit_ms), (Some("x"), Some(Algorithm::Ida), Some(5)));
}

#[test]
fn ids_name_the_line_and_never_repeat() {
    let ids = |text: &str| read(text).into_iter().map(|job| job.unwrap().id.unwrap()).collect::<Vec<_>>();
    assert_eq!(ids("# one\nquota: 1\nab\nba\n\n\nab\nba"), ["f:2", "f:7"]);
    assert_eq!(ids("[{\"rows\": [\"a\"]}, {\"rows\": [\"b\"]},\n{\"rows\": [\"c\"]}]"), ["f:1", "f:1.2", "f:2"]);
}

#[test]
fn any_symbol_can_be_a_color() {
    for text in [
        "[]{}\n{}[]",
        "{a}\n}a{",
        "a,,b\n,ab,",
        ",,,\na,,\n,,,",
        "a|b\n|ab",
        "\"a'\n'\"a",
        "1_2\n_21",
        "[a,b\nab[[",
        "```\n`a`",
    ] {
        assert_eq!(one(text).board.rows.join("\n"), text);
    }
}

#[test]
fn a_given_format_settles_a_doubt() {
    let rows = |text: &str, format| read_as(text, Some(format)).remove(0).unwrap().board.rows.join("/");
    assert_eq!(rows("a,b\nb,a", Format::Native), "a,b/b,a");
    assert_eq!(rows("oak\nash\noak", Format::Table), "o/a/o");
    assert_eq!(rows("abba", Format::Lines), "ab/ba");
    assert_eq!(rows("2 3 2\n1 2 1\n2 2 1", Format::Table), "232/121/221");
    assert_eq!(rows("2 3 2\n1 2 1\n2 2 1", Format::Ufpr), "121/221");
    assert_eq!(one("format: native\na,b\nb,a").board.rows, ["a,b", "b,a"]);
}

#[test]
fn a_format_refuses_a_board_that_it_would_change() {
    let refusal = |text: &str, format| write(&parse(text).unwrap(), format).unwrap_err().to_string();
    assert!(refusal("aab\nbba", Format::Lines).contains("not square"));
    assert!(refusal("rules: free\nab\nba", Format::Lines).contains("free rules"));
    assert!(refusal("start: 1,1\nab\nba", Format::Tatham).contains("start"));
    assert!(refusal("ab\nb.", Format::Tatham).contains("blank"));
    assert!(refusal("abcdefghijk", Format::Tatham).contains("10 colors"));
    assert!(refusal("ab", Format::Ufpr).contains("only read"));
}

#[test]
fn a_label_that_grows_when_escaped_reads_back() {
    let board = one(format!("[['{}', 'b'], ['b', 'b']]", "\x07".repeat(90))).board;
    assert_eq!(parse(&to_native(&board)).unwrap().rows, board.rows);
}

#[test]
fn a_label_that_looks_like_a_shade_reads_back() {
    for label in ["#fffV", "#fff", "a #b", "'a'"] {
        let board =
            Board { palette: [('a', Swatch::new(Some(label.into()), None))].into(), ..Board::new(["ab", "ba"]) };
        assert_eq!(parse(&to_native(&board)).unwrap(), board);
    }
}

#[test]
fn control_characters_are_never_written() {
    let board = parse(r#"{"name": "a\u001b[2J\n\u009b", "rows": [["x\u001by", "\u202e"]]}"#).unwrap();
    for text in [to_native(&board), write(&board, Format::Json).unwrap()] {
        assert!(!text.contains(['\x1b', '\u{9b}', '\u{202e}']), "{text:?}");
        assert_eq!(pattern(&parse(&text).unwrap()), "ab");
    }
}

#[test]
fn rows_that_look_like_settings_are_rows_in_the_board_format() {
    for rows in [["color=r1", "abababab"], ["abababab", "quota=12"], ["rules=ab", "start=ab"], ["R=red", "B=tan"]] {
        assert_eq!(parse(&to_native(&Board::new(rows))).unwrap().rows, rows);
        let (text, options) = (rows.join("\n"), ReadOptions { format: Some(Format::Native), ..ReadOptions::default() });
        assert_eq!(Reader::new(text.as_bytes(), options).next().unwrap().unwrap().board.rows, rows);
    }
}

#[test]
fn a_row_that_looks_like_an_edge_is_a_row_in_the_board_format() {
    let board = parse("format: native\nlattice: graph\nedges: 0-1 1-2\n0-1\n").unwrap();
    assert_eq!(board.rows, ["0-1"]);
    assert_eq!(board.edges, [[0, 1], [1, 2]]);
}

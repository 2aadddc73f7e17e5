//! One board a line, or one row a line.

use std::io::Read;

use super::*;

fn lines(count: usize, width: usize) -> String {
    ("abc".repeat(width)[..width].to_owned() + "\n").repeat(count)
}

#[test]
fn the_shape_of_the_text_decides() {
    for (count, width) in
        [(1, 16), (10, 16), (16, 16), (64, 16), (8, 25), (50, 25), (64, 64), (100, 100), (256, 256), (999, 4)]
    {
        assert_eq!(shapes(lines(count, width)), [format!("{count}x{width}")]);
    }
    for (count, side) in [(65, 4), (1, 5), (7, 5), (51, 5), (1, 10), (2, 10), (99, 10), (101, 10), (1000, 14), (2, 512)]
    {
        assert_eq!(shapes(lines(count, side * side)), vec![format!("{side}x{side}"); count]);
    }
}

#[test]
fn a_shape_that_could_be_either_blocks() {
    for (count, width) in [(100, 100), (25, 25), (20, 16), (30, 25)] {
        assert_eq!(verdicts(lines(count, width)), ["board_or_lines"], "{count}x{width}");
        assert_eq!(verdicts(format!("rules: fixed\n{}", lines(count, width))), [format!("{count}x{width}")]);
    }
    for (count, width) in [(14, 14), (9, 9), (16, 16), (10, 16)] {
        assert_eq!(verdicts(lines(count, width)), [format!("{count}x{width}")]);
    }
    assert_eq!(verdicts(lines(2, 100)), ["10x10"; 2]);
    assert_eq!(verdicts(lines(2, 100) + &lines(1, 81)), ["10x10", "10x10", "cut_short"]);
    assert_eq!(verdicts(format!("start: center\n{}", lines(2, 100))), ["board_or_lines"]);
}

#[test]
fn a_name_or_a_column_may_stand_beside_each_board() {
    for (above, line, name) in [
        ("", "dayN CELLS", "day1"),
        ("", "2026-04-0N: CELLS", "2026-04-01"),
        ("", "May N, 2026 09:14 CELLS 8 12", "May 1 2026 09 14"),
        ("day,board\n", "N,CELLS", "1"),
        ("", "Monday:CELLS", "Monday"),
        ("My boards\n", "Level N\tCELLS\t12", "Level 1"),
        ("date,board,par,colors\n", "2026-04-0N,\"CELLS\",12,3", "2026-04-01"),
        ("| name | board |\n|---|---|\n", "| easyN | CELLS |", "easy1"),
    ] {
        for (side, count) in [(4, 4), (5, 9), (6, 1)] {
            let line = |number: usize| {
                line.replace('N', &number.to_string()).replace("CELLS", lines(1, side * side).trim()) + "\n"
            };
            let text = above.to_owned() + &(1..=count).map(line).collect::<String>();
            assert_eq!(verdicts(&text), vec![format!("{side}x{side}"); count], "{text}");
            assert_eq!(read(&text)[0].as_ref().unwrap().board.name.as_deref(), Some(name));
        }
    }
    assert_eq!(verdicts(format!("day1,{0}\nday2,{0}", ["1,2,3,1,2"; 5].join(","))), ["5x5"; 2]);
    assert_eq!(verdicts(format!("Pond\n{0}Lake\n{0}", lines(1, 25))), ["5x5"; 2]);
    let cells = lines(1, 36);
    for (text, kind) in [
        ("day1 CELLS 2 3", "instruction"),
        ("4 9 CELLS", "instruction"),
        ("day1 b CELLS", "instruction"),
        ("id,start,board\nday1,7,CELLS", "unknown_key"),
    ] {
        assert_eq!(verdicts(text.replace("CELLS", cells.trim())), [kind], "{text}");
    }
}

#[test]
fn a_header_makes_one_board_unless_it_names_the_format() {
    assert_eq!(shapes(format!("quota: 9\n{}", lines(3, 100))), ["3x100"]);
    let jobs = read(format!("format: lines\nquota: 9\n{}", lines(3, 100)));
    assert_eq!(jobs.iter().map(|job| job.as_ref().unwrap().board.quota).collect::<Vec<_>>(), [Some(9); 3]);
}

#[test]
fn an_empty_line_between_like_runs_separates_boards() {
    assert_eq!(shapes([lines(3, 100), lines(3, 100)].join("\n")), ["3x100"; 2]);
    assert_eq!(shapes([lines(3, 100), lines(2, 100)].join("\n")), ["10x10"; 5]);
}

#[test]
fn a_nul_byte_spoils_one_board() {
    assert_eq!(shapes([lines(2, 100), "a\0b\n".into(), lines(1, 100)].concat()), ["10x10", "10x10", "f:3", "10x10"]);
}

#[test]
fn sizes_may_mix_and_cells_may_be_apart() {
    assert_eq!(shapes([lines(1, 100), lines(1, 36), lines(1, 144)].concat()), ["10x10", "6x6", "12x12"]);
    assert_eq!(shapes([lines(1, 100), lines(1, 100)].join("\n")), ["10x10"; 2]);
    assert_eq!(shapes(("1 2 ".repeat(18) + "\n").repeat(2)), ["6x6"; 2]);
    assert_eq!(shapes(format!("My boards\n{}", lines(2, 100))), ["10x10"; 2]);
}

#[test]
fn a_bad_board_spoils_no_other() {
    let members = [
        (
            lines(1, 100),
            "10x10",
            vec![
                lines(1, 99),
                "abca\n".into(),
                lines(1, 100).replacen('b', ":", 1),
                lines(1, 100).replacen('b', " ", 1),
            ],
        ),
        ("2x2:0110,3\n".into(), "2x2", vec!["2x2:011,3\n".into(), "2x2#77\n".into(), "oops\n".into()]),
        (
            "{\"board\": {\"rows\": [\"ab\"]}}\n".into(),
            "1x2",
            ["{\"board\": {\"rows\": [\"a\n", "{\"board\":\n", "{\"rows\": 3}\n", "oops\n"].map(String::from).into(),
        ),
        ("[[1, 2], [2, 1]]\n".into(), "2x2", vec!["[[1, 2], [2\n".into(), "[[1, 2], [2]]\n".into()]),
    ];
    for (good, shape, bad) in members {
        for (bad, place) in bad.iter().flat_map(|bad| (0..4).map(move |place| (bad, place))) {
            let (mut text, mut expected) = (vec![good.as_str(); 4], vec![shape.to_owned(); 4]);
            (text[place], expected[place]) = (bad, format!("f:{}", place + 1));
            assert_eq!(shapes(text.concat()), expected, "{text:?}");
        }
    }
    assert_eq!(
        shapes("ab\nba\n\nqouta: 1\nab\nba\n\nab\nb\n\nname: x\n\nname: y\nab"),
        ["2x2", "f:4", "f:9", "f:11", "1x2"]
    );
}

#[test]
fn a_damaged_row_does_not_make_a_board_an_archive() {
    assert_eq!(shapes([lines(1, 15), lines(15, 16)].concat()), ["f:1"]);
    assert_eq!(shapes([lines(50, 100), lines(1, 99), lines(49, 100)].concat()), ["f:51"]);
}

#[test]
fn gzip_members_join_and_a_cut_is_an_error() {
    let packed = gzip(lines(200, 100).as_bytes());
    assert_eq!(shapes([&packed[..], &packed[..]].concat()), ["10x10"; 400]);
    let cut = |packed: Vec<u8>| read(&packed[..packed.len() - 12]);
    assert!(cut(packed).pop().unwrap().unwrap_err().contains("gzip data is damaged or cut short"));
    // The rows before the cut would make a smaller board.
    assert!(matches!(cut(gzip(lines(30, 14).as_bytes()))[..], [Err(_)]));
}

#[test]
fn boards_come_before_the_text_ends() {
    struct Unreachable;
    impl Read for Unreachable {
        fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
            panic!("read further than the boards asked for")
        }
    }
    for (text, count) in [
        (lines(200, 100), 200),
        ("ab\nba\n\n".into(), 1),
        ("2x1:01,1\n".into(), 1),
        ("{\"rows\": [\"a\"]}\n".into(), 1),
        ("{\"rows\": [\"a\"]} {\"rows\": [\"b\"]}\n".into(), 2),
    ] {
        let reader = Reader::new(text.as_bytes().chain(Unreachable), ReadOptions::default());
        assert_eq!(reader.take(count).flatten().count(), count);
    }
}

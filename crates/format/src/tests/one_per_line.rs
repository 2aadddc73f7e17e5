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
fn the_first_board_says_which_reading_was_taken() {
    let warnings = |text: String| read(text).into_iter().map(|job| job.unwrap().warnings.concat()).collect::<Vec<_>>();
    assert!(
        matches!(&warnings(lines(2, 100))[..], [first, second] if first.contains("format: native") && second.is_empty())
    );
    for (count, width) in [(100, 100), (20, 16), (30, 25), (1, 16)] {
        assert!(warnings(lines(count, width))[0].contains("format: lines"), "{count}x{width}");
    }
    for (count, width) in [(14, 14), (9, 9), (16, 16), (10, 16), (25, 25), (1, 196)] {
        assert_eq!(warnings(lines(count, width)), [""], "{count}x{width}");
    }
    assert!(warnings(lines(3, 100) + &lines(1, 81))[3].contains("check that its line is whole"));
    assert_eq!(warnings(format!("rules: fixed\n{}", lines(2, 100))), [""]);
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
                "oops\n".into(),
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

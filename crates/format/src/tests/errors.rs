//! Errors name the line, the cause and the cure, and limits give a quick refusal.

use std::io::{self, Read};

use super::*;
use floodq_common::limits::{MAX_CELLS, MAX_COLORS, MAX_JOB_BYTES};

#[track_caller]
pub(super) fn assert_refused(text: impl AsRef<[u8]>, expected: &str) {
    let found = read(&text);
    let start = String::from_utf8_lossy(&text.as_ref()[..text.as_ref().len().min(200)]);
    assert!(
        matches!(&found[..], [Err(error)] if error.starts_with(expected)),
        "{start:?} gave {:.600}",
        format!("{found:?}")
    );
}

#[test]
fn each_mistake_is_named() {
    for (text, expected) in [
        ("", "f: there is no board here"),
        ("\n# only a comment\n", "f: there is no board here"),
        ("abc\n# note\nab\nabc", "f:3: the row \"ab\" has 2 cells, the others have 3"),
        ("xyz\nabab\nbaba", "f:1: the row \"xyz\" has 3 cells, the others have 4"),
        ("a,b\nb,a,a\na,a,b", "f:1: the row \"a,b\" has 2 cells, the others have 3"),
        ("teal,pink\nred,tan,red\ntan,tan,red", "f:1: the row \"teal,pink\" has 2 cells, the others have 3"),
        ("3 4 2\n3 4 1 4\n4 3 4 3\n1 4 4 2", "f:1: this line is neither a row nor a size: as a row it has 3 cells"),
        ("1 2 1\n2[2]1\n1 1 2", "f:2: the row \"2[2]1\" has 1 cell, the others have 3: if its brackets"),
        ("####\n#ab#\n#ba#\n####", "f: there is no board here, since a line that starts with # is a comment"),
        ("1 2 ... 1\n2 2 ... 1", "f:1: the table was shortened"),
        (
            "{'width': 3, 'height': 2, 'cells': [1, 2, 1, 2]}",
            "f:1: the list has 4 cells, which do not make 2 rows of 3",
        ),
        ("target: teal\nRG\nGR", "f:1: the target \"teal\" is not a known color"),
        (";ColorFill;2;2;3;-1;121;0;1;", "f:1: the ID has 3 cells"),
        ("a,b,c\nb,,a\nc,c,a", "f:2: the 2nd cell of this row is empty: write . for a blank cell"),
        ("#REF!,1,2\n1,2,2\n2,1,1", "f:1: the 1st cell of the 1st row is \"#REF!\", a missing value"),
        ("[[1, 2], [NaN, 1]]", "f:1: the 1st cell of the 2nd row is \"NaN\", a missing value"),
        ("abc\na c\nabc", "f:2: the 2nd cell of this row is empty"),
        ("a b #\nb a a", "f:1: the 3rd cell of the row \"ab#\" is '#'"),
        ("abc\na\u{fe0f}b\nabc", "f:2: the row \"a\u{fe0f}b\" has 2 cells"),
        ("abc\na#c", "f:2: the 2nd cell of the row \"a#c\" is '#'"),
        ("abc\na\x1bc", "f:2: the 2nd cell of the row \"a\\u{1b}c\" is '\\u{1b}'"),
        ("qouta: 3\nab", "f:1: \"qouta\" is not a header key: did you mean \"quota\"?"),
        ("rules: kami\nab", "f:1: \"kami\" is not a known set of rules: use fixed, free"),
        ("quota: -1\nab", "f:1: the quota \"-1\" is not a number of moves"),
        ("quota: 1\nQuota: 2\nab", "f:2: \"quota\" is set twice"),
        ("color: teal\nab", "f:1: \"teal\" is not a color"),
        ("ab\nba\nquota: 2\nab", "f:3: a header is among the rows"),
        ("rules: free\n", "f:1: this header has no board under it"),
        ("start: 2,0\nab\nba", "f:1: the start 2,0 is outside the board"),
        (".b\nba", "f:1: the start 0,0 is a blank cell"),
        ("a.\n.b", "f:1: no path leads from the start 0,0 to the cell 1,1"),
        ("12x12c6m5#912345", "f:1: this Tatham ID holds a seed and no board: copy the game ID"),
        ("3x2:01201,4", "f:1: the ID has 5 cells, and 3x2 calls for 6"),
        ("0x0:,1", "f:1: the board has no cells"),
        (&SAVE_FILE.replace("5:Flood", "5:Mines"), "f:1: this is a save file of \"Mines\""),
        ("3 4 2\n1 2 1 2\n2 1 2 1", "f:1: the size calls for 3 rows, and the board has 2"),
        ("2 4 2\n1 2 1 2\n2 1 2", "f:3: this line has 3 cells, and the size on line 1"),
        ("3 3 2\n1 2 1 2 1 2 1 2\n4", "f:2: this line has 8 cells, and the size on line 1"),
        ("[[1, 2],\n [2, 1]", "f:1: a bracket that opens here is never closed"),
        ("[[1, 2], [2]]", "f:1: the list's 2nd row has 1 cell, the others have 2"),
        ("[[1, ..., 2], [2, ..., 1]]", "f:1: the list was shortened"),
        ("[]", "f:1: the list is not a board"),
        ("{\"name\": \"x\"}", "f:1: the object has no rows"),
        ("{\"board\": {\"rows\": [\"a\"], \"rules\": \"kami\"}}", "f:1: \"kami\" is not a known set of rules"),
        ("hello world", "f:1: \"hello world\" is text, not a row of cells"),
        (
            "These are my boards, which I\nkeep in this folder for later.",
            "f:1: \"These are my boards, which I\" is text",
        ),
        ("\x7fELF\0\0", "f:1: this is binary data"),
    ] {
        assert_refused(text, expected);
    }
}

#[test]
fn a_refused_job_keeps_its_address() {
    for board in [r#"{"rows": 1}"#, r#"{"rows": ["ab", "a"]}"#] {
        let text = format!(r#"{{"id": "x", "batch": "b", "index": 4, "board": {board}}}"#);
        let outcome = Reader::new(text.as_bytes(), ReadOptions::default()).next().unwrap().unwrap_err().into_outcome();
        assert_eq!((outcome.id.as_str(), outcome.batch.as_deref(), outcome.index), ("x", Some("b"), Some(4)));
    }
}

#[test]
fn limits_hold_exactly() {
    let rows = |count: usize| format!("rules: fixed\n{}", ("ab".repeat(256) + "\n").repeat(count));
    assert_eq!(shapes(rows(512)), ["512x512"]);
    assert_refused(rows(513), "f:1: the board has 513x512 cells, and the limit is");
    let labels = |count: usize| (100..100 + count).map(|label| format!("{label},")).collect::<String>() + "\n";
    assert_eq!(shapes(labels(MAX_COLORS).repeat(MAX_COLORS)), ["64x64"]);
    assert_refused(labels(MAX_COLORS + 1), "f:1: the board has more than 64 colors");
    assert_refused(labels(200), "f:1: the board has more than 64 colors");
}

#[test]
fn what_is_past_a_limit_is_refused() {
    assert_refused("a\n".repeat(MAX_CELLS + 1), "f:1: the board has more than 262144 cells");
    assert_refused(format!("[[{}]]", "1,".repeat(3 * MAX_CELLS)), "f:1: the board has more than 262144 cells");
    assert_refused("1\n18446744073709551615 2\na b", "f:");
    assert_refused("99999x99999:0,1", "f:1: the board has 99999x99999 cells");
    assert_refused("99999 99999 2\n1 2 1 2", "f:1: the board has 99999x99999 cells");
    assert_refused("[".repeat(100_000) + "1, 2", "f:1: lists and objects are nested more than 32 deep");
    assert_refused(format!("{0},b\nb,{0}", "a".repeat(101)), "f:1: the cell \"aaaa");
    assert_refused(
        format!(r#"{{"name": "{}", "rows": ["a"]}}"#, "x".repeat(MAX_JOB_BYTES)),
        "f:1: the job has 2097179 bytes",
    );
}

#[test]
fn endless_input_is_refused() {
    struct Endless(String);
    impl Read for Endless {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.as_bytes().read(buffer)
        }
    }
    let row = "ab".repeat(500);
    for (start, repeated, expected) in [
        ("", row.clone(), "the line is over the limit of 4 MiB"),
        ("", format!("{row}\n"), "the text of one board is over the limit of 8 MiB"),
        ("", format!("# {row}\n"), "the text of one board is over the limit of 8 MiB"),
        ("[\n", format!("\"{row}\",\n"), "the text of one board is over the limit of 8 MiB"),
    ] {
        let found: Vec<_> = Reader::new(start.as_bytes().chain(Endless(repeated)), ReadOptions::default()).collect();
        assert!(matches!(&found[..], [Err(error)] if error.to_string().contains(expected)), "{found:?}");
    }
}

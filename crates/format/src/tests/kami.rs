//! The level files of Kami and Kami 2.

use super::errors::assert_refused;
use super::*;
use floodq_common::{Lattice, Rules};

const LEVEL: &str = r#"<PuzzleData name="A &amp; B" width="4" height="3" numColours="3" colours="112323313211" gold="4" silver="5">
    <Solution length="1"><Turn x="0" y="0" colour="2"/><!-- first --></Solution>
</PuzzleData>"#;

#[test]
fn an_xml_level_has_free_rules_and_a_quota() {
    for text in [LEVEL.to_owned(), format!("<?xml version=\"1.0\"?>\n{}", LEVEL.replace("\" ", "\"\n  "))] {
        let Job { board, doubts, .. } = one(text);
        assert_eq!((pattern(&board).as_str(), board.name.as_deref()), (PATTERN, Some("A & B")));
        assert_eq!((board.rules, board.quota, doubts), (Some(Rules::Free), Some(4), Vec::new()));
    }
    assert_eq!(verdicts(LEVEL.repeat(2)), ["3x4"; 2]);
    assert_eq!(verdicts(LEVEL.replace("silver", "wraps")), ["unknown_key"]);
    assert_refused(LEVEL.replace("height=\"3\"", "height=\"4\""), "f:1: the level has 12 cells");
    assert_refused(&LEVEL[..150], "f:1: the XML is damaged");
}

#[test]
fn a_puz_level_stands_as_on_the_screen() {
    // Two strips of six triangles: 111223 and 032222.
    let board = one("01|Default|-1|-1|3|12|1a223032b|3||0|").board;
    assert_eq!(board.rows, ["2.", "23", "22", "22", "31", ".1", ".1"]);
    assert_eq!((board.rules, board.lattice, board.quota), (Some(Rules::Free), Some(Lattice::Triangles), Some(3)));
    assert_eq!(shapes(format!("01|Default|-9|-5|20|400|{}|1||0|", "0h1X200h".repeat(10))), ["29x10"]);
    assert_eq!(one("01|Default|0|0|6|24|1X122X12|1||0|").board.rows.concat().replace('.', "").len(), 24);
    assert_refused("01|Default|-1|-1|3|12|1a22|3||0|", "f:1: the level has 5 cells, and calls for 12");
}

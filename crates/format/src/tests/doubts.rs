//! What a reading cannot account for blocks the board, or is refused by name.

use super::errors::assert_refused;
use super::*;

const ROWS: &str = "RRGBY\nGBBRY\nBGRRG\nYYBGR\n";

#[track_caller]
fn assert_blocked(kind: &str, texts: &[&str]) {
    for text in texts {
        let text = text.replace("ROWS", ROWS);
        assert!(verdicts(&text).iter().all(|verdict| verdict == kind), "{text}\n{:?}", read(&text));
    }
}

#[test]
fn a_line_that_may_be_about_the_game() {
    assert_blocked(
        "instruction",
        &[
            "Start in the center\nROWS",
            "Kami level\n\nROWS\nROWS",
            "ROWS\nMake it all blue",
            "Note: the edges wrap\nROWS",
            "Target,R,,\nR,G,B,B\nG,G,R,B",
            "ROWSY = wall",
            "wrap = True\ngrid = [[1, 2], [2, 1]]",
            "2 4\n1 1 3 3\n3 1 1 3\n7",
            "2 4\n1 1 3 3\n3 1 1 3\n2\n3 1",
        ],
    );
}

#[test]
fn a_phrase_in_another_language() {
    for title in ["Empieza en la esquina derecha", "Beginne unten links", "Ziel Blau", "中心开始", "Начните с центра"]
    {
        assert_blocked("instruction", &[&format!("{title}\nROWS")]);
    }
    for title in ["Nivel 3", "Уровень 12", "Kleiner Garten", "Les Quatre Saisons", "A tricky one for Tuesday"] {
        assert_eq!(verdicts(format!("{title}\n{ROWS}")), ["4x5"], "{title}");
    }
}

/// Rows of five colors with no pattern.
fn noise(rows: usize, cols: usize) -> String {
    let board = floodq_common::puzzle::RandomBoards::new(rows, cols, 5, 1).unwrap().next().unwrap();
    board.rows.join("\n") + "\n"
}

#[test]
fn lines_that_could_each_be_an_oblong_board() {
    assert_blocked("board_or_lines", &[&noise(5, 56), &noise(2, 160), &noise(500, 56)]);
    for (rows, cols) in [(2, 60), (10, 56), (5, 59), (29, 10)] {
        assert_eq!(verdicts(noise(rows, cols)), [format!("{rows}x{cols}")]);
    }
}

#[test]
fn a_drawing_whose_width_is_a_square_number() {
    let patches = |rows: usize, cols: usize| {
        let widen = |row: &str| String::from_iter(row.chars().flat_map(|cell| [cell; 4])) + "\n";
        String::from_iter(noise(rows / 4, cols / 4).lines().map(|row| widen(row).repeat(4)))
    };
    assert_blocked("board_or_lines", &[&patches(48, 100), &patches(200, 100), &patches(20, 144)]);
    let same_board = patches(12, 12).replace('\n', "") + "\n";
    assert_eq!(verdicts(same_board.repeat(30)), ["12x12"; 30]);
    assert_eq!(verdicts(noise(48, 100)), ["10x10"; 48]);
}

#[test]
fn an_empty_line_that_may_lie_inside_a_board() {
    let two = |first, second, cols| format!("{}\n{}", noise(first, cols), noise(second, cols));
    assert_blocked("boundary", &[&two(5, 9, 14), &two(3, 4, 8), &two(4, 4, 10), &two(7, 22, 10)]);
    assert_eq!(verdicts(two(7, 7, 8)), ["7x8"; 2]);
    assert_eq!(verdicts(two(6, 10, 10)), ["6x10", "10x10"]);
}

#[test]
fn a_setting_settles_the_doubt_that_asks_for_it() {
    for text in ["Start in the center\nstart: center\nab\nba", "lattice: hexagons\na b a\n b b a\na a b"] {
        assert_eq!(one(text).doubts, []);
    }
    assert_blocked(
        "staggered",
        &["a b a\n b b a\na a b", "lattice: hexagons\n a b a\nb b a\n a a b", "aba\n bba\n  aab"],
    );
}

#[test]
fn a_key_that_is_not_known() {
    assert_blocked(
        "unknown_key",
        &[
            "wrap: yes\nROWS",
            "Sam: RRGBY\nROWS",
            r#"{"rule": "free", "rows": ["ab"]}"#,
            r#"{"board": {"rows": ["ab"], "wrap": true}}"#,
            r#"{"grid": [[1, 2]], "config": {"start": [0, 1]}}"#,
            r#"{"grid": [[1, 2]], "start": [0, 0], "origin": [0, 1]}"#,
            r#"{"status": "draft", "board": {"rows": ["ab"]}, "goal": "a"}"#,
            r#"{"walls": [[0, 1]], "one": [[1, 2]], "two": [[2, 1]]}"#,
            r#"[[{"color": 1, "wall": true}, {"color": 2}]]"#,
            r#"{"nodes": [{"id": 1, "color": 1, "start": true}], "links": []}"#,
            "graph { a [color=red, shape=doublecircle] }",
            "graph { start=1; 0 [color=red]; 1 [color=tan]; 0 -- 1 }",
        ],
    );
    assert!(one(r#"{"rule": "free", "rows": ["ab"]}"#).warnings[0].ends_with("did you mean \"rules\"?"));
}

#[test]
fn a_color_that_looks_like_a_slip() {
    assert_blocked(
        "odd_color",
        &[
            "aA\nAb",
            "Rrgb\nGbbr\nBgrr",
            "RGOB\nG0BR",
            "RGBB\nGВBR",
            "R G _\nG B R",
            "RGBX\nGXBR",
            "123x\n2x31",
            "RGBB\nGSBR",
            "🟥🟩🟦\n🟩❌🟦",
            "RGB0\nG0BR",
            "1 (2) 1\n2 1 2",
            "1 empty 1\n2 1 2",
            "amber,teal\nambr,ambr",
            "red,R\nblue,red",
            "1 2 3\n2 33 1",
            "#ff0000 #00f\n#fe0101 #00f",
            "graph { a [color=red]; b [color=\"#ff0000\"]; a -- b }",
            "🟥🟦\n🔴🟦",
            "[[1, -1], [1, 1]]",
            r#"{"rows": ["1,2", "2,1"]}"#,
            r#"{"rows": ["red,tan", "tan,red"]}"#,
            r##"{"grid": [[0, 1, 2]], "colors": ["empty", "#f00", "#00f"]}"##,
        ],
    );
    for text in ["format: native\naA\nA_", "color: _ sand\nRG_\nGBR"] {
        assert_eq!(one(text).doubts, []);
    }
}

#[test]
fn headings_that_were_read_as_cells() {
    assert_blocked(
        "headings",
        &[
            "1,2,2,1,6\n2,2,1,2,7\n1,1,1,2,5",
            "1RRGB\n2GBBR\n3BGRR",
            "0,1,2,3\n3,3,2,1\n0,0,1,1",
            "0 1 1 2\n1 2 3 3\n2 3 2 1\n3 1 1 1",
            "left,mid,right,end\nred,red,tan,blue\ntan,blue,blue,red\nblue,tan,red,red",
            "tough\nababa\nbabab\nbbaab",
            "1,R,G,B\n1,G,G,R\n2,B,R,R\n2,G,B,B",
        ],
    );
}

#[test]
fn lists_and_groups_that_were_read_as_cells() {
    assert_blocked(
        "records",
        &[
            "0,0,1\n1,0,2\n2,0,1\n0,1,2\n1,1,2\n2,1,1",
            r#"{"width": 2, "cells": [{"x": 0, "c": 1}, {"x": 0, "c": 2}, {"x": 1, "c": 1}, {"x": 1, "c": 1}]}"#,
            "1 1\n2 2\n3 1\n4 2\n1 2\n2 3\n3 4",
        ],
    );
    assert_blocked("grouped_cells", &["112 102\n210 201\n122 120", "2R 3G\n1G 4R\n2R 3G\n2R 3G\n2R 3G"]);
    assert_blocked("frame", &["00000\n01210\n02130\n01320\n00000"]);
    assert_blocked("long_row", &["aabcbccacbaa", "[1, 2, 1, 2, 2, 1, 1, 1, 2]"]);
}

#[test]
fn a_size_that_is_not_sure() {
    assert_blocked(
        "size",
        &[
            "2 3 2\n1 2 1\n2 2 1",
            "2 3\n1 2 1 2 2 1",
            "Size: 3x2\nabaabb",
            "width: 4\nROWS",
            r#"{"width": 1, "height": 2, "grid": [[1, 2]]}"#,
        ],
    );
}

#[test]
fn where_a_board_ends_is_not_sure() {
    assert_blocked(
        "boundary",
        &[
            "ab\n\nba",
            "aab\n---\nbba",
            "ROWS# tricky\nROWS",
            "ROWS\nRRGBY",
            "ROWS\n2 2",
            "2 2\n\nROWS",
            "a;b;a;b\nb;a;a;a\n;;;\na;a;b;b\nb;b;a;a",
            "R G B  G G R\nG G B  R B B",
            "+---+\n|abb|\n|bab|\n+---+\n|aab|\n|bba|\n+---+",
        ],
    );
    assert_blocked("row_as_comment", &["abc\n#bc\ncba", "#bc\nabc\ncba", "abc\ncba\n#bc"]);
    assert_refused(format!("7\n{ROWS}"), "f:1: the row \"7\" has 1 cell");
    assert_refused(format!("{ROWS}and so forth\n{ROWS}"), "f:5: \"and so forth\" is among the rows");
}

#[test]
fn a_game_that_may_show_another_board() {
    let played = SAVE_FILE.replace("STATEPOS:1:1", "STATEPOS:1:2\nMOVE    :2:M1");
    assert_blocked("moves_played", &[&played, ";ColorFill;3;2;2;-1;121221;1;12;"]);
    assert_blocked("shuunen_seed", &["4x3_001212202100"]);
    assert_blocked("node_numbers", &["rules: free\n4 2\n7 8 7 7\n1 2\n2 3"]);
}

#[test]
fn markup_is_refused_by_name() {
    for (text, name) in [
        ("<?xml version=\"1.0\"?>\n<map>\n\n1,2\n2,1\n\n</map>", "XML or HTML"),
        ("<table><tr><td>1</td></tr></table>", "XML or HTML"),
        ("{\\rtf1\\ansi\n\nab\\\nba}", "RTF"),
        ("graph [\n  node [\n id 0\n ]\n]", "GML"),
        ("p edge 2 1\nn 1 1\nn 2 2\ne 1 2", "DIMACS"),
        ("graph LR\n  a --- b", "Mermaid"),
        ("\\begin{pmatrix}\n1 & 2 \\\\\n2 & 1\n\\end{pmatrix}", "LaTeX"),
        ("\x1b[41m R \x1b[42m G\n\x1b[42m G \x1b[41m R", "a terminal's output"),
    ] {
        assert_refused(text, &format!("f:1: this is {name}"));
    }
}

#[test]
fn what_would_change_a_list_or_a_table_is_refused() {
    for (text, cause) in [
        ("np.array([[1, 2, 1, 2]]).reshape(2, 2)", "\").reshape(2, 2)\" follows the board"),
        (r#"{"grid": [[1, 2]], "rules": "free", "rules": "fixed"}"#, "the key \"rules\" is given twice"),
        (r#"{"board": {"rows": ["ab"], "rules": "free"}, "rules": "fixed"}"#, "\"rules\" has one value in the board"),
        ("red,tan,,tan,red\ntan,tan,,red,red", "an empty column parts the table"),
        ("a\t\tb\tb\nb\ta\t\ta", "the 2nd cell of this row is empty"),
    ] {
        assert_refused(text, &format!("f:1: {cause}"));
    }
}

//! `floodq read`, and the kinds of input that every command takes.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;

use serde_json::json;

use crate::{Run, command, floodq, run};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/boards");

fn floodq_in(folder: &Path, arguments: &[&str]) -> Run {
    let mut command = command(arguments);
    command.current_dir(folder);
    run(command, "")
}

fn folder_of(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

/// A PNG file of five rows of six cells, with a white margin.
fn picture() -> Vec<u8> {
    let shades = [[200, 40, 40], [40, 160, 60], [40, 70, 200]];
    let cells = [[0, 0, 1, 2, 1, 0], [1, 2, 2, 0, 1, 2], [2, 1, 0, 0, 2, 1], [0, 2, 1, 2, 0, 0], [1, 0, 2, 1, 1, 2]];
    let shade = |x: u32, y: u32| {
        Some(shades[*cells.get(y.checked_sub(20)? as usize / 40)?.get(x.checked_sub(20)? as usize / 40)?])
    };
    let mut bytes = std::io::Cursor::new(Vec::new());
    let image = image::RgbImage::from_fn(280, 240, |x, y| image::Rgb(shade(x, y).unwrap_or([255; 3])));
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

#[test]
fn converts_to_each_format() {
    let convert = |to| floodq(&["read", "-", "--to", to], "quota: 3\nteal,red\nred,red\n\n01\n10\n").stdout;
    assert_eq!(convert("native"), "quota: 3\ncolor: r red\ncolor: t teal\ntr\nrr\n\n01\n10\n");
    assert_eq!(convert("lines"), "format: lines\ntrrr\n0110\n");
    assert_eq!(convert("tatham"), "2x2:0111,3\n2x2:0110,4\n");
    assert_eq!(floodq(&["read", "-", "--json"], "ab\nba").json_lines(), [json!({"rows": ["ab", "ba"]})]);
    assert!(floodq(&["read", "-", "--graph"], "ab\nba").stdout.contains(" -- "));
    assert_eq!(floodq(&["read", "-", "--to", "ufpr"], "ab").code, 2);
}

#[test]
fn a_bad_board_is_reported_and_the_others_are_printed() {
    let run = floodq(&["read", "-", "--to", "lines"], "ab\nba\n\nab\nb\n\nab\n\naa\nbb\n");
    assert_eq!((run.code, run.stdout.as_str()), (1, "format: lines\nabba\naabb\n"));
    assert!(run.stderr.contains("stdin:5: ") && run.stderr.contains("has 1 cell, the others have 2"), "{run:?}");
    assert!(run.stderr.contains("stdin:7: the lines format cannot hold"), "{run:?}");
}

#[test]
fn whatever_is_printed_of_a_board_in_doubt_is_still_in_doubt() {
    let run = floodq(&["read", "-", "--json"], "aA\nAa");
    assert!(run.json_lines()[0]["warnings"][0].as_str().unwrap().contains("two colors"), "{run:?}");
    for form in ["--json", "--to=native", "--graph"] {
        let solved = floodq(&["solve", "-"], floodq(&["read", "-", form], "aA\nAa").stdout);
        assert!(solved.code == 1 && solved.stderr.contains("two colors"), "{form}: {solved:?}");
    }
    assert_eq!(floodq(&["solve", "-"], floodq(&["read", "-", "--graph"], "rules: two-player\nab\ncd").stdout).code, 1);
    assert!(floodq(&["read", "-", "--json"], picture()).json_lines()[0]["confidence"].as_f64().unwrap() > 0.0);
}

#[test]
fn options_override_the_file() {
    let run = floodq(&["read", "-", "--json", "--format", "lines", "--rules", "free", "--start", "center"], "abba");
    assert_eq!(run.json_lines(), [json!({"rows": ["ab", "ba"], "rules": "free", "start": [1, 1]})]);
}

#[test]
fn a_folder_is_read_in_natural_order_without_its_other_files() {
    let folder = folder_of(&[
        ("set/level10", b"cc\ncc"),
        ("set/level2.txt", b"bb\nbb"),
        ("set/a/deep.csv", b"a,a\na,a"),
        ("set/.hidden", b"xx\nxx"),
        ("set/README.txt", b"xx\nxx"),
        ("set/notes.txt", b"These came from the old game."),
        ("set/thumbs.db", b"\x01\x02\0\0"),
    ]);
    let run = floodq_in(folder.path(), &["read", "set", "--to", "lines"]);
    assert_eq!((run.code, run.stdout.as_str()), (0, "format: lines\naaaa\nbbbb\ncccc\n"));
    assert!(run.stderr.contains("notes.txt, which is not a board") && run.stderr.contains("thumbs.db"), "{run:?}");
}

#[test]
fn nothing_to_read_is_an_error() {
    let folder = folder_of(&[("empty.txt", b""), ("bare/notes.txt", b"There is nothing here yet.")]);
    for (input, cause) in [
        ("empty.txt", "empty.txt: there is no board here"),
        ("bare", "bare: the folder holds no boards"),
        ("missing\x1b.txt", "missing\\u{1b}.txt: no such file"),
        ("-", "stdin: there is no board here"),
        ("3x2#1234", "holds a seed and no board"),
    ] {
        let run = floodq_in(folder.path(), &["read", input]);
        assert!(run.code == 1 && run.stdout.is_empty() && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn a_board_in_a_pipe_is_printed_before_the_next_one_comes() {
    let mut child =
        command(&["read", "-", "--to", "tatham"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut stdin, stdout) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
    stdin.write_all(b"2x2:0110,2\n").unwrap();
    let line = receiver.recv_timeout(std::time::Duration::from_secs(60));
    drop(stdin);
    assert!(child.wait().unwrap().success());
    assert_eq!(line.as_deref(), Ok("2x2:0110,2"));
}

#[test]
fn a_game_id_needs_no_file() {
    let board = floodq(&["read", "3x2:011020,4"], "").stdout;
    assert!(board.starts_with("quota: 4\n") && board.ends_with("\n011\n020\n"), "{board}");
    assert!(floodq(&["read", "3x2_011020"], "").stdout.ends_with("\n011\n020\n"));
}

#[test]
fn a_picture_is_found_by_its_content() {
    let folder = folder_of(&[("shot.txt", &picture()), ("board.png", b"ab\nba")]);
    // The letters are those of the names that vision gives the shades, so compare by order of appearance.
    let rows = |run: Run| {
        let rows: Vec<String> = serde_json::from_value(run.json_lines()[0]["rows"].clone()).unwrap();
        let first_row = |cell| char::from(b'0' + rows[0].find(cell).unwrap() as u8);
        json!(rows.iter().map(|row| row.chars().map(first_row).collect::<String>()).collect::<Vec<_>>())
    };
    let expected = json!(["002320", "233023", "320032", "032300", "203223"]);
    assert_eq!(rows(floodq_in(folder.path(), &["read", "--json", "shot.txt"])), expected);
    assert_eq!(rows(floodq(&["read", "--json", "-"], picture())), expected);
    assert_eq!(rows(floodq_in(folder.path(), &["read", "--json", "board.png"])), json!(["01", "10"]));
    let part = floodq(&["read", "--json", "-", "--crop", "20,20,160,120", "--size", "3x4", "--colors", "3"], picture());
    assert_eq!(rows(part), json!(["0023", "2330", "3200"]));
    let run = floodq(&["read", "-", "--start", "9,9"], picture());
    assert!(run.code == 1 && run.stderr.contains("stdin: the start 9,9 is outside"), "{run:?}");
}

#[test]
fn an_overlay_is_drawn_for_one_picture_and_never_over_it() {
    let folder = folder_of(&[("shot.png", &picture()), ("board.txt", b"ab\nba")]);
    let overlay = |input, output| floodq_in(folder.path(), &["read", input, "--overlay", output]);
    assert_eq!(overlay("shot.png", "seen.png").code, 0);
    assert_ne!(image::open(folder.path().join("seen.png")).unwrap(), image::load_from_memory(&picture()).unwrap());
    assert!(overlay("board.txt", "seen.png").stderr.contains("needs a picture"));
    assert_eq!(overlay("shot.png", "./shot.png").code, 1);
    assert_eq!(fs::read(folder.path().join("shot.png")).unwrap(), picture());
}

#[test]
fn solve_answers_in_place_of_a_bad_board() {
    let run = floodq(&["solve", "-", "missing.txt", "--json"], "2x1:01,1\n2x1:0,1\n3x1:012,2\n");
    let summary: Vec<_> =
        run.json_lines().iter().map(|line| json!([line["id"], line["index"], line["status"]])).collect();
    let expected = json!([
        ["stdin:1", 0, "optimal"],
        ["stdin:2", 1, "invalid"],
        ["stdin:3", 2, "optimal"],
        ["missing.txt", 3, "invalid"]
    ]);
    assert_eq!((run.code, json!(summary)), (1, expected));
}

#[test]
fn every_example_is_proven_within_its_quota() {
    let outcomes = floodq(&["solve", "--json", EXAMPLES], "").json_lines();
    assert_eq!(outcomes.len(), 44);
    for outcome in outcomes {
        assert_eq!(outcome["status"], "optimal");
        assert!(
            outcome["length"].as_u64().unwrap() <= outcome["board"]["quota"].as_u64().unwrap_or(u64::MAX),
            "{outcome}"
        );
    }
}

#[test]
fn flags_set_the_lattice_the_edges_the_target_and_the_start() {
    let read = |flags: &[&str]| floodq(&[&["read", "-", "--json"], flags].concat(), "abc").json_lines().remove(0);
    let graph = read(&["--lattice", "graph", "--edges", "0-1 0-2", "--target", "c", "--start", "best"]);
    assert_eq!(
        graph,
        json!({"rows": ["abc"], "lattice": "graph", "edges": [[0, 1], [0, 2]], "target": "c", "start": "best"})
    );
    assert_eq!(read(&["--start", "bottom-right"])["start"], json!([0, 2]));
    assert!(read(&["--target", "z"])["warnings"][0].as_str().unwrap().contains("\"z\" is not on the board"));
}

#[test]
fn a_cure_is_a_flag_and_a_guess_of_rules_is_shown() {
    assert!(floodq(&["read", "-"], "a.b").stderr.contains("--rules free"));
    let guessed = floodq(&["solve", "-", "--json"], picture());
    assert!(guessed.stderr.contains("stdin: assuming fixed rules") && guessed.json_lines()[0]["warnings"].is_null());
    assert!(!floodq(&["solve", "-", "--start", "top-left"], picture()).stderr.contains("assuming"));
    let blanked = floodq(&["read", "-", "--json", "--blank", "green", "--rules", "free"], picture());
    assert_eq!(blanked.json_lines()[0]["rows"][0].as_str().unwrap().find('.'), Some(2));
}

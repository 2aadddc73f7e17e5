//! What CSV rows, words and pictures say of an outcome.

use floodq_common::puzzle::RandomBoards;
use floodq_common::{Assumption, Board, Cell, Doubt, Game, Job, Move, Outcome, Puzzle, Rules, Stats, Swatch};

use crate::lines::{CSV_HEADER, Field, csv_field, csv_row};
use crate::{duel, solution, words};

fn doubted() -> Outcome {
    let mut job = Job::new(Board::new(["abb"]));
    job.doubts = vec![Doubt::blocking("covered", "a cell is covered")];
    job.assumed = vec![Assumption::Rules, Assumption::Start];
    Outcome::solved(job, vec![Move::new(Cell::new(0, 0), 'b')], 1, Stats::default())
}

fn lost_duel() -> Outcome {
    let mut board = Board::new(["abcc"]);
    board.rules = Some(Rules::TwoPlayer);
    board.palette.insert('b', Swatch::new(Some("green".into()), None));
    Outcome::scored(Job::new(board), vec![Move::new(Cell::new(0, 0), 'b')], -2, [-2, -2], Stats::default())
}

/// A game in which the start takes each color in turn.
fn cycling(side: usize) -> Outcome {
    let board = RandomBoards::new(side, side, 6, 1).unwrap().next().unwrap();
    let puzzle = Puzzle::new(&board).unwrap();
    let (mut game, mut moves) = (Game::new(&puzzle), Vec::new());
    while !game.is_won() {
        moves.push(Move::new(Cell::new(0, 0), puzzle.colors()[moves.len() % 6]));
        game.play(moves[moves.len() - 1]).unwrap();
    }
    moves.truncate(side * 8 / 5);
    Outcome::solved(Job::new(board), moves, 1, Stats::default())
}

#[test]
fn each_column_is_a_field_of_its_name() {
    for (outcome, row) in [
        (
            doubted(),
            ",,,optimal,1,1,,,0,0,0,0,0,b,,1,3,squares,fixed,,,,if read right: a cell is covered,rules start\n",
        ),
        (lost_duel(), ",,,optimal,1,,,,0,0,0,0,0,green,,1,4,squares,two-player,-2,-2,-2,,\n"),
    ] {
        let (mut whole, mut by_name) = (String::new(), String::new());
        csv_row(&mut whole, &outcome);
        for name in CSV_HEADER.trim_end().split(',') {
            name.parse::<Field>().unwrap().push(&mut by_name, &outcome);
            by_name.push(',');
        }
        assert_eq!((whole.as_str(), by_name), (row, row.replace('\n', ",")));
    }
    assert!("lenght".parse::<Field>().unwrap_err().to_string().contains("use index, id, name"));
}

#[test]
fn no_part_of_a_field_is_a_formula_whichever_separator_splits_it() {
    for (text, written) in [
        ("=1+1", "'=1+1"),
        ("a;=1+1", "\"a;'=1+1\""),
        ("a; \"@b;c", "\"a;' \"\"@b;c\""),
        ("a,-b", "\"a,-b\""),
        ("a-b", "a-b"),
    ] {
        let mut out = String::new();
        csv_field(&mut out, |out| out.push_str(text));
        assert_eq!(out, written);
    }
}

#[test]
fn a_game_for_two_names_the_color_and_the_winner() {
    assert_eq!(words::answer(&lost_duel()).unwrap(), "tap green: you lose by 2");
    assert_eq!([duel::verdict(4, [4, 4]), duel::verdict(0, [0, 0])], ["you win by 4", "a draw"]);
    assert_eq!(duel::verdict(-3, [-9, -1]), "you lose by 1 to 9, likely by 3");
    assert_eq!(duel::verdict(3, [-9, 20]), "likely you win by 3, not proven: the score is -9 to +20");
}

#[test]
fn a_picture_shows_doubts_and_assumptions() {
    let svg = solution(&doubted()).unwrap().to_svg();
    for line in ["shortest, if read right<", "Assumed: fixed rules and the start 0,0<", "Doubt: a cell is covered<"] {
        assert!(svg.contains(line), "{line}");
    }
}

#[test]
fn an_svg_is_small_and_shares_no_id_with_another() {
    let [small, large] = [14, 24].map(|side| solution(&cycling(side)).unwrap().to_svg());
    assert!(large.len() < 200_000, "{}", large.len());
    assert!(small.split(" id=").skip(1).all(|rest| !large.contains(&rest[..15])));
}

#[cfg(feature = "png")]
#[test]
fn each_panel_of_a_small_png_shows_its_position() {
    let outcome = cycling(14);
    let file = solution(&outcome).unwrap().to_png();
    assert!(file.len() < 150_000, "{}", file.len());
    let mut decoder = png::Decoder::new(std::io::Cursor::new(file));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width as usize;

    let puzzle = Puzzle::new(outcome.board.as_ref().unwrap()).unwrap();
    let shades = floodq_common::colors::shades(&puzzle);
    let mut game = Game::new(&puzzle);
    for (panel, &step) in outcome.moves.iter().flatten().enumerate() {
        // Cells have 20 pixels. Four from a corner lies no letter or line, and only the disc can cover it.
        let is_wrong = |cell: &Cell| {
            let (x, y) = (28 + panel % 5 * 308 + cell.col * 20 + 4, 148 + panel / 5 * 352 + cell.row * 20 + 4);
            let color = puzzle.colors().iter().position(|&color| Some(color) == game.color_at(*cell)).unwrap();
            pixels[3 * (y * width + x)..][..3] != shades[color]
        };
        assert!(puzzle.topology().cells().filter(is_wrong).count() <= 1, "panel {panel}");
        game.play(step).unwrap();
    }
}

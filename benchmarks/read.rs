//! How fast each format is read, and whether time grows in step with the input: `cargo bench -p floodq-format`.

use std::hint::black_box;
use std::time::Instant;

use floodq_common::Board;
use floodq_common::puzzle::RandomBoards;
use floodq_format::{self as format, Format, ReadOptions, Reader};

type Spelling = fn(&Board) -> String;

const SPELLINGS: [(&str, Spelling); 6] = [
    ("lines", |board| board.rows.concat() + "\n"),
    ("native", |board| format::to_native(board) + "\n"),
    ("tatham", |board| format::write(board, Format::Tatham).expect("five colors fit")),
    ("job", |board| format!("{{\"board\": {{\"rows\": {:?}}}}}\n", board.rows)),
    ("table", |board| cells(board).iter().map(|row| row.join(",") + "\n").collect::<String>() + "\n"),
    ("list", |board| format!("{:?}\n", cells(board))),
];

fn cells(board: &Board) -> Vec<Vec<String>> {
    board.rows.iter().map(|row| row.chars().map(String::from).collect()).collect()
}

/// The best time of several, in seconds, to read `count` boards of `side` by `side` cells.
fn time(spell: Spelling, side: usize, count: usize) -> f64 {
    let boards = RandomBoards::new(side, side, 5, 1).expect("within the limits");
    let text: String = boards.take(count).map(|board| spell(&board)).collect();
    let once = |_| {
        let start = Instant::now();
        let reader = Reader::new(text.as_bytes(), ReadOptions::default().named("boards.txt"));
        assert_eq!(reader.flatten().map(black_box).count(), count);
        start.elapsed().as_secs_f64()
    };
    (0..20).map(once).fold(f64::INFINITY, f64::min)
}

fn main() {
    println!("format  µs a 10x10 board  time for 10 times the boards  time for 10 times the cells");
    for (name, spell) in SPELLINGS {
        let (few, many) = (time(spell, 10, 300), time(spell, 10, 3000));
        let (small, large) = (time(spell, 160, 1), time(spell, 506, 1));
        println!("{name:6}  {:16.2}  {:27.1}x  {:26.1}x", many / 3000.0 * 1e6, many / few, large / small);
    }
}

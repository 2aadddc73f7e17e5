//! Any bytes give playable boards or printable errors, and each board survives being written and read again.

#![no_main]

use floodq_common::{Board, Puzzle};
use floodq_format::{self as format, Format, ReadOptions, Reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The length picks a format for some inputs, so that a corpus file stays a plain board file.
    for format in [None].into_iter().chain(Format::ALL.get(bytes.len() % 32).copied().map(Some)) {
        let mut options = ReadOptions::default();
        options.format = format;
        let mut count = 0;
        for job in Reader::new(bytes, options) {
            count += 1;
            match job {
                Ok(job) if count <= 4 => check_round_trips(&job.board),
                Ok(_) => {}
                Err(error) => assert!(!error.to_string().contains(char::is_control)),
            }
        }
        assert!(count > 0, "neither a board nor an error");
    }
});

fn check_round_trips(board: &Board) {
    let game = |board: &Board| {
        let puzzle = Puzzle::new(board).expect("the reader gives playable boards");
        let start = (puzzle.start(), puzzle.has_best_start());
        (board.rows.clone(), puzzle.rules(), puzzle.topology().clone(), start, puzzle.target(), puzzle.quota())
    };
    for format in [Format::Native, Format::Json] {
        let text = format::write(board, format).expect("these formats hold every board");
        let back = format::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(game(&back), game(board), "{text}");
    }
    for format in [Format::Lines, Format::Tatham] {
        let Ok(text) = format::write(board, format) else { continue };
        let mut options = ReadOptions::default();
        options.format = Some(format);
        let back: Vec<_> = Reader::new(text.as_bytes(), options).collect();
        assert!(matches!(&back[..], [Ok(job)] if job.board.rows.len() == board.rows.len()), "{text}{back:?}");
    }
}

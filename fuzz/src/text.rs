//! Any bytes give playable boards or printable errors, and each board survives being written and read again.

#![no_main]

use floodq_common::{Board, Job, Puzzle};
use floodq_format::{Format, ReadOptions, Reader, Writer};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The length picks a format for some inputs, so that a corpus file stays a plain board file.
    for format in [None].into_iter().chain(Format::ALL.get(bytes.len() % 32).copied().map(Some)) {
        let mut options = ReadOptions::default();
        options.format = format;
        let mut count = 0;
        for job in Reader::new(bytes, options) {
            count += 1;
            match job {
                Ok(job) if count <= 4 => check_round_trips(&job),
                Ok(_) => {}
                Err(error) => assert!(!error.to_string().contains(char::is_control)),
            }
        }
        assert!(count > 0, "neither a board nor an error");
    }
});

fn check_round_trips(job: &Job) {
    let board = &job.board;
    let game = |board: &Board| {
        let puzzle = Puzzle::new(board).expect("the reader gives playable boards");
        let start = (puzzle.start(), puzzle.has_best_start());
        (board.rows.clone(), puzzle.rules(), puzzle.topology().clone(), start, puzzle.target(), puzzle.quota())
    };
    for &format in Format::WRITABLE {
        let mut bytes = Vec::new();
        let mut writer = Writer::new(&mut bytes, format);
        let holds_all = matches!(format, Format::Native | Format::Json);
        if let Err(error) = writer.write_job(job).and_then(|()| writer.finish()) {
            assert!(!holds_all, "{error}");
            continue;
        }
        let text = String::from_utf8_lossy(&bytes);
        let back: Vec<_> = Reader::new(&bytes[..], ReadOptions::default()).collect();
        let [Ok(back)] = &back[..] else { panic!("{text}{back:?}") };
        assert_eq!(back.board.rows.len(), board.rows.len(), "{text}");
        if holds_all {
            assert_eq!(game(&back.board), game(board), "{text}");
            assert!(job.doubts.iter().all(|doubt| back.doubts.contains(doubt)), "{text}{back:?}");
        }
    }
}

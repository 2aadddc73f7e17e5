//! Whatever floodq writes reads back the same, doubts included.

use super::*;
use crate::{Writer, job_to_native, to_native};
use floodq_common::puzzle::RandomBoards;
use floodq_common::{Assumption, Cure, Doubt, Rules, Start, Swatch};

fn doubted() -> Job {
    let mut job = Job { assumed: vec![Assumption::Rules, Assumption::Start], ..Job::new(Board::new(["ab", "ba"])) };
    let cures = [Cure::ask("crop"), Cure::set("size", "5x5"), Cure::set("target", "sea \"green\"")];
    job.add_doubt(Doubt::blocking("misfit", "it is odd\n# very").with_cures("give", cures));
    job.add_doubt(Doubt::note("title", "a title // was skipped"));
    job
}

#[test]
fn doubts_and_assumptions_read_back() {
    for (format, accept_doubts) in
        [(Format::Native, false), (Format::Native, true), (Format::Json, false), (Format::Json, true)]
    {
        let (job, mut text) = (Job { accept_doubts, ..doubted() }, Vec::new());
        Writer::new(&mut text, format).write_job(&job).unwrap();
        assert_eq!(Job { id: None, warnings: Vec::new(), ..one(text) }, job);
    }
    let refusal = Writer::new(Vec::new(), Format::Tatham).write_job(&doubted()).unwrap_err();
    assert!(refusal.to_string().contains("cannot hold the doubts"));
}

#[test]
fn a_note_that_quotes_a_board_is_no_board() {
    let mut job = Job::new(Board::new(["ab", "ba"]));
    job.add_doubt(Doubt::note("title", "line 2, \"2026-04-10,abcababcababcababcababcab,7\"c...\", was skipped"));
    assert_eq!(one(job_to_native(&job)).doubts, job.doubts);
}

#[test]
fn a_doubt_blocks_until_its_line_is_deleted() {
    let text = job_to_native(&doubted());
    assert_eq!(verdicts(&text), ["misfit"]);
    assert_eq!(verdicts(Vec::from_iter(text.lines().filter(|line| !line.starts_with("doubt:"))).join("\n")), ["2x2"]);
    assert_eq!(verdicts("doubt: is the corner red?\nab\nba"), ["stated"]);
}

#[test]
fn any_number_of_boards_of_any_shape_reads_back() {
    let squares = [1, 2, 3, 4, 5, 6, 9].map(|side| (Format::Lines, side, side));
    let others = [(1, 36), (4, 8), (25, 25), (3, 100), (9, 1)].map(|(rows, cols)| (Format::Native, rows, cols));
    for (format, rows, cols) in squares.into_iter().chain(others) {
        for count in [1, 2, 9, 16, 25, 36, 73, 81] {
            let boards: Vec<Board> = RandomBoards::new(rows, cols, 4, 1).unwrap().take(count).collect();
            let mut text = Vec::new();
            let mut writer = Writer::new(&mut text, format);
            boards.iter().for_each(|board| writer.write(board).unwrap());
            writer.finish().unwrap();
            let back = read(&text)
                .into_iter()
                .map(|job| job.ok().filter(|job| job.blocking_doubt().is_none()).map(|job| job.board.rows));
            assert!(back.eq(boards.into_iter().map(|board| Some(board.rows))), "{count} of {rows}x{cols} as {format}");
        }
    }
}

#[test]
fn a_game_for_two_keeps_its_opponent_and_its_spent_colors() {
    let mut board =
        Board { rules: Some(Rules::TwoPlayer), opponent: Some(Start::TopLeft), ..Board::new(["abc", "bca"]) };
    board.palette.insert('d', Swatch::default());
    assert_eq!(one(to_native(&board)).board, board);
    assert_eq!(one("opponent: 0,2\nabc\nbca").board.rules_or_default(), Rules::TwoPlayer);
}

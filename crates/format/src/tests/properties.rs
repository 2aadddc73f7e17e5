//! Seeded property tests: what is written reads back, and no bytes make a parser panic.

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;
use crate::{Writer, write};
use floodq_common::{Cell, Lattice, Puzzle, Rules, Swatch};

const ALPHABETS: &[&str] =
    &["012345", "aAbB9", "ab.", "a,", "1;,", "[]{}1,", "\"'a`|-", "1x_2", "Mondays", "🟩🟥⬜é字", "e\u{301}🇫🇷👍🏽"];

fn rows(alphabets: &'static [&str], square: bool) -> impl Strategy<Value = Vec<String>> {
    let side = || prop_oneof![8 => 1..6usize, 1 => Just(9), 1 => Just(25)];
    (select(alphabets), side(), side()).prop_flat_map(move |(alphabet, rows, cols)| {
        let row = vec(select(alphabet.chars().collect::<Vec<_>>()), if square { rows } else { cols });
        vec(row.prop_map(String::from_iter), rows)
    })
}

fn board() -> impl Strategy<Value = Board> {
    let text = || option::weighted(0.3, "[a-z:,;\"é]([a-z :,;\"#é]{0,8}[a-z,;])?");
    let (rules, lattice) = (option::weighted(0.3, select(Rules::ALL)), option::weighted(0.2, select(Lattice::ALL)));
    let start = option::weighted(0.2, any::<(Index, Index)>());
    let swatch = (text(), option::weighted(0.2, any::<[u8; 3]>()));
    (rows(ALPHABETS, false), rules, lattice, start, option::weighted(0.2, any::<u32>()), text(), swatch)
        .prop_map(|(rows, rules, lattice, start, quota, name, (label, shade))| {
            let start = start.map(|(row, col)| Cell::new(row.index(rows.len()), col.index(rows[0].chars().count())));
            let swatch = Some(Swatch::new(label, shade)).filter(|swatch| *swatch != Swatch::default());
            let palette = rows[0].chars().zip(swatch).collect();
            let nodes = rows[0].chars().count();
            let edges = if lattice == Some(Lattice::Graph) {
                (1..nodes).map(|node| [node / 2, node]).collect()
            } else {
                Vec::new()
            };
            let (target, best_start) = (rows[0].chars().last().filter(|_| nodes == 3), start.is_none() && nodes == 4);
            let start = if best_start { Some(floodq_common::Start::Best) } else { start.map(Into::into) };
            Board { rows, rules, lattice, start, quota, name, palette, edges, target, ..Board::default() }
        })
        .prop_filter("playable", |board| Puzzle::new(board).is_ok())
}

fn round_trip(boards: &[Board], format: Format, given: Option<Format>) -> Vec<Board> {
    let mut text = Vec::new();
    let mut writer = Writer::new(&mut text, format);
    boards.iter().for_each(|board| writer.write(board).unwrap());
    let board = |job: Result<Job, String>| {
        job.unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(&text))).board
    };
    read_as(&text, given).into_iter().map(board).collect()
}

/// The formats that are not the board of `SAMPLES`.
const OTHER_SAMPLES: &[&str] = &[
    "01|Default|-1|-1|3|12|1a223032b|3||0|\n",
    "<PuzzleData width=\"2\" height=\"2\" colours=\"1221\" gold=\"2\"><a>&amp;</a></PuzzleData>\n",
    "graph { a, \"b\" + \"c\" [color=red]; a:n -- { node [color=tan] d [label=<<b>é</b>>] } /* x */ }\n",
    "Level 1\nRGB\nGGB\n---\n# Level 2\nRGB // top\nBBG\n\nBye now\n",
    "date,board,par\n2026-04-10,abcababcababcababcababcab,7\n",
    "doubt: misfit size=5x5 \"odd\"\nassumed: rules\nR = red, é - tan\nwidth: 2\nRééR\n",
    "{\"one\": [[1, 2]], \"two\": {\"grid\": [[{\"x\": 0, \"c\": 1}]]}}\n",
];

/// Samples with pieces of other samples, and stray bytes, put into them.
fn damaged_sample() -> impl Strategy<Value = Vec<u8>> {
    let samples = || prop_oneof![select(SAMPLES), select(OTHER_SAMPLES)];
    let piece = (samples(), any::<Index>(), 0..12usize)
        .prop_map(|(sample, from, length)| sample.bytes().skip(from.index(sample.len())).take(length).collect());
    let edit = (any::<Index>(), 0..4usize, prop_oneof![3 => piece, 1 => vec(any::<u8>(), 0..3)]);
    (samples(), vec(edit, 1..5)).prop_map(|(sample, edits)| {
        let mut bytes = sample.as_bytes().to_vec();
        for (place, length, piece) in edits {
            let from = place.index(bytes.len() + 1);
            bytes.splice(from..bytes.len().min(from + length), piece);
        }
        bytes
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_board_format_round_trips(boards in vec(board(), 1..4)) {
        let puzzles = |boards: &[Board]| boards.iter().map(Puzzle::new).collect::<Vec<_>>();
        prop_assert_eq!(puzzles(&round_trip(&boards, Format::Native, None)), puzzles(&boards));
    }

    #[test]
    fn json_round_trips(boards in vec(board(), 1..4)) {
        prop_assert_eq!(round_trip(&boards, Format::Json, None), boards);
    }

    #[test]
    fn lines_round_trip(boards in vec(rows(ALPHABETS, true).prop_map(Board::new), 1..4)) {
        let must_fit = |board: &Board| Puzzle::new(board).is_ok() && board.rows.concat().bytes().all(|cell| cell.is_ascii_alphanumeric());
        let boards: Vec<Board> = boards.into_iter().filter(|board| must_fit(board) || write(board, Format::Lines).is_ok()).collect();
        if !boards.is_empty() {
            prop_assert_eq!(round_trip(&boards, Format::Lines, Some(Format::Lines)), boards);
        }
    }

    #[test]
    fn tatham_ids_round_trip(rows in rows(&["0123456789", "abc", "🟩,["], false), quota: u32) {
        let board = Board { quota: Some(quota), ..Board::new(rows) };
        let back = round_trip(std::slice::from_ref(&board), Format::Tatham, None);
        prop_assert_eq!((back.len(), pattern(&back[0]), back[0].quota), (1, pattern(&board), board.quota));
    }

    #[test]
    fn any_bytes_give_playable_boards_or_errors(bytes in prop_oneof![4 => damaged_sample(), 1 => vec(any::<u8>(), 0..60)]) {
        for format in Format::ALL.iter().copied().map(Some).chain([None]) {
            let found = read_as(&bytes, format);
            prop_assert!(!found.is_empty());
            for job in found {
                match job {
                    Ok(job) => prop_assert!(Puzzle::new(&job.board).is_ok()),
                    Err(error) => prop_assert!(error.starts_with("f:") && !error.contains(char::is_control)),
                }
            }
        }
        let id = Job::from_json(&bytes).map_or_else(|outcome| Some(outcome.id), |job| job.id);
        prop_assert!(id.is_some());
    }
}

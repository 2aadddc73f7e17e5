//! Any file is checked without a panic, and one that is accepted makes no false claim.

#![no_main]

use floodq_common::{Game, Move, Puzzle};

/// Boards with more sequences of moves than this are not searched.
const MAX_SEQUENCES: usize = 4096;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(verified) = floodq_proof::verify(file, None) else { return };
    assert!(verified.lower_bound <= verified.length);
    let puzzle = Puzzle::new(&verified.board).unwrap();
    let (colors, Some(too_few)) = (puzzle.colors(), verified.lower_bound.checked_sub(1)) else { return };
    let Some(sequences) = colors.len().checked_pow(too_few as u32).filter(|&count| count <= MAX_SEQUENCES) else {
        return;
    };
    let is_start =
        |&cell: &_| puzzle.color_at(cell).is_some() && (puzzle.has_best_start() || puzzle.start() == Some(cell));
    for start in puzzle.topology().cells().filter(is_start).take(16) {
        for sequence in 0..sequences {
            // A move may repeat the last color, so shorter games are among these.
            let color = |place: usize| colors[sequence / colors.len().pow(place as u32) % colors.len()];
            let moves: Vec<Move> = (0..too_few).map(|place| Move::new(start, color(place))).collect();
            assert_eq!(Game::is_won_by(&puzzle, &moves), Ok(false));
        }
    }
});

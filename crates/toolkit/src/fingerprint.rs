//! Tells whether a source still shows the board that it showed before.

use floodq_common::puzzle::BLANK;
use floodq_common::{Job, Puzzle};
use serde_json::json;

/// The same for two readings of one puzzle, whatever letters and shades they gave its colors.
///
/// It is stored, so the value for a board with no target, edges or best start must not change.
pub fn fingerprint(puzzle: &Puzzle) -> String {
    let number = |color: char| puzzle.colors().iter().position(|&known| known == color && color != BLANK);
    let board = puzzle.to_board();
    let rows: Vec<Vec<_>> = board.rows.iter().map(|row| row.chars().map(number).collect()).collect();
    let mut text = json!([rows, puzzle.rules(), puzzle.lattice(), puzzle.start()]).to_string();
    if board.target.is_some() || board.has_best_start() || !board.edges.is_empty() {
        text += &json!([board.target.map(number), board.has_best_start(), board.edges]).to_string();
    }
    Job::id_of_body(text.as_bytes())
}

//! A game for two in words. "You" are the first player, and a score is your cells less the other's.

use floodq_common::{Board, Outcome};

use crate::words::{if_read_right, label};

/// Such as `you win by 4`, `you lose by 2` or `a draw`.
pub fn result(score: i32) -> String {
    match score {
        0 => "a draw".into(),
        1.. => format!("you win by {score}"),
        _ => format!("you lose by {}", score.unsigned_abs()),
    }
}

/// The [`result`] of perfect play if the bounds are equal, and otherwise what is known of it beside the likely `score`.
pub fn verdict(score: i32, [least, most]: [i32; 2]) -> String {
    match (least, most) {
        _ if least == most => result(least),
        (1.., _) => format!("you win by {least} to {most}, likely by {score}"),
        (_, ..0) => format!("you lose by {} to {}, likely by {}", -most, -least, -score),
        _ => format!("likely {}, not proven: the score is {least:+} to {most:+}", result(score)),
    }
}

/// Such as `tap green: you win by 4`, where `color` is the best move of `player`: 0 for you, 1 for the other.
///
/// With no move, the game is over.
pub fn advice(board: &Board, player: usize, color: Option<char>, score: i32, bounds: [i32; 2]) -> String {
    let action = match color.map(|color| label(board, color)) {
        Some(color) if player == 0 => format!("tap {color}"),
        Some(color) => format!("the other player's best is {color}"),
        None => "the game is over".into(),
    };
    format!("{action}: {}", verdict(score, bounds))
}

/// The [`advice`] of a solved game for two, which ends in `if read right` if the board is in doubt.
pub fn answer(outcome: &Outcome) -> Option<String> {
    let score = outcome.score?;
    let first = outcome.moves.as_ref()?.first().map(|step| step.color);
    let advice = advice(outcome.board.as_ref()?, 0, first, score, outcome.score_bounds.unwrap_or([score; 2]));
    Some(advice + if_read_right(&outcome.doubts))
}

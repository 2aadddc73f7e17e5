//! A captured board's answer in a few lines, for the feed and the notices.

use floodq_common::{Outcome, Printable, Rules};
use floodq_render::words;

/// The number of moves, the rules that it holds for, and any doubts. The moves themselves only if `with_moves`.
///
/// A page or a picture seldom says which game it is, so the rules are always spelled out.
pub(super) fn answer(outcome: &Outcome, with_moves: bool) -> Option<String> {
    let (board, moves) = (outcome.board.as_ref()?, outcome.moves.as_ref()?);
    let mut text = words::length(moves.len(), outcome.lower_bound.unwrap_or(0));
    text += &match board.rules_or_default() {
        Rules::Fixed => format!(" (fixed rules, from the cell {})", board.start_cell().unwrap_or_default()),
        rules => format!(" ({rules} rules)"),
    };
    if let Some(quota) = board.quota {
        text += &format!(". The game allows {quota}");
        text += if outcome.meets_quota() == Some(false) { ", which is too few" } else { "" };
    }
    text.push('.');
    // A long notice is cut at its end, and a doubt matters more than the last moves.
    text.extend(outcome.warnings.iter().map(|warning| format!("\nWarning: {}", Printable(warning))));
    if with_moves {
        text += &format!("\nMoves: {}", Printable(&words::moves(board, moves)));
    }
    Some(text)
}

//! What became of a captured board, in a few lines, for the feed and the notices.

use floodq_common::{Outcome, Printable, Rules, Status};
use floodq_render::words;

/// For a board that has failed, and is or will be tried again.
pub(super) const FAILED: &str = "The board could not be solved, and will be tried again.";

/// The answer, the rules that it holds for, and any doubts. The moves themselves only if `with_moves`.
///
/// A page or a picture seldom says which game it is, so the rules are always spelled out.
pub(super) fn of(outcome: &Outcome, with_moves: bool) -> String {
    let (Some(board), Some(moves), Some(mut text)) = (&outcome.board, &outcome.moves, words::answer(outcome)) else {
        return unsolved(outcome);
    };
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
    let mut lines = vec![text];
    lines.extend(words::caveats(board, &outcome.doubts, &outcome.assumed));
    let is_doubt = |warning: &&String| outcome.doubts.iter().any(|doubt| doubt.is_told_by(warning));
    lines.extend(outcome.warnings.iter().filter(|text| !is_doubt(text)).map(|warning| format!("Warning: {warning}")));
    if with_moves {
        lines.push(format!("Moves: {}", words::moves(board, moves)));
    }
    lines.iter().map(|line| Printable(line).to_string()).collect::<Vec<_>>().join("\n")
}

fn unsolved(outcome: &Outcome) -> String {
    let cause = Printable(outcome.error.as_deref().unwrap_or_default());
    match outcome.status {
        Status::Invalid if outcome.is_in_doubt() => {
            let doubts = outcome.doubts.iter().filter(|doubt| doubt.blocking).map(|doubt| format!("\nDoubt: {doubt}"));
            "The board needs a look: it may be misread, so it was not solved.".to_owned() + &String::from_iter(doubts)
        }
        Status::Invalid => format!("The board needs a look: {cause}"),
        Status::Cancelled => "The search was cancelled.".into(),
        _ => format!("{FAILED}\nCause: {cause}"),
    }
}

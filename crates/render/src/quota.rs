//! Whether a board can be won in the moves that its game allows.

use floodq_common::{Board, Outcome, Puzzle};

use crate::words::count;

/// The verdict on a solved board's quota, with its reason.
pub fn verdict(outcome: &Outcome) -> Option<String> {
    let quota = outcome.board.as_ref()?.quota? as usize;
    let (length, lower_bound) = (outcome.length?, outcome.lower_bound?);
    if let Some(reason) = outcome.stats.and_then(|stats| too_many_colors(stats.colors, quota)) {
        return Some(format!("{quota} cannot be met: {reason}"));
    }
    Some(match outcome.meets_quota() {
        Some(true) if length == quota => format!("{quota} can be met"),
        Some(true) => format!("{quota} can be met, with {} to spare", count(quota - length, "move")),
        Some(false) => format!("{quota} cannot be met: the board needs at least {}", count(lower_bound, "move")),
        None => format!("{quota}: not yet known whether it can be met"),
    })
}

/// The verdict that needs no search, if there is one.
pub fn foregone(board: &Board) -> Option<String> {
    let quota = board.quota? as usize;
    // Checking the whole board for every job of an archive would be slow, so first count what might be colors.
    let symbols = board.rows.iter().flat_map(|row| row.bytes()).fold(0_u128, |seen, byte| seen | 1 << byte.min(127));
    if symbols.count_ones() as usize <= quota + 1 && symbols >> 127 == 0 {
        return None;
    }
    let reason = too_many_colors(Puzzle::new(board).ok()?.colors().len(), quota)?;
    Some(format!("the quota of {quota} cannot be met: {reason}"))
}

/// Why a board of this many `colors` cannot meet its quota, if that alone shows it.
pub fn too_many_colors(colors: usize, quota: usize) -> Option<String> {
    (colors > quota + 1).then(|| {
        format!("{colors} colors need at least {}, since a move removes at most one", count(colors - 1, "move"))
    })
}

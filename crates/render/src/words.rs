//! Numbers, colors and moves as people read them. What runs once a board avoids `format!`, which costs too much.

use std::fmt::Write;

use floodq_common::{Assumption, Board, Cell, Doubt, Lattice, Move, Outcome, Printable, Rules};
use unicode_width::UnicodeWidthStr;

/// Appends a number.
pub fn push_number(out: &mut String, number: u64) {
    out.push_str(itoa::Buffer::new().format(number));
}

/// Appends a user's text, with its control characters as escapes.
pub fn push_printable(out: &mut String, text: &str) {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        out.push_str(text);
    } else {
        let _ = write!(out, "{}", Printable(text));
    }
}

/// The columns that `text` takes in a terminal.
pub fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

/// Appends a time to about three digits, such as `1.25 ms`.
pub fn push_time(out: &mut String, seconds: f64) {
    let (amount, unit) = match seconds {
        ..0.000_999_5 => (seconds * 1e6, " us"),
        ..0.999_5 => (seconds * 1e3, " ms"),
        _ => (seconds, " s"),
    };
    let scale = match amount {
        ..9.995 => 100,
        ..99.95 => 10,
        _ => 1,
    };
    let scaled = (amount * scale as f64 + 0.5) as u64;
    push_number(out, scaled / scale);
    if scale > 1 {
        out.push('.');
        out.push_str(&itoa::Buffer::new().format(scale + scaled % scale)[1..]);
    }
    out.push_str(unit);
}

/// A time to about three digits.
pub fn time(seconds: f64) -> String {
    let mut text = String::new();
    push_time(&mut text, seconds);
    text
}

/// A number with commas between its thousands.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// Such as `1 move` or `1,200 moves`.
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// Such as `5 moves, proven shortest`.
pub fn length(length: usize, lower_bound: usize) -> String {
    match length - lower_bound.min(length) {
        0 if length == 0 => "0 moves: the board is already won".into(),
        0 => format!("{}, proven shortest", count(length, "move")),
        _ => format!("{}, not proven shortest: the optimum is {lower_bound} to {length}", count(length, "move")),
    }
}

/// `, if read right` if one of the `doubts` is blocking, to end an answer with. Otherwise nothing.
pub fn if_read_right(doubts: &[Doubt]) -> &'static str {
    if doubts.iter().any(|doubt| doubt.blocking) { ", if read right" } else { "" }
}

/// A solved outcome in one line, such as `5 moves, proven shortest, if read right` or `tap green: you win by 4`.
pub fn answer(outcome: &Outcome) -> Option<String> {
    match outcome.lower_bound {
        Some(lower_bound) => Some(length(outcome.length?, lower_bound) + if_read_right(&outcome.doubts)),
        None => crate::duel::answer(outcome),
    }
}

/// What was `assumed` of `board`, such as `fixed rules and the start 0,0`.
pub fn assumptions(board: &Board, assumed: &[Assumption]) -> Option<String> {
    let start = || match board.rules_or_default() {
        Rules::TwoPlayer => board.player_cells()[0],
        _ => board.start_cell().unwrap_or_default(),
    };
    let describe = |assumption: &Assumption| match assumption {
        Assumption::Rules => format!("{} rules", board.rules_or_default()),
        Assumption::Start => format!("the start {}", cell(board, start())),
        other => format!("the {other}"),
    };
    assumed.iter().map(describe).reduce(|all, next| format!("{all} and {next}"))
}

/// A line for what was assumed, and one for each doubt.
pub fn caveats(board: &Board, doubts: &[Doubt], assumed: &[Assumption]) -> Vec<String> {
    let assumed = assumptions(board, assumed).map(|assumed| format!("Assumed: {assumed}"));
    let doubts = doubts.iter().map(|doubt| format!("{}: {doubt}", if doubt.blocking { "Doubt" } else { "Note" }));
    assumed.into_iter().chain(doubts).collect()
}

fn push_label(out: &mut String, board: &Board, color: char) {
    match board.palette.get(&color).and_then(|swatch| swatch.name.as_deref()).filter(|name| !name.is_empty()) {
        Some(name) => push_printable(out, name),
        None if color.is_ascii_graphic() => out.push(color),
        None => push_printable(out, color.encode_utf8(&mut [0; 4])),
    }
}

/// What the user calls `color`, safe to print.
pub fn label(board: &Board, color: char) -> String {
    let mut text = String::new();
    push_label(&mut text, board, color);
    text
}

fn push_cell(out: &mut String, board: &Board, cell: Cell) {
    if let Some(name) = board.nodes.get(cell.col) {
        return push_printable(out, name);
    }
    if board.lattice_or_default() != Lattice::Graph {
        push_number(out, cell.row as u64);
        out.push(',');
    }
    push_number(out, cell.col as u64);
}

/// What the user calls `cell`, safe to print: `ROW,COL`, or on a graph the node's name or number.
pub fn cell(board: &Board, cell: Cell) -> String {
    let mut text = String::new();
    push_cell(&mut text, board, cell);
    text
}

/// Appends moves as a player types them: `CELL:COLOR` under free rules, and otherwise `COLOR`.
///
/// With `name_start`, the first move has its cell under fixed rules too.
fn push_moves(out: &mut String, board: &Board, moves: &[Move], name_start: bool) {
    let free = board.rules_or_default() == Rules::Free;
    for (index, step) in moves.iter().enumerate() {
        if index > 0 {
            out.push(' ');
        }
        if free || (index == 0 && name_start) {
            push_cell(out, board, step.cell());
            out.push(':');
        }
        push_label(out, board, step.color);
    }
}

/// Moves as a player types them.
pub fn moves(board: &Board, moves: &[Move]) -> String {
    let mut text = String::new();
    push_moves(&mut text, board, moves, board.has_best_start());
    text
}

/// Appends the moves of `outcome`, if it has any. The first names its cell if the search chose the start.
pub fn push_solution(out: &mut String, outcome: &Outcome) {
    if let Some((board, moves)) = outcome.board.as_ref().zip(outcome.moves.as_ref()) {
        push_moves(out, board, moves, outcome.best_start);
    }
}

/// The board's name, or else the job's id. It is still a user's text.
pub fn title(outcome: &Outcome) -> &str {
    outcome.board.as_ref().and_then(|board| board.name.as_deref()).unwrap_or(&outcome.id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_round_into_the_next_unit() {
        let times = [0.0, 0.000_021_04, 0.000_999_6, 0.001_05, 0.099_96, 61.0, 4000.0].map(time);
        assert_eq!(times, ["0.00 us", "21.0 us", "1.00 ms", "1.05 ms", "100 ms", "61.0 s", "4000 s"]);
    }

    #[test]
    fn counts_have_commas_and_plurals() {
        assert_eq!([1, 0, 1_002_030].map(|number| count(number, "move")), ["1 move", "0 moves", "1,002,030 moves"]);
    }
}

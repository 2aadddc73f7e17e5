//! Reads a game's move limit from the text of its page.

const MOVE_WORDS: &[&str] = &[
    "move",
    "moves",
    "turn",
    "turns",
    "steps",
    "tries",
    "clicks",
    "floods",
    "zug",
    "züge",
    "coups",
    "movimientos",
    "jogadas",
    "mosse",
    "ходы",
    "ходов",
];
const LEFT_WORDS: &[&str] = &["left", "remaining", "remain"];
const LIMIT_WORDS: &[&str] = &["limit", "max", "maximum", "allowed"];
/// No game allows more, so a larger number is a score.
const MAX_MOVES: u32 = 999;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Token<'a> {
    Number(u32),
    /// A slash, or "of".
    OutOf,
    Move,
    Left,
    Limit,
    Word(&'a str),
    /// The start or the end of a line.
    Break,
}

/// The moves that the page says are left. Wordings that name moves count before those that do not.
pub(crate) fn moves_left(lines: &[String]) -> Option<u32> {
    let lines: Vec<String> =
        lines.iter().map(|line| line.to_lowercase().replace("out of", "/").replace('/', " / ")).collect();
    let words = lines.iter().flat_map(|line| tokens(line).chain([Token::Break]));
    let all: Vec<Token> = [Token::Break; 2].into_iter().chain(words).collect();
    let first = |wording: fn(&[Token]) -> Option<u32>| {
        (0..all.len()).filter_map(|place| wording(&all[place..])).find(|moves| (1..=MAX_MOVES).contains(moves))
    };
    [counter_after_label, counter_before_label, stated_limit, unlabeled].into_iter().find_map(first)
}

fn tokens(line: &str) -> impl Iterator<Item = Token<'_>> {
    let is_separator = |letter: char| letter.is_whitespace() || "()[]|·•,".contains(letter);
    // A colon ends a label, but in "2:30" it is part of a time.
    let words = line
        .split(is_separator)
        .flat_map(|word| word.splitn(if word.starts_with(char::is_numeric) { 1 } else { 2 }, ':'));
    words.map(|word| word.trim_end_matches(['.', '!'])).filter(|word| !word.is_empty()).map(|word| match word {
        "/" | "of" => Token::OutOf,
        _ if MOVE_WORDS.contains(&word) => Token::Move,
        _ if LEFT_WORDS.contains(&word) => Token::Left,
        _ if LIMIT_WORDS.contains(&word) => Token::Limit,
        _ => word.parse().map_or(Token::Word(word), Token::Number),
    })
}

/// "Moves 0/25" and "Moves left: 25".
fn counter_after_label(tokens: &[Token]) -> Option<u32> {
    use Token::{Break, Left, Move, Number, OutOf};
    match *tokens {
        [Move, Left, Number(left), ..]
        | [Move, Left, Break, Number(left), ..]
        | [Left, Move, Number(left), ..]
        | [Left, Move, Break, Number(left), ..]
        | [Move, Number(left), Left, ..] => Some(left),
        [Move, Number(used), OutOf, Number(limit), ..] | [Move, Break, Number(used), OutOf, Number(limit), ..] => {
            left_of(used, limit)
        }
        _ => None,
    }
}

/// "0/25 moves" and "25 moves left". In "Level 3/10 Moves 0/25" this would take the wrong numbers, so it comes second.
fn counter_before_label(tokens: &[Token]) -> Option<u32> {
    use Token::{Break, Left, Move, Number, OutOf};
    match *tokens {
        [Number(left), OutOf, Number(_), Move, Left, ..] | [Number(left), Move, Left, ..] => Some(left),
        // A label with a number of its own is not this counter's.
        [Number(_), OutOf, Number(_), Move, Number(_), ..] => None,
        [Number(used), OutOf, Number(limit), Move, ..]
        | [Number(used), OutOf, Number(limit), Break, Move, Break, ..] => left_of(used, limit),
        _ => None,
    }
}

/// "Move 1 of 25" is before the first move, and "25/25" counts down.
fn left_of(used: u32, limit: u32) -> Option<u32> {
    if used == 1 || used == limit { Some(limit) } else { limit.checked_sub(used) }
}

/// "Move limit: 25" and "in 25 moves or fewer".
fn stated_limit(tokens: &[Token]) -> Option<u32> {
    use Token::{Limit, Move, Number, Word};
    match *tokens {
        [Move, Limit, Number(limit), ..]
        | [Limit, Move, Number(limit), ..]
        | [Limit | Word("within"), Number(limit), Move, ..]
        | [Word("you"), Word("have"), Number(limit), Move, ..]
        | [Number(limit), Move, Word("or"), Word("less" | "fewer"), ..] => Some(limit),
        _ => None,
    }
}

/// "25 left" or "0/25" as a line of its own. Under a label of one word, such as "Score", it counts something else.
fn unlabeled(tokens: &[Token]) -> Option<u32> {
    use Token::{Break, Left, Number, OutOf, Word};
    const OTHER_COUNTS: &[&str] =
        &["score", "level", "levels", "stars", "hints", "wins", "lives", "cells", "tiles", "flooded", "time"];
    let line = match *tokens {
        [Word(label), Break, ..] if OTHER_COUNTS.contains(&label) => return None,
        [_, Break, ..] => &tokens[2..],
        _ => return None,
    };
    match *line {
        [Number(left), Left, Break, ..] | [Left, Number(left), Break, ..] => Some(left),
        [Number(0), OutOf, Number(limit), Break, ..] => Some(limit),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    fn moves_left(text: &str) -> Option<u32> {
        super::moves_left(&Vec::from_iter(text.lines().map(String::from)))
    }

    #[test]
    fn a_limit_is_found_in_each_wording() {
        for text in [
            "Moves 0/25",
            "Moves:0 / 25",
            "Level 3/10 | Turns: 0 of 25",
            "MOVES\n0/25",
            "0/25 moves",
            "Move 1 of 25",
            "Moves: 25/25",
            "Moves: 5/30",
            "25 left",
            "Flood it\n0 / 25",
            "25 moves left.",
            "Moves remaining: 25",
            "Moves left\n25",
            "25/30 moves left",
            "Move limit: 25",
            "Fill the board in 25 moves or less!",
            "Win within 30 moves.\nMoves left: 25",
        ] {
            assert_eq!(moves_left(text), Some(25), "{text}");
        }
    }

    #[test]
    fn other_numbers_are_no_limit() {
        for text in [
            "Moves: 0",
            "Score\n0/100",
            "Level 1/25",
            "Level 3/10 Moves: 0",
            "Step 1 of 3",
            "2:30 left",
            "Hints: 3 left",
            "Time left: 30",
            "Best: 18 moves",
            "12/25/2026",
        ] {
            assert_eq!(moves_left(text), None, "{text}");
        }
    }
}

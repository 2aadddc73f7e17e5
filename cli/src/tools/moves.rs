//! Moves as a player types them.

use floodq_common::{Board, Cell, Move, Puzzle};
use serde::Deserialize;

use super::usage;
use crate::output::words;

/// Reads the value of `option`: colors under fixed rules, `ROW,COL:COLOR` under free rules, or JSON as `--json` prints.
pub fn parse(option: &str, text: &str, board: &Board, puzzle: &Puzzle) -> Result<Vec<Move>, clap::Error> {
    let text = text.replace(['\u{fe0e}', '\u{fe0f}'], "");
    let is_json = text.contains("\"color\"") || text.contains("\"moves\"") || text.trim() == "[]";
    let moves = if is_json { from_json(&text) } else { Reader { rest: &text, board, puzzle }.moves() };
    moves.map_err(|cause| usage(option, cause))
}

fn from_json(text: &str) -> Result<Vec<Move>, String> {
    #[derive(Deserialize)]
    struct Solved {
        moves: Vec<Move>,
    }
    let moves = match text.trim_start().starts_with('[') {
        true => serde_json::from_str(text),
        false => serde_json::from_str(text).map(|solved: Solved| solved.moves),
    };
    moves.map_err(|error| format!("the JSON is not a list of moves or an outcome: {error}"))
}

struct Reader<'a> {
    rest: &'a str,
    board: &'a Board,
    puzzle: &'a Puzzle,
}

impl<'a> Reader<'a> {
    fn moves(mut self) -> Result<Vec<Move>, String> {
        let mut moves = Vec::new();
        while !self.skip_separators().is_empty() {
            let (number, typed) = (moves.len() + 1, self.rest.split_whitespace().next().unwrap_or_default());
            let Some(cell) = self.cell().or(self.puzzle.start()) else {
                let example = words::label(self.board, self.puzzle.colors()[0]);
                return Err(format!(
                    "move {number} is \"{typed}\": free rules need ROW,COL:COLOR, such as 0,2:{example}"
                ));
            };
            self.skip_separators();
            let colors = self.colors().map_err(|word| {
                let labels: Vec<String> = self.puzzle.colors().iter().map(|&color| self.board.label(color)).collect();
                format!("move {number}: \"{word}\" is not one of the board's colors: {}", labels.join(", "))
            })?;
            moves.extend(colors.into_iter().map(|color| Move::new(cell, color)));
        }
        Ok(moves)
    }

    fn is_separator(&self, character: char) -> bool {
        character.is_whitespace() || ",;:=[]\"'".contains(character) && !self.puzzle.colors().contains(&character)
    }

    fn skip_separators(&mut self) -> &'a str {
        self.rest = self.rest.trim_start_matches(|character| self.is_separator(character));
        self.rest
    }

    fn cell(&mut self) -> Option<Cell> {
        let number = |text: &'a str| {
            let text = text.trim_start_matches([' ', ',', '(']);
            let (digits, rest) = text.split_at(text.find(|digit: char| !digit.is_ascii_digit()).unwrap_or(text.len()));
            Some((digits.parse().ok()?, rest))
        };
        let (row, rest) = number(self.rest)?;
        let (col, rest) = number(rest)?;
        // Under fixed rules, `1,2` without a colon is two colors.
        if self.puzzle.start().is_some() && !rest.starts_with(':') {
            return None;
        }
        self.rest = rest.strip_prefix(')').unwrap_or(rest);
        Some(Cell::new(row, col))
    }

    /// The next color, or several if fixed rules have their characters run together. Fails with the word that is none.
    fn colors(&mut self) -> Result<Vec<char>, &'a str> {
        let rest = self.rest;
        let name =
            |color: char| Some((color, self.puzzle.swatch(color)?.name.as_deref().filter(|name| !name.is_empty())?));
        let names: Vec<(char, &str)> = self.puzzle.colors().iter().filter_map(|&color| name(color)).collect();
        let begins_with = |name: &str| {
            rest.split_at_checked(name.len()).is_some_and(|(head, tail)| {
                head.to_lowercase() == name.to_lowercase()
                    && tail.chars().next().is_none_or(|next| self.is_separator(next))
            })
        };
        let named = names.iter().filter(|(_, name)| begins_with(name));
        if let Some(&(color, name)) = named.max_by_key(|(_, name)| (name.len(), rest.starts_with(name))) {
            self.rest = &rest[name.len()..];
            return Ok(vec![color]);
        }

        let (word, rest) = rest.split_at(rest.find(|character| self.is_separator(character)).unwrap_or(rest.len()));
        self.rest = rest;
        let known = |typed: char| {
            let colors = || self.puzzle.colors().iter().copied();
            colors().find(|&color| color == typed).or_else(|| colors().find(|color| color.eq_ignore_ascii_case(&typed)))
        };
        // Beside names, a longer word is more likely a misspelled name.
        let may_run_together = self.puzzle.start().is_some() && (names.is_empty() || !word.is_ascii());
        let colors = word.chars().map(known).collect::<Option<Vec<char>>>();
        colors.filter(|colors| colors.len() == 1 || colors.len() > 1 && may_run_together).ok_or(word)
    }
}

#[cfg(test)]
mod tests {
    use floodq_common::{Rules, Swatch};

    use super::*;

    /// The moves in `text`, written back in the usual way.
    fn reread(board: &Board, text: &str) -> String {
        let moves = parse("--moves", text, board, &Puzzle::new(board).unwrap());
        moves.map_or_else(|error| error.to_string(), |moves| words::moves(board, &moves))
    }

    #[test]
    fn colors_may_be_apart_or_together() {
        for text in ["b c a", "b,c,a", "bca", " B, c;a\n", r#"["b", "c", "a"]"#, "0,0:b 0,0:c 0,0:a"] {
            assert_eq!(reread(&Board::new(["abc"]), text), "b c a", "{text}");
        }
        assert_eq!(reread(&Board::new(["123"]), "2,3,1"), "2 3 1");
        assert_eq!(reread(&Board::new(["aA,"]), "A , a"), "A , a");
        assert_eq!(reread(&Board::new(["🟥⬛"]), "⬛\u{fe0f}🟥"), "⬛ 🟥");
    }

    #[test]
    fn free_moves_need_their_cell() {
        let mut board = Board::new(["a1"]);
        board.rules = Some(Rules::Free);
        let json = r#"{"moves":[{"row":0,"col":1,"color":"a"},{"row":0,"col":0,"color":"1"}]}"#;
        for text in ["0,1:a 0,0:1", "0,1,a;0,0,1", "(0, 1) a, (0, 0) 1", "0 1 a 0 0 1", "0,1=a 0,0=1", json] {
            assert_eq!(reread(&board, text), "0,1:a 0,0:1", "{text}");
        }
        assert!(reread(&board, "0,1:a a").contains("move 2 is \"a\": free rules need ROW,COL:COLOR"));
        assert!(reread(&board, "0,1").contains("move 1"));
    }

    #[test]
    fn names_come_before_characters() {
        let mut board = Board::new(["abl"]);
        for (color, name) in [('a', "light blue"), ('b', "light"), ('l', "blue")] {
            board.palette.insert(color, Swatch::new(Some(name.into()), None));
        }
        let moves = parse("--moves", "Light Blue, light, blue a", &board, &Puzzle::new(&board).unwrap()).unwrap();
        assert_eq!(moves.iter().map(|step| step.color).collect::<String>(), "abla");
        assert!(reread(&board, "blue bal").contains("move 2: \"bal\" is not one of the board's colors: light blue,"));
    }
}

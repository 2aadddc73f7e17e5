//! Moves as a player types them.

use floodq_common::{Board, Cell, Game, Lattice, Move, Puzzle};
use serde::Deserialize;

/// How far ahead a colon is looked for, after the name of a node.
const MAX_NAME: usize = 1024;

/// Why a text is not a list of moves. Moves are numbered from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum MoveError {
    #[error("the JSON is not a list of moves or an outcome: {0}")]
    Json(String),
    #[error("move {number} is \"{typed}\": free rules need ROW,COL:COLOR, such as 0,2:{color}")]
    #[non_exhaustive]
    NoCell { number: usize, typed: String, color: String },
    #[error("move 1 is \"{typed}\": it chooses the start, so it needs ROW,COL:COLOR, such as 0,2:{color}")]
    #[non_exhaustive]
    NoStart { typed: String, color: String },
    #[error("move {number} is \"{typed}\", which names no node: write NODE:COLOR, such as {example}")]
    #[non_exhaustive]
    NoNode { number: usize, typed: String, example: String },
    #[error("move {number}: \"{typed}\" is not one of the board's colors: {}", .colors.join(", "))]
    #[non_exhaustive]
    UnknownColor { number: usize, typed: String, colors: Vec<String> },
    #[error("move {number} says that its cell is {typed}, but by then it is {found}")]
    #[non_exhaustive]
    WrongOldColor { number: usize, typed: String, found: String },
}

/// Reads moves on `puzzle`. It does not check that they can be played.
///
/// A move is `ROW,COL:COLOR`, or on a graph `NODE:COLOR`. Once the start is known, fixed rules need only the color.
/// The JSON of an outcome, or of its moves, is read too, and so is what floodq prints: `1. at 0,8: orange to amber`.
pub fn parse_moves(text: &str, puzzle: &Puzzle) -> Result<Vec<Move>, MoveError> {
    // Keyboards add these variation selectors to emoji.
    let text = text.replace(['\u{fe0e}', '\u{fe0f}'], "");
    let is_json = text.contains("\"color\"") || text.contains("\"moves\"") || text.trim() == "[]";
    if is_json {
        return from_json(&text);
    }
    let board = puzzle.to_board();
    let read = |rest| Reader { rest, puzzle, board: &board }.moves();
    let all = read(&text);
    // Contests put the number of moves above them. Where each line has one color, the first line is a color too.
    if let Some((first, rest)) = text.trim().split_once('\n')
        && let Ok(count) = first.trim().parse::<usize>()
        && let Ok(moves) = read(rest)
        && moves.len() == count
        && (all.is_err() || rest.trim().lines().count() < count)
    {
        return Ok(moves);
    }
    all
}

fn from_json(text: &str) -> Result<Vec<Move>, MoveError> {
    #[derive(Deserialize)]
    struct Solved {
        moves: Vec<Move>,
    }
    let moves = match text.trim_start().starts_with('[') {
        true => serde_json::from_str(text),
        false => serde_json::from_str(text).map(|solved: Solved| solved.moves),
    };
    moves.map_err(|error| MoveError::Json(error.to_string()))
}

struct Reader<'a> {
    rest: &'a str,
    puzzle: &'a Puzzle,
    /// That of `puzzle`.
    board: &'a Board,
}

impl<'a> Reader<'a> {
    fn moves(mut self) -> Result<Vec<Move>, MoveError> {
        let (mut moves, mut start) = (Vec::new(), self.puzzle.start().filter(|_| !self.puzzle.has_best_start()));
        // It follows the moves only as far as some move names its old color.
        let (mut game, mut replayed) = (Game::new(self.puzzle), 0);
        loop {
            let printed = self.printed_cell();
            // A node's name may begin with a separator.
            let node = printed.or_else(|| self.node());
            if node.is_none() && self.skip_separators().is_empty() {
                return Ok(moves);
            }
            let (number, before) = (moves.len() + 1, self.rest);
            let mover = if self.puzzle.opponent().is_some() { self.puzzle.mover(moves.len()) } else { start };
            let cell = node.or_else(|| self.node()).or_else(|| self.cell(start.is_some())).or(mover);
            let cell = cell.ok_or_else(|| self.missing_cell(number, before))?;
            start = start.or(self.puzzle.start().map(|_| cell));
            let mut colors = self.colors_of_move(number)?;
            if let Some(rest) = printed.and(self.rest.trim_start().strip_prefix("to ")) {
                replayed += moves[replayed..].iter().take_while(|&&step| game.play(step).is_ok()).count();
                if let Some(found) = game.color_at(cell).filter(|&found| replayed == moves.len() && colors != [found]) {
                    let typed = colors.iter().map(|&color| self.label(color)).collect();
                    return Err(MoveError::WrongOldColor { number, typed, found: self.label(found) });
                }
                self.rest = rest;
                colors = self.colors_of_move(number)?;
            }
            for (place, color) in colors.into_iter().enumerate() {
                // Where colors run together, two players take turns.
                let next = self.puzzle.mover(moves.len()).filter(|_| place > 0 && self.puzzle.opponent().is_some());
                moves.push(Move::new(next.unwrap_or(cell), color));
            }
        }
    }

    /// The cell of `at CELL:` or `1. at CELL:`, if that comes next.
    fn printed_cell(&mut self) -> Option<Cell> {
        let text = self.rest.trim_start_matches(|character| self.is_separator(character));
        let unnumbered = text.trim_start_matches(|digit: char| digit.is_ascii_digit()).strip_prefix('.');
        let rest = unnumbered.unwrap_or(text).trim_start().strip_prefix("at ")?;
        let mut ahead = Self { rest, ..*self };
        let cell = ahead.node().or_else(|| ahead.cell(true))?;
        self.rest = ahead.rest;
        Some(cell)
    }

    fn colors_of_move(&mut self, number: usize) -> Result<Vec<char>, MoveError> {
        self.skip_separators();
        self.colors().map_err(|typed| {
            let colors = self.puzzle.colors().iter().map(|&color| self.label(color)).collect();
            MoveError::UnknownColor { number, typed: typed.into(), colors }
        })
    }

    fn missing_cell(&self, number: usize, text: &str) -> MoveError {
        let typed = text.split_whitespace().next().unwrap_or_default().into();
        let color = self.label(self.puzzle.colors()[0]);
        if self.puzzle.lattice() == Lattice::Graph {
            let node = self.puzzle.node_name(Cell::new(0, 0)).unwrap_or("0");
            MoveError::NoNode { number, typed, example: format!("{node}:{color}") }
        } else if self.puzzle.has_best_start() {
            MoveError::NoStart { typed, color }
        } else {
            MoveError::NoCell { number, typed, color }
        }
    }

    fn label(&self, color: char) -> String {
        self.puzzle.swatch(color).and_then(|swatch| swatch.name.clone()).unwrap_or_else(|| color.into())
    }

    /// The node whose name, or on a graph without names whose number, comes next and ends in a colon.
    fn node(&mut self) -> Option<Cell> {
        let (puzzle, rest) = (self.puzzle, self.rest);
        (puzzle.lattice() == Lattice::Graph).then_some(())?;
        let find = |name: &str| match puzzle.node_name(Cell::new(0, 0)) {
            Some(_) => puzzle.node_named(name).or_else(|| puzzle.node_named(name.trim_matches(['"', '\'']))),
            None => Some(Cell::new(0, name.parse().ok()?)),
        };
        // A name may hold spaces and colons, so the longest one that fits is meant.
        let mut colons = rest[..rest.floor_char_boundary(MAX_NAME)].rmatch_indices(':');
        let (cell, end) = colons.find_map(|(end, _)| Some((find(rest[..end].trim())?, end)))?;
        self.rest = &rest[end + 1..];
        Some(cell)
    }

    fn is_separator(&self, character: char) -> bool {
        character.is_whitespace() || ",;:=[]\"'".contains(character) && !self.puzzle.colors().contains(&character)
    }

    fn skip_separators(&mut self) -> &'a str {
        self.rest = self.rest.trim_start_matches(|character| self.is_separator(character));
        self.rest
    }

    fn cell(&mut self, is_optional: bool) -> Option<Cell> {
        let number = |text: &'a str| {
            let text = text.trim_start_matches([' ', ',', '(']);
            let (digits, rest) = text.split_at(text.find(|digit: char| !digit.is_ascii_digit()).unwrap_or(text.len()));
            Some((digits.parse().ok()?, rest))
        };
        let (row, rest) = number(self.rest)?;
        let (col, rest) = number(rest)?;
        // Under fixed rules, `1,2` without a colon is two colors.
        if is_optional && !rest.starts_with(':') {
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
        let labeled = self.board.color_labeled(word).filter(|color| self.puzzle.colors().contains(color));
        let labeled = labeled.map(|color| vec![color]).ok_or(word);
        // Where colors are named by numbers, a digit may be the character of another number.
        if word.parse::<i64>().is_ok() && names.iter().any(|(_, name)| name.parse::<i64>().is_ok()) {
            return labeled;
        }
        let known = |typed: char| {
            let colors = || self.puzzle.colors().iter().copied();
            colors().find(|&color| color == typed).or_else(|| colors().find(|color| color.eq_ignore_ascii_case(&typed)))
        };
        // Beside names, a longer word is more likely a misspelled name.
        let may_run_together = self.puzzle.start().is_some() && (names.is_empty() || !word.is_ascii());
        let colors = word.chars().map(known).collect::<Option<Vec<char>>>();
        colors.filter(|colors| colors.len() == 1 || colors.len() > 1 && may_run_together).map_or(labeled, Ok)
    }
}

#[cfg(test)]
mod tests {
    use floodq_common::{Rules, Start, Swatch};

    use super::*;

    /// The moves in `text`, written back in the usual way.
    fn reread(board: &Board, text: &str) -> String {
        let has_cells = board.rules.is_some() || board.has_best_start();
        let write = |step: Move| if has_cells { format!("{}:{}", step.cell(), step.color) } else { step.color.into() };
        let moves = parse_moves(text, &Puzzle::new(board).unwrap());
        moves.map_or_else(|error| error.to_string(), |moves| Vec::from_iter(moves.into_iter().map(write)).join(" "))
    }

    #[test]
    fn colors_may_be_separated_or_run_together() {
        for text in ["b c a", "b,c,a", "bca", " B, c;a\n", r#"["b", "c", "a"]"#, "0,0:b 0,0:c 0,0:a"] {
            assert_eq!(reread(&Board::new(["abc"]), text), "b c a", "{text}");
        }
        assert_eq!(reread(&Board::new(["123"]), "2,3,1"), "2 3 1");
        assert_eq!(reread(&Board::new(["aA,"]), "A , a"), "A , a");
        assert_eq!(reread(&Board::new(["🟥⬛"]), "⬛\u{fe0f}🟥"), "⬛ 🟥");
    }

    #[test]
    fn a_count_above_the_moves_is_no_move() {
        let board = Board::new(["123"]);
        assert_eq!(reread(&board, "2\r\n1 3\r\n"), "1 3");
        assert_eq!(reread(&board, "4\n1\n3\n1\n2"), "1 3 1 2");
        assert_eq!(reread(&board, "2\n1\n3"), "2 1 3");
        assert_eq!(reread(&board, "3\n1 2"), "3 1 2");
    }

    #[test]
    fn a_number_finds_its_color_by_value_and_never_by_character() {
        let mut board = Board::new(["a67"]);
        for (color, name) in [('a', "06"), ('6', "28"), ('7', "29")] {
            board.palette.insert(color, Swatch::new(Some(name.into()), None));
        }
        assert_eq!(reread(&board, "28 6 06"), "6 a a");
        assert!(reread(&board, "7").contains("\"7\" is not one of the board's colors"));
    }

    #[test]
    fn two_players_take_turns() {
        let mut board = Board::new(["abcd", "cdab"]);
        board.rules = Some(Rules::TwoPlayer);
        let puzzle = Puzzle::new(&board).unwrap();
        let cells = |text| Vec::from_iter(parse_moves(text, &puzzle).unwrap().iter().map(|step| step.cell()));
        let turns = [puzzle.start(), puzzle.opponent(), puzzle.start()].map(Option::unwrap);
        assert_eq!([cells("a b c"), cells("abc"), cells("a bc")], [turns; 3]);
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
    fn printed_moves_are_read_back_and_their_old_colors_checked() {
        let mut board = Board::new(["abc"]);
        board.rules = Some(Rules::Free);
        board.palette.insert('b', Swatch::new(Some("light blue".into()), None));
        for text in [" 9. at 0,0: a to light blue\n10. at 0,0: light blue to c\n", "at 0,0: a to b, at 0,0: c"] {
            assert_eq!(reread(&board, text), "0,0:b 0,0:c", "{text}");
        }
        let wrong = reread(&board, "at 0,0: a to b at 0,0: a to c");
        assert_eq!(wrong, "move 2 says that its cell is a, but by then it is light blue");
        board.lattice = Some(Lattice::Graph);
        board.edges = vec![[0, 1], [1, 2]];
        board.nodes = ["New York", "at", "x"].map(String::from).into();
        assert_eq!(reread(&board, "1. at New York: a to b\n2. at at: b to c"), "0,0:b 0,1:c");
    }

    #[test]
    fn the_first_move_chooses_a_best_start() {
        let mut board = Board::new(["abc"]);
        board.set_start(Start::Best);
        for text in ["0,1:a c", "0,1:ac", "(0, 1) a, c"] {
            assert_eq!(reread(&board, text), "0,1:a 0,1:c", "{text}");
        }
        assert!(reread(&board, "a c").contains("it chooses the start"));
    }

    #[test]
    fn nodes_go_by_their_names_or_else_by_number() {
        let mut board = Board::new(["abcd"]);
        board.rules = Some(Rules::Free);
        board.lattice = Some(Lattice::Graph);
        board.edges = vec![[0, 1], [1, 2]];
        assert_eq!(reread(&board, "2:a, 0,1:c"), "0,2:a 0,1:c");
        board.nodes = ["New York", "0", "x:y", "[1]"].map(String::from).into();
        assert_eq!(reread(&board, "New York:b; 0:a x:y:d [1]:a 'New York':c"), "0,0:b 0,1:a 0,2:d 0,3:a 0,0:c");
        assert!(reread(&board, "0:a 2:b").contains("move 2 is \"2:b\", which names no node"));
    }

    #[test]
    fn names_come_before_characters() {
        let mut board = Board::new(["abl"]);
        for (color, name) in [('a', "light blue"), ('b', "light"), ('l', "blue")] {
            board.palette.insert(color, Swatch::new(Some(name.into()), None));
        }
        let moves = parse_moves("Light Blue, light, blue a", &Puzzle::new(&board).unwrap()).unwrap();
        assert_eq!(moves.iter().map(|step| step.color).collect::<String>(), "abla");
        assert!(reread(&board, "blue bal").contains("move 2: \"bal\" is not one of the board's colors: light blue,"));
    }
}

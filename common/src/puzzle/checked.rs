//! A board that is known to be playable.

use std::collections::{BTreeMap, HashMap};

use super::patches::Patches;
use crate::PuzzleError;
use crate::board::{Board, Rules, Start, Swatch};
use crate::limits::{MAX_CELLS, MAX_COLORS};
use crate::printable::is_unprintable;
use crate::topology::{Cell, Lattice, Topology};

/// The character of a cell that belongs to no region.
pub const BLANK: char = '.';

/// The color number of a blank cell.
pub(super) const NO_COLOR: u8 = u8::MAX;

/// A board that can be played under its rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    topology: Topology,
    /// Row by row. Colors are numbered as they first appear, so nothing downstream depends on their characters.
    pub(super) cells: Vec<u8>,
    colors: Vec<char>,
    rules: Rules,
    pub(super) start: Cell,
    pub(super) opponent: Option<Cell>,
    best_start: bool,
    pub(super) target: Option<u8>,
    quota: Option<u32>,
    name: Option<String>,
    palette: BTreeMap<char, Swatch>,
}

impl Puzzle {
    /// Checks `board`, and fills in the defaults for what it leaves out.
    pub fn new(board: &Board) -> Result<Self, PuzzleError> {
        let (rows, cols) = measure(&board.rows)?;
        let (cells, mut colors) = number_colors(&board.rows, cols)?;
        let target = board.target.map(|symbol| number_target(symbol, &mut colors)).transpose()?;
        let topology =
            Topology::new(board.lattice_or_default(), [rows, cols], &board.edges, &board.nodes, &board.outlines)?;
        let rules = board.rules_or_default();
        let best_start = board.has_best_start() && rules == Rules::Fixed;
        let mut start = match best_start {
            true => topology.cell(cells.iter().position(|&color| color != NO_COLOR).unwrap_or(0)),
            false => board.start_cell().unwrap_or_default(),
        };
        let mut opponent = None;
        if rules == Rules::TwoPlayer {
            let [first, second] = board.player_cells();
            start = first;
            opponent = Some(second);
            add_palette_colors(board, &mut colors);
        }
        let (quota, name, palette) = (board.quota, board.name.clone(), board.palette.clone());
        let puzzle = Self { topology, cells, colors, rules, start, opponent, best_start, target, quota, name, palette };
        match opponent {
            Some(opponent) => puzzle.check_players(board, opponent)?,
            None => puzzle.check_start()?,
        }
        Ok(puzzle)
    }

    fn check_players(&self, board: &Board, opponent: Cell) -> Result<(), PuzzleError> {
        let misfits = [
            (self.target.is_some(), "target"),
            (self.quota.is_some(), "quota"),
            (board.has_best_start() || board.opponent == Some(Start::Best), "best start"),
        ];
        if let Some(&(_, setting)) = misfits.iter().find(|(is_given, _)| *is_given) {
            return Err(PuzzleError::NotForTwoPlayers { setting });
        }
        for (setting, cell) in [("start", self.start), ("opponent", opponent)] {
            if self.topology.index(cell).is_none() {
                return Err(PuzzleError::Outside { setting, cell, rows: self.rows(), cols: self.cols() });
            }
            self.color_at(cell).ok_or(PuzzleError::PlayerOnBlank { setting, cell })?;
        }
        let mut patches = Patches::new(self);
        match patches.at(self.start) == patches.at(opponent) {
            true => Err(PuzzleError::SharedRegion { start: self.start, opponent }),
            false => Ok(()),
        }
    }

    fn check_start(&self) -> Result<(), PuzzleError> {
        let (start, rows, cols) = (self.start, self.rows(), self.cols());
        let outside = PuzzleError::Outside { setting: "start", cell: start, rows, cols };
        let index = self.topology.index(start).ok_or(outside)?;
        if self.rules == Rules::Free {
            return Ok(());
        }
        if self.cells[index] == NO_COLOR {
            return Err(PuzzleError::StartOnBlank { start });
        }
        if self.topology.is_always_connected() && !self.cells.contains(&NO_COLOR) {
            return Ok(());
        }
        let mut unreached: Vec<bool> = self.cells.iter().map(|&color| color != NO_COLOR).collect();
        unreached[index] = false;
        let mut open = vec![start];
        while let Some(cell) = open.pop() {
            open.extend(self.neighbors(cell).filter(|next| std::mem::take(&mut unreached[next.row * cols + next.col])));
        }
        match unreached.iter().position(|&unreached| unreached) {
            Some(index) => Err(PuzzleError::CutOff { cell: self.topology.cell(index), start }),
            None => Ok(()),
        }
    }

    /// The board, with its rules, lattice and start spelled out.
    pub fn to_board(&self) -> Board {
        let mut board = Board::new(self.cells.chunks(self.cols()).map(|row| -> String {
            row.iter().map(|&color| self.colors.get(usize::from(color)).copied().unwrap_or(BLANK)).collect()
        }));
        board.rules = Some(self.rules);
        board.lattice = Some(self.lattice());
        self.topology.write_graph(&mut board);
        board.start = if self.best_start { Some(Start::Best) } else { self.start().map(Into::into) };
        board.opponent = self.opponent.map(Start::At);
        board.target = self.target();
        board.quota = self.quota;
        board.name.clone_from(&self.name);
        board.palette.clone_from(&self.palette);
        if self.rules == Rules::TwoPlayer {
            // A color whose last cell has been taken can still be played.
            for (number, &color) in (0..).zip(&self.colors) {
                if !self.cells.contains(&number) {
                    board.palette.entry(color).or_default();
                }
            }
        }
        board
    }

    /// The same puzzle, flooded from `start`.
    ///
    /// # Panics
    ///
    /// If `start` is blank or outside the board.
    pub fn with_start(&self, start: Cell) -> Self {
        assert!(self.color_at(start).is_some(), "the start {start} has no color");
        Self { start, best_start: false, ..self.clone() }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.topology.rows()
    }

    /// The number of columns.
    #[inline]
    pub fn cols(&self) -> usize {
        self.topology.cols()
    }

    /// The rules in force.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The shape of the cells.
    pub fn lattice(&self) -> Lattice {
        self.topology.lattice()
    }

    /// Which cells touch, and what outline each has.
    #[inline]
    pub fn topology(&self) -> &Topology {
        &self.topology
    }

    /// The cell whose region every move recolors, or in a game for two the first player's. Free rules have none.
    ///
    /// While the [best start](Self::has_best_start) is still to be chosen, it is the first colored cell.
    #[inline]
    pub fn start(&self) -> Option<Cell> {
        (self.rules != Rules::Free).then_some(self.start)
    }

    /// In a game for two, the cell of the player who moves second.
    pub fn opponent(&self) -> Option<Cell> {
        self.opponent
    }

    /// The cell that is played after `turn` earlier moves: the start, or at every second turn the opponent's.
    pub fn mover(&self, turn: usize) -> Option<Cell> {
        self.opponent.filter(|_| turn % 2 == 1).or(self.start())
    }

    /// Whether the start is still to be chosen, so as to take the fewest moves.
    pub fn has_best_start(&self) -> bool {
        self.best_start
    }

    /// The color that the board must end in, if one is asked for.
    pub fn target(&self) -> Option<char> {
        self.target.map(|color| self.colors[usize::from(color)])
    }

    /// The moves that the game allows.
    pub fn quota(&self) -> Option<u32> {
        self.quota
    }

    /// The board's name.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The colors that a move may use: those that the board had at first, in order of appearance, and its target.
    /// In a game for two, also the others in its palette.
    #[inline]
    pub fn colors(&self) -> &[char] {
        &self.colors
    }

    /// The label and shade of a color, where the board gives them.
    pub fn swatch(&self, color: char) -> Option<&Swatch> {
        self.palette.get(&color)
    }

    /// The color of `cell`, unless it is blank or outside the board.
    pub fn color_at(&self, cell: Cell) -> Option<char> {
        self.colors.get(usize::from(self.cells[self.topology.index(cell)?])).copied()
    }

    /// The cells that touch `cell`, blank ones too.
    pub fn neighbors(&self, cell: Cell) -> impl Iterator<Item = Cell> + use<> {
        self.topology.neighbors(cell)
    }

    /// The name of the node at `cell`, on a graph whose nodes have names.
    pub fn node_name(&self, cell: Cell) -> Option<&str> {
        self.topology.names().get(self.topology.index(cell)?).map(String::as_str)
    }

    /// The cell of the node with this name.
    pub fn node_named(&self, name: &str) -> Option<Cell> {
        self.topology.node_named(name)
    }
}

fn can_be_color(symbol: char) -> bool {
    !matches!(symbol, '#' | ':' | BLANK) && !symbol.is_whitespace() && !is_unprintable(symbol)
}

/// Late in a game for two some colors have no cell left. They can still be played, to pass or to deny a color.
fn add_palette_colors(board: &Board, colors: &mut Vec<char>) {
    for &color in board.palette.keys() {
        if can_be_color(color) && colors.len() < MAX_COLORS && !colors.contains(&color) {
            colors.push(color);
        }
    }
}

/// The target's color number. A target that no cell has becomes the last color.
fn number_target(symbol: char, colors: &mut Vec<char>) -> Result<u8, PuzzleError> {
    match colors.iter().position(|&color| color == symbol) {
        Some(number) => Ok(number as u8),
        None if !can_be_color(symbol) => Err(PuzzleError::BadTarget { symbol }),
        None if colors.len() == MAX_COLORS => Err(PuzzleError::TooManyColors),
        None => {
            colors.push(symbol);
            Ok(colors.len() as u8 - 1)
        }
    }
}

/// The rows and columns of a rectangle within the limit on cells.
fn measure(rows: &[String]) -> Result<(usize, usize), PuzzleError> {
    let width = |row: &String| if row.is_ascii() { row.len() } else { row.chars().count() };
    let cols = rows.first().map_or(0, width);
    if rows.iter().any(|row| width(row) != cols) {
        // The odd row out may be the first, so compare with the most common width.
        let mut counts = HashMap::<usize, usize>::new();
        rows.iter().for_each(|row| *counts.entry(width(row)).or_default() += 1);
        let expected = rows.iter().rev().map(width).max_by_key(|cells| counts[cells]).unwrap_or(cols);
        if let Some((row, cells)) = rows.iter().map(width).enumerate().find(|&(_, cells)| cells != expected) {
            return Err(PuzzleError::RaggedRow { row, cells, expected });
        }
    }
    match rows.len().saturating_mul(cols) {
        0 => Err(PuzzleError::Empty),
        1..=MAX_CELLS => Ok((rows.len(), cols)),
        _ => Err(PuzzleError::TooManyCells { rows: rows.len(), cols }),
    }
}

/// Each cell's color number, and each number's character.
fn number_colors(rows: &[String], cols: usize) -> Result<(Vec<u8>, Vec<char>), PuzzleError> {
    let mut cells = Vec::with_capacity(rows.len() * cols);
    let mut colors = Vec::with_capacity(8);
    let mut ascii_numbers = [None; 128];
    ascii_numbers[BLANK as usize] = Some(NO_COLOR);
    for (row, text) in rows.iter().enumerate() {
        for (col, symbol) in text.chars().enumerate() {
            let known = match ascii_numbers.get(symbol as usize) {
                Some(&number) => number,
                None => colors.iter().position(|&color| color == symbol).map(|number| number as u8),
            };
            if let Some(number) = known {
                cells.push(number);
                continue;
            }
            let cell = Cell::new(row, col);
            if !can_be_color(symbol) {
                return Err(PuzzleError::BadSymbol { cell, symbol });
            }
            if colors.len() == MAX_COLORS {
                return Err(PuzzleError::TooManyColors);
            }
            if let Some(number) = ascii_numbers.get_mut(symbol as usize) {
                *number = Some(colors.len() as u8);
            }
            cells.push(colors.len() as u8);
            colors.push(symbol);
        }
    }
    if colors.is_empty() { Err(PuzzleError::AllBlank) } else { Ok((cells, colors)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(board: &Board) -> String {
        Puzzle::new(board).unwrap_err().to_string()
    }

    #[test]
    fn names_the_odd_row_even_when_it_is_the_first() {
        assert_eq!(refusal(&Board::new(["ab", "abc", "abc"])), "row 0 has 2 cells, the others have 3");
        assert_eq!(refusal(&Board::new(["abc", "a"])), "row 1 has 1 cell, the others have 3");
    }

    #[test]
    fn refuses_boards_with_nothing_to_play() {
        assert_eq!(Puzzle::new(&Board::new([""; 0])), Err(PuzzleError::Empty));
        assert_eq!(Puzzle::new(&Board::new(["", ""])), Err(PuzzleError::Empty));
        assert_eq!(Puzzle::new(&Board::new([".."])), Err(PuzzleError::AllBlank));
    }

    #[test]
    fn refuses_characters_that_cannot_be_colors() {
        for row in ["a#", "a:", "a ", "a\x1b", "a\u{202e}"] {
            assert!(refusal(&Board::new([row])).starts_with("the cell at 0,1 is"), "{row:?}");
        }
        assert_eq!(Puzzle::new(&Board::new(["é🟩é"])).unwrap().colors(), ['é', '🟩']);
    }

    #[test]
    fn holds_the_limits_exactly() {
        let colors = |count: usize| Board::new([('一'..).take(count).collect::<String>()]);
        assert!(Puzzle::new(&colors(MAX_COLORS)).is_ok());
        assert!(matches!(Puzzle::new(&colors(MAX_COLORS + 1)), Err(PuzzleError::TooManyColors)));
        assert!(Puzzle::new(&Board::new(["a".repeat(MAX_CELLS)])).is_ok());
        assert!(matches!(Puzzle::new(&Board::new(["a".repeat(MAX_CELLS + 1)])), Err(PuzzleError::TooManyCells { .. })));
    }

    #[test]
    fn a_cut_off_cell_points_to_free_rules() {
        let mut board = Board::new(["a.b"]);
        assert!(refusal(&board).contains("0,2") && refusal(&board).contains("free rules"));
        board.rules = Some(Rules::Free);
        assert!(Puzzle::new(&board).is_ok());
    }

    #[test]
    fn a_target_is_a_color_even_if_no_cell_has_it() {
        let with_target = |target| Puzzle::new(&Board { target: Some(target), ..Board::new(["ab"]) });
        assert_eq!(with_target('a').unwrap().colors(), ['a', 'b']);
        assert_eq!(with_target('z').unwrap().colors(), ['a', 'b', 'z']);
        assert_eq!(with_target('.'), Err(PuzzleError::BadTarget { symbol: '.' }));
    }

    #[test]
    fn the_best_start_needs_no_color_in_the_corner() {
        let board = Board { start: Some(Start::Best), ..Board::new([".ab"]) };
        let puzzle = Puzzle::new(&board).unwrap();
        assert_eq!((puzzle.start(), puzzle.to_board().has_best_start()), (Some(Cell::new(0, 1)), true));
        assert_eq!(puzzle.with_start(Cell::new(0, 2)).to_board().start_cell(), Some(Cell::new(0, 2)));
    }

    #[test]
    fn two_players_begin_in_opposite_corners_and_what_does_not_apply_is_refused() {
        let board = Board { rules: Some(Rules::TwoPlayer), ..Board::new(["abc", "ca."]) };
        let puzzle = Puzzle::new(&board).unwrap();
        assert_eq!([0, 1, 2].map(|turn| puzzle.mover(turn).unwrap().to_string()), ["1,0", "0,2", "1,0"]);
        assert_eq!(Puzzle::new(&puzzle.to_board()), Ok(puzzle));
        let against = |opponent: &str| Board { opponent: Some(opponent.parse().unwrap()), ..board.clone() };
        for (board, cause) in [
            (Board { quota: Some(3), ..board.clone() }, "a game for two has no quota"),
            (Board { target: Some('a'), ..board.clone() }, "a game for two has no target"),
            (Board { start: Some(Start::Best), ..board.clone() }, "a game for two has no best start"),
            (against("bottom-right"), "the opponent 1,2 is a blank cell"),
            (against("2,0"), "the opponent 2,0 is outside the board"),
            (against("bottom-left"), "the start 1,0 and the opponent 1,0 lie in one region"),
        ] {
            assert!(refusal(&board).starts_with(cause), "{}", refusal(&board));
        }
    }

    #[test]
    fn the_start_lies_on_a_color() {
        let mut board = Board::new([".a"]);
        assert!(matches!(Puzzle::new(&board), Err(PuzzleError::StartOnBlank { .. })));
        board.start = Some(Cell::new(usize::MAX, 1).into());
        assert!(matches!(Puzzle::new(&board), Err(PuzzleError::Outside { .. })));
    }
}

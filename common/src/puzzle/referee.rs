//! Plays moves on cells. It shares nothing with the region graph or the engines, so it can judge them.

use super::patches::Patches;
use crate::Puzzle;
use crate::board::Move;
use crate::topology::Cell;

/// A move that the rules do not allow.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The cell is blank or outside the board.
    #[error("there is no colored cell at {0}")]
    NoCell(Cell),
    /// The board never had this color.
    #[error("{0:?} is not one of the board's colors")]
    UnknownColor(char),
    /// Under fixed rules, the cell is not in the flooded region.
    #[error("the cell at {0} is not in the start's region")]
    AwayFromStart(Cell),
}

/// A game in progress.
///
/// ```
/// use floodq_common::{Board, Cell, Game, Move, Puzzle};
///
/// let puzzle = Puzzle::new(&Board::new(["ab", "bb"]))?;
/// let mut game = Game::new(&puzzle);
/// game.play(Move::new(Cell::new(0, 0), 'b'))?;
/// assert!(game.is_won());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game<'a> {
    puzzle: &'a Puzzle,
    /// `None` under free rules, and until the first move has chosen the best start.
    start: Option<Cell>,
    patches: Patches<'a>,
}

impl<'a> Game<'a> {
    /// A game of `puzzle` with no moves played.
    pub fn new(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, start: puzzle.start().filter(|_| !puzzle.has_best_start()), patches: Patches::new(puzzle) }
    }

    /// A game of `puzzle` with `moves` played.
    pub fn after(puzzle: &'a Puzzle, moves: &[Move]) -> Result<Self, IllegalMove> {
        let mut game = Self::new(puzzle);
        moves.iter().try_for_each(|&step| game.play(step))?;
        Ok(game)
    }

    /// Whether `moves` win `puzzle`.
    pub fn is_won_by(puzzle: &'a Puzzle, moves: &[Move]) -> Result<bool, IllegalMove> {
        Ok(super::bitboard::sees_win(puzzle, moves) || Self::after(puzzle, moves)?.is_won())
    }

    /// Plays one move. Giving a region the color that it has is allowed, and changes nothing.
    ///
    /// If the puzzle leaves the start open, the cell of the first move becomes the start.
    pub fn play(&mut self, step: Move) -> Result<(), IllegalMove> {
        let cell = step.cell();
        self.puzzle.color_at(cell).ok_or(IllegalMove::NoCell(cell))?;
        let color = self.puzzle.colors().iter().position(|&color| color == step.color);
        let color = color.ok_or(IllegalMove::UnknownColor(step.color))? as u8;
        let patch = self.patches.at(cell);
        if self.start.is_some_and(|start| self.patches.at(start) != patch) {
            return Err(IllegalMove::AwayFromStart(cell));
        }
        self.start = self.start.or(self.puzzle.has_best_start().then_some(cell));
        self.patches.recolor(patch, color);
        Ok(())
    }

    /// Whether all cells that are not blank have one color, which is the target if there is one.
    pub fn is_won(&self) -> bool {
        self.patches.only_color().is_some_and(|color| self.puzzle.target.is_none_or(|target| target == color))
    }

    /// The color that `cell` now has, unless it is blank or outside the board.
    pub fn color_at(&self, cell: Cell) -> Option<char> {
        let color = self.patches.color(self.puzzle.topology().index(cell)?);
        self.puzzle.colors().get(usize::from(color)).copied()
    }

    /// The board as it now stands. Moves on it may still use every color that the game began with.
    pub fn position(&self) -> Puzzle {
        let mut position = self.start.map_or_else(|| self.puzzle.clone(), |start| self.puzzle.with_start(start));
        position.cells = (0..self.puzzle.cells.len()).map(|index| self.patches.color(index)).collect();
        position
    }

    /// The cells that a move on `cell` would recolor, row by row.
    pub fn region(&mut self, cell: Cell) -> Vec<Cell> {
        if self.puzzle.color_at(cell).is_none() {
            return Vec::new();
        }
        let patch = Some(self.patches.at(cell));
        let inside = (0..self.puzzle.cells.len()).filter(|&index| self.patches.owner(index) == patch);
        inside.map(|index| self.puzzle.topology().cell(index)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::RandomBoards;
    use crate::{Board, Lattice, Rules};

    fn paint(puzzle: &Puzzle, rows: &mut [Vec<char>], cell: Cell, from: char, to: char) {
        if from != to && rows[cell.row][cell.col] == from {
            rows[cell.row][cell.col] = to;
            puzzle.neighbors(cell).for_each(|next| paint(puzzle, rows, next, from, to));
        }
    }

    #[test]
    fn agrees_with_a_plain_flood_fill() {
        let mut random = fastrand::Rng::with_seed(1);
        for &lattice in Lattice::ALL {
            let boards = RandomBoards::new(7, 6, 4, 2).unwrap().rules(Rules::Free).lattice(lattice).blanks(0.1);
            for board in boards.take(200) {
                let puzzle = Puzzle::new(&board).unwrap();
                let mut rows: Vec<Vec<char>> = board.rows.iter().map(|row| row.chars().collect()).collect();
                let mut game = Game::new(&puzzle);
                for _ in 0..40 {
                    let cell = Cell::new(random.usize(..puzzle.rows()), random.usize(..puzzle.cols()));
                    let (from, to) = (rows[cell.row][cell.col], *random.choice(puzzle.colors()).unwrap());
                    assert_eq!(game.play(Move::new(cell, to)).is_ok(), from != '.');
                    if from != '.' {
                        paint(&puzzle, &mut rows, cell, from, to);
                    }
                    assert_eq!(game.position().to_board().rows, rows.iter().map(String::from_iter).collect::<Vec<_>>());
                }
            }
        }
    }

    #[test]
    fn fixed_rules_allow_only_the_start_region() {
        let puzzle = Puzzle::new(&Board::new(["aabc"])).unwrap();
        let mut game = Game::new(&puzzle);
        assert_eq!(game.play(Move::new(Cell::new(0, 2), 'c')), Err(IllegalMove::AwayFromStart(Cell::new(0, 2))));
        assert_eq!(game.play(Move::new(Cell::new(0, 0), 'z')), Err(IllegalMove::UnknownColor('z')));
        game.play(Move::new(Cell::new(0, 1), 'b')).unwrap();
        assert_eq!(game.region(Cell::new(0, 0)).len(), 3);
        assert!(!game.is_won());
        game.play(Move::new(Cell::new(0, 2), 'c')).unwrap();
        assert!(game.is_won());
    }

    #[test]
    fn one_color_wins_only_if_it_is_the_target() {
        let puzzle = Puzzle::new(&Board { target: Some('z'), ..Board::new(["ab"]) }).unwrap();
        let moves = ['b', 'z', 'a'].map(|color| Move::new(Cell::new(0, 0), color));
        assert_eq!([1, 2, 3].map(|count| Game::is_won_by(&puzzle, &moves[..count])), [Ok(false), Ok(true), Ok(false)]);
    }

    #[test]
    fn the_first_move_chooses_an_open_start() {
        let puzzle = Puzzle::new(&Board { start: Some(crate::Start::Best), ..Board::new(["abcd"]) }).unwrap();
        let mut game = Game::after(&puzzle, &[Move::new(Cell::new(0, 2), 'b')]).unwrap();
        assert_eq!(game.position().to_board().start_cell(), Some(Cell::new(0, 2)));
        assert_eq!(game.play(Move::new(Cell::new(0, 0), 'b')), Err(IllegalMove::AwayFromStart(Cell::new(0, 0))));
    }

    #[test]
    fn separate_pieces_must_end_in_one_color() {
        let mut board = Board::new(["a.b"]);
        board.rules = Some(Rules::Free);
        let puzzle = Puzzle::new(&board).unwrap();
        assert!(!Game::new(&puzzle).is_won());
        assert!(Game::after(&puzzle, &[Move::new(Cell::new(0, 2), 'a')]).unwrap().is_won());
    }
}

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
    /// In a game for two, the cell is not in the territory of the player to move.
    #[error("the cell at {0} does not belong to the player whose turn it is")]
    OutOfTurn(Cell),
    /// In a game for two, one of the territories has this color.
    #[error("{0:?} is the color of one of the two territories")]
    ColorHeld(char),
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
    /// The cell to play next. `None` under free rules, and until the first move has chosen the best start.
    start: Option<Cell>,
    /// In a game for two, the cell of the player who is not to move.
    waiting: Option<Cell>,
    patches: Patches<'a>,
}

impl<'a> Game<'a> {
    /// A game of `puzzle` with no moves played.
    pub fn new(puzzle: &'a Puzzle) -> Self {
        let mut patches = Patches::new(puzzle);
        // Each territory is a patch from the beginning, so that its cells can be counted.
        if let Some(opponent) = puzzle.opponent {
            patches.at(puzzle.start);
            patches.at(opponent);
        }
        Self { puzzle, start: puzzle.start().filter(|_| !puzzle.has_best_start()), waiting: puzzle.opponent, patches }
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

    /// Plays one move. A single player may give a region the color that it has, which changes nothing.
    ///
    /// If the puzzle leaves the start open, the cell of the first move becomes the start.
    pub fn play(&mut self, step: Move) -> Result<(), IllegalMove> {
        let cell = step.cell();
        self.puzzle.color_at(cell).ok_or(IllegalMove::NoCell(cell))?;
        let color = self.puzzle.colors().iter().position(|&color| color == step.color);
        let color = color.ok_or(IllegalMove::UnknownColor(step.color))? as u8;
        let patch = self.patches.at(cell);
        if self.start.is_some_and(|start| self.patches.at(start) != patch) {
            return Err(if self.waiting.is_some() {
                IllegalMove::OutOfTurn(cell)
            } else {
                IllegalMove::AwayFromStart(cell)
            });
        }
        if let Some(waiting) = self.waiting {
            if [cell, waiting].iter().any(|&held| self.color_at(held) == Some(step.color)) {
                return Err(IllegalMove::ColorHeld(step.color));
            }
            std::mem::swap(&mut self.start, &mut self.waiting);
        }
        self.start = self.start.or(self.puzzle.has_best_start().then_some(cell));
        self.patches.recolor(patch, color);
        Ok(())
    }

    /// Whether all cells that are not blank have one color, which is the target if there is one.
    pub fn is_won(&self) -> bool {
        self.patches.only_color().is_some_and(|color| self.puzzle.target.is_none_or(|target| target == color))
    }

    /// Whether the game is won or, in a game for two, no free cell touches a territory or no color can be played.
    pub fn is_over(&self) -> bool {
        let Some(territories) = self.territories() else { return self.is_won() };
        let topology = self.puzzle.topology();
        let is_held = |cell: Cell| territories.contains(&topology.index(cell).and_then(|at| self.patches.owner(at)));
        let is_free = |cell: Cell| self.puzzle.color_at(cell).is_some() && !is_held(cell);
        let held_colors = [self.start, self.waiting].map(|cell| self.color_at(cell?));
        self.puzzle.colors().iter().all(|&color| held_colors.contains(&Some(color)))
            || !topology.cells().any(|cell| is_held(cell) && topology.neighbors(cell).any(is_free))
    }

    /// In a game for two, the cells that the first player and the other hold.
    pub fn cells(&self) -> Option<[usize; 2]> {
        Some(self.territories()?.map(|patch| patch.map_or(0, |patch| self.patches.size(patch))))
    }

    /// In a game for two, the first player's cells less the other's.
    pub fn score(&self) -> Option<i32> {
        self.cells().map(|[first, other]| first as i32 - other as i32)
    }

    fn territories(&self) -> Option<[Option<u32>; 2]> {
        let homes = [self.puzzle.start, self.puzzle.opponent?];
        Some(homes.map(|home| self.patches.owner(self.puzzle.topology().index(home)?)))
    }

    /// The color that `cell` now has, unless it is blank or outside the board.
    pub fn color_at(&self, cell: Cell) -> Option<char> {
        let color = self.patches.color(self.puzzle.topology().index(cell)?);
        self.puzzle.colors().get(usize::from(color)).copied()
    }

    /// The board as it now stands. Moves on it may still use every color that the game began with.
    ///
    /// In a game for two its start is the cell of the player to move, so after an odd number of moves the roles swap.
    pub fn position(&self) -> Puzzle {
        let mut position = self.start.map_or_else(|| self.puzzle.clone(), |start| self.puzzle.with_start(start));
        position.opponent = self.waiting;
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
    fn two_players_take_turns_and_may_not_play_a_held_color() {
        let puzzle = Puzzle::new(&Board { rules: Some(Rules::TwoPlayer), ..Board::new(["abbcd"]) }).unwrap();
        let (first, other) = (Cell::new(0, 0), Cell::new(0, 4));
        let mut game = Game::new(&puzzle);
        assert_eq!(game.play(Move::new(other, 'c')), Err(IllegalMove::OutOfTurn(other)));
        assert_eq!(game.play(Move::new(first, 'a')), Err(IllegalMove::ColorHeld('a')));
        assert_eq!(game.play(Move::new(first, 'd')), Err(IllegalMove::ColorHeld('d')));
        game.play(Move::new(first, 'b')).unwrap();
        assert_eq!((game.cells(), game.is_over()), (Some([3, 1]), false));

        let position = Puzzle::new(&game.position().to_board()).unwrap();
        assert_eq!((position.start(), position.opponent()), (Some(other), Some(first)));
        assert_eq!(position.colors(), ['b', 'c', 'd', 'a']);
        game.play(Move::new(other, 'c')).unwrap();
        assert_eq!((game.score(), game.is_over()), (Some(1), true));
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

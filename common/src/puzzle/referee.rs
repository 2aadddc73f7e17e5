//! Plays moves on cells. It shares nothing with the region graph or the engines, so it can judge them.

use super::checked::NO_COLOR;
use super::{Cell, Move, Puzzle};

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

const UNTOUCHED: u32 = u32::MAX;

/// Cells that moves have joined. A move looks only at the rim, so a long game on a large board stays cheap.
#[derive(Clone, Debug)]
struct Patch {
    /// The patch itself, or one that swallowed it.
    owner: u32,
    /// How many patches it has swallowed, itself included.
    weight: u32,
    color: u8,
    /// Every cell that touches the patch. It may hold repeats, and cells that have since joined.
    rim: Vec<Cell>,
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
    patch_of_cell: Vec<u32>,
    patches: Vec<Patch>,
}

impl<'a> Game<'a> {
    /// A game of `puzzle` with no moves played.
    pub fn new(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, patch_of_cell: vec![UNTOUCHED; puzzle.cells.len()], patches: Vec::new() }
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
    pub fn play(&mut self, step: Move) -> Result<(), IllegalMove> {
        let cell = step.cell();
        self.puzzle.color_at(cell).ok_or(IllegalMove::NoCell(cell))?;
        let color = self.puzzle.colors().iter().position(|&color| color == step.color);
        let color = color.ok_or(IllegalMove::UnknownColor(step.color))? as u8;
        let patch = self.patch_at(cell);
        if self.puzzle.start().is_some_and(|start| self.patch_at(start) != patch) {
            return Err(IllegalMove::AwayFromStart(cell));
        }
        self.spread(patch, color);
        Ok(())
    }

    /// Whether all cells that are not blank have one color.
    pub fn is_won(&self) -> bool {
        let mut colors =
            (0..self.patch_of_cell.len()).map(|index| self.color(index)).filter(|&color| color != NO_COLOR);
        let first = colors.next();
        colors.all(|color| Some(color) == first)
    }

    /// The board as it now stands. Moves on it may still use every color that the game began with.
    pub fn position(&self) -> Puzzle {
        let mut position = self.puzzle.clone();
        position.cells = (0..self.patch_of_cell.len()).map(|index| self.color(index)).collect();
        position
    }

    /// The cells that a move on `cell` would recolor, row by row.
    pub fn region(&mut self, cell: Cell) -> Vec<Cell> {
        if self.puzzle.color_at(cell).is_none() {
            return Vec::new();
        }
        let patch = Some(self.patch_at(cell));
        let inside = (0..self.patch_of_cell.len()).filter(|&index| self.owner(index) == patch);
        inside.map(|index| self.puzzle.cell(index)).collect()
    }

    fn owner(&self, index: usize) -> Option<u32> {
        let mut patch = self.patch_of_cell[index];
        loop {
            match self.patches.get(patch as usize)?.owner {
                owner if owner == patch => return Some(patch),
                owner => patch = owner,
            }
        }
    }

    fn color(&self, index: usize) -> u8 {
        self.owner(index).map_or(self.puzzle.cells[index], |patch| self.patches[patch as usize].color)
    }

    fn patch_at(&mut self, cell: Cell) -> u32 {
        let index = cell.row * self.puzzle.cols() + cell.col;
        self.owner(index).unwrap_or_else(|| {
            let (patch, color) = (self.patches.len() as u32, self.puzzle.cells[index]);
            let mut rim = Vec::with_capacity(if patch == 0 { 128 } else { 4 });
            rim.push(cell);
            self.patches.push(Patch { owner: patch, weight: 1, color, rim });
            self.spread(patch, color)
        })
    }

    /// Gives `patch` a color and joins to it whatever has that color and touches it. Returns the joined patch.
    fn spread(&mut self, patch: u32, color: u8) -> u32 {
        let mut rim = std::mem::take(&mut self.patches[patch as usize].rim);
        let (mut joined, mut kept, mut next) = (patch, 0, 0);
        while let Some(&cell) = rim.get(next) {
            next += 1;
            let index = cell.row * self.puzzle.cols() + cell.col;
            let owner = self.owner(index);
            if owner == Some(joined) {
                continue;
            }
            if self.color(index) != color {
                rim[kept] = cell;
                kept += 1;
            } else if let Some(other) = owner {
                rim.append(&mut self.patches[other as usize].rim);
                joined = self.join(joined, other);
            } else {
                self.patch_of_cell[index] = joined;
                self.puzzle.neighbors(cell).for_each(|neighbor| rim.push(neighbor));
            }
        }
        rim.truncate(kept);
        let patch = &mut self.patches[joined as usize];
        (patch.color, patch.rim) = (color, rim);
        joined
    }

    /// The heavier patch swallows the lighter, which keeps chains of owners short.
    fn join(&mut self, a: u32, b: u32) -> u32 {
        let weight = |patch: u32| self.patches[patch as usize].weight;
        let (total, (heavy, light)) = (weight(a) + weight(b), if weight(a) >= weight(b) { (a, b) } else { (b, a) });
        self.patches[light as usize].owner = heavy;
        self.patches[heavy as usize].weight = total;
        heavy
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
                    let cell = Cell::new(random.usize(..7), random.usize(..6));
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
    fn separate_pieces_must_end_in_one_color() {
        let mut board = Board::new(["a.b"]);
        board.rules = Some(Rules::Free);
        let puzzle = Puzzle::new(&board).unwrap();
        assert!(!Game::new(&puzzle).is_won());
        assert!(Game::after(&puzzle, &[Move::new(Cell::new(0, 2), 'a')]).unwrap().is_won());
    }
}

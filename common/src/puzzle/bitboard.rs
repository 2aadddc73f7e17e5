//! The referee's shortcut for small square boards under fixed rules, where a full replay would rival the search.

use super::checked::NO_COLOR;
use crate::Puzzle;
use crate::board::{Move, Rules};
use crate::topology::Lattice;

/// The most rows and columns. A row of cells is a word, with a bit a cell.
const SIDE: usize = u32::BITS as usize;

/// Whether `moves` are all on the start cell and flood the board. `false` also means "not a board for this shortcut".
pub(super) fn sees_win(puzzle: &Puzzle, moves: &[Move]) -> bool {
    let (rows, cols) = (puzzle.rows(), puzzle.cols());
    let fits = puzzle.rules() == Rules::Fixed && puzzle.lattice() == Lattice::Squares && rows.max(cols) <= SIDE;
    let Some(start) = puzzle.start().filter(|_| fits) else {
        return false;
    };
    let last_color = moves.last().map(|step| step.color).or(puzzle.color_at(start));
    if puzzle.target().is_some_and(|target| Some(target) != last_color) {
        return false;
    }
    let (mut of_color, mut colored) = (vec![[0u32; SIDE]; puzzle.colors().len()], [0; SIDE]);
    for (row, cells) in puzzle.cells.chunks(cols).enumerate() {
        for (col, &color) in cells.iter().enumerate().filter(|&(_, &color)| color != NO_COLOR) {
            of_color[usize::from(color)][row] |= 1 << col;
            colored[row] |= 1 << col;
        }
    }
    // One more row keeps the last from needing a case of its own.
    let mut flooded = [0; SIDE + 1];
    flooded[start.row] = 1 << start.col;
    spread(&mut flooded, &of_color[usize::from(puzzle.cells[start.row * cols + start.col])][..rows]);
    for step in moves {
        match puzzle.colors().iter().position(|&color| color == step.color) {
            Some(color) if step.cell() == start => spread(&mut flooded, &of_color[color][..rows]),
            _ => return false,
        }
    }
    flooded[..SIDE] == colored
}

fn spread(flooded: &mut [u32; SIDE + 1], open: &[u32]) {
    loop {
        let (mut above, mut gained) = (0, 0);
        for (row, &open) in open.iter().enumerate() {
            let own = flooded[row];
            let gain = (own << 1 | own >> 1 | flooded[row + 1] | above) & open & !own;
            above = own | gain;
            gained |= gain;
            flooded[row] = above;
        }
        if gained == 0 {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::RandomBoards;
    use crate::{Cell, Game};

    #[test]
    fn it_sees_a_win_at_the_very_move_where_the_full_referee_does() {
        let mut random = fastrand::Rng::with_seed(2);
        for (rows, cols, blanks) in [(1, 1, 0.0), (5, 7, 0.1), (32, 3, 0.0), (4, 32, 0.05), (32, 32, 0.0)] {
            for mut board in RandomBoards::new(rows, cols, 4.min(rows * cols), 1).unwrap().blanks(blanks).take(20) {
                let start = Cell::new(random.usize(..rows), random.usize(..cols));
                board.start = Some(start.into());
                let Ok(puzzle) = Puzzle::new(&board) else { continue };
                let (mut game, mut moves) = (Game::new(&puzzle), Vec::new());
                while !game.is_won() {
                    assert!(!sees_win(&puzzle, &moves));
                    moves.push(Move::new(start, *random.choice(puzzle.colors()).unwrap()));
                    game.play(moves[moves.len() - 1]).unwrap();
                }
                assert!(sees_win(&puzzle, &moves));
            }
        }
    }
}

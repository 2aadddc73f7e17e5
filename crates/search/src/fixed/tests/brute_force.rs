//! Breadth-first search over sets of flooded cells. It shares nothing with the engines.

use std::collections::HashSet;

use floodq_common::{Cell, Puzzle};

/// The fewest moves that win a board of at most 128 cells.
pub(super) fn optimum(puzzle: &Puzzle) -> usize {
    let cells: Vec<Cell> =
        (0..puzzle.rows() * puzzle.cols()).map(|i| Cell::new(i / puzzle.cols(), i % puzzle.cols())).collect();
    let bit = |cell: Cell| 1u128 << (cell.row * puzzle.cols() + cell.col);
    let near: Vec<u128> =
        cells.iter().map(|&cell| puzzle.neighbors(cell).fold(0, |all, next| all | bit(next))).collect();
    let with_color =
        |color| cells.iter().filter(|&&cell| puzzle.color_at(cell) == Some(color)).map(|&cell| bit(cell)).sum();
    let colors: Vec<(char, u128)> = puzzle.colors().iter().map(|&color| (color, with_color(color))).collect();
    let play = |mut flooded: u128, (color, of_color): (char, u128)| loop {
        let beside = (0..near.len()).filter(|i| flooded >> i & 1 == 1).fold(0, |all, i| all | near[i]);
        if beside & of_color & !flooded == 0 {
            return (flooded, color);
        }
        flooded |= beside & of_color;
    };
    let starts = cells.iter().filter(|&&cell| puzzle.has_best_start() || Some(cell) == puzzle.start());
    let opening = |&cell| puzzle.color_at(cell).map(|color| play(bit(cell), (color, with_color(color))));
    let mut layer: HashSet<(u128, char)> = starts.filter_map(opening).collect();

    let everything: u128 = colors.iter().map(|&(_, of_color)| of_color).sum();
    let is_won = |&(flooded, color): &(u128, char)| {
        flooded == everything && puzzle.target().is_none_or(|target| target == color)
    };
    let (mut seen, mut moves) = (HashSet::new(), 0);
    while !layer.iter().any(is_won) {
        let floods = layer.iter().map(|&(flooded, _)| flooded).filter(|&flooded| seen.insert(flooded));
        layer = floods.flat_map(|flooded| colors.iter().map(move |&color| play(flooded, color))).collect();
        moves += 1;
    }
    moves
}

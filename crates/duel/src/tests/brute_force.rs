//! The score of every position by value iteration on cells. It shares nothing with the engine, and prunes nothing.

use std::collections::HashMap;

use floodq_common::{Cell, Move, Puzzle};

/// Each player's cells, a bit each.
type Territories = [u64; 2];
/// Each player's color, and who is to move.
type Turn = ([char; 2], usize);

pub struct BruteForce<'a> {
    puzzle: &'a Puzzle,
    cells: Vec<(Option<char>, u64)>,
    scores: HashMap<Territories, HashMap<Turn, i32>>,
}

impl<'a> BruteForce<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Self {
        let cell = |index: usize| {
            let cell = Cell::new(index / puzzle.cols(), index % puzzle.cols());
            (puzzle.color_at(cell), puzzle.neighbors(cell).fold(0, |set, next| set | bit(puzzle, next)))
        };
        Self { puzzle, cells: (0..puzzle.rows() * puzzle.cols()).map(cell).collect(), scores: HashMap::new() }
    }

    /// The score of perfect play after `moves`.
    pub fn score(&mut self, moves: &[Move]) -> i32 {
        let homes = [self.puzzle.start().unwrap(), self.puzzle.opponent().unwrap()];
        let mut colors = homes.map(|home| self.puzzle.color_at(home).unwrap());
        let mut held = homes.map(|home| bit(self.puzzle, home));
        for player in [0, 1] {
            held = self.flood(held, player, colors[player]);
        }
        for (turn, step) in moves.iter().enumerate() {
            held = self.flood(held, turn % 2, step.color);
            colors[turn % 2] = step.color;
        }
        self.score_of(held, (colors, moves.len() % 2))
    }

    fn flood(&self, mut held: Territories, player: usize, color: char) -> Territories {
        let is_taken = |held: Territories, index: usize| {
            let (own_color, around) = self.cells[index];
            own_color == Some(color) && (held[0] | held[1]) >> index & 1 == 0 && around & held[player] != 0
        };
        while let Some(index) = (0..self.cells.len()).find(|&index| is_taken(held, index)) {
            held[player] |= 1 << index;
        }
        held
    }

    /// Games cut off after ever more turns without a capture, and scored as they stand, tend to the endless game.
    fn score_of(&mut self, held: Territories, turn: Turn) -> i32 {
        if let Some(scores) = self.scores.get(&held) {
            return scores[&turn];
        }
        let colors = self.puzzle.colors();
        let as_it_stands = held[0].count_ones() as i32 - held[1].count_ones() as i32;
        let turns = colors.iter().flat_map(|&a| colors.iter().flat_map(move |&b| [([a, b], 0), ([a, b], 1)]));
        let mut scores: HashMap<Turn, i32> = turns.map(|turn| (turn, as_it_stands)).collect();
        let floods = [0, 1].map(|player| Vec::from_iter(colors.iter().map(|&color| self.flood(held, player, color))));
        loop {
            let mut next = HashMap::new();
            for &(now, player) in scores.keys() {
                let options = colors.iter().zip(&floods[player]).filter(|(color, _)| !now.contains(color));
                let results = options.map(|(&color, &after)| {
                    let turn = (if player == 0 { [color, now[1]] } else { [now[0], color] }, 1 - player);
                    if after == held { scores[&turn] } else { self.score_of(after, turn) }
                });
                next.insert(
                    (now, player),
                    if player == 0 { results.max() } else { results.min() }.unwrap_or(as_it_stands),
                );
            }
            if next == scores {
                return self.scores.entry(held).or_insert(next)[&turn];
            }
            scores = next;
        }
    }
}

fn bit(puzzle: &Puzzle, cell: Cell) -> u64 {
    1 << (cell.row * puzzle.cols() + cell.col)
}

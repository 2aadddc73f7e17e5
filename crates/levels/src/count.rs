//! Counts a puzzle's shortest solutions.
//!
//! The count follows every move that keeps the optimum, a move at a time. The engines only tell which moves those are,
//! so the solutions that they prune as redundant are counted too.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Game, Move, Puzzle, Rules};

use super::games::{FixedGame, Playable};
use floodq_search::SolveError;
use floodq_search::advice::Searches;
use floodq_search::advice::{Candidates, fixed_start};

const WIDTH_GROWTH: usize = 8;

/// What a map's entry takes beside the contents of its lists.
const ENTRY_BYTES: usize = 200;

pub(crate) struct Count {
    pub solutions: u64,
    pub is_exact: bool,
}

/// Why a count ended early.
enum Halt {
    Limit,
    Failed(SolveError),
}

impl From<SolveError> for Halt {
    fn from(error: SolveError) -> Self {
        Self::Failed(error)
    }
}

/// What beginnings of solutions have in common if the same moves finish them.
type Key = Vec<u64>;

/// The beginnings that share a key.
#[derive(Clone)]
struct Beginnings {
    example: Vec<Move>,
    count: u64,
}

/// A move that keeps the optimum, and the number that stands for the cells that it recolors and their new color.
type NumberedMove = (Move, u64);

pub(crate) struct Counter<'a, 'b> {
    puzzle: &'a Puzzle,
    graph: &'a RegionGraph,
    searches: &'b mut Searches<'a>,
    optimum: usize,
    /// Under fixed rules, whether a reach can be won in some number of moves.
    can_win: HashMap<(Key, usize), bool>,
    /// Under free rules, the best moves of each position, which is the color of each of the puzzle's regions.
    best_moves: HashMap<Vec<u8>, Vec<NumberedMove>>,
    move_numbers: HashMap<(Vec<u32>, char), u64>,
    bytes_left: usize,
}

impl<'a, 'b> Counter<'a, 'b> {
    pub fn new(
        puzzle: &'a Puzzle,
        graph: &'a RegionGraph,
        searches: &'b mut Searches<'a>,
        optimum: usize,
        bytes_left: usize,
    ) -> Self {
        let (can_win, best_moves, move_numbers) = Default::default();
        Self { puzzle, graph, searches, optimum, can_win, best_moves, move_numbers, bytes_left }
    }

    /// Counts in ever wider passes, so that one which a limit ends leaves the count of the pass before.
    pub fn count(&mut self) -> Result<Count, SolveError> {
        let (mut count, mut width) = (Count { solutions: 1, is_exact: false }, 1);
        while !count.is_exact && count.solutions < u64::MAX {
            match self.pass(width) {
                Ok(wider) => count = Count { solutions: wider.solutions.max(count.solutions), ..wider },
                Err(Halt::Limit) => break,
                Err(Halt::Failed(error)) => return Err(error),
            }
            width = width.saturating_mul(WIDTH_GROWTH);
        }
        Ok(count)
    }

    /// Follows at most `width` keys of each length.
    fn pass(&mut self, width: usize) -> Result<Count, Halt> {
        let (mut layer, mut is_exact) = (vec![(Key::new(), Beginnings { example: Vec::new(), count: 1 })], true);
        for _ in 0..self.optimum {
            layer.sort_by_key(|(_, beginnings)| Reverse(beginnings.count));
            is_exact &= layer.len() <= width;
            layer.truncate(width);
            let (mut next, mut bytes) = (BTreeMap::<Key, Beginnings>::new(), 0);
            for (key, Beginnings { example, count }) in layer {
                let is_fixed = self.puzzle.rules() == Rules::Fixed;
                for (step, key) in if is_fixed { self.fixed_moves(&example)? } else { self.free_moves(&example, &key)? }
                {
                    let longer = next.entry(key).or_insert_with_key(|key| {
                        // Twice over, for the layer that is being read.
                        bytes += 2 * (ENTRY_BYTES + size_of_val(&key[..]) + size_of_val(&example[..]));
                        Beginnings { example: [&example[..], &[step]].concat(), count: 0 }
                    });
                    // Under free rules, the same moves in another order are the same solution.
                    longer.count = if is_fixed { longer.count.saturating_add(count) } else { 1 };
                }
                if bytes > self.bytes_left || self.searches.time_left().is_zero() {
                    return Err(Halt::Limit);
                }
            }
            layer = next.into_iter().collect();
        }
        let solutions = layer.iter().map(|(_, beginnings)| beginnings.count).fold(0, u64::saturating_add);
        Ok(Count { solutions, is_exact: is_exact && solutions < u64::MAX })
    }

    /// The best moves after `played`. A key is the start, the reach, and the colors that wait beside the flood and
    /// are wholly within reach: any other flooded regions make no difference to a shortest finish.
    fn fixed_moves(&mut self, played: &[Move]) -> Result<Vec<(Move, Key)>, Halt> {
        let (graph, colors) = (self.graph, self.puzzle.colors());
        let starts = match fixed_start(self.puzzle).or(played.first().map(|step| step.cell())) {
            Some(cell) => vec![cell],
            None => (0..graph.region_count()).map(|region| graph.anchor(region)).collect(),
        };
        let mut best = Vec::new();
        for (cell, start) in starts.into_iter().filter_map(|cell| Some((cell, graph.region_at(cell)?))) {
            let mut game = FixedGame::new(graph, start);
            let numbers = played.iter().filter_map(|step| colors.iter().position(|&color| color == step.color));
            numbers.for_each(|color| game.play(color as u8));
            let useful = match game.colors_beside() {
                0 => graph.target().map_or(0, |target| 1 << target),
                beside => beside,
            };
            for color in (0..colors.len()).filter(|color| useful >> color & 1 == 1) {
                let (mut after, step) = (game.clone(), Move::new(cell, colors[color]));
                after.play(color as u8);
                let key = [&after.reach[..], &[start as u64, after.finishing_colors()]].concat();
                if self.can_win(after, [played, &[step]].concat())? {
                    best.push((step, key));
                }
            }
        }
        Ok(best)
    }

    /// Whether `game`, which is where `played` lead, can be won in the moves that the optimum leaves.
    fn can_win(&mut self, mut game: FixedGame, mut played: Vec<Move>) -> Result<bool, Halt> {
        // Finishing moves never lose ground, and with them played many games ask the same question.
        while let colors @ 1.. = game.finishing_colors() {
            game.play(colors.trailing_zeros() as u8);
            played.push(Move::new(played[0].cell(), self.puzzle.colors()[colors.trailing_zeros() as usize]));
        }
        let Some(left) = self.optimum.checked_sub(played.len()) else { return Ok(false) };
        if game.colors_beside() == 0 {
            return Ok(game.last_moves() <= left);
        }
        let question = (game.reach, left);
        if let Some(&answer) = self.can_win.get(&question) {
            return Ok(answer);
        }
        self.charge(size_of_val(&question.0[..]))?;
        let finish = self.searches.finish(&played, left..left + 1)?;
        let answer = finish.moves.len() <= left;
        if !answer && finish.lower_bound <= left {
            return Err(Halt::Limit);
        }
        self.can_win.insert(question, answer);
        Ok(answer)
    }

    /// The best moves after `played`. A key is the sorted numbers of the moves.
    fn free_moves(&mut self, played: &[Move], key: &Key) -> Result<Vec<(Move, Key)>, Halt> {
        let position = Game::after(self.puzzle, played).map_err(|error| SolveError::Refused(error.to_string()))?;
        let (position, original) = (position.position(), self.graph);
        let graph = RegionGraph::new(&position);
        let regions =
            Vec::from_iter((0..original.region_count()).filter_map(|old| graph.region_at(original.anchor(old))));
        let colors: Vec<u8> = regions.iter().map(|&region| graph.colors()[region]).collect();
        if !self.best_moves.contains_key(&colors) {
            let (mut candidates, left) = (Candidates::new(&position, &graph), self.optimum - played.len());
            let best = self.searches.keeping_optimum(played, &mut candidates, left, Duration::MAX)?;
            if candidates.count() > 0 {
                return Err(Halt::Limit);
            }
            let mut numbered = Vec::new();
            for step in best {
                let is_recolored = |&old: &u32| Some(regions[old as usize]) == graph.region_at(step.cell());
                let recolored: Vec<u32> = (0..regions.len() as u32).filter(is_recolored).collect();
                self.charge(size_of_val(&recolored[..]))?;
                let next_number = self.move_numbers.len() as u64;
                numbered.push((step, *self.move_numbers.entry((recolored, step.color)).or_insert(next_number)));
            }
            self.charge(colors.len())?;
            self.best_moves.insert(colors.clone(), numbered);
        }
        let longer = |&(step, number): &NumberedMove| {
            let mut key = key.clone();
            key.insert(key.partition_point(|&other| other < number), number);
            (step, key)
        };
        Ok(self.best_moves[&colors].iter().map(longer).collect())
    }

    /// Takes the bytes of a new entry off the memory that is left.
    fn charge(&mut self, bytes: usize) -> Result<(), Halt> {
        self.bytes_left = self.bytes_left.checked_sub(ENTRY_BYTES + bytes).ok_or(Halt::Limit)?;
        if self.searches.time_left().is_zero() { Err(Halt::Limit) } else { Ok(()) }
    }
}

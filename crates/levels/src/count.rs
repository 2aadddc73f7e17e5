//! Counts a puzzle's shortest solutions.
//!
//! The count follows every move that keeps the optimum, a move at a time. The engines only tell which moves those are,
//! so the solutions that they prune as redundant are counted too. A move that the budget cannot pay to ask
//! about is left out, which leaves the count too low but never too high.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::num::NonZero;
use std::time::Duration;

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Game, Move, Puzzle, Rules};

use crate::games::{FixedGame, Playable};
use floodq_search::advice::Searches;
use floodq_search::advice::{Candidates, fixed_start};
use floodq_search::{SolveError, Solver};

const WIDTH_GROWTH: usize = 8;

/// The work that a count gets by default, in about microseconds. It is estimated and not timed, so that a board gets the
/// same count on every machine. Following moves and searching each get this much. Free rules need more to count anything.
const FIXED_BUDGET: u64 = 4_500;
const FREE_BUDGET: u64 = 100_000;

/// What a map's entry takes beside the contents of its lists.
const ENTRY_BYTES: usize = 200;

#[derive(Clone, Copy)]
pub(crate) struct Count {
    pub solutions: u64,
    pub is_exact: bool,
}

impl Count {
    pub const ONE_OR_MORE: Self = Self { solutions: 1, is_exact: false };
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

pub(crate) struct Counter<'a> {
    puzzle: &'a Puzzle,
    graph: &'a RegionGraph,
    searches: Searches<'a>,
    /// One shortest solution.
    solution: Vec<Move>,
    /// Under fixed rules, whether a reach can be won in some number of moves.
    can_win: HashMap<(Key, usize), bool>,
    /// Under free rules, the best moves of each position, which is the color of each of the puzzle's regions.
    best_moves: HashMap<Vec<u8>, Vec<NumberedMove>>,
    move_numbers: HashMap<(Vec<u32>, char), u64>,
    bytes_left: usize,
    following_left: u64,
    searching_left: u64,
    /// Whether the present pass has left out a move for want of budget.
    has_skipped: bool,
}

impl<'a> Counter<'a> {
    pub fn new(
        puzzle: &'a Puzzle,
        graph: &'a RegionGraph,
        searches: Searches<'a>,
        solution: Vec<Move>,
        bytes_left: usize,
    ) -> Self {
        let budget = if puzzle.rules() == Rules::Fixed { FIXED_BUDGET } else { FREE_BUDGET };
        let mut counter = Self {
            puzzle,
            graph,
            searches,
            solution,
            can_win: HashMap::new(),
            best_moves: HashMap::new(),
            move_numbers: HashMap::new(),
            bytes_left,
            following_left: budget,
            searching_left: budget,
            has_skipped: false,
        };
        let first = counter.solution.first().filter(|_| puzzle.rules() == Rules::Fixed);
        if let Some(start) = first.and_then(|step| graph.region_at(step.cell())) {
            counter.note_win(FixedGame::new(graph, start), &counter.solution.clone());
        }
        counter
    }

    /// From now on only `time` and the solver's limits end a count.
    pub fn lift_budget(&mut self, solver: &Solver, time: Duration) {
        let solver = solver.clone().time_limit(time.min(self.searches.time_left()));
        self.searches = Searches::new(&solver, self.puzzle, self.graph);
        self.following_left = u64::MAX;
        self.searching_left = u64::MAX;
    }

    /// Improves on `count` in ever wider passes, so that one which a limit ends leaves the count of the pass before.
    pub fn count(&mut self, mut count: Count) -> Result<Count, SolveError> {
        let mut width = WIDTH_GROWTH;
        loop {
            self.has_skipped = false;
            let (solutions, is_whole) = match self.pass(width) {
                Ok(result) => result,
                Err(Halt::Limit) => return Ok(count),
                Err(Halt::Failed(error)) => return Err(error),
            };
            count.solutions = count.solutions.max(solutions);
            if is_whole || solutions == u64::MAX {
                return Ok(Count { is_exact: !self.has_skipped && solutions < u64::MAX, ..count });
            }
            width = width.saturating_mul(WIDTH_GROWTH);
        }
    }

    /// Follows at most `width` keys of each length. Gives the solutions found, and whether no key was dropped.
    fn pass(&mut self, width: usize) -> Result<(u64, bool), Halt> {
        let mut layer = vec![(Key::new(), Beginnings { example: Vec::new(), count: 1 })];
        let mut is_whole = true;
        for _ in 0..self.solution.len() {
            layer.sort_by_key(|(_, beginnings)| Reverse(beginnings.count));
            is_whole &= layer.len() <= width;
            layer.truncate(width);
            let (mut next, mut bytes) = (BTreeMap::<Key, Beginnings>::new(), 0);
            for (key, Beginnings { example, count }) in layer {
                let is_fixed = self.puzzle.rules() == Rules::Fixed;
                for (step, key) in if is_fixed { self.fixed_moves(&example)? } else { self.free_moves(&example, &key)? }
                {
                    self.following_left = self.following_left.checked_sub(1).ok_or(Halt::Limit)?;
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
        Ok((solutions, is_whole))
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

    /// Whether `game`, which is where `played` lead, is known to be won in the moves that the optimum leaves.
    fn can_win(&mut self, mut game: FixedGame, mut played: Vec<Move>) -> Result<bool, Halt> {
        let cell = played[0].cell();
        played.extend(play_finishing_moves(&mut game).map(|color| Move::new(cell, self.puzzle.colors()[color])));
        let Some(left) = self.solution.len().checked_sub(played.len()) else { return Ok(false) };
        if game.colors_beside() == 0 {
            return Ok(game.last_moves() <= left);
        }
        let question = (game.reach.clone(), left);
        if let Some(&answer) = self.can_win.get(&question) {
            return Ok(answer);
        }
        if !self.can_afford(4 + self.graph.region_count() as u64 / 32, left / 5, left) {
            return Ok(false);
        }
        let finish = self.searches.finish(&played, left..left + 1)?;
        let answer = finish.moves.len() <= left;
        if !answer && finish.lower_bound <= left {
            return Err(Halt::Limit);
        }
        self.charge(size_of_val(&question.0[..]))?;
        self.can_win.insert(question, answer);
        if answer {
            self.note_win(game, &finish.moves);
        }
        Ok(answer)
    }

    /// Notes that each position on the way is won by the rest of `finish`, which is a shortest one of `game`.
    fn note_win(&mut self, mut game: FixedGame, finish: &[Move]) {
        for (done, step) in finish.iter().enumerate() {
            let Some(color) = self.puzzle.colors().iter().position(|&color| color == step.color) else { return };
            game.play(color as u8);
            let mut finished = game.clone();
            let left = (finish.len() - done - 1).saturating_sub(play_finishing_moves(&mut finished).count());
            // A flooded board has the same reach as one that still needs its target.
            if finished.colors_beside() == 0 {
                return;
            }
            let Some(bytes_left) = self.bytes_left.checked_sub(ENTRY_BYTES + size_of_val(&game.reach[..])) else {
                return;
            };
            if self.can_win.insert((finished.reach, left), true).is_none() {
                self.bytes_left = bytes_left;
            }
        }
    }

    /// Pays for searches that cost `base` doubled some times, unless that leaves too little for the `left` moves to come.
    fn can_afford(&mut self, base: u64, doublings: usize, left: usize) -> bool {
        let cost = base << doublings.min(24);
        let can_afford = cost <= self.searching_left / left.max(1) as u64;
        self.searching_left -= if can_afford { cost } else { 0 };
        self.has_skipped |= !can_afford;
        can_afford
    }

    /// The best moves after `played`. A key is the sorted numbers of the moves.
    fn free_moves(&mut self, played: &[Move], key: &Key) -> Result<Vec<(Move, Key)>, Halt> {
        let position = Game::after(self.puzzle, played).map_err(|error| SolveError::Refused(error.to_string()))?;
        let (position, original) = (position.position(), self.graph);
        let graph = RegionGraph::new(&position);
        let regions =
            Vec::from_iter((0..original.region_count()).filter_map(|old| graph.region_at(original.anchor(old))));
        let colors: Vec<u8> = regions.iter().map(|&region| graph.colors()[region]).collect();
        let mut numbered = self.best_moves.get(&colors).cloned().unwrap_or_default();
        if numbered.is_empty() {
            let (mut candidates, left) = (Candidates::new(&position, &graph), self.solution.len() - played.len());
            let is_searched =
                self.can_afford((candidates.count() * (4 + graph.region_count()) / 4) as u64, left / 3, left);
            let mut best = Vec::from_iter(self.solution.strip_prefix(played).map(|rest| rest[0]));
            if is_searched {
                best = self.searches.keeping_optimum(played, &mut candidates, left, Duration::MAX)?;
                if candidates.count() > 0 {
                    return Err(Halt::Limit);
                }
            }
            for step in best {
                let is_recolored = |&old: &u32| Some(regions[old as usize]) == graph.region_at(step.cell());
                let recolored: Vec<u32> = (0..regions.len() as u32).filter(is_recolored).collect();
                self.charge(size_of_val(&recolored[..]))?;
                let next_number = self.move_numbers.len() as u64;
                numbered.push((step, *self.move_numbers.entry((recolored, step.color)).or_insert(next_number)));
            }
            if is_searched {
                self.charge(colors.len())?;
                self.best_moves.insert(colors, numbered.clone());
            }
        }
        let longer = |&(step, number): &NumberedMove| {
            let mut key = key.clone();
            key.insert(key.partition_point(|&other| other < number), number);
            (step, key)
        };
        Ok(numbered.iter().map(longer).collect())
    }

    /// Takes the bytes of a new entry off the memory that is left.
    fn charge(&mut self, bytes: usize) -> Result<(), Halt> {
        self.bytes_left = self.bytes_left.checked_sub(ENTRY_BYTES + bytes).ok_or(Halt::Limit)?;
        if self.searches.time_left().is_zero() { Err(Halt::Limit) } else { Ok(()) }
    }
}

/// Plays and gives each color that can be finished. That never loses ground, and makes many games ask the same question.
fn play_finishing_moves(game: &mut FixedGame) -> impl Iterator<Item = usize> {
    std::iter::from_fn(|| {
        let color = NonZero::new(game.finishing_colors())?.trailing_zeros();
        game.play(color as u8);
        Some(color as usize)
    })
}

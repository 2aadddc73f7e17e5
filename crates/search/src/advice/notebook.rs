//! What the hints of one game have learned, for the hints of its later positions.

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Game, Move, Puzzle};

use super::candidates::fixed_start;
use super::hint::{self, Detail, Hint};
use super::position::{AdviceError, position};
use super::searches::{Lessons, Searches};
use crate::Solver;

/// A program may keep thousands of games, so none holds on to the memory of a large search.
const MAX_BYTES: usize = 4 << 20;

/// Gives hints. Under fixed rules they come faster if each position is one move on from the one before.
///
/// ```
/// use floodq_search::advice::{Detail, Notebook};
/// use floodq_search::{Board, Puzzle, Solver};
///
/// let puzzle = Puzzle::new(&Board::new(["aab", "cab", "ccb"]))?;
/// let (solver, mut notebook, mut played) = (Solver::new(), Notebook::default(), Vec::new());
/// while let Some(best) = notebook.hint(&solver, &puzzle, &played, Detail::Best)?.moves.first() {
///     played.push(best.step);
/// }
/// assert_eq!(played.len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Notebook(Option<Notes>);

struct Notes {
    /// The position of the first hint, which every search plays on, and its regions.
    first: (Puzzle, RegionGraph),
    /// The moves from there to `last`.
    played: Vec<Move>,
    last: Puzzle,
    /// No finish from `last` is shorter.
    lower_bound: usize,
    lessons: Lessons,
}

impl Notebook {
    /// The best moves of `puzzle`, once the moves `after` have been played.
    pub fn hint(
        &mut self,
        solver: &Solver,
        puzzle: &Puzzle,
        after: &[Move],
        detail: Detail,
    ) -> Result<Hint, AdviceError> {
        let position = position(puzzle, after)?;
        let graph = RegionGraph::new(&position);
        // Which best move is found first must not depend on what was asked before.
        let notes = self.0.take().filter(|_| detail != Detail::One);
        let (first, played, lower_bound, lessons) = match notes.and_then(|notes| notes.follow(&position)) {
            Some(notes) => (Some(notes.first), notes.played, notes.lower_bound, notes.lessons),
            None => (None, Vec::new(), 0, Lessons::default()),
        };
        let (first_puzzle, first_graph) = first.as_ref().map_or((&position, &graph), |(puzzle, graph)| (puzzle, graph));
        let mut searches = Searches::resume(solver, first_puzzle, first_graph, lessons);
        let hint = hint::find(&mut searches, &played, (&position, &graph), lower_bound, detail)?;
        let mut lessons = searches.into_lessons();
        lessons.analysis.take_if(|kept| kept.bytes() > MAX_BYTES);
        if fixed_start(&position).is_some() {
            let first = first.unwrap_or_else(|| (position.clone(), graph));
            self.0 = Some(Notes { first, played, last: position, lower_bound: hint.lower_bound, lessons });
        }
        Ok(hint)
    }
}

impl Notes {
    /// These notes for `position`, if it is the last one or one move on. Its colors may be numbered in another way.
    fn follow(mut self, position: &Puzzle) -> Option<Self> {
        let (last, start) = (&self.last, fixed_start(position)?);
        let step = Move::new(start, position.color_at(start).filter(|color| self.first.0.colors().contains(color))?);
        let game = Game::after(last, &[step]).ok()?;
        let is_same = (last.rules(), last.start(), last.target(), last.topology())
            == (position.rules(), position.start(), position.target(), position.topology())
            && last.topology().cells().all(|cell| game.color_at(cell) == position.color_at(cell));
        if last.color_at(start) != Some(step.color) {
            self.played.push(step);
            self.lower_bound = self.lower_bound.saturating_sub(1);
        }
        is_same.then_some(self)
    }
}

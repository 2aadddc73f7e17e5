//! A board of random cells that changes a cell at a time.

use floodq_common::puzzle::BLANK;
use floodq_common::{Board, Cell, Game, Move, Puzzle};

use crate::canvas::Canvas;
use crate::error::Flaw;
use crate::random::Random;
use crate::symmetry::Orbits;
use crate::trial::{Design, Trial};

/// The changes that are compared to find a helpful one. Each costs a pass over the board, so a large one gets fewer.
const MAX_CHANGES: usize = 24;
const CELLS_TO_VISIT: usize = 1 << 17;

#[derive(Clone)]
pub(crate) struct Noise<'a> {
    canvas: &'a Canvas,
    orbits: &'a Orbits,
    cells: Vec<char>,
    /// Moves that do not win yet, and are fewer than those that do. Changes work toward making them win.
    shortcut: Option<Vec<Move>>,
}

impl Design for Noise<'_> {
    fn board(&self) -> Board {
        self.canvas.board(&self.cells)
    }
}

impl<'a> Noise<'a> {
    pub fn new(canvas: &'a Canvas, orbits: &'a Orbits, blanks: f64, random: &mut Random) -> Self {
        let draw = |_| if random.chance(blanks) { BLANK } else { random.pick(&canvas.colors) };
        let drawn: Vec<char> = (0..canvas.cell_count()).map(draw).collect();
        Self { canvas, orbits, cells: orbits.0.iter().map(|&first| drawn[first]).collect(), shortcut: None }
    }

    /// The board with one cell changed, so as to mend what `trial` found wrong with it.
    pub fn changed(&self, trial: &Trial, random: &mut Random) -> Self {
        let changes = (CELLS_TO_VISIT / self.cells.len()).clamp(1, MAX_CHANGES);
        let anywhere = |random: &mut Random| self.recolored(random.below(self.cells.len()), random);
        match trial.result {
            Err(Flaw::TooLong) => self.toward_shortcut(&trial.moves, changes, random),
            // The optimum can only rise if the known solution no longer wins.
            Err(Flaw::TooShort) => {
                let spoils = |changed: &Self| changed.unfinished(&trial.moves).is_none_or(|cells| !cells.is_empty());
                (1..changes).map(|_| anywhere(random)).find(spoils).unwrap_or_else(|| anywhere(random))
            }
            _ => anywhere(random),
        }
    }

    /// Drops a move from `solution`, and changes a cell so that the rest leave fewer cells unfinished.
    fn toward_shortcut(&self, solution: &[Move], changes: usize, random: &mut Random) -> Self {
        let count = |board: &Self, moves: &[Move]| board.unfinished(moves).map_or(usize::MAX, |cells| cells.len());
        let without = |place: usize| [&solution[..place], &solution[place + 1..]].concat();
        let shortcut = self.shortcut.clone().filter(|shortcut| shortcut.len() < solution.len()).unwrap_or_else(|| {
            let shorter = (0..changes).map(|_| without(random.below(solution.len())));
            shorter.min_by_key(|moves| count(self, moves)).unwrap_or_default()
        });
        let unfinished = self.unfinished(&shortcut).unwrap_or_default();
        // A change far from the unfinished cells seldom helps, but can open a path to many and keeps the look of noise.
        let change = |_| match unfinished.is_empty() || random.chance(0.7) {
            true => self.recolored(random.below(self.cells.len()), random),
            false => self.recolored(random.pick(&unfinished), random),
        };
        let best = (0..changes).map(change).chain([self.clone()]).min_by_key(|changed| count(changed, &shortcut));
        Self { shortcut: Some(shortcut).filter(|_| !unfinished.is_empty()), ..best.unwrap_or_else(|| self.clone()) }
    }

    fn recolored(&self, cell: usize, random: &mut Random) -> Self {
        let (mut changed, color) = (self.clone(), random.pick(&self.canvas.colors));
        let orbit = changed.cells.iter_mut().zip(&self.orbits.0).filter(|(_, first)| **first == self.orbits.0[cell]);
        orbit.filter(|(old, _)| **old != BLANK).for_each(|(old, _)| *old = color);
        changed
    }

    /// The cells that `moves` do not give the last color, if they can be played.
    fn unfinished(&self, moves: &[Move]) -> Option<Vec<usize>> {
        let puzzle = Puzzle::new(&self.board()).ok()?;
        let end = Game::after(&puzzle, moves).ok()?.position();
        let last = puzzle.target().or(moves.last().map(|step| step.color)).unwrap_or(puzzle.colors()[0]);
        let color = |index: usize| end.color_at(Cell::new(index / end.cols(), index % end.cols()));
        Some((0..self.cells.len()).filter(|&index| color(index).is_some_and(|color| color != last)).collect())
    }
}

//! Follows a board from screenshot to screenshot. Knowing its cells and colors, it needs no search for either.

use std::sync::Arc;

use floodq_common::puzzle::BLANK;
use floodq_common::{Cell, Game, Move, Puzzle};
use floodq_vision::{Geometry, Picture, Reading};

use super::color::{BoardColors, Color};
use crate::finder::FoundBoard;
use crate::geometry::{Point, Rect, cell_side};

/// Distances in CIELAB: a cell has not changed, has one of the board's colors, or has a tint of one.
pub(super) const UNCHANGED: f32 = 1.5;
pub(super) const EXACT: f32 = 5.0;
const TINTED: f32 = 25.0;

/// Each cell's shade in one screenshot, row by row.
#[derive(Clone)]
pub(super) struct CellSamples {
    frame: Arc<Picture>,
    shades: Vec<Color>,
}

impl CellSamples {
    fn new(frame: Arc<Picture>, geometry: &Geometry, position: &Puzzle, sampled_share: f32) -> Self {
        let side = cell_side(geometry) * sampled_share;
        let shade = |cell| Color::of(&frame, Rect::around(geometry.center(cell).into(), side));
        Self { shades: cells(position).map(shade).collect(), frame }
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.shades.iter().zip(&other.shades).all(|(one, other)| one.distance(*other) <= UNCHANGED)
    }
}

/// What one cell shows.
#[derive(Clone, Copy)]
struct Seen {
    color: char,
    distance: f32,
    has_changed: bool,
}

pub(super) struct Tracker {
    /// The board as it was last confirmed.
    pub position: Puzzle,
    pub colors: BoardColors,
    /// The screenshot that confirmed it.
    pub frame: Arc<Picture>,
    shades: Vec<Color>,
    geometry: Geometry,
    /// The share of a cell's side that is sampled. The square patch must lie well inside the cell.
    sampled_share: f32,
    /// Where the element that holds the board was last seen.
    holder: Option<Rect>,
}

impl Tracker {
    pub fn new(FoundBoard { reading, frame, holder }: &FoundBoard, position: Puzzle) -> Self {
        let outlines = position.topology().outlines();
        let is_square = outlines.is_tiling() && outlines.corners(Cell::default()).len() == 4;
        let sampled_share = if is_square { 0.62 } else { 0.35 };
        let CellSamples { frame, shades } =
            CellSamples::new(frame.clone(), &reading.geometry, &position, sampled_share);
        Self {
            position,
            colors: BoardColors::of(&reading.board),
            frame,
            shades,
            geometry: reading.geometry.clone(),
            sampled_share,
            holder: *holder,
        }
    }

    pub fn bounds(&self) -> Rect {
        self.geometry.bounds().into()
    }

    pub fn center(&self, cell: Cell) -> Point {
        self.geometry.center(cell).into()
    }

    pub fn sample(&self, frame: Arc<Picture>) -> CellSamples {
        CellSamples::new(frame, &self.geometry, &self.position, self.sampled_share)
    }

    /// Takes `samples` as the look of `position` from now on.
    pub fn confirm(&mut self, position: Puzzle, samples: CellSamples) {
        self.position = position;
        self.frame = samples.frame;
        self.shades = samples.shades;
    }

    /// Moves along with the board's element, which a message above it may push. Late in a game too few regions are
    /// left for a search to find the board again.
    pub fn follow(&mut self, holder: Option<Rect>) {
        let Some((old, new)) = self.holder.zip(holder) else { return };
        if (new.width - old.width).hypot(new.height - old.height) < 1.0 {
            self.geometry = self.geometry.moved(new.x - old.x, new.y - old.y);
            self.holder = holder;
        }
    }

    /// Follows the board to where a new search found it.
    pub fn relocate(&mut self, found_board: &FoundBoard) -> CellSamples {
        self.geometry.clone_from(&found_board.reading.geometry);
        self.holder = found_board.holder;
        self.sample(found_board.frame.clone())
    }

    /// `wanted`, and the colors still on the board. A highlighted start may have been read as one of its own, which
    /// must not keep the button of its true color.
    pub fn colors_left(&self, wanted: char) -> BoardColors {
        let is_left = |color: char| color == wanted || colors_of(&self.position).any(|present| present == color);
        BoardColors(self.colors.0.iter().copied().filter(|&(color, _)| is_left(color)).collect())
    }

    /// A cell of the move's color, beside the region if possible: some games take no other.
    pub fn cell_to_pick(&self, step: Move) -> Option<Cell> {
        let region = Game::new(&self.position).region(step.cell());
        let beside = region.into_iter().flat_map(|cell| self.position.neighbors(cell));
        beside.chain(cells(&self.position)).find(|&cell| self.position.color_at(cell) == Some(step.color))
    }

    pub fn is_unchanged(&self, samples: &CellSamples) -> bool {
        self.seen(samples).all(|(_, seen)| !seen.has_changed)
    }

    /// How far the cell that is least right is from its color in `position`.
    pub fn distance_to(&self, samples: &CellSamples, position: &Puzzle) -> f32 {
        let distance = |(cell, seen): (Cell, Seen)| {
            if position.color_at(cell) == Some(seen.color) { seen.distance } else { f32::MAX }
        };
        self.seen(samples).map(distance).fold(0.0, f32::max)
    }

    /// Whether the board at rest is `after` in a game's own style, which may tint the flood or its neighbors.
    pub fn shows_styled(&self, samples: &CellSamples, step: Move, after: &Puzzle) -> bool {
        let flood = Game::new(after).region(step.cell());
        let (inside, outside): (Vec<_>, Vec<_>) =
            self.seen(samples).partition(|(cell, _)| flood.binary_search(cell).is_ok());
        let is_right = |&(cell, seen): &(Cell, Seen)| after.color_at(cell) == Some(seen.color);
        let is_tinted = |(_, seen): &(Cell, Seen)| seen.distance > EXACT;
        let is_joining = |cell: Cell| self.position.color_at(cell) == Some(step.color);

        let has_moved = inside.iter().any(|(_, seen)| seen.has_changed);
        let is_filled = inside.iter().all(|cell| is_right(cell) && cell.1.distance < TINTED);
        // Some games draw all that the player owns in one look, whatever was played.
        let is_owned = inside
            .iter()
            .all(|&(cell, seen)| seen.color == inside[0].1.color && (seen.has_changed || !is_joining(cell)));
        let tinted_outside = outside.iter().filter(|cell| is_tinted(cell)).count();
        let is_rest_kept = outside.iter().all(|cell| is_right(cell) || is_tinted(cell))
            && tinted_outside <= (outside.len() / 2).max(usize::from(is_filled) * 8);
        has_moved && is_rest_kept && (is_filled || (is_owned && (!outside.is_empty() || !inside.iter().any(is_tinted))))
    }

    /// Whether the board has turned all one `color`, though a message may hide some of it and a dimming layer dim the rest.
    pub fn shows_flooded(&self, samples: &CellSamples, color: char) -> bool {
        let Some(wanted) = self.colors.shade(color) else { return false };
        let (mut turning, mut staying) = (Vec::new(), Vec::new());
        for ((had, &before), &now) in colors_of(&self.position).zip(&self.shades).zip(&samples.shades) {
            match had {
                BLANK => {}
                had if had == color => staying.push(now),
                _ if before.distance(now) <= UNCHANGED => return false,
                _ => turning.push(now),
            }
        }
        let share = |shades: &[Color], like: Color, within: f32| {
            shades.iter().filter(|shade| shade.distance(like) <= within).count() as f32 / shades.len() as f32
        };
        // Under a dimming layer, the cells that had to turn look like one that already had the color, and keep its hue.
        let is_dimmed = |dimmed: &Color| dimmed.is_dimmed(wanted) && share(&turning, *dimmed, UNCHANGED) > 0.5;
        share(&turning, wanted, EXACT) > 0.5 || staying.iter().take(50).any(is_dimmed)
    }

    /// Each cell's color, row by row, if every one is beyond doubt.
    pub fn exact_colors(&self, samples: &CellSamples) -> Option<Vec<char>> {
        let mut colors: Vec<char> = colors_of(&self.position).collect();
        for (cell, seen) in self.seen(samples) {
            colors[cell.row * self.position.cols() + cell.col] = (seen.distance <= EXACT).then_some(seen.color)?;
        }
        Some(colors)
    }

    /// The cells of a new reading in this board's characters, if it has this board's size and colors.
    pub fn translate(&self, reading: &Reading) -> Option<Vec<char>> {
        let own = |color: char| match reading.board.palette.get(&color) {
            Some(swatch) => self.colors.nearest(Color::new(swatch.shade()?)).filter(|found| found.1 < TINTED),
            None => Some((BLANK, 0.0)),
        };
        (reading.geometry.size() == self.geometry.size()).then_some(())?;
        reading.board.rows.concat().chars().map(|color| Some(own(color)?.0)).collect()
    }

    /// What each cell that is not blank shows.
    fn seen(&self, samples: &CellSamples) -> impl Iterator<Item = (Cell, Seen)> {
        let pairs = cells(&self.position).zip(self.shades.iter().zip(&samples.shades));
        pairs.filter_map(|(cell, (&before, &now))| {
            let (had, has_changed) = (self.position.color_at(cell)?, before.distance(now) > UNCHANGED);
            let (color, distance) = if has_changed { self.colors.nearest(now)? } else { (had, 0.0) };
            Some((cell, Seen { color, distance, has_changed }))
        })
    }
}

fn cells(puzzle: &Puzzle) -> impl Iterator<Item = Cell> + use<> {
    puzzle.topology().cells()
}

pub(super) fn colors_of(puzzle: &Puzzle) -> impl Iterator<Item = char> {
    cells(puzzle).map(|cell| puzzle.color_at(cell).unwrap_or(BLANK))
}

/// The cells in which `seen` differs from `before`, and the colors that they have there.
fn changes(before: &Puzzle, seen: &[char]) -> (Vec<Cell>, Vec<char>) {
    let pairs = cells(before).zip(colors_of(before).zip(seen));
    pairs.filter(|(_, (had, has))| had != *has).map(|(cell, (_, &has))| (cell, has)).unzip()
}

/// The one recoloring of a region that turns `before` into `seen`, if there is one. It may be any region.
pub(super) fn move_between(before: &Puzzle, seen: &[char]) -> Option<Move> {
    let (changed, colors) = changes(before, seen);
    let (&first, &color) = changed.first().zip(colors.first())?;
    let is_one_move = colors.iter().all(|&other| other == color) && Game::new(before).region(first) == changed;
    (is_one_move && color != BLANK).then_some(Move::new(first, color))
}

/// Whether `seen` is `before` with the wrong cells painted `color`, as a game with a faulty flood fill leaves it.
///
/// A board that is all `color` does not count, since a blank page could look the same.
pub(super) fn is_faulty_flood(before: &Puzzle, seen: &[char], color: char) -> bool {
    let (changed, colors) = changes(before, seen);
    let is_unfinished = seen.iter().any(|has| ![color, BLANK].contains(has));
    is_unfinished && !changed.is_empty() && colors.iter().all(|&has| has == color)
}

#[cfg(test)]
mod tests {
    use floodq_common::Board;

    use super::*;

    #[test]
    fn only_one_whole_region_recolored_is_a_move() {
        let before = Puzzle::new(&Board::new(["aab", "cab", "ccb"])).unwrap();
        let between = |seen: &str| move_between(&before, &seen.chars().collect::<Vec<_>>());
        assert_eq!(between("ccbccbccb"), Some(Move::new(Cell::new(0, 0), 'c')));
        assert_eq!(between("aaacaacca"), Some(Move::new(Cell::new(0, 2), 'a')));
        for seen in ["aabcabccb", "cabcabccb", "bcbccbccb", "bbbbbbbbb", "..bc.bccb"] {
            assert_eq!(between(seen), None, "{seen}");
        }
    }

    #[test]
    fn a_faulty_flood_paints_one_color_and_leaves_work() {
        let before = Puzzle::new(&Board::new(["aab", "cab", "ccb"])).unwrap();
        let is_faulty = |seen: &str| is_faulty_flood(&before, &seen.chars().collect::<Vec<_>>(), 'c');
        assert_eq!(["ccbcabccb", "cbbcabccb", "aabcabccb", "ccccccccc"].map(is_faulty), [true, false, false, false]);
    }
}

//! The referee's record of which cells have been joined, and of the colors that they now have.
//!
//! A move must not scan the whole border of its region, or a long game takes quadratic time. So a patch files the cells
//! on its border by color, and a move looks only under the new color. A neighbor that is filed there may itself be
//! recolored, so the patch leaves it a reminder, and the neighbor's next move files the contact on its own side.

use super::checked::NO_COLOR;
use crate::Puzzle;
use crate::topology::Cell;

const UNTOUCHED: u32 = u32::MAX;

/// Connected cells of one color that a move has touched.
#[derive(Clone, Debug, Default)]
struct Patch {
    /// The patch itself, or one that it has joined.
    owner: u32,
    /// The first of its cells.
    cell: u32,
    size: u32,
    color: u8,
    /// Cells on the border, under the color that they had when they were filed. Some may have joined since.
    border: Vec<(u8, Vec<u32>)>,
    /// Cells on the border that are still to be filed.
    reminders: Vec<u32>,
}

impl Patch {
    fn filed_under(&mut self, color: u8) -> &mut Vec<u32> {
        let place = self.border.iter().position(|&(filed, _)| filed == color).unwrap_or_else(|| {
            self.border.push((color, Vec::new()));
            self.border.len() - 1
        });
        &mut self.border[place].1
    }
}

#[derive(Clone, Debug)]
pub(super) struct Patches<'a> {
    puzzle: &'a Puzzle,
    patch_of_cell: Vec<u32>,
    patches: Vec<Patch>,
    cells_of_color: Vec<u32>,
    #[cfg(test)]
    cells_examined: usize,
}

impl<'a> Patches<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Self {
        let mut cells_of_color = vec![0; puzzle.colors().len()];
        for &color in puzzle.cells.iter().filter(|&&color| color != NO_COLOR) {
            cells_of_color[usize::from(color)] += 1;
        }
        Self {
            puzzle,
            patch_of_cell: vec![UNTOUCHED; puzzle.cells.len()],
            patches: Vec::new(),
            cells_of_color,
            #[cfg(test)]
            cells_examined: 0,
        }
    }

    /// The color of all cells that are not blank, if they have one.
    pub fn only_color(&self) -> Option<u8> {
        let mut left = (0..).zip(&self.cells_of_color).filter(|&(_, &cells)| cells > 0).map(|(color, _)| color);
        left.next().filter(|_| left.next().is_none())
    }

    pub fn owner(&self, index: usize) -> Option<u32> {
        let mut patch = self.patch_of_cell[index];
        loop {
            match self.patches.get(patch as usize)?.owner {
                owner if owner == patch => return Some(patch),
                owner => patch = owner,
            }
        }
    }

    pub fn size(&self, patch: u32) -> usize {
        self.patches[patch as usize].size as usize
    }

    pub fn color(&self, index: usize) -> u8 {
        self.owner(index).map_or(self.puzzle.cells[index], |patch| self.patches[patch as usize].color)
    }

    /// The patch that is the whole region of a colored `cell`.
    pub fn at(&mut self, cell: Cell) -> u32 {
        let index = cell.row * self.puzzle.cols() + cell.col;
        self.owner(index).unwrap_or_else(|| {
            let (owner, cell, color) = (self.patches.len() as u32, index as u32, self.puzzle.cells[index]);
            self.patches.push(Patch { owner, cell, color, reminders: vec![cell], ..Patch::default() });
            self.recolor(owner, color)
        })
    }

    /// Gives `patch` a color, and joins to it whatever has that color and touches it. Returns the joined patch.
    pub fn recolor(&mut self, mut patch: u32, color: u8) -> u32 {
        let own = &mut self.patches[patch as usize];
        self.cells_of_color[usize::from(own.color)] -= own.size;
        self.cells_of_color[usize::from(color)] += own.size;
        own.color = color;
        let (filed, mut open) = (std::mem::take(own.filed_under(color)), std::mem::take(&mut own.reminders));
        // A cell that has changed color since it was filed has left a reminder.
        open.extend(filed.into_iter().filter(|&index| self.color(index as usize) == color));

        let (puzzle, topology) = (self.puzzle, self.puzzle.topology());
        while let Some(index) = open.pop() {
            #[cfg(test)]
            (self.cells_examined += 1);
            match (self.owner(index as usize), self.color(index as usize)) {
                (_, NO_COLOR) => {}
                (Some(other), _) if other == patch => {}
                (Some(other), found) if found == color => {
                    open.append(&mut self.patches[other as usize].reminders);
                    patch = self.join(patch, other);
                }
                (None, found) if found == color => {
                    self.patch_of_cell[index as usize] = patch;
                    self.patches[patch as usize].size += 1;
                    let around = topology.neighbors(topology.cell(index as usize));
                    open.extend(around.map(|next| (next.row * puzzle.cols() + next.col) as u32));
                }
                (other, found) => {
                    let own = &mut self.patches[patch as usize];
                    own.filed_under(found).push(index);
                    let reminder = own.cell;
                    // An untouched cell needs none, since it looks at its neighbors when it joins a patch.
                    if let Some(other) = other {
                        self.patches[other as usize].reminders.push(reminder);
                    }
                }
            }
        }
        self.patches[patch as usize].reminders = open;
        patch
    }

    /// The smaller patch joins the larger, which keeps chains of owners short, and borders seldom copied.
    fn join(&mut self, a: u32, b: u32) -> u32 {
        let size = |patch: u32| self.patches[patch as usize].size;
        let (large, small) = if size(a) >= size(b) { (a, b) } else { (b, a) };
        let joined = std::mem::replace(&mut self.patches[small as usize], Patch { owner: large, ..Patch::default() });
        let own = &mut self.patches[large as usize];
        own.size += joined.size;
        for (color, mut cells) in joined.border {
            own.filed_under(color).append(&mut cells);
        }
        large
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Board, Rules};

    const LENGTH: usize = 3000;

    /// Floods the top row cell by cell, above a row of `beside`, after moves on the `touched` cells of that row.
    fn cells_examined(beside: &str, touched: usize) -> usize {
        let mut board = Board::new(["abc".repeat(LENGTH / 3), beside.repeat(LENGTH / beside.len())]);
        board.rules = Some(Rules::Free);
        let puzzle = Puzzle::new(&board).unwrap();
        let mut patches = Patches::new(&puzzle);
        for col in 0..touched {
            patches.at(Cell::new(1, col));
        }
        let mut patch = patches.at(Cell::new(0, 0));
        for col in 1..LENGTH {
            patch = patches.recolor(patch, (col % 3) as u8);
        }
        assert_eq!(patches.patches[patch as usize].size as usize, LENGTH);
        patches.cells_examined
    }

    #[test]
    fn a_long_game_examines_each_cell_a_few_times_whatever_lies_beside_it() {
        for (beside, touched) in [(".", 0), ("xy", 0), ("xy", LENGTH)] {
            assert!(cells_examined(beside, touched) < 10 * LENGTH, "beside {beside}");
        }
    }
}

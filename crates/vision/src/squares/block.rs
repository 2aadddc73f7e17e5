//! Rectangles of cells.

use crate::hints::Size;
use crate::work;
use crate::work_image::Axis;

/// A cell of a scan, as column and row. It may lie outside the scan.
pub type Position = [isize; 2];

/// One of four directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Side {
    pub axis: Axis,
    /// Toward higher coordinates, or lower ones: 1 or -1.
    pub sign: isize,
}

impl Side {
    pub const LEFT: Self = Self { axis: Axis::X, sign: -1 };
    pub const RIGHT: Self = Self { axis: Axis::X, sign: 1 };
    pub const TOP: Self = Self { axis: Axis::Y, sign: -1 };
    pub const BOTTOM: Self = Self { axis: Axis::Y, sign: 1 };
    pub const ALL: [Self; 4] = [Self::LEFT, Self::RIGHT, Self::TOP, Self::BOTTOM];

    pub fn name(self) -> &'static str {
        [["left", "right"], ["top", "bottom"]][self.axis as usize][usize::from(self.sign > 0)]
    }

    pub fn opposite(self) -> Self {
        Self { sign: -self.sign, ..self }
    }

    /// The cell on this side of `position`.
    pub fn of(self, mut position: Position) -> Position {
        position[self.axis as usize] += self.sign;
        position
    }
}

/// The cells from `start` up to, but without, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub start: Position,
    pub end: Position,
}

impl Block {
    pub fn length(self, axis: Axis) -> usize {
        (self.end[axis as usize] - self.start[axis as usize]).max(0) as usize
    }

    pub fn size(self) -> Size {
        Size::new(self.length(Axis::Y), self.length(Axis::X))
    }

    pub fn area(self) -> usize {
        self.length(Axis::X) * self.length(Axis::Y)
    }

    pub fn contains(self, position: Position) -> bool {
        (0..2).all(|axis| (self.start[axis]..self.end[axis]).contains(&position[axis]))
    }

    /// Every cell, row by row.
    pub fn positions(self) -> impl Iterator<Item = Position> + Clone {
        (self.start[1]..self.end[1]).flat_map(move |row| (self.start[0]..self.end[0]).map(move |col| [col, row]))
    }

    /// The place of `position` among [`Self::positions`].
    pub fn index(self, position: Position) -> Option<usize> {
        let [col, row] = [position[0] - self.start[0], position[1] - self.start[1]];
        self.contains(position).then(|| row as usize * self.length(Axis::X) + col as usize)
    }

    /// The part from `start` to `end` along `axis`.
    pub fn slice(mut self, axis: Axis, start: isize, end: isize) -> Self {
        self.start[axis as usize] = start;
        self.end[axis as usize] = end;
        self
    }

    /// With one side moved outward by `cells`.
    pub fn moved(mut self, side: Side, cells: isize) -> Self {
        let corner = if side.sign > 0 { &mut self.end } else { &mut self.start };
        corner[side.axis as usize] += side.sign * cells;
        self
    }

    /// The outermost row or column on one side.
    pub fn border(self, side: Side) -> Self {
        self.moved(side.opposite(), 1 - self.length(side.axis) as isize)
    }

    /// The row or column just past one side.
    pub fn beyond(self, side: Side) -> Self {
        self.moved(side, 1).border(side)
    }

    /// The cells of all four borders.
    pub fn rim(self) -> impl Iterator<Item = Position> + Clone {
        Side::ALL.into_iter().flat_map(move |side| self.border(side).positions())
    }

    /// The part whose `weights`, which run row by row, have the highest sum, if any sum is positive.
    pub fn heaviest_part(self, weights: &[f32]) -> Option<Self> {
        let Size { rows, cols } = self.size();
        let mut best = (0.0, None);
        let mut columns = vec![0.0; cols];
        // The best part starts on a row that has something to gain.
        for top in (0..rows).filter(|top| weights[top * cols..][..cols].iter().any(|&weight| weight > 0.0)) {
            columns.fill(0.0);
            for bottom in top..rows {
                work::count(cols / 4);
                let (mut sum, mut left, mut hopeful) = (0.0, 0, false);
                for (right, (column, weight)) in columns.iter_mut().zip(&weights[bottom * cols..]).enumerate() {
                    *column += weight;
                    hopeful |= *column >= 0.0;
                    (sum, left) = if sum > 0.0 { (sum + *column, left) } else { (*column, right) };
                    if sum > best.0 {
                        best = (sum, Some([[left, top], [right + 1, bottom + 1]]));
                    }
                }
                if !hopeful {
                    break;
                }
            }
        }
        let [start, end] = best.1?.map(|[col, row]| [self.start[0] + col as isize, self.start[1] + row as isize]);
        Some(Self { start, end })
    }
}

//! The cells of a regular lattice, seen upright.

use floodq_common::{Cell, Lattice};

use crate::hints::{Crop, Size};
use crate::point::{self, Point, side_of};

/// The share of a cell's width that is sampled. The rim holds outlines, shadows and the blur of its neighbors.
const SAMPLED: f32 = 0.72;
/// A cell with this share of its width off the screen counts as cut.
const CUT: f32 = 0.3;
/// The most samples along one side of a cell.
const MAX_STEPS: f32 = 16.0;
/// The corners of a hexagon with its point up, in columns and rows. Its last third overlaps the next row.
const HEXAGON: [(f32, f32); 6] =
    [(0.5, 0.0), (1.0, 1.0 / 3.0), (1.0, 1.0), (0.5, 4.0 / 3.0), (0.0, 1.0), (0.0, 1.0 / 3.0)];

/// The place and size of a board's cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    pub lattice: Lattice,
    pub size: Size,
    /// The board's top left corner.
    pub origin: Point,
    /// From one column and one row to the next. A triangle is two rows high.
    pub pitch: Point,
    /// The share of the pitch that a cell covers. The rest is a gap.
    pub fill: Point,
    /// The columns that the screen cuts off at the left and at the right, each less than one.
    pub hidden: [f32; 2],
    /// Of the lines between columns, and of those between rows.
    pub shifts: [Shifts; 2],
}

/// How far each line between cells is from its even place, in hundredths of a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shifts([i8; 48]);

impl Shifts {
    pub const NONE: Self = Self([0; 48]);

    /// The shifts that put the lines at `places`. `None` if there are too many.
    pub fn to(places: &[f32]) -> Option<Self> {
        let (mut shifts, pitch) = (Self::NONE, (places.last()? - places[0]) / (places.len() - 1) as f32);
        for (line, place) in places.iter().enumerate() {
            *shifts.0.get_mut(line)? = (100.0 * ((place - places[0]) / pitch - line as f32)) as i8;
        }
        Some(shifts)
    }

    /// With an unshifted line before the first.
    pub fn after_one_more(mut self) -> Self {
        self.0.rotate_right(1);
        self.0[0] = 0;
        self
    }

    fn apply(&self, cells: f32) -> f32 {
        let shift = |line: usize| self.0.get(line).map_or(0.0, |&shift| f32::from(shift) / 100.0);
        let (line, past) = (cells as usize, cells.max(0.0) - (cells as usize) as f32);
        cells + shift(line) * (1.0 - past) + shift(line.saturating_add(1)) * past
    }
}

impl Grid {
    /// Cells with no gaps, all in view.
    pub fn new(lattice: Lattice, size: Size, origin: Point, pitch: Point) -> Self {
        Self { lattice, size, origin, pitch, fill: Point::new(1.0, 1.0), hidden: [0.0; 2], shifts: [Shifts::NONE; 2] }
    }

    /// The grid that fills `area` exactly.
    pub fn filling(area: Crop, lattice: Lattice, size: Size) -> Self {
        let unit = Self::new(lattice, size, Point::default(), Point::new(1.0, 1.0)).end();
        let pitch = Point::new(area.width as f32 / unit.x, area.height as f32 / unit.y);
        Self::new(lattice, size, Point::new(area.x as f32, area.y as f32), pitch)
    }

    /// Hexagons of the other kind, with x and y swapped.
    pub fn transposed(self) -> Self {
        let swapped = |point: Point| Point::new(point.y, point.x);
        let lattice = if self.lattice == Lattice::Hexagons { Lattice::HexagonColumns } else { Lattice::Hexagons };
        let size = Size::new(self.size.cols, self.size.rows);
        Self { fill: swapped(self.fill), ..Self::new(lattice, size, swapped(self.origin), swapped(self.pitch)) }
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + Clone + use<> {
        let Size { rows, cols } = self.size;
        (0..rows * cols).map(move |index| Cell::new(index / cols, index % cols))
    }

    /// The place of `cell` among [`Self::cells`].
    pub fn index(&self, cell: Cell) -> usize {
        cell.row * self.size.cols + cell.col
    }

    /// The cell at `index` among [`Self::cells`].
    pub fn cell(&self, index: usize) -> Cell {
        Cell::new(index / self.size.cols, index % self.size.cols)
    }

    /// Whether the screen cuts off much of `cell`.
    pub fn is_cut(&self, cell: Cell) -> bool {
        (cell.col == 0 && self.hidden[0] > CUT) || (cell.col + 1 == self.size.cols && self.hidden[1] > CUT)
    }

    /// The pixels across a cell, at its narrowest and without the gap.
    pub fn cell_width(&self) -> f32 {
        (self.pitch.x * self.fill.x).min(self.pitch.y * self.fill.y)
    }

    pub fn neighbors(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.lattice.neighbors(cell, self.size.rows, self.size.cols)
    }

    /// The pixels that the board covers.
    pub fn bounds(&self) -> Crop {
        Crop::around([self.origin, self.end()])
    }

    pub fn center(&self, cell: Cell) -> Point {
        point::mean(&self.outline(cell))
    }

    /// The corners of the part of `cell` that is in view, in order around it.
    pub fn outline(&self, cell: Cell) -> Vec<Point> {
        let whole = self.whole_outline(cell);
        let [left, right] = self.visible_span();
        match cell.col {
            0 if self.hidden[0] > 0.0 => point::clip(&whole, |point| point.x - left),
            col if col + 1 == self.size.cols && self.hidden[1] > 0.0 => point::clip(&whole, |point| right - point.x),
            _ => whole,
        }
    }

    /// The corners of `cell`. A triangle's tip is the second.
    pub fn whole_outline(&self, cell: Cell) -> Vec<Point> {
        let (col, row) = (cell.col as f32, cell.row as f32);
        match self.lattice {
            Lattice::Triangles => {
                let (base, tip) = if self.lattice.touches_left(cell) { (col, col + 1.0) } else { (col + 1.0, col) };
                // The first and last rows are halves.
                let (top, bottom) = ((row - 1.0).max(0.0), (row + 1.0).min((self.size.rows - 1) as f32));
                vec![self.at(base, top), self.at(tip, row), self.at(base, bottom)]
            }
            Lattice::Hexagons => HEXAGON.map(|(x, y)| self.at(col + x + (cell.row % 2) as f32 / 2.0, row + y)).into(),
            Lattice::HexagonColumns => {
                HEXAGON.map(|(y, x)| self.at(col + x, row + y + (cell.col % 2) as f32 / 2.0)).into()
            }
            _ => [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(|(x, y)| self.at(col + x, row + y)).into(),
        }
    }

    /// Points spread evenly over the inside of `cell`.
    pub fn sample_points(&self, cell: Cell) -> Vec<Point> {
        let width = SAMPLED * self.cell_width();
        let steps = if self.lattice == Lattice::Triangles { 1.4 } else { 1.0 } * (width - 1.0).clamp(1.0, MAX_STEPS);
        self.points_in(cell, SAMPLED, steps as usize)
    }

    /// Points over the middle `reach` of the width of `cell`, from a square of `steps` by `steps`.
    pub fn points_in(&self, cell: Cell, reach: f32, steps: usize) -> Vec<Point> {
        let outline = self.outline(cell);
        let center = point::mean(&outline);
        let scale = Point::new(self.fill.x * reach, self.fill.y * reach);
        let share = |step: usize| (step as f32 + 0.5) / steps as f32;
        let [low, high] = point::extremes(outline.iter().copied());
        let points = (0..steps * steps).map(|index| {
            Point::new(low.x + (high.x - low.x) * share(index % steps), low.y + (high.y - low.y) * share(index / steps))
        });
        let is_inside = |&at: &Point| {
            self.lattice == Lattice::Squares
                || point::sides(&outline).all(|side| side_of(side, at) * side_of(side, center) >= -1e-3)
        };
        let shrunk = |at: Point| center.plus((at.x - center.x) * scale.x, (at.y - center.y) * scale.y);
        let points: Vec<_> = points.filter(is_inside).map(shrunk).collect();
        if points.is_empty() { vec![center] } else { points }
    }

    /// The board's bottom right corner.
    pub fn end(&self) -> Point {
        let (cols, rows) = (self.size.cols as f32, self.size.rows as f32);
        match self.lattice {
            Lattice::Triangles => self.at(cols, rows - 1.0),
            Lattice::Hexagons => self.at(cols + (rows - 1.0).min(1.0) / 2.0, rows + 1.0 / 3.0),
            Lattice::HexagonColumns => self.at(cols + 1.0 / 3.0, rows + (cols - 1.0).min(1.0) / 2.0),
            _ => self.at(cols, rows),
        }
    }

    /// The left and right ends of what is in view.
    pub fn visible_span(&self) -> [f32; 2] {
        [self.origin.x + self.hidden[0] * self.pitch.x, self.end().x - self.hidden[1] * self.pitch.x]
    }

    /// The point that is `cols` and `rows` from the board's top left corner.
    pub fn at(&self, cols: f32, rows: f32) -> Point {
        self.origin.plus(self.shifts[0].apply(cols) * self.pitch.x, self.shifts[1].apply(rows) * self.pitch.y)
    }

    pub fn holds(&self, point: Point) -> bool {
        let (start, end) = (self.origin, self.end());
        (start.x..end.x).contains(&point.x) && (start.y..end.y).contains(&point.y)
    }

    /// The share of this board that lies within `other`.
    pub fn share_within(&self, other: &Self) -> f32 {
        let along = |part: fn(Point) -> f32| {
            let shared = part(self.end()).min(part(other.end())) - part(self.origin).max(part(other.origin));
            shared.max(0.0) / (part(self.end()) - part(self.origin))
        };
        along(|point| point.x) * along(|point| point.y)
    }

    /// The pixels that each cell has to itself.
    pub fn cell_area(&self) -> f32 {
        self.pitch.x * self.pitch.y
    }
}

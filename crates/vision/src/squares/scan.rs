//! A quick look at every cell of one guessed lattice, on the board and off it.

use floodq_common::Lattice;

use super::block::{Block, Position, Side};
use super::spacing::Spacing;
use super::thresholds::{CHANGE, GLOSSY, REACH, STRIP};
use crate::colors::lab::{Rgb, contrast};
use crate::grid::{Grid, Shifts};
use crate::point::Point;
use crate::stats;
use crate::work_image::{Axis, Span, WorkImage};

/// The part of a side that is straight even on a round cell.
const MIDDLE: Span = [-0.25, 0.25];

#[derive(Clone, Copy, Default)]
struct CellSummary {
    mean: Rgb,
    /// The greatest contrast between its quarters.
    unevenness: f32,
    /// How much lighter each quarter is than the whole.
    lights: [f32; 4],
    /// Whether the color changes at its right side, and at its bottom.
    changes: [bool; 2],
}

pub struct Scan<'a> {
    image: &'a WorkImage,
    spacings: [Spacing; 2],
    pub all: Block,
    summaries: Vec<CellSummary>,
    /// More unevenness than this is not a cell's own shading.
    most_unevenness: f32,
}

impl<'a> Scan<'a> {
    pub fn new(image: &'a WorkImage, spacings: [Spacing; 2]) -> Self {
        let all = Block { start: [0, 0], end: spacings.map(|spacing| spacing.count as isize) };
        let mut scan = Self { image, spacings, all, summaries: Vec::new(), most_unevenness: f32::MAX };
        scan.summaries = all.positions().map(|position| scan.look_at(position, [0.0; 4])).collect();
        scan.allow_for_gloss();
        for (index, position) in all.positions().enumerate() {
            scan.summaries[index].changes = [Side::RIGHT, Side::BOTTOM].map(|side| scan.measure_change(position, side));
        }
        let corners = all.positions().filter(|&position| scan.is_corner(position));
        let usual = stats::median(corners.filter_map(|position| Some(scan.summary(position)?.unevenness)));
        scan.most_unevenness = (16.0 + 2.0 * usual).min(90.0);
        scan
    }

    /// The mean color of a cell in the scan.
    pub fn color(&self, position: Position) -> Option<Rgb> {
        self.summary(position).map(|summary| summary.mean)
    }

    /// Whether the cell looks like one thing, and not like parts of several.
    pub fn is_even(&self, position: Position) -> bool {
        self.summary(position).is_some_and(|summary| summary.unevenness <= self.most_unevenness)
    }

    /// Whether most of the cells have no shading at all.
    pub fn is_flat(&self, block: Block) -> bool {
        stats::share(block.positions().filter_map(|position| self.summary(position)), |summary| {
            summary.unevenness < CHANGE
        }) > 0.8
    }

    /// Whether the color changes sharply at one side of a cell, or the picture ends just there.
    pub fn changes(&self, position: Position, side: Side) -> bool {
        match self.summary(if side.sign > 0 { position } else { side.of(position) }) {
            Some(summary) => summary.changes[side.axis as usize],
            None => self.measure_change(position, side),
        }
    }

    /// Whether the cell is the corner of a region. Boards are full of these, and pages have few.
    pub fn is_corner(&self, position: Position) -> bool {
        let changes = |side: Side| self.changes(position, side) || self.changes(position, side.opposite());
        self.is_even(position) && changes(Side::RIGHT) && changes(Side::BOTTOM)
    }

    /// The evidence that a cell is on the board.
    pub fn weight(&self, position: Position) -> f32 {
        match (self.is_corner(position), self.is_even(position)) {
            (true, _) => 1.0,
            (_, true) => -0.001,
            _ => -1.5,
        }
    }

    /// Whether nothing separates a cell from what is beside it: no change of color, frame, grid line or gap.
    pub fn is_open(&self, position: Position, side: Side) -> bool {
        let Some(color) = self.strip(position, side).filter(|_| !self.changes(position, side)) else { return false };
        let [from, to] = self.spans(position, side, [REACH, 1.0 / self.spacings[side.axis as usize].fill - REACH]).0;
        let strip = self.spans(position, side, MIDDLE).1;
        let mut slices = (from as usize..=to as usize).map(|at| side.axis.arrange([at as f32, at as f32 + 1.0], strip));
        !slices.any(|slice| self.image.mean(slice).is_some_and(|wall| contrast(wall, color) > 2.0 * CHANGE))
    }

    /// The color along the inside of one side of a cell.
    pub fn strip(&self, position: Position, side: Side) -> Option<Rgb> {
        let (along, across) = self.spans(position, side, [STRIP, REACH]);
        self.image.mean(side.axis.arrange(along, across))
    }

    /// How far one side of a cell is past the edge of the picture, in cells.
    pub fn overhang(&self, position: Position, side: Side) -> f32 {
        let spacing = self.spacings[side.axis as usize];
        let [from, to] = spacing.part(position[side.axis as usize], [-0.5, 0.5]);
        (if side.sign > 0 { to - self.image.length(side.axis) } else { -from }) / spacing.pitch
    }

    /// Where `block` lies in the picture.
    pub fn grid(&self, block: Block) -> Grid {
        let [x, y] = self.spacings;
        self.image.to_picture(Grid {
            lattice: Lattice::Squares,
            size: block.size(),
            origin: Point::new(x.line(block.start[0] as f32), y.line(block.start[1] as f32)),
            pitch: Point::new(x.pitch, y.pitch),
            fill: Point::new(x.fill, y.fill),
            hidden: [0.0; 2],
            shifts: [Shifts::NONE; 2],
        })
    }

    fn summary(&self, position: Position) -> Option<&CellSummary> {
        self.summaries.get(self.all.index(position)?)
    }

    /// The pixels of `part` of the way from a cell's center toward `side`, and those of that side's middle.
    fn spans(&self, position: Position, side: Side, [near, far]: Span) -> (Span, Span) {
        let part = |axis: Axis, part: Span| self.spacings[axis as usize].part(position[axis as usize], part);
        (part(side.axis, if side.sign > 0 { [near, far] } else { [-far, -near] }), part(side.axis.other(), MIDDLE))
    }

    /// A highlight that most uneven cells have in the same quarter is part of their design.
    fn allow_for_gloss(&mut self) {
        let uneven = || self.summaries.iter().filter(|summary| summary.unevenness > GLOSSY);
        let gloss = [0, 1, 2, 3].map(|quarter| stats::median(uneven().map(|summary| summary.lights[quarter])));
        if uneven().count() < 12 || gloss.iter().all(|light| light.abs() < GLOSSY / 3.0) {
            return;
        }
        for (index, position) in self.all.positions().enumerate() {
            let plain = self.summaries[index].unevenness;
            if plain > GLOSSY {
                self.summaries[index].unevenness = plain.min(self.look_at(position, gloss).unevenness);
            }
        }
    }

    /// Looks at a cell, with `gloss` taken off each quarter to judge its evenness.
    fn look_at(&self, [col, row]: Position, gloss: [f32; 4]) -> CellSummary {
        let mut lights = [0.0; 4];
        const HALVES: [Span; 2] = [[-REACH, 0.0], [0.0, REACH]];
        let [x, y] = self.spacings;
        let (mut low, mut high, mut sum, mut count) = ([f32::MAX; 3], [0.0f32; 3], [0.0; 3], 0.0f32);
        for quarter in 0..4 {
            let area = [x.part(col, HALVES[quarter % 2]), y.part(row, HALVES[quarter / 2])];
            let Some(mean) = self.image.mean(area) else { continue };
            lights[quarter] = mean.iter().sum::<f32>() / 3.0;
            for (i, value) in mean.into_iter().enumerate() {
                let matte = value - gloss[quarter];
                low[i] = low[i].min(matte);
                high[i] = high[i].max(matte);
                sum[i] += value;
            }
            count += 1.0;
        }
        let usual = lights.iter().sum::<f32>() / 4.0;
        CellSummary {
            lights: lights.map(|light| light - usual),
            mean: sum.map(|sum| sum / count.max(1.0)),
            unevenness: contrast(low, high),
            changes: [false; 2],
        }
    }

    fn measure_change(&self, position: Position, side: Side) -> bool {
        let next = side.of(position);
        match (self.strip(position, side), self.strip(next, side.opposite())) {
            (Some(near), Some(far)) => {
                // A smooth gradient changes as much within a cell as between two.
                let within = [position, next]
                    .map(|position| self.summary(position).map_or(f32::MAX, |summary| summary.unevenness));
                contrast(near, far) >= CHANGE.max(1.2 * within[0].min(within[1]))
            }
            _ => self.overhang(position, side).abs() < 0.2,
        }
    }
}

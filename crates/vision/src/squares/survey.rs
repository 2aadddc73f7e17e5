//! A quick look at every cell of one guessed lattice, on the board and off it.

use floodq_common::Lattice;

use super::block::{Block, Side, Spot};
use super::ruler::Ruler;
use crate::color::{Rgb, contrast};
use crate::plane::{Axis, Plane, Span};
use crate::{Geometry, Point, stats};

/// The least contrast between two colors.
pub const CHANGE: f32 = 10.0;
/// Cells with more unevenness than this may be drawn as beads or buttons.
const GLOSSY: f32 = 60.0;
/// From a cell's center to the edge of what is looked at.
const REACH: f32 = 0.42;
/// Where the strip along a cell's side begins.
const STRIP: f32 = 0.22;
/// The part of a side that is straight even on a round cell.
const MIDDLE: Span = [-0.25, 0.25];

#[derive(Clone, Copy, Default)]
struct Tile {
    mean: Rgb,
    /// The greatest contrast between its quarters.
    unevenness: f32,
    /// How much lighter each quarter is than the whole.
    lights: [f32; 4],
    /// Whether the color changes at its right side, and at its bottom.
    changes: [bool; 2],
}

pub struct Survey<'a> {
    plane: &'a Plane,
    rulers: [Ruler; 2],
    pub all: Block,
    tiles: Vec<Tile>,
    /// More unevenness than this is not a cell's own shading.
    most_unevenness: f32,
}

impl<'a> Survey<'a> {
    pub fn new(plane: &'a Plane, rulers: [Ruler; 2]) -> Self {
        let all = Block { start: [0, 0], end: rulers.map(|ruler| ruler.count as isize) };
        let mut survey = Self { plane, rulers, all, tiles: Vec::new(), most_unevenness: f32::MAX };
        survey.tiles = all.spots().map(|spot| survey.look_at(spot, [0.0; 4])).collect();
        survey.allow_for_gloss();
        for (index, spot) in all.spots().enumerate() {
            survey.tiles[index].changes = [Side::RIGHT, Side::BOTTOM].map(|side| survey.measure_change(spot, side));
        }
        let corners = all.spots().filter(|&spot| survey.is_corner(spot));
        let usual = stats::median(corners.filter_map(|spot| Some(survey.tile(spot)?.unevenness)));
        survey.most_unevenness = (16.0 + 2.0 * usual).min(90.0);
        survey
    }

    /// The mean color of a cell in the survey.
    pub fn color(&self, spot: Spot) -> Option<Rgb> {
        self.tile(spot).map(|tile| tile.mean)
    }

    /// Whether the cell looks like one thing, and not like parts of several.
    pub fn is_even(&self, spot: Spot) -> bool {
        self.tile(spot).is_some_and(|tile| tile.unevenness <= self.most_unevenness)
    }

    /// Whether most of the cells have no shading at all.
    pub fn is_flat(&self, block: Block) -> bool {
        stats::share(block.spots().filter_map(|spot| self.tile(spot)), |tile| tile.unevenness < CHANGE) > 0.8
    }

    /// Whether the color changes sharply at one side of a cell, or the picture ends just there.
    pub fn changes(&self, spot: Spot, side: Side) -> bool {
        match self.tile(if side.sign > 0 { spot } else { side.of(spot) }) {
            Some(tile) => tile.changes[side.axis as usize],
            None => self.measure_change(spot, side),
        }
    }

    /// Whether the cell is the corner of a region. Boards are full of these, and pages have few.
    pub fn is_corner(&self, spot: Spot) -> bool {
        let changes = |side: Side| self.changes(spot, side) || self.changes(spot, side.opposite());
        self.is_even(spot) && changes(Side::RIGHT) && changes(Side::BOTTOM)
    }

    /// How much a cell speaks for being on the board.
    pub fn weight(&self, spot: Spot) -> f32 {
        match (self.is_corner(spot), self.is_even(spot)) {
            (true, _) => 1.0,
            (_, true) => -0.001,
            _ => -1.5,
        }
    }

    /// Whether nothing parts a cell from what is beside it: no change of color, frame, grid line or gap.
    pub fn is_open(&self, spot: Spot, side: Side) -> bool {
        let Some(color) = self.strip(spot, side).filter(|_| !self.changes(spot, side)) else { return false };
        let [from, to] = self.spans(spot, side, [REACH, 1.0 / self.rulers[side.axis as usize].fill - REACH]).0;
        let lane = self.spans(spot, side, MIDDLE).1;
        let mut slices = (from as usize..=to as usize).map(|at| side.axis.arrange([at as f32, at as f32 + 1.0], lane));
        !slices.any(|slice| self.plane.mean(slice).is_some_and(|wall| contrast(wall, color) > 2.0 * CHANGE))
    }

    /// The color along the inside of one side of a cell.
    pub fn strip(&self, spot: Spot, side: Side) -> Option<Rgb> {
        let (along, across) = self.spans(spot, side, [STRIP, REACH]);
        self.plane.mean(side.axis.arrange(along, across))
    }

    /// How far one side of a cell is past the edge of the picture, in cells.
    pub fn overhang(&self, spot: Spot, side: Side) -> f32 {
        let ruler = self.rulers[side.axis as usize];
        let [from, to] = ruler.part(spot[side.axis as usize], [-0.5, 0.5]);
        (if side.sign > 0 { to - self.plane.length(side.axis) } else { -from }) / ruler.pitch
    }

    /// Where `block` lies in the picture.
    pub fn geometry(&self, block: Block) -> Geometry {
        let [x, y] = self.rulers;
        self.plane.to_picture(Geometry {
            lattice: Lattice::Squares,
            size: block.size(),
            origin: Point::new(x.line(block.start[0] as f32), y.line(block.start[1] as f32)),
            pitch: Point::new(x.pitch, y.pitch),
            fill: Point::new(x.fill, y.fill),
        })
    }

    fn tile(&self, spot: Spot) -> Option<&Tile> {
        self.tiles.get(self.all.index(spot)?)
    }

    /// The pixels of `part` of the way from a cell's center toward `side`, and those of that side's middle.
    fn spans(&self, spot: Spot, side: Side, [near, far]: Span) -> (Span, Span) {
        let part = |axis: Axis, part: Span| self.rulers[axis as usize].part(spot[axis as usize], part);
        (part(side.axis, if side.sign > 0 { [near, far] } else { [-far, -near] }), part(side.axis.other(), MIDDLE))
    }

    /// A highlight that most uneven cells have in the same quarter is part of their design.
    fn allow_for_gloss(&mut self) {
        let uneven = || self.tiles.iter().filter(|tile| tile.unevenness > GLOSSY);
        let gloss = [0, 1, 2, 3].map(|quarter| stats::median(uneven().map(|tile| tile.lights[quarter])));
        if uneven().count() < 12 || gloss.iter().all(|light| light.abs() < GLOSSY / 3.0) {
            return;
        }
        for (index, spot) in self.all.spots().enumerate() {
            let plain = self.tiles[index].unevenness;
            if plain > GLOSSY {
                self.tiles[index].unevenness = plain.min(self.look_at(spot, gloss).unevenness);
            }
        }
    }

    /// Looks at a cell, with `gloss` taken off each quarter to judge its evenness.
    fn look_at(&self, [col, row]: Spot, gloss: [f32; 4]) -> Tile {
        let mut lights = [0.0; 4];
        const HALVES: [Span; 2] = [[-REACH, 0.0], [0.0, REACH]];
        let [x, y] = self.rulers;
        let (mut low, mut high, mut sum, mut count) = ([f32::MAX; 3], [0.0f32; 3], [0.0; 3], 0.0f32);
        for quarter in 0..4 {
            let area = [x.part(col, HALVES[quarter % 2]), y.part(row, HALVES[quarter / 2])];
            let Some(mean) = self.plane.mean(area) else { continue };
            lights[quarter] = mean.iter().sum::<f32>() / 3.0;
            for (i, value) in mean.into_iter().enumerate() {
                let matte = value - gloss[quarter];
                (low[i], high[i], sum[i]) = (low[i].min(matte), high[i].max(matte), sum[i] + value);
            }
            count += 1.0;
        }
        let usual = lights.iter().sum::<f32>() / 4.0;
        Tile {
            lights: lights.map(|light| light - usual),
            mean: sum.map(|sum| sum / count.max(1.0)),
            unevenness: contrast(low, high),
            changes: [false; 2],
        }
    }

    fn measure_change(&self, spot: Spot, side: Side) -> bool {
        let next = side.of(spot);
        match (self.strip(spot, side), self.strip(next, side.opposite())) {
            (Some(near), Some(far)) => {
                // A smooth gradient changes as much within a cell as between two.
                let within = [spot, next].map(|spot| self.tile(spot).map_or(f32::MAX, |tile| tile.unevenness));
                contrast(near, far) >= CHANGE.max(1.2 * within[0].min(within[1]))
            }
            _ => self.overhang(spot, side).abs() < 0.2,
        }
    }
}

//! Turns combs into cells. A comb's teeth may be cell boundaries, one side of each gap, or the edges of symbols.

use std::f32::consts::TAU;

use super::combs::Comb;
use crate::vision::color::contrast;
use crate::vision::plane::{Axis, Plane, Span};

/// How many cells past a comb's ends are examined. A flooded region may lie there.
const MARGIN: f32 = 30.0;
/// How much of a cell may be outside the picture.
const OVERHANG: f32 = 0.45;

/// A row of equal cells along one axis.
#[derive(Clone, Copy, Debug)]
pub struct Ruler {
    pub start: f32,
    pub pitch: f32,
    pub count: usize,
    /// The share of the pitch that a cell covers. The rest is a gap.
    pub fill: f32,
}

impl Ruler {
    /// The boundary before cell `index`.
    pub fn line(&self, index: f32) -> f32 {
        self.start + index * self.pitch
    }

    /// A part of cell `index`, whose sides are at -0.5 and 0.5.
    pub fn part(&self, index: isize, part: Span) -> Span {
        part.map(|share| self.line(index as f32 + 0.5 + share * self.fill))
    }

    fn shifted(self, share: f32) -> Self {
        Self { start: self.line(share), ..self }
    }
}

/// Improves a ruler, given how much each part of a cell varies along it.
type Step = fn(Ruler, &dyn Fn(Span) -> f32) -> Ruler;

/// The cells along x and y that two combs imply, over all of the plane that their board could cover.
pub fn align(plane: &Plane, combs: [Comb; 2]) -> [Ruler; 2] {
    let mut rulers = combs.map(|Comb { span: [start, end], pitch, .. }| Ruler {
        start,
        pitch,
        count: ((end - start) / pitch).round() as usize,
        fill: 1.0,
    });
    for (step, lane) in [(center as Step, 0.5), (measure_gap, 0.2)] {
        for axis in Axis::BOTH {
            let [along, across] = axis.arrange(rulers[0], rulers[1]);
            rulers[axis as usize] = step(along, &|part| variety(plane, axis, along, across, [part, [-lane, lane]]));
        }
    }
    Axis::BOTH.map(|axis| {
        let ruler = rulers[axis as usize];
        let first = (-ruler.start / ruler.pitch - OVERHANG).ceil().max(-MARGIN);
        let end =
            ((plane.length(axis) - ruler.start) / ruler.pitch + OVERHANG).floor().min(ruler.count as f32 + MARGIN);
        Ruler { count: (end - first) as usize, ..ruler.shifted(first) }
    })
}

/// Cells differ most from their neighbors when none of them straddles a boundary.
fn center(ruler: Ruler, variety: &dyn Fn(Span) -> f32) -> Ruler {
    const PHASES: usize = 8;
    let (mut sine, mut cosine) = (0.0, 0.0);
    for shift in (0..PHASES).map(|phase| phase as f32 / PHASES as f32 - 0.5) {
        let variety = variety([shift - 0.5, shift + 0.5]);
        sine += variety * (shift * TAU).sin();
        cosine += variety * (shift * TAU).cos();
    }
    let shift = sine.atan2(cosine) / TAU;
    // The comb is the more exact of the two, where they agree.
    if shift.abs() < 0.1 { ruler } else { ruler.shifted(shift) }
}

/// A gap looks the same beside every cell.
fn measure_gap(ruler: Ruler, variety: &dyn Fn(Span) -> f32) -> Ruler {
    let slices = (ruler.pitch as usize).clamp(3, 20);
    let edge = |slice: usize| slice as f32 / slices as f32 - 0.5;
    let varieties: Vec<_> = (0..slices).map(|slice| variety([edge(slice), edge(slice + 1)])).collect();
    let enough = 0.35 * varieties.iter().copied().fold(0.0, f32::max);
    // Where a boundary was guessed in the middle of a cell, the variety dips, but not this far.
    if varieties[0].min(varieties[slices - 1]) > enough / 2.0 {
        return ruler;
    }
    let inset = |gap: Option<usize>| (gap.unwrap_or(0) as f32 / slices as f32).min(0.3);
    let before = inset(varieties.iter().position(|&variety| variety >= enough));
    let after = inset(varieties.iter().rev().position(|&variety| variety >= enough));
    Ruler { fill: 1.0 - before - after, ..ruler.shifted((before - after) / 2.0) }
}

/// How much one part of each cell differs from the same part of the next.
fn variety(plane: &Plane, axis: Axis, along: Ruler, across: Ruler, [part, lane]: [Span; 2]) -> f32 {
    let mut total = 0.0;
    for index in (0..across.count).step_by(across.count.div_ceil(16).max(1)) {
        let lane = across.part(index as isize, lane);
        let mean = |index: isize| plane.mean(axis.arrange(along.part(index, part), lane));
        let mut previous = mean(-1);
        for next in (0..=along.count.min(64) as isize).map(mean) {
            total += previous.zip(next).map_or(0.0, |(one, other)| contrast(one, other).powi(2));
            previous = next;
        }
    }
    total
}

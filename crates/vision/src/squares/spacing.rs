//! Turns series of lines into cells. The lines may be cell boundaries, one side of each gap, or the edges of symbols.

use std::f32::consts::TAU;
use std::ops::Range;

use super::lines::LineSeries;
use super::thresholds::{GAP_VARIETY, MARGIN, MAX_GAP, OVERHANG};
use crate::colors::lab::contrast;
use crate::stats;
use crate::work_image::{Axis, Span, WorkImage};

/// A row of equal cells along one axis.
#[derive(Clone, Copy, Debug)]
pub struct Spacing {
    pub start: f32,
    pub pitch: f32,
    pub count: usize,
    /// The share of the pitch that a cell covers. The rest is a gap.
    pub fill: f32,
}

impl Spacing {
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

/// The cells along x and y that two series imply, over all of the image that their board could cover.
pub fn align(image: &WorkImage, series: [LineSeries; 2]) -> [Spacing; 2] {
    let [x, y] =
        series.map(|series| Spacing { start: series.span[0], pitch: series.pitch, count: series.steps(), fill: 1.0 });
    let spacings = [(Axis::X, x, y), (Axis::Y, y, x)].map(|(axis, along, across)| {
        let strips = Strips { image, axis, along, across };
        strips.between_gaps().unwrap_or_else(|| strips.centered())
    });
    Axis::BOTH.map(|axis| {
        let spacing = spacings[axis as usize];
        let first = (-spacing.start / spacing.pitch - OVERHANG).ceil().max(-MARGIN);
        let end = ((image.length(axis) - spacing.start) / spacing.pitch + OVERHANG)
            .floor()
            .min(spacing.count as f32 + MARGIN);
        Spacing { count: (end - first) as usize, ..spacing.shifted(first) }
    })
}

/// The rows of a guessed board, or its columns.
struct Strips<'a> {
    image: &'a WorkImage,
    axis: Axis,
    along: Spacing,
    across: Spacing,
}

impl Strips<'_> {
    /// The cells between the gaps, if there are any. A gap looks the same beside every cell.
    fn between_gaps(&self) -> Option<Spacing> {
        let slices = (self.along.pitch as usize).clamp(3, 24);
        let edge = |slice: usize| slice as f32 / slices as f32;
        let variety = |slice: usize| {
            let part = [edge(slice) - 0.5, edge(slice + 1) - 0.5];
            self.contrasts(part, 0..self.along.count as isize).map(|contrast| contrast.min(100.0)).sum::<f32>()
        };
        let varieties: Vec<_> = (0..slices).map(variety).collect();
        let (low, high) = varieties.iter().fold((f32::MAX, 0.0f32), |(low, high), &one| (low.min(one), high.max(one)));
        let is_gap = |slice: usize| varieties[slice % slices] < low + GAP_VARIETY * (high - low);
        let width = |&first: &usize| (first..first + slices).take_while(|&slice| is_gap(slice)).count() as f32;
        let first = stats::best(0..slices, width)?;
        let gap = width(&first) / slices as f32;
        // Blur can half fill a thin gap. A wide one that varies is cells, which a lattice too coarse would skip.
        let is_real = self.along.count >= 3 && gap < MAX_GAP && low < (0.45 - gap).max(0.06) * high;
        is_real.then(|| Spacing { fill: 1.0 - gap, ..self.along.shifted(edge(first) + gap / 2.0) })
    }

    /// Cells differ most from their neighbors when none of them straddles a boundary.
    fn centered(&self) -> Spacing {
        const PHASES: usize = 8;
        let (mut sine, mut cosine) = (0.0, 0.0);
        for shift in (0..PHASES).map(|phase| phase as f32 / PHASES as f32 - 0.5) {
            let contrasts = self.contrasts([shift - 0.5, shift + 0.5], -1..self.along.count as isize + 1);
            let variety: f32 = contrasts.map(|contrast| contrast * contrast).sum();
            sine += variety * (shift * TAU).sin();
            cosine += variety * (shift * TAU).cos();
        }
        let shift = sine.atan2(cosine) / TAU;
        // The series is the more exact of the two, where they agree.
        if shift.abs() < 0.1 { self.along } else { self.along.shifted(shift) }
    }

    /// How much one part of each of `cells` differs from the same part of the next, in a sample of the rows or columns.
    fn contrasts(&self, part: Span, cells: Range<isize>) -> impl Iterator<Item = f32> {
        let strips = (0..self.across.count as isize).step_by(self.across.count.div_ceil(16).max(1));
        strips.flat_map(move |strip| {
            let strip = self.across.part(strip, [-0.5, 0.5]);
            let mean = move |cell| self.image.mean(self.axis.arrange(self.along.part(cell, part), strip));
            let means = cells.clone().take(64).filter_map(mean);
            means.scan(None, |last, next| Some(last.replace(next).map_or(0.0, |last| contrast(last, next))))
        })
    }
}

//! Finds the faint, evenly spaced folds between squares of paper.

use super::thresholds::{BAND, MAX_STRETCH, PROMINENT, STRONG};
use crate::work_image::{Axis, Span, WorkImage};
use crate::{stats, work};

/// How much of a line there is at each place along one axis, in bands across it.
pub struct Folds {
    /// Band by band.
    strengths: Vec<Vec<f32>>,
    /// The sum over the bands, above that of the places nearby.
    profile: Vec<f32>,
}

/// Lines at `offset + n * pitch`, for every whole `n`.
#[derive(Clone, Copy)]
pub struct EvenLines {
    pub offset: f32,
    pub pitch: f32,
    strength: f32,
}

impl Folds {
    pub fn new(image: &WorkImage, axis: Axis) -> Self {
        let length = image.length(axis) as usize;
        let band = |band: usize| {
            let across = [band, band + 1].map(|band| (band * BAND) as f32);
            let color = |at: usize| image.mean(axis.arrange([at as f32, at as f32 + 1.0], across)).unwrap_or_default();
            let colors: Vec<_> = (0..length).map(color).collect();
            let mut strengths = vec![0.0; length];
            for (near, strength) in colors.windows(5).zip(strengths.iter_mut().skip(2)) {
                let off = |other: usize| (0..3).map(|i| (near[2][i] - near[other][i]).abs()).sum::<f32>() / 3.0;
                *strength = (off(0) + off(4)).min(2.0 * STRONG);
            }
            strengths
        };
        let strengths: Vec<_> = (0..image.length(axis.other()) as usize / BAND).map(band).collect();
        let sums: Vec<f32> = (0..length).map(|at| strengths.iter().map(|band| band[at]).sum()).collect();
        Self { strengths, profile: stats::above_surroundings(&sums) }
    }

    /// Whether a line shows at `at`, over the span `across`, more than it does `aside` pixels to either side.
    pub fn shows(&self, at: f32, across: Span, aside: f32) -> bool {
        let bands = || self.strengths.iter().take(across[1] as usize / BAND + 1).skip(across[0] as usize / BAND);
        let strength = |at: f32| -> f32 {
            let near = (at - 1.5) as usize..(at + 2.5) as usize;
            bands().filter_map(|band| band.get(near.clone())).flatten().sum()
        };
        strength(at) > PROMINENT * strength(at - aside).midpoint(strength(at + aside)) + 1.0
    }

    /// The best lines for each of many pitches in a range.
    fn lines(&self, [least, most]: Span) -> Vec<EvenLines> {
        // One step moves the last line by less than a pixel.
        let step = 1.0 + 0.8 / self.profile.len() as f32;
        let pitches = std::iter::successors(Some(least), |pitch| Some(pitch * step)).take_while(|&pitch| pitch <= most);
        let lines = |pitch: f32| {
            let (offset, sum) = stats::best_offset(&self.profile, pitch);
            EvenLines { offset: offset + 0.5, pitch, strength: sum * pitch.sqrt() }
        };
        pitches.map(lines).collect()
    }
}

/// The lines along x and y, of about one pitch, that fit best.
pub fn lattice(folds: &[Folds; 2], pitches: Span) -> Option<[EvenLines; 2]> {
    let [by_x, by_y] = folds.each_ref().map(|folds| {
        let mut lines = folds.lines(pitches);
        work::count(lines.len());
        lines.sort_by(|one, other| other.strength.total_cmp(&one.strength));
        lines.truncate(100);
        lines
    });
    let pairs = by_x.iter().flat_map(|&x| by_y.iter().map(move |&y| [x, y]));
    stats::best(pairs.filter(|[x, y]| (x.pitch / y.pitch).ln().abs() < MAX_STRETCH), |[x, y]| x.strength + y.strength)
}

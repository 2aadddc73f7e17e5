//! Takes glare and shadow out of the pixels of a photograph.
//!
//! Both change every channel by a gain and an offset that vary slowly over the board. Cells of one color that lie near
//! each other differ only by that, so their differences give both fields.

use super::cell_color::CellColor;
use super::lab::{self, Rgb};
use super::thresholds::GLARE_STEP;
use crate::point::Point;
use crate::work;

/// Each field is a sum of bumps, this many along each side of the board.
const SIDE: usize = 4;
const BUMPS: usize = SIDE * SIDE;
/// So many pairs of cells are enough to fit the fields.
const MAX_PAIRS: usize = 1200;

/// The pixels of each cell as they would be under even light. `pairs` are cells that lie near each other.
pub fn remove(
    pixels: &[Vec<[u8; 3]>],
    seen: &[CellColor],
    places: &[Point],
    pairs: &[[usize; 2]],
) -> Vec<Vec<[u8; 3]>> {
    let alike: Vec<_> = pairs.iter().filter(|&&[one, other]| seen[one].distance(seen[other]) < GLARE_STEP).collect();
    let colors: Vec<Rgb> = seen.iter().map(|shade| lab::to_rgb(shade.median)).collect();
    let bumps: Vec<_> = places.iter().map(|&place| bumps(place)).collect();
    // What each weight adds to a channel that has `value`: first the offsets, then the gains.
    let terms = |cell: usize, value: f32| -> [f32; 2 * BUMPS] {
        std::array::from_fn(|term| bumps[cell][term % BUMPS] * if term < BUMPS { 1.0 } else { (value - 128.0) / 128.0 })
    };

    // Least squares by the normal equations. Ridge regularization keeps the fit flat where there is no data.
    let mut matrix: [[f32; 2 * BUMPS]; 2 * BUMPS] =
        std::array::from_fn(|row| std::array::from_fn(|col| if row == col { 0.02 } else { 0.0 }));
    let mut sums = [0.0; 2 * BUMPS];
    for &&[one, other] in alike.iter().step_by(alike.len().div_ceil(MAX_PAIRS).max(1)) {
        work::count(3 * BUMPS * BUMPS);
        for (here, there) in colors[one].into_iter().zip(colors[other]) {
            let [from, to] = [one, other].map(|cell| terms(cell, here.midpoint(there)));
            let change: [f32; 2 * BUMPS] = std::array::from_fn(|term| from[term] - to[term]);
            for ((row, sum), factor) in matrix.iter_mut().zip(&mut sums).zip(change) {
                *sum += factor * (here - there);
                row.iter_mut().zip(change).for_each(|(entry, value)| *entry += factor * value);
            }
        }
    }
    let mut weights = [0.0; 2 * BUMPS];
    for term in (0..2 * BUMPS).cycle().take(400 * BUMPS) {
        weights[term] += (sums[term] - dot(&matrix[term], &weights)) / matrix[term][term];
    }
    let corrected = |(cell, pixels): (usize, &Vec<[u8; 3]>)| {
        let [offset, gain] = [0, BUMPS].map(|first| dot(&bumps[cell], &weights[first..]));
        let even = |value: u8| 128.0 + (f32::from(value) - 128.0 - offset) / (gain / 128.0).exp();
        pixels.iter().map(|pixel| pixel.map(|value| (even(value) + 0.5) as u8)).collect()
    };
    pixels.iter().enumerate().map(corrected).collect()
}

fn bumps(place: Point) -> [f32; BUMPS] {
    let at = |step: usize| 2.0 * step as f32 / (SIDE - 1) as f32 - 1.0;
    std::array::from_fn(|bump| (-2.0 * place.distance(Point::new(at(bump % SIDE), at(bump / SIDE))).powi(2)).exp())
}

fn dot(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

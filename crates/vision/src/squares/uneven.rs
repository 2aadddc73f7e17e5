//! Finds boards whose rows or columns differ in width, as rounding and careless scaling leave them.

use floodq_common::Lattice;

use super::lines;
use super::thresholds::{MIN_UNEVEN, UNEVEN};
use crate::grid::{Grid, Shifts};
use crate::hints::Size;
use crate::point::Point;
use crate::stats;
use crate::work_image::WorkImage;

pub fn find(image: &WorkImage) -> Option<Grid> {
    let [x, y] = lines::places(image).map(|places| longest_run(&places));
    let (x, y) = (x?, y?);
    let pitch = |lines: &[f32]| (lines[lines.len() - 1] - lines[0]) / (lines.len() - 1) as f32;
    let size = Size::new(y.len() - 1, x.len() - 1);
    let grid = Grid::new(Lattice::Squares, size, Point::new(x[0], y[0]), Point::new(pitch(&x), pitch(&y)));
    Some(Grid { shifts: [Shifts::to(&x)?, Shifts::to(&y)?], ..grid })
}

/// The longest run of lines that are all about the usual distance apart.
fn longest_run(places: &[f32]) -> Option<Vec<f32>> {
    // The two sides of an outline are one line.
    let widest = stats::quantile(places.windows(2).map(|pair| pair[1] - pair[0]), 0.75);
    let groups = places.chunk_by(|one, other| other - one < 0.3 * widest);
    let lines: Vec<_> = groups.map(|group| group[0].midpoint(group[group.len() - 1])).collect();
    let usual = stats::median(lines.windows(2).map(|pair| pair[1] - pair[0]));
    let runs = lines.chunk_by(|one, other| ((other - one) / usual - 1.0).abs() < UNEVEN);
    runs.max_by_key(|run| run.len()).filter(|run| run.len() > MIN_UNEVEN).map(<[f32]>::to_vec)
}

//! Turns a patch of pixels into a polygon of few corners.

use super::thresholds::OUTLINE_ERROR;
use crate::point::{self, Point};

/// The outer boundary of the pixels that `is_inside` joins to `first`, which is the first of them in reading order.
pub fn trace(first: [isize; 2], is_inside: impl Fn([isize; 2]) -> bool) -> Vec<Point> {
    // Walk clockwise along the sides of pixels, with the inside to the right.
    let (mut at, mut heading) = (first, [1, 0]);
    let mut corners = Vec::new();
    while corners.is_empty() || at != first {
        corners.push(Point::new(at[0] as f32, at[1] as f32));
        at = [at[0] + heading[0], at[1] + heading[1]];
        let (left, right) = ([heading[1], -heading[0]], [-heading[1], heading[0]]);
        let ahead = |side: [isize; 2]| is_inside([0, 1].map(|axis| at[axis] + (heading[axis] + side[axis] - 1) / 2));
        if !ahead(right) {
            heading = right;
        } else if ahead(left) {
            heading = left;
        }
    }
    let half = corners.len() / 2;
    corners.push(corners[0]);
    [simplified(&corners[..=half]), simplified(&corners[half..])].concat()
}

/// The corners that a path needs, by the Douglas-Peucker algorithm, without its last.
fn simplified(path: &[Point]) -> Vec<Point> {
    let (from, to) = (path[0], path[path.len() - 1]);
    let error = |&index: &usize| point::side_of((from, to), path[index]).abs() / from.distance(to).max(1.0);
    match crate::stats::best(1..path.len() - 1, error).filter(|worst| error(worst) > OUTLINE_ERROR) {
        Some(worst) => [simplified(&path[..=worst]), simplified(&path[worst..])].concat(),
        None => vec![from],
    }
}

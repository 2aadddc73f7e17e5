//! Finds a family of lines that are parallel on the screen, and converge in a photograph of it.

use super::thresholds::{FAMILY_WIDTH, MAX_CONVERGENCE, MAX_LEAN};
use crate::point::Point;
use crate::{stats, work};

/// A point of an edge, from the middle of the picture, in units that put its corners about 1 away.
#[derive(Clone, Copy)]
pub struct Edge {
    pub at: Point,
    /// The angle of its normal.
    pub angle: f32,
    pub weight: f32,
}

/// Lines that meet at `-direction / convergence`. The one through the middle runs along `direction`.
#[derive(Clone, Copy, Debug)]
pub struct Family {
    pub direction: Point,
    pub convergence: f32,
    /// How well the edges line up, for comparing families.
    pub sharpness: f32,
}

/// The family whose normals are near `angle`, along which the edges line up best. A unit has `pixels` pixels.
pub fn find(edges: &[Edge], angle: f32, pixels: f32) -> Option<Family> {
    let (sin, cos) = angle.sin_cos();
    let is_member = |edge: &&Edge| (edge.angle - angle).cos().abs() > FAMILY_WIDTH.to_radians().cos();
    let turned = |edge: &Edge| [edge.at.x * cos + edge.at.y * sin, edge.at.y * cos - edge.at.x * sin, edge.weight];
    let points: Vec<_> = edges.iter().filter(is_member).map(turned).collect();

    // Each round searches around the best of the last, with finer steps and narrower bins.
    let (mut best, mut reach) = ([0.0, 0.0], [MAX_LEAN, MAX_CONVERGENCE]);
    for (bin, counts) in [(4.0, [18, 13]), (2.0, [4, 4]), (1.0, [4, 4]), (1.0, [3, 3])] {
        let values = |axis: usize| {
            let (middle, step) = (best[axis], reach[axis] / counts[axis] as f32);
            (-counts[axis]..=counts[axis]).map(move |index: i32| middle + index as f32 * step)
        };
        let tried = values(0).flat_map(|lean| values(1).map(move |convergence| [lean, convergence]));
        best = stats::best(tried, |&shape| sharpness(&points, shape, pixels / bin))?;
        reach = [0, 1].map(|axis| 1.5 * reach[axis] / counts[axis] as f32);
    }
    let [lean, convergence] = best;
    let direction = Point::new(lean * cos - sin, lean * sin + cos);
    (points.len() >= 50).then(|| Family { direction, convergence, sharpness: sharpness(&points, best, pixels) })
}

/// How sharply the points gather when each slides along its line to the middle. A unit has `bins` bins.
fn sharpness(points: &[[f32; 3]], [lean, convergence]: [f32; 2], bins: f32) -> f32 {
    let mut counts = vec![0.0f32; (4.0 * bins) as usize + 2];
    work::count(points.len() + counts.len());
    for &[across, along, weight] in points {
        let at = ((across - lean * along) / (1.0 + convergence * along) + 2.0) * bins;
        let bin = at as usize;
        if let Some([below, above]) = counts.get_mut(bin..bin.saturating_add(2)).filter(|_| at > 0.0) {
            *below += weight * (1.0 - (at - bin as f32));
            *above += weight * (at - bin as f32);
        }
    }
    counts.windows(4).map(|near| (near[0] - near[3]).powi(2)).sum()
}

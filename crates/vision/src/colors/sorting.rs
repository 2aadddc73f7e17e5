//! Sorts cells of any shape into colors, and says how sure that is.

use std::cmp::Ordering;

use super::cell_color::{BoardColor, CellColor};
use super::cluster::{Cluster, Clustering};
use super::lab::{self, EuclideanDistance, contrast};
use super::thresholds::{CLOSE_COLORS, DISTINCT, EVEN_LIGHT, HIGHLIGHT};
use super::{light, rare};
use crate::flaw::Flaw;
use crate::point::Point;
use crate::stats;

/// What was seen of the cells that are not blank.
pub struct Samples {
    /// Pixels from all over each cell.
    pub pixels: Vec<Vec<[u8; 3]>>,
    /// Where each cell lies, from -1 to 1 across the board.
    pub places: Vec<Point>,
    /// Whether the board is known to be unevenly lit.
    pub is_paper: bool,
}

pub struct Sorting {
    /// Each cell's index into `colors`.
    pub labels: Vec<usize>,
    pub colors: Vec<BoardColor>,
    /// The cells that may have another color.
    pub doubtful: Vec<usize>,
    pub flaws: Vec<Flaw>,
    pub separation: f32,
}

/// Sorts the cells, into `count` colors if that is given. `None` if there are no cells, or one has no pixels.
pub fn sort(samples: &Samples, count: Option<usize>) -> Option<Sorting> {
    let seen: Vec<_> = samples.pixels.iter().map(|pixels| CellColor::of(pixels)).collect::<Option<_>>()?;
    let (shades, mut clustering) = cluster(samples, &seen)?;
    let natural = clustering.clusters.len();
    let mut doubtful = rare::merge(&mut clustering, &seen, &samples.pixels);
    if let Some(count) = count {
        doubtful.clear();
        if count != clustering.clusters.len() {
            clustering =
                if count == natural { Clustering::natural(&shades) } else { Clustering::with_count(&shades, count) };
        }
    }

    let colors = clustering.board_colors(&seen);
    doubtful.extend((0..seen.len()).filter(|&index| {
        let label = clustering.labels[index];
        is_between(shades[index], label, &clustering) || is_covered(seen[index], colors[label], &samples.pixels[index])
    }));
    let separation = clustering.separation();
    let close = clustering.closest().filter(|&(.., distance)| distance < CLOSE_COLORS || separation < DISTINCT);
    let flaws =
        [close.map(|(one, other, _)| Flaw::CloseColors(one, other)), clustering.may_split.then_some(Flaw::MixedColor)];
    let flaws = flaws.into_iter().flatten().filter(|_| count.is_none()).collect();
    Some(Sorting { labels: clustering.labels, colors, doubtful, flaws, separation })
}

/// Clusters the shades as they are, or with uneven light taken out where that separates them better.
fn cluster(samples: &Samples, seen: &[CellColor]) -> Option<(Vec<CellColor>, Clustering)> {
    let flat = Clustering::natural(seen);
    if flat.spread() < EVEN_LIGHT && flat.closest().is_none_or(|(.., distance)| distance > CLOSE_COLORS) {
        return (!seen.is_empty()).then(|| (seen.to_vec(), flat));
    }
    let leveled = light::level(seen, &samples.places);
    let lit = Clustering::natural(&leveled);
    // Leveling gives lightness less weight, so it must not be what merges two colors that were plainly distinct.
    let is_better = match lit.clusters.len().cmp(&flat.clusters.len()) {
        Ordering::Less => flat.separation() < 1.6 * DISTINCT && lit.separation() > flat.separation(),
        Ordering::Equal => lit.separation() > flat.separation(),
        Ordering::Greater => flat.spread() > 2.0 * EVEN_LIGHT && lit.separation() >= DISTINCT,
    };
    Some(if samples.is_paper || is_better { (leveled, lit) } else { (seen.to_vec(), flat) })
}

/// Whether a shade is not clearly nearer to its own color than to another, or is far from all of them.
fn is_between(shade: CellColor, label: usize, clustering: &Clustering) -> bool {
    let own = clustering.clusters[label].shade.distance(shade);
    let is_near = |(other, cluster): (usize, &Cluster)| other != label && own > 0.5 * cluster.shade.distance(shade);
    own > HIGHLIGHT || clustering.clusters.iter().enumerate().any(is_near)
}

/// Whether much of a cell is hidden by something that the others of its color do not have.
fn is_covered(shade: CellColor, color: BoardColor, pixels: &[[u8; 3]]) -> bool {
    let plain_share = || {
        let median = lab::to_rgb(shade.median);
        stats::share(pixels, |pixel| contrast(pixel.map(f32::from), median) < 30.0)
    };
    shade.mean.distance(color.shade.mean) > 8.0 + 3.0 * color.spread && plain_share() < 0.6
}

//! Sorts cells of any shape into colors, and says how sure that is.

use std::cmp::{Ordering, Reverse};
use std::collections::HashSet;

use super::cell_color::{BoardColor, CellColor};
use super::cluster::{Cluster, Clustering};
use super::contacts::Separated;
use super::lab::{self, contrast};
use super::thresholds::{
    BETWEEN, CLOSE_COLORS, DISTINCT, EVEN_LIGHT, HIDDEN_BORDER, HIGHLIGHT, MIN_HIDDEN_BORDERS, MIN_PLAIN_SHARE,
    PLAIN_PIXEL,
};
use super::{contacts, glare, light, patterns, rare, shading};
use crate::flaw::Flaw;
use crate::point::Point;
use crate::stats;

/// What was seen of the cells that are not blank.
#[derive(Clone)]
pub struct Samples {
    /// Pixels from all over each cell.
    pub pixels: Vec<Vec<[u8; 3]>>,
    /// Where each cell lies, from -1 to 1 across the board.
    pub places: Vec<Point>,
    /// The cells that touch.
    pub pairs: Vec<[usize; 2]>,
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
    let first = by_shades(samples, &seen, count)?;
    if let Some(sorting) =
        patterns::set_apart(samples, &seen, &first.labels).and_then(|apart| by_shades(samples, &apart, count))
    {
        let means: Vec<_> = seen.iter().map(|shade| CellColor { median: shade.mean, ..*shade }).collect();
        return Some(Sorting { colors: BoardColor::of_each(&means, &sorting.labels, sorting.colors.len()), ..sorting });
    }
    let is_even = first.colors.iter().all(|color| color.spread < EVEN_LIGHT) && first.colors.len() * 2 < seen.len();
    if first.doubt_weight() == 0 || is_even || samples.pairs.is_empty() {
        return Some(first);
    }
    let best = [first, by_contacts(samples, &seen, count)].into_iter().min_by_key(Sorting::doubt_weight)?;
    if best.doubt_weight() == 0 || best.colors.len() * 3 > seen.len() {
        return Some(best);
    }
    let pairs = contacts::with_near_pairs(&samples.pairs, seen.len());
    let even = Samples { pixels: glare::remove(&samples.pixels, &seen, &samples.places, &pairs), ..samples.clone() };
    let evened: Vec<_> = even.pixels.iter().map(|pixels| CellColor::of(pixels)).collect::<Option<_>>()?;
    let sortings = [by_shades(&even, &evened, count)?, by_contacts(&even, &evened, count)].map(|sorting| Sorting {
        colors: BoardColor::of_each(&seen, &sorting.labels, sorting.colors.len()),
        ..sorting
    });
    // Of those with as many doubts, the best separated.
    let rank = |sorting: &Sorting| (sorting.doubt_weight(), Reverse(sorting.separation as u32));
    [best].into_iter().chain(sortings).min_by_key(rank)
}

impl Sorting {
    fn doubt_weight(&self) -> usize {
        3 * self.flaws.len() + self.doubtful.len()
    }
}

/// Sorts by how near the shades are, wherever their cells lie.
fn by_shades(samples: &Samples, seen: &[CellColor], count: Option<usize>) -> Option<Sorting> {
    let (shades, mut clustering) = cluster(samples, seen)?;
    let natural = clustering.clusters.len();
    let mut doubtful = merge_lookalikes(&mut clustering, samples, seen);
    if let Some(count) = count {
        doubtful.clear();
        if count != clustering.clusters.len() {
            clustering =
                if count == natural { Clustering::natural(&shades) } else { Clustering::with_count(&shades, count) };
        }
    }
    doubtful.extend((0..seen.len()).filter(|&index| is_between(shades[index], clustering.labels[index], &clustering)));
    let sorted = Separated { separation: clustering.separation(), closest: clustering.closest(), clustering };
    Some(finish(samples, seen, sorted, doubtful, count))
}

/// Sorts by the steps between neighbors, which holds up under any smooth light.
fn by_contacts(samples: &Samples, seen: &[CellColor], count: Option<usize>) -> Sorting {
    let leveled = light::level(seen, &samples.places);
    let pairs = contacts::with_near_pairs(&samples.pairs, seen.len());
    let mut sorted = contacts::sort(seen, &leveled, &pairs, None);
    let before = sorted.clustering.clusters.len();
    let mut doubtful = merge_lookalikes(&mut sorted.clustering, samples, seen);
    let colors = count.unwrap_or(sorted.clustering.clusters.len());
    if colors != sorted.clustering.clusters.len() {
        sorted = contacts::sort(seen, &leveled, &pairs, count);
    } else if colors != before {
        sorted.measure(seen, &pairs);
    }
    doubtful.retain(|_| count.is_none());

    // A cell that is far from the mean of its color is still sure if the cells of that color beside it are like it.
    let labels = &sorted.clustering.labels;
    let mut least_steps = vec![[f32::MAX; 2]; seen.len()];
    for &[one, other] in &pairs {
        for index in [one, other] {
            let least = &mut least_steps[index][usize::from(labels[one] != labels[other])];
            *least = least.min(seen[one].distance(seen[other]));
        }
    }
    let is_supported = |index: usize| least_steps[index][0] < (1.5 * CLOSE_COLORS).min(0.5 * least_steps[index][1]);
    let is_unsure =
        |&index: &usize| is_between(leveled[index], labels[index], &sorted.clustering) && !is_supported(index);
    doubtful.extend((0..seen.len()).filter(is_unsure));
    finish(samples, seen, sorted, doubtful, count)
}

/// Merges the colors that are only another color under a highlight or a shadow. Returns the cells left in doubt.
fn merge_lookalikes(clustering: &mut Clustering, samples: &Samples, seen: &[CellColor]) -> Vec<usize> {
    let mut doubtful = Vec::new();
    // Kami's designs do keep a color to one part of the board.
    if !samples.is_paper && clustering.clusters.len() <= 16 {
        doubtful = shading::merge(clustering, seen, &samples.pixels, &samples.places);
    }
    doubtful.extend(rare::merge(clustering, seen, &samples.pixels, samples.is_paper));
    doubtful
}

/// Adds the doubts that apply to any sorting.
fn finish(
    samples: &Samples,
    seen: &[CellColor],
    sorted: Separated,
    mut doubtful: Vec<usize>,
    count: Option<usize>,
) -> Sorting {
    let Separated { clustering, separation, closest } = sorted;
    let (colors, labels) = (clustering.board_colors(seen), clustering.labels);
    let hidden = hidden_borders(samples, seen, &labels, &doubtful);
    doubtful.extend(
        (0..seen.len()).filter(|&index| is_covered(seen[index], colors[labels[index]], &samples.pixels[index])),
    );
    let close = closest.filter(|&(.., distance)| distance < CLOSE_COLORS || separation < DISTINCT);
    let mut flaws = Vec::new();
    if count.is_none() {
        let close = close.map(|(one, other, _)| (one, other)).or_else(|| lookalikes_apart(samples, &colors, &labels));
        flaws.extend(close.map(|(one, other)| Flaw::CloseColors(one, other)));
        flaws.extend((clustering.may_split || hidden.len() >= MIN_HIDDEN_BORDERS).then_some(Flaw::MixedColor));
    } else if hidden.len() >= MIN_HIDDEN_BORDERS {
        doubtful.extend(hidden.into_iter().flatten());
    }
    doubtful.sort_unstable();
    doubtful.dedup();
    Sorting { labels, colors, doubtful, flaws, separation }
}

/// Two unevenly lit colors that never touch, and that may be one color in glare and out of it.
fn lookalikes_apart(samples: &Samples, colors: &[BoardColor], labels: &[usize]) -> Option<(usize, usize)> {
    let touching: HashSet<_> = samples.pairs.iter().map(|pair| pair.map(|index| labels[index])).collect();
    let is_common = |color: usize| labels.iter().filter(|&&label| label == color).count() >= 3;
    let mut pairs = (0..colors.len()).flat_map(|other| (0..other).map(move |one| (one, other)));
    pairs.find(|&(one, other)| {
        let [first, second] = [colors[one], colors[other]];
        first.shade.distance(second.shade) < HIGHLIGHT
            && first.spread.max(second.spread) >= EVEN_LIGHT
            && !touching.contains(&[one, other])
            && !touching.contains(&[other, one])
            && (lab::have_one_hue(first.shade.median, second.shade.median)
                || rare::is_tint(first.shade, second.shade)
                || rare::is_tint(second.shade, first.shade))
            && is_common(one)
            && is_common(other)
    })
}

/// The neighbors that were given one color, though they differ far more than such neighbors usually do.
fn hidden_borders(samples: &Samples, seen: &[CellColor], labels: &[usize], doubtful: &[usize]) -> Vec<[usize; 2]> {
    let alike = || samples.pairs.iter().copied().filter(|&[one, other]| labels[one] == labels[other]);
    let step = |[one, other]: [usize; 2]| seen[one].distance(seen[other]);
    let limit = HIDDEN_BORDER[0].max(HIDDEN_BORDER[1] * stats::median(alike().map(step)));
    alike().filter(|&pair| step(pair) > limit && !pair.iter().any(|index| doubtful.contains(index))).collect()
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
    let is_near = |(other, cluster): (usize, &Cluster)| other != label && own > BETWEEN * cluster.shade.distance(shade);
    own > HIGHLIGHT || clustering.clusters.iter().enumerate().any(is_near)
}

/// Whether much of a cell is hidden by something that the others of its color do not have.
fn is_covered(shade: CellColor, color: BoardColor, pixels: &[[u8; 3]]) -> bool {
    let plain_share = || {
        let median = lab::to_rgb(shade.median);
        stats::share(pixels, |pixel| contrast(pixel.map(f32::from), median) < PLAIN_PIXEL)
    };
    shade.mean.distance(color.shade.mean) > 8.0 + 3.0 * color.spread && plain_share() < MIN_PLAIN_SHARE
}

//! Sorts shades into colors by how neighboring cells differ.
//!
//! Light and glare change a color slowly, so its far ends can differ more than two colors do. But two colors meet at a
//! step, and two parts of one color meet without one. So groups that touch are compared by the step between them.

use floodq_common::limits::MAX_COLORS;

use super::cell_color::CellColor;
use super::cluster::Clustering;
use super::thresholds::{APART_WEIGHT, CLOSE_COLORS, DISTINCT, MAY_SPLIT, MIN_SPREAD};
use crate::stats;

/// The steps between the neighboring cells of two groups, or within one.
#[derive(Clone, Copy, Default)]
struct Steps {
    count: f32,
    sum: f32,
}

impl Steps {
    fn plus(self, other: Self) -> Self {
        Self { count: self.count + other.count, sum: self.sum + other.sum }
    }

    fn mean(self) -> Option<f32> {
        (self.count > 0.0).then(|| self.sum / self.count)
    }
}

/// The sorting just before one merge.
struct Level {
    colors: usize,
    pair: (usize, usize),
    distance: f32,
    separation: f32,
    /// Whether any cells of the pair lie near each other.
    do_meet: bool,
    /// Whether both of the pair have enough cells not to be chance.
    is_large: bool,
}

impl Level {
    /// Two colors that never meet may be one, under different light.
    fn sure_separation(&self) -> f32 {
        if self.do_meet { self.separation } else { APART_WEIGHT * self.separation }
    }
}

/// A sorting, and how well its colors are separated.
pub struct Separated {
    pub clustering: Clustering,
    /// The least step between two colors, over the usual step within one.
    pub separation: f32,
    /// The colors that meet at that step, and its size.
    pub closest: Option<(usize, usize, f32)>,
}

impl Separated {
    /// Measures the separation again, after clusters have been merged.
    pub fn measure(&mut self, seen: &[CellColor], pairs: &[[usize; 2]]) {
        let levels = levels(self.clustering.clone(), seen, pairs);
        self.separation = levels.first().map_or(f32::MAX, Level::sure_separation);
        self.closest = levels.first().map(|level| (level.pair.0, level.pair.1, level.distance));
    }
}

/// The pairs that touch, twice each, and those that are two steps apart, once for each way between them.
///
/// Where colors are dealt at random, cells of one color seldom touch, but they lie near each other.
pub fn with_near_pairs(touching: &[[usize; 2]], cells: usize) -> Vec<[usize; 2]> {
    let mut neighbors = vec![Vec::new(); cells];
    for &[one, other] in touching {
        neighbors[one].push(other);
        neighbors[other].push(one);
    }
    let near = neighbors.iter().flat_map(|around| {
        let around = &around[..around.len().min(8)];
        (0..around.len()).flat_map(move |last| around[..last].iter().map(move |&first| [first, around[last]]))
    });
    touching.iter().chain(touching).copied().chain(near).collect()
}

/// `leveled` are the shades `seen` with uneven light taken out, and `pairs` the cells that touch.
pub fn sort(seen: &[CellColor], leveled: &[CellColor], pairs: &[[usize; 2]], count: Option<usize>) -> Separated {
    let mut clustering = Clustering::pooled(leveled);
    let levels = levels(clustering.clone(), seen, pairs);
    let possible = || levels.iter().filter(|level| level.colors <= MAX_COLORS);
    let natural = || {
        let distinct = possible().find(|level| level.separation >= DISTINCT && level.distance > CLOSE_COLORS);
        distinct.or_else(|| stats::best(possible(), |level| level.separation)).map_or(1, |level| level.colors)
    };
    let colors = count.unwrap_or_else(natural);
    for level in levels.iter().take_while(|level| level.colors > colors) {
        clustering.merge(level.pair.0, level.pair.1);
    }
    let is_split = |level: &Level| level.is_large && level.separation > MAY_SPLIT;
    clustering.may_split =
        levels.iter().any(|level| (colors + 1..=colors + 3).contains(&level.colors) && is_split(level));
    let last = levels.iter().find(|level| level.colors <= colors);
    Separated {
        clustering,
        separation: last.map_or(f32::MAX, Level::sure_separation),
        closest: last.map(|level| (level.pair.0, level.pair.1, level.distance)),
    }
}

/// Merges the closest two groups until one is left.
fn levels(mut groups: Clustering, seen: &[CellColor], pairs: &[[usize; 2]]) -> Vec<Level> {
    let mut steps = vec![vec![Steps::default(); groups.clusters.len()]; groups.clusters.len()];
    let mut within = Steps::default();
    for &[one, other] in pairs {
        let step = Steps { count: 1.0, sum: seen[one].distance(seen[other]) };
        let (one, other) = (groups.labels[one], groups.labels[other]);
        if one == other {
            within = within.plus(step);
        }
        steps[one][other] = steps[one][other].plus(step);
        steps[other][one] = steps[one][other];
    }
    let mut levels = Vec::new();
    loop {
        let clusters = &groups.clusters;
        let distance = |&(one, other): &(usize, usize)| {
            let apart = || APART_WEIGHT * clusters[one].shade.distance(clusters[other].shade);
            steps[one][other].mean().unwrap_or_else(apart)
        };
        let all = (0..clusters.len()).flat_map(|other| (0..other).map(move |one| (one, other)));
        let Some(pair @ (one, other)) = stats::best(all, |pair| -distance(pair)) else { return levels };
        // The mean step between two cells is about 1.4 times their spread.
        let spread = within.mean().map_or(groups.spread(), |step| step / 1.4).max(MIN_SPREAD);
        levels.push(Level {
            colors: clusters.len(),
            pair,
            distance: distance(&pair),
            separation: distance(&pair) / spread,
            do_meet: steps[one][other].count > 0.0,
            is_large: clusters[one].cells.min(clusters[other].cells) >= 3,
        });
        within = within.plus(steps[one][other]);
        steps.iter_mut().for_each(|row| row[one] = row[one].plus(row[other]));
        steps[one] = steps.iter().map(|row| row[one]).collect();
        steps.remove(other);
        steps.iter_mut().for_each(|row| _ = row.remove(other));
        groups.merge(one, other);
    }
}

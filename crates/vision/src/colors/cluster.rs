//! Sorts shades into colors, without knowing how many there are.

use floodq_common::limits::MAX_COLORS;

use super::cell_color::{BoardColor, CellColor};
use super::thresholds::{DISTINCT, MAY_SPLIT, MIN_SPREAD};
use crate::stats;

/// Near-equal shades are pooled until there are this few, which bounds the work on any board.
const MAX_POOLS: usize = 2 * MAX_COLORS;

/// Some cells of like shade.
#[derive(Clone, Copy, Debug)]
pub struct Cluster {
    pub shade: CellColor,
    pub cells: usize,
    /// The sum of their squared distances from `shade`.
    scatter: f32,
}

impl Cluster {
    fn merged(self, other: Self) -> Self {
        let shade = CellColor::blend([self, other].map(|cluster| (cluster.shade, cluster.cells as f32)));
        Self {
            shade,
            cells: self.cells + other.cells,
            scatter: self.scatter + other.scatter + self.added_scatter(other),
        }
    }

    fn added_scatter(self, other: Self) -> f32 {
        let (one, two) = (self.cells as f32, other.cells as f32);
        self.shade.distance(other.shade).powi(2) * one * two / (one + two)
    }
}

/// One way to sort the shades.
#[derive(Clone, Debug)]
pub struct Clustering {
    pub clusters: Vec<Cluster>,
    /// Each shade's cluster.
    pub labels: Vec<usize>,
    /// Whether one cluster looks as though it might be two.
    pub may_split: bool,
}

impl Clustering {
    /// The finest sorting whose colors are distinct, or failing that, the most distinct.
    pub fn natural(shades: &[CellColor]) -> Self {
        let pools = Self::pooled(shades);
        let (mut steps, mut clusters) = (Vec::new(), pools.clusters.clone());
        while let Some((one, other)) = closest(&clusters, distance) {
            let is_large = clusters[one].cells.min(clusters[other].cells) >= 3;
            steps.push((clusters.len(), distance(clusters[one], clusters[other]) / spread(&clusters), is_large));
            clusters[one] = clusters[one].merged(clusters[other]);
            clusters.remove(other);
        }
        steps.retain(|&(count, ..)| count <= MAX_COLORS);
        let distinct = steps.iter().find(|&&(_, separation, _)| separation >= DISTINCT);
        let blurred = || stats::best(&steps, |step| step.1).filter(|_| spread(&clusters) > DISTINCT);
        let count = distinct.or_else(blurred).map_or(1, |step| step.0);
        let may_split = steps.iter().any(|&(finer, separation, large)| {
            (count + 1..=count + 3).contains(&finer) && large && separation > MAY_SPLIT
        });
        Self { may_split, ..pools.reduced(count, distance) }
    }

    /// The sorting into `count` colors that leaves the least scatter.
    pub fn with_count(shades: &[CellColor], count: usize) -> Self {
        Self::pooled(shades).reduced(count, Cluster::added_scatter)
    }

    /// The usual distance of a shade from its color.
    pub fn spread(&self) -> f32 {
        spread(&self.clusters)
    }

    /// The distance between the closest two colors, in spreads.
    pub fn separation(&self) -> f32 {
        self.closest().map_or(f32::MAX, |(.., distance)| distance / self.spread())
    }

    /// The clusters as they look in the picture, where the cells have the shades `seen`.
    pub fn board_colors(&self, seen: &[CellColor]) -> Vec<BoardColor> {
        BoardColor::of_each(seen, &self.labels, self.clusters.len())
    }

    /// The two colors that are most alike, and their distance.
    pub fn closest(&self) -> Option<(usize, usize, f32)> {
        let (one, other) = closest(&self.clusters, distance)?;
        Some((one, other, distance(self.clusters[one], self.clusters[other])))
    }

    /// Gives the cells of cluster `from` to cluster `to`, whose shade stays as it is.
    pub fn absorb(&mut self, to: usize, from: usize) {
        self.clusters[to].cells += self.clusters[from].cells;
        self.remove(from, to);
    }

    /// Merges cluster `other` into `one`, which comes before it.
    pub fn merge(&mut self, one: usize, other: usize) {
        self.clusters[one] = self.clusters[one].merged(self.clusters[other]);
        self.remove(other, one);
    }

    fn remove(&mut self, cluster: usize, target: usize) {
        self.clusters.remove(cluster);
        for label in &mut self.labels {
            let kept = if *label == cluster { target } else { *label };
            *label = kept - usize::from(kept > cluster);
        }
    }

    fn reduced(mut self, count: usize, cost: fn(Cluster, Cluster) -> f32) -> Self {
        while let Some((one, other)) = closest(&self.clusters, cost).filter(|_| self.clusters.len() > count) {
            self.merge(one, other);
        }
        self
    }

    /// Groups of near-equal shades, which no sorting need divide.
    pub fn pooled(shades: &[CellColor]) -> Self {
        let mut radius = 1.0;
        loop {
            if let Some(pools) = Self::pooled_within(shades, radius) {
                return pools;
            }
            radius *= 1.5;
        }
    }

    fn pooled_within(shades: &[CellColor], radius: f32) -> Option<Self> {
        let mut pools = Self { clusters: Vec::new(), labels: Vec::with_capacity(shades.len()), may_split: false };
        for &shade in shades {
            let single = Cluster { shade, cells: 1, scatter: 0.0 };
            let near = pools.clusters.iter().position(|pool| pool.shade.distance(shade) <= radius);
            pools.labels.push(near.unwrap_or(pools.clusters.len()));
            match near {
                Some(pool) => pools.clusters[pool] = pools.clusters[pool].merged(single),
                None if pools.clusters.len() < MAX_POOLS => pools.clusters.push(single),
                None => return None,
            }
        }
        Some(pools)
    }
}

fn distance(one: Cluster, other: Cluster) -> f32 {
    one.shade.distance(other.shade)
}

fn spread(clusters: &[Cluster]) -> f32 {
    let (scatter, cells) =
        clusters.iter().fold((0.0, 0), |sum, cluster| (sum.0 + cluster.scatter, sum.1 + cluster.cells));
    (scatter / cells.saturating_sub(clusters.len()).max(1) as f32).sqrt().max(MIN_SPREAD)
}

/// The pair that costs least to merge, the lower index first.
fn closest(clusters: &[Cluster], cost: fn(Cluster, Cluster) -> f32) -> Option<(usize, usize)> {
    let pairs = (0..clusters.len()).flat_map(|other| (0..other).map(move |one| (one, other)));
    stats::best(pairs, |&(one, other)| -cost(clusters[one], clusters[other]))
}

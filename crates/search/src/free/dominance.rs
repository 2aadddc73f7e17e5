//! Drops the blobs that another of the same cost dominates: it serves wherever they do.

use std::cmp::Reverse;

use super::bit_set::BitSet;
use super::blob::Blob;
use super::sliced::SlicedSets;
use super::tables::DistanceTables;
use crate::vector::{Kernel, Vector};

/// Blobs of which none is dominated by an earlier one, in a k-d tree on their reach with bit-sliced leaves.
pub(super) struct Undominated<'a, const W: usize> {
    tables: &'a DistanceTables<W>,
    pub blobs: Vec<Blob<W>>,
    nodes: Vec<Node<W>>,
}

struct Node<const W: usize> {
    /// The regions that any blob below reaches.
    any: BitSet<W>,
    /// The regions that every blob below reaches.
    every: BitSet<W>,
    kind: Kind,
}

enum Kind {
    Leaf(SlicedSets),
    /// The blobs that reach `region` are under the node `with`, and the others under the node after it.
    Fork {
        region: usize,
        with: usize,
    },
}

impl<const W: usize> Node<W> {
    fn leaf(tables: &DistanceTables<W>) -> Self {
        Self { any: BitSet::EMPTY, every: BitSet::FULL, kind: Kind::Leaf(SlicedSets::new(tables.region_count())) }
    }
}

struct FindDominator<'a, 'b, const W: usize>(&'a Undominated<'a, W>, &'b Blob<W>);

impl<'a, const W: usize> Kernel for FindDominator<'a, '_, W> {
    type Output = Option<&'a Blob<W>>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Self::Output {
        let Self(rivals, blob) = self;
        // A deeper node is left out, which only prunes less.
        let (mut pending, mut count) = ([0u32; 64], 1);
        while count > 0 {
            count -= 1;
            let node = &rivals.nodes[pending[count] as usize];
            match &node.kind {
                _ if !blob.reach.is_within(node.any) => {}
                Kind::Leaf(slice) => {
                    for place in slice.holding(blob.reach - blob.regions - node.every) {
                        if blob.is_dominated_by(&rivals.blobs[place], rivals.tables) {
                            return Some(&rivals.blobs[place]);
                        }
                    }
                }
                &Kind::Fork { with, .. } if count + 2 <= pending.len() => {
                    (pending[count], pending[count + 1]) = (with as u32, with as u32 + 1);
                    count += 2;
                }
                Kind::Fork { .. } => {}
            }
        }
        None
    }
}

impl<'a, const W: usize> Undominated<'a, W> {
    /// Keeps those `blobs` that no larger one dominates. Gives up when `may_go_on`, which is asked now and then, says no.
    pub fn select(tables: &'a DistanceTables<W>, blobs: &[&Blob<W>], may_go_on: &dyn Fn() -> bool) -> Option<Self> {
        let size = |blob: &Blob<W>| Reverse((blob.reach.len() as u16, blob.regions.len() as u16));
        let mut order: Vec<(_, u32)> = blobs.iter().map(|blob| size(blob)).zip(0..).collect();
        order.sort_unstable();
        let mut rivals = Self { tables, blobs: Vec::new(), nodes: vec![Node::leaf(tables)] };
        for chunk in order.chunks(256) {
            may_go_on().then_some(())?;
            for blob in chunk.iter().map(|&(_, place)| blobs[place as usize]) {
                if rivals.dominator_of(blob).is_none() {
                    rivals.blobs.push(*blob);
                    rivals.insert(0, rivals.blobs.len() - 1);
                }
            }
        }
        Some(rivals)
    }

    /// A blob that dominates `blob`.
    pub fn dominator_of(&self, blob: &Blob<W>) -> Option<&Blob<W>> {
        self.tables.level.run(FindDominator(self, blob))
    }

    fn insert(&mut self, mut at: usize, place: usize) {
        let reach = self.blobs[place].reach;
        loop {
            let node = &mut self.nodes[at];
            node.any |= reach;
            node.every = node.every & reach;
            match &mut node.kind {
                Kind::Fork { region, with } => at = *with + usize::from(!reach.contains(*region)),
                Kind::Leaf(slice) if !slice.is_full() => return slice.push(place, reach),
                Kind::Leaf(slice) => {
                    let imbalance = |&region: &usize| (2 * slice.count(region)).abs_diff(slice.tags.len());
                    // A leaf whose blobs all have one reach cannot be split. Leaving a blob out only prunes less.
                    let Some(region) = (node.any - node.every).iter().min_by_key(imbalance) else { return };
                    let places = std::mem::take(&mut slice.tags);
                    self.nodes[at].kind = Kind::Fork { region, with: self.nodes.len() };
                    self.nodes.extend([Node::leaf(self.tables), Node::leaf(self.tables)]);
                    places.into_iter().for_each(|place| self.insert(at, place as usize));
                }
            }
        }
    }
}

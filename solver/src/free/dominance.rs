//! Finds the blobs of a layer that another makes needless.

use std::ops::ControlFlow;

use super::blob::{Blob, BlobId};
use super::set::Set;
use super::sliced::Slice;
use super::terrain::Terrain;

/// Takes from `blob` each use that `rival`, of the same cost and with all of its reach, serves as well.
///
/// What a blob touches later depends on its reach alone. The regions that only `blob` has are within the rival's
/// reach, so the rival gets them for free if their color is one that `blob` owes.
pub(super) fn compare<const W: usize>(terrain: &Terrain<W>, blob: &mut Blob<W>, rival: &Blob<W>) -> ControlFlow<()> {
    let lacking = terrain.colors_of(blob.regions - rival.regions);
    if rival.recolors && lacking.is_within(blob.owed_alone) {
        blob.recolors = false;
    }
    // A rival of several parts may touch the parts to come, and could not be rearranged to avoid them.
    let same_parts = rival.inner == blob.inner && rival.lead_cost >= blob.lead_cost;
    if rival.color == blob.color && (rival.has_one_part() || same_parts) && lacking.is_within(blob.owed) {
        blob.joins &= !rival.joins;
    }
    if blob.recolors || blob.joins { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

/// Blobs by their reach, in a k-d tree with bit-sliced leaves.
pub(super) struct Index<const W: usize> {
    nodes: Vec<Node<W>>,
    region_count: usize,
}

struct Node<const W: usize> {
    /// The regions that any blob below reaches.
    any: Set<W>,
    /// The regions that every blob below reaches.
    every: Set<W>,
    kind: Kind,
}

enum Kind {
    Leaf(Slice),
    /// The blobs that reach `region` are under node `with`, and the others under the node after it.
    Fork {
        region: usize,
        with: usize,
    },
}

impl<const W: usize> Node<W> {
    fn leaf(region_count: usize) -> Self {
        Self { any: Set::EMPTY, every: Set::FULL, kind: Kind::Leaf(Slice::new(region_count)) }
    }
}

impl<const W: usize> Index<W> {
    pub fn new(region_count: usize) -> Self {
        Self { nodes: vec![Node::leaf(region_count)], region_count }
    }

    pub fn bytes(&self) -> usize {
        self.nodes.len() * size_of::<Node<W>>() + self.nodes.len().div_ceil(2) * Slice::bytes(self.region_count)
    }

    pub fn insert(&mut self, id: BlobId, kept: &[Blob<W>]) {
        self.insert_under(0, id, kept);
    }

    fn insert_under(&mut self, mut at: usize, id: BlobId, kept: &[Blob<W>]) {
        let reach = kept[id as usize].reach;
        loop {
            let node = &mut self.nodes[at];
            (node.any, node.every) = (node.any | reach, node.every & reach);
            match &mut node.kind {
                Kind::Fork { region, with } => at = *with + usize::from(!reach.contains(*region)),
                Kind::Leaf(slice) if !slice.is_full() => return slice.push(id, reach),
                Kind::Leaf(slice) => {
                    let imbalance = |&region: &usize| (2 * slice.count(region)).abs_diff(slice.ids.len());
                    // A full leaf of one reach has rivals enough.
                    let Some(region) = (node.any - node.every).iter().min_by_key(imbalance) else { return };
                    let (ids, with) = (std::mem::take(&mut slice.ids), self.nodes.len());
                    self.nodes[at].kind = Kind::Fork { region, with };
                    self.nodes.extend([Node::leaf(self.region_count), Node::leaf(self.region_count)]);
                    ids.into_iter().for_each(|id| self.insert_under(at, id, kept));
                }
            }
        }
    }

    /// Visits the blobs that reach all of `reach`, until `visit` breaks.
    pub fn search(&self, reach: Set<W>, visit: &mut impl FnMut(BlobId) -> ControlFlow<()>) -> ControlFlow<()> {
        self.search_under(0, reach, visit)
    }

    fn search_under(
        &self,
        at: usize,
        reach: Set<W>,
        visit: &mut impl FnMut(BlobId) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let node = &self.nodes[at];
        match &node.kind {
            _ if !reach.is_within(node.any) => ControlFlow::Continue(()),
            Kind::Leaf(slice) => slice.holding(reach - node.every).try_for_each(visit),
            &Kind::Fork { with, .. } => {
                self.search_under(with + 1, reach, visit)?;
                self.search_under(with, reach, visit)
            }
        }
    }
}

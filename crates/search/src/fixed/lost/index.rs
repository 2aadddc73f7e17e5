//! A family of sets, arranged to answer "does one of them contain this state?" for many states at once.
//!
//! The sets are split into a tree whose leaves hold one set a lane. A state descends only into nodes whose union
//! contains it. In a leaf, the sets that contain it are the AND of the columns of its regions.

use crate::fixed::executor::Executor;
use crate::fixed::layer::Layer;
use crate::fixed::slices::{slot, transpose_all};
use crate::fixed::split::Split;
use crate::vector::{Aligned, AndTable, Bits, Kernel, MAX_LANES, Scratch, Vector, words, words_mut};

/// For fewer states than this, a table of ANDs costs more than it saves.
const WORTH_A_TABLE: usize = 16;

#[derive(Default)]
pub(super) struct Index {
    /// In the order of the leaves, which are full but for the last.
    pub sets: Layer,
    /// Each node is followed by those below it.
    nodes: Vec<Node>,
    /// For each node, the union of its sets, padded to whole vectors.
    unions: Aligned,
    /// For each leaf, the regions that all its sets hold.
    commons: Vec<u64>,
    /// For each leaf and region, the lanes whose set holds it.
    columns: Aligned,
}

#[derive(Clone, Copy)]
struct Node {
    depth: usize,
    first_leaf: usize,
    leaves: usize,
}

impl Index {
    /// It can be searched only with the vector instructions of `executor`.
    pub fn new(sets: &Layer, executor: Executor<'_>) -> Self {
        let mut members: Vec<u32> = (0..sets.len() as u32).collect();
        let nodes = arrange(sets, &mut members, (0, 0), executor);
        let columns = Aligned::zeroed(nodes[0].leaves * executor.level.lanes() * sets.words, sets.pages);
        let mut index = Self { sets: sets.pick(&members), nodes, columns, ..Self::default() };
        executor.run(Slice(&mut index));
        index
    }

    pub fn bytes(&self) -> usize {
        self.sets.bytes() + self.unions.bytes() + self.columns.bytes()
    }
}

/// Orders `members` so that like sets share a leaf, and lists the nodes over them.
fn arrange(
    sets: &Layer,
    members: &mut [u32],
    (depth, first_leaf): (usize, usize),
    executor: Executor<'_>,
) -> Vec<Node> {
    let lanes = executor.level.lanes();
    let leaves = members.len().div_ceil(lanes);
    let mut nodes = vec![Node { depth, first_leaf, leaves }];
    if leaves > 1 {
        // Rounding up keeps the second half free of the region, so that states which hold it need not go there.
        let holders = executor.run(Split { layer: sets, states: members, round: 0 });
        let middle = holders.div_ceil(lanes).clamp(leaves.div_ceil(8), leaves - leaves.div_ceil(8));
        let (with, without) = members.split_at_mut(middle * lanes);
        let halves = executor.join(
            leaves > 8,
            || arrange(sets, with, (depth + 1, first_leaf), executor),
            || arrange(sets, without, (depth + 1, first_leaf + middle), executor),
        );
        nodes.extend(halves.0.into_iter().chain(halves.1));
    }
    nodes
}

/// Fills the columns, commons and unions.
struct Slice<'a>(&'a mut Index);

impl Kernel for Slice<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Index { sets, nodes, unions, commons, columns } = self.0;
        let (stride, width) = (sets.stride(), sets.words.div_ceil(V::WORDS));
        let columns = columns.vectors_mut::<V>(nodes[0].leaves * sets.words * 64);
        let unions = unions.vectors_mut::<V>(nodes.len() * width);
        *commons = vec![0; nodes[0].leaves * sets.words];
        for (at, node) in nodes.iter().enumerate().rev() {
            if node.leaves > 1 {
                let second = at + 2 * nodes[at + 1].leaves;
                for part in 0..width {
                    unions[at * width + part] = unions[(at + 1) * width + part] | unions[second * width + part];
                }
                continue;
            }
            let rows = &sets.data[node.first_leaf * V::LANES * stride..];
            let columns = &mut columns[node.first_leaf * sets.words * 64..][..sets.words * 64];
            for (word, block) in columns.as_chunks_mut::<64>().0.iter_mut().enumerate() {
                let (slots, mut union, mut common) = (words_mut(block), 0, !0);
                for (lane, row) in rows.chunks_exact(stride).take(V::LANES).enumerate() {
                    union |= row[1 + word];
                    common &= row[1 + word];
                    slots[slot::<V>(lane)] = row[1 + word];
                }
                words_mut(&mut unions[at * width..])[word] = union;
                commons[node.first_leaf * sets.words + word] = common;
            }
            transpose_all(columns);
        }
    }
}

/// Finds which states some set of the index contains.
pub(super) struct Lookup<'a> {
    pub index: &'a Index,
    pub layer: &'a Layer,
    pub states: &'a [u32],
    /// One for each of `states`, false at first.
    pub found: &'a mut [bool],
}

impl Kernel for Lookup<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { index, layer, states, found } = self;
        let (sets, width) = (&index.sets, index.sets.words.div_ceil(V::WORDS));
        let mut scratch = Scratch::take();
        let memory = scratch.vectors::<V>(256 + MAX_LANES + states.len() * width);
        let (table, memory) = memory.split_first_chunk_mut::<256>().expect("it was counted");
        let (containers, keys) = memory.split_first_chunk_mut::<MAX_LANES>().expect("it was counted");
        for (key, &state) in words_mut(keys).chunks_exact_mut(width * V::WORDS).zip(states) {
            for (key, word) in key.iter_mut().zip(layer.words_from(state as usize, sets.start)) {
                *key = word;
            }
        }

        // The states that came down to each depth stand one list after another.
        let end = sets.start + width * V::LANES;
        let mut lists: Vec<u32> = (0..states.len() as u32).collect();
        if layer.start + layer.words * 64 > end {
            lists.retain(|&query| layer.ends_by(states[query as usize] as usize, end));
        }
        let (mut starts, mut at) = (vec![0, lists.len()], 0);
        while let Some(node) = index.nodes.get(at) {
            starts.truncate(node.depth + 2);
            let (from, to) = (starts[node.depth], starts[node.depth + 1]);
            if lists.len() < 2 * to - from {
                lists.resize(2 * to - from, 0);
            }
            let (above, inside) = lists[from..].split_at_mut(to - from);
            let (union, mut count) = (&index.unions.vectors::<V>()[at * width..][..width], 0);
            for &query in &*above {
                let mut outside = V::none();
                for (&key, &union) in keys[query as usize * width..][..width].iter().zip(union) {
                    outside = outside | key.minus(union);
                }
                inside[count] = query;
                count += usize::from(!outside.any() & !found[query as usize]);
            }
            starts.push(to + count);
            at += if count == 0 { 2 * node.leaves - 1 } else { 1 };
            if node.leaves == 1 {
                let leaf = Leaf {
                    columns: &index.columns.vectors::<V>()[node.first_leaf * sets.words * 64..],
                    common: &index.commons[node.first_leaf * sets.words..][..sets.words],
                    union: words(union),
                    used: V::first(V::LANES.min(sets.len() - node.first_leaf * V::LANES)),
                };
                for queries in inside[..count].chunks_mut(MAX_LANES) {
                    let held = leaf.keep_contained(queries, words(keys), containers, table);
                    queries[..held].iter().for_each(|&query| found[query as usize] = true);
                }
            }
        }
    }
}

struct Leaf<'a, V> {
    columns: &'a [V],
    common: &'a [u64],
    /// As long as a key.
    union: &'a [u64],
    used: V,
}

impl<V: Vector> Leaf<'_, V> {
    /// Moves the queries that a set of this leaf contains to the front, and counts them.
    #[inline(always)]
    fn keep_contained(
        &self,
        queries: &mut [u32],
        keys: &[u64],
        containers: &mut [V; MAX_LANES],
        table: &mut [V; 256],
    ) -> usize {
        let (mut count, mut table) = (queries.len(), AndTable(table));
        containers[..count].fill(self.used);
        // Few sets hold the farthest regions, so those rule out the most.
        for (word, &common) in self.common.iter().enumerate().rev() {
            if self.union[word] == common {
                continue;
            }
            let (columns, mut kept, tabled) = (&self.columns[word * 64..][..64], 0, count >= WORTH_A_TABLE);
            if tabled {
                table.fill::<16>(columns);
            }
            for at in 0..count {
                let (query, mut left) = (queries[at], containers[at % MAX_LANES]);
                let key = keys[query as usize * self.union.len() + word];
                if tabled {
                    left = table.and::<16>(left, key);
                } else {
                    for bit in Bits(key & !common) {
                        left = left & columns[bit];
                    }
                }
                queries[kept] = query;
                containers[kept % MAX_LANES] = left;
                kept += usize::from(left.any());
            }
            count = kept;
        }
        count
    }
}

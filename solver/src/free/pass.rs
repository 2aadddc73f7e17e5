//! One pass: builds every useful blob, cheapest first, up to a limit on moves.

use std::cmp::Reverse;
use std::ops::{Add, ControlFlow, Range};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use floodq_common::puzzle::RegionGraph;
use rayon::prelude::*;

use super::blob::{Blob, BlobId, Origin};
use super::bound::{Bound, Covers};
use super::dominance::{self, Index};
use super::set::{Colors, Set};
use super::sliced::Slice;
use super::terrain::Terrain;
use crate::budget::Budget;
use crate::engine::Step;

/// The blobs that a thread takes at a time.
const CHUNK: usize = 128;

/// What a pass looks for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Goal {
    /// The most moves.
    pub limit: usize,
    /// The last colors that will do for a plan of exactly `limit` moves.
    pub colors: Colors,
    /// The most blobs of one cost to build on.
    pub width: Option<usize>,
}

pub(super) enum Verdict {
    Found(Vec<Step>),
    /// Proven. Where some colors will not do, that holds only if no plan is shorter than the limit.
    Impossible,
    /// Nothing found, but the width left blobs out.
    Cut,
    /// Out of time or memory.
    Stopped,
}

/// Counts of blobs.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Work {
    pub weighed: u64,
    pub dominated: u64,
    pub expanded: u64,
}

impl Add for Work {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            weighed: self.weighed + other.weighed,
            dominated: self.dominated + other.dominated,
            expanded: self.expanded + other.expanded,
        }
    }
}

/// Runs passes over one piece, whatever the size of its sets.
pub(super) trait Searcher {
    fn run(&self, goal: Goal, budget: Budget<'_>, work: &mut Work) -> Verdict;
}

/// A searcher for a connected graph, unless it has too many regions or its tables do not fit the memory.
pub(super) fn searcher(graph: &RegionGraph, budget: Budget<'_>) -> Option<Box<dyn Searcher>> {
    fn sized<const W: usize>(graph: &RegionGraph, memory: usize) -> Option<Box<dyn Searcher>> {
        let terrain = Terrain::<W>::new(graph, memory)?;
        Some(Box::new(Tables { covers: Covers::new(&terrain), terrain }))
    }
    match graph.region_count().div_ceil(64) {
        1 => sized::<1>(graph, budget.memory()),
        2 => sized::<2>(graph, budget.memory()),
        3..=4 => sized::<4>(graph, budget.memory()),
        5..=8 => sized::<8>(graph, budget.memory()),
        _ => None,
    }
}

struct Tables<const W: usize> {
    terrain: Terrain<W>,
    covers: Covers,
}

impl<const W: usize> Searcher for Tables<W> {
    fn run(&self, goal: Goal, budget: Budget<'_>, work: &mut Work) -> Verdict {
        let Self { terrain, covers } = self;
        let (kept, layers, held) = (Vec::new(), Vec::new(), terrain.bytes());
        let mut pass = Pass { terrain, covers, goal, budget, kept, layers, held, cut: false, work: Work::default() };
        let verdict = pass.run().unwrap_or(Verdict::Stopped);
        *work = *work + pass.work;
        verdict
    }
}

/// The kept blobs of one cost.
struct Layer {
    /// Those to build on.
    ids: Range<usize>,
    /// By color, those of one part that may join others, each under the reach of that part.
    joiners: Vec<Vec<Slice>>,
}

struct Pass<'a, const W: usize> {
    terrain: &'a Terrain<W>,
    covers: &'a Covers,
    goal: Goal,
    budget: Budget<'a>,
    kept: Vec<Blob<W>>,
    layers: Vec<Layer>,
    /// The bytes of the tables and the layers.
    held: usize,
    cut: bool,
    work: Work,
}

impl<const W: usize> Pass<'_, W> {
    /// Gives `None` when out of time or memory.
    fn run(&mut self) -> Option<Verdict> {
        let mut bound = Bound::new(self.terrain, self.covers);
        for region in 0..self.terrain.region_count() {
            let mut seed = Blob::seed(self.terrain, region);
            if bound.weigh(&mut seed, self.goal.limit) {
                self.kept.push(Blob { joins: false, ..seed });
            }
        }
        self.work.weighed += self.kept.len() as u64 + 1;
        self.layers.push(Layer { ids: 0..self.kept.len(), joiners: Vec::new() });
        for cost in 1..=self.goal.limit {
            let mut made = self.make(cost)?;
            let will_do = |blob: &&Blob<W>| cost < self.goal.limit || self.goal.colors.contains(blob.color.into());
            if let Some(whole) = made.iter().flatten().filter(|blob| blob.regions == self.terrain.all).find(will_do) {
                let mut steps = Vec::new();
                whole.write_moves(&self.kept, &mut steps);
                return Some(Verdict::Found(steps));
            }
            if let Some(width) = self.goal.width.filter(|_| cost > 1) {
                let mut scores: Vec<u32> = made.iter().flatten().map(|blob| blob.score).collect();
                if scores.len() / 4 > width {
                    let worst = *scores.select_nth_unstable(4 * width).1;
                    made.iter_mut().for_each(|chunk| chunk.retain(|blob| blob.score <= worst));
                    self.cut = true;
                }
            }
            self.keep(&made)?;
        }
        Some(if self.cut { Verdict::Cut } else { Verdict::Impossible })
    }

    fn chunks<T: Send>(&self, count: usize, task: &(dyn Fn(Range<usize>) -> Option<T> + Sync)) -> Option<Vec<T>> {
        let run = |chunk: usize| task(chunk * CHUNK..count.min((chunk + 1) * CHUNK));
        let chunks = 0..count.div_ceil(CHUNK);
        if self.budget.parallel && chunks.len() > 2 {
            chunks.into_par_iter().map(run).collect()
        } else {
            chunks.map(run).collect()
        }
    }

    fn fits(&self, bytes: usize) -> Option<()> {
        (self.held + bytes <= self.budget.memory() && !self.budget.is_spent()).then_some(())
    }

    /// Every blob of this cost that the bound allows.
    fn make(&mut self, cost: usize) -> Option<Vec<Vec<Blob<W>>>> {
        let (bytes, weighed) = (AtomicUsize::new(0), AtomicU64::new(0));
        let left = self.goal.limit - cost;
        let mut all = Vec::new();
        for added in 1..=cost.div_ceil(2) {
            let bases = self.layers[cost - added].ids.clone();
            all.extend(self.chunks(bases.len(), &|chunk| {
                let (mut bound, mut made, mut count) = (Bound::new(self.terrain, self.covers), Vec::new(), 0);
                let mut offer = |mut blob: Blob<W>| {
                    count += 1;
                    if count % 256 == 1 {
                        self.fits(bytes.load(Ordering::Relaxed) + size_of_val(&made[..]))?;
                    }
                    if bound.weigh(&mut blob, left) || blob.regions == self.terrain.all {
                        made.push(blob);
                    }
                    Some(())
                };
                for id in chunk.map(|place| (bases.start + place) as BlobId) {
                    let base = &self.kept[id as usize];
                    if base.recolors && added == 1 {
                        for color in self.terrain.colors_of(base.reach - base.regions).iter() {
                            offer(base.recolored(id, cost - 1, color, self.terrain))?;
                        }
                    }
                    if base.joins && added <= usize::from(base.lead_cost) + 1 && base.owed.len() <= left {
                        for slice in &self.layers[added].joiners[usize::from(base.color)] {
                            for other in slice.meeting(base.regions - base.inner, base.inner) {
                                offer(base.joined(id, &self.kept[other as usize], other))?;
                            }
                        }
                    }
                }
                made.shrink_to_fit();
                weighed.fetch_add(count, Ordering::Relaxed);
                self.fits(bytes.fetch_add(size_of_val(&made[..]), Ordering::Relaxed))?;
                Some(made)
            })?);
        }
        self.work.weighed += weighed.into_inner();
        Some(all)
    }

    /// Adds the layer of those blobs that no other makes needless.
    fn keep(&mut self, made: &[Vec<Blob<W>>]) -> Option<()> {
        let terrain = self.terrain;
        let count: usize = made.iter().map(Vec::len).sum();
        let made_bytes = count * (size_of::<Blob<W>>() + 2 * size_of::<usize>());
        self.fits(made_bytes)?;
        let mut by_size: Vec<Vec<&Blob<W>>> = vec![Vec::new(); terrain.region_count() + 1];
        made.iter().flatten().for_each(|blob| by_size[blob.reach.len()].push(blob));

        let (first, mut index) = (self.kept.len(), Index::new(terrain.region_count()));
        for peers in by_size.iter().rev().filter(|peers| !peers.is_empty()) {
            let room = made_bytes + index.bytes() + (self.kept.len() - first + 2 * peers.len()) * size_of::<Blob<W>>();
            let survivors = self.chunks(peers.len(), &|chunk| {
                self.fits(room)?;
                let survivor = |&&(mut blob): &&Blob<W>| {
                    let reach = blob.reach;
                    let mut compare =
                        |rival: BlobId| dominance::compare(terrain, &mut blob, &self.kept[rival as usize]);
                    index.search(reach, &mut compare).is_continue().then_some(blob)
                };
                Some(peers[chunk].iter().filter_map(survivor).collect::<Vec<_>>())
            })?;
            let mut survivors: Vec<&Blob<W>> = survivors.iter().flatten().collect();
            survivors.sort_unstable_by_key(|blob| {
                (blob.reach, Reverse((blob.regions.len(), blob.lead_cost)), blob.origin, blob.color)
            });
            for twins in survivors.chunk_by(|a, b| a.reach == b.reach) {
                let first_twin = self.kept.len();
                for &&(mut blob) in twins {
                    let compare = |rival: &Blob<W>| dominance::compare(terrain, &mut blob, rival);
                    if self.kept[first_twin..].iter().take(256).try_for_each(compare) == ControlFlow::Continue(()) {
                        self.kept.push(blob);
                        index.insert((self.kept.len() - 1) as BlobId, &self.kept);
                    }
                }
            }
        }
        self.work.dominated += (count - (self.kept.len() - first)) as u64;

        let mut ids = first..self.kept.len();
        if let Some(width) = self.goal.width.filter(|&width| ids.len() > width) {
            self.kept[first..].sort_by_key(|blob| blob.score);
            (ids.end, self.cut) = (first + width, true);
        }
        let mut joiners: Vec<Vec<Slice>> = terrain.members.iter().map(|_| Vec::new()).collect();
        for (id, blob) in self.kept.iter().enumerate().skip(first).filter(|_| 2 * self.layers.len() <= self.goal.limit)
        {
            let (true, Origin::Recolored(part)) = (blob.joins, blob.origin) else { continue };
            let slices = &mut joiners[usize::from(blob.color)];
            if slices.last().is_none_or(Slice::is_full) {
                slices.push(Slice::new(terrain.region_count()));
                self.held += Slice::bytes(terrain.region_count());
            }
            let reach: Set<W> = self.kept[part as usize].reach;
            slices.last_mut()?.push(id as BlobId, reach);
        }
        self.held += size_of_val(&self.kept[first..]);
        self.work.expanded += ids.len() as u64;
        self.layers.push(Layer { ids, joiners });
        Some(())
    }
}

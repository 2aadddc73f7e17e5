//! One pass: builds every useful blob, cheapest first, up to a limit on moves.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::blob::{Blob, BlobId, Origin};
use super::bound::{Bound, Rings, add_debts};
use super::dominance::Rivals;
use super::joiners::Joiners;
use super::meter::Meter;
use super::searcher::{Goal, Verdict, Work};
use super::set::Colors;
use super::terrain::Terrain;
use crate::budget::Budget;

/// The blobs that a thread takes at a time.
const CHUNK: usize = 64;

/// A beam tests and sifts this many times its width.
const BEAM_SURPLUS: usize = 4;

/// The kept blobs of one cost.
struct Layer<const W: usize> {
    /// Those to give another color.
    closed: Range<usize>,
    /// Those to join with another part.
    open: Range<usize>,
    /// By color.
    joiners: Vec<Joiners<W>>,
}

type Batches<const W: usize> = Vec<Vec<Blob<W>>>;

/// Every method that gives `None` does so when out of time or memory.
pub(super) struct Pass<'a, const W: usize> {
    terrain: &'a Terrain<W>,
    goal: Goal,
    meter: Meter<'a>,
    kept: Vec<Blob<W>>,
    layers: Vec<Layer<W>>,
    cut: bool,
    weighed: AtomicU64,
    dominated: AtomicU64,
}

impl<'a, const W: usize> Pass<'a, W> {
    /// What a blob takes while its layer is made: itself, its copies on the way to being kept, and their indexes.
    const PASSING_BYTES: usize = 4 * size_of::<Blob<W>>();

    pub fn new(terrain: &'a Terrain<W>, goal: Goal, budget: Budget<'a>) -> Self {
        let (meter, weighed, dominated) = (Meter::new(budget, terrain.bytes()), AtomicU64::new(1), AtomicU64::new(0));
        Self { terrain, goal, meter, kept: Vec::new(), layers: Vec::new(), cut: false, weighed, dominated }
    }

    pub fn work(&self) -> Work {
        let [weighed, dominated] = [&self.weighed, &self.dominated].map(|count| count.load(Ordering::Relaxed));
        let expanded = self.layers.iter().map(|layer| (layer.closed.len() + layer.open.len()) as u64).sum();
        Work { weighed, dominated, expanded }
    }

    pub fn run(&mut self) -> Option<Verdict> {
        let seeds: Vec<_> = (0..self.terrain.region_count()).map(|region| Blob::seed(self.terrain, region)).collect();
        let closed = self.close(&Vec::from_iter(&seeds))?;
        self.layers.push(Layer { closed, open: 0..0, joiners: Vec::new() });
        while self.cost() <= self.goal.limit {
            let recolored = self.recolor()?;
            let singles = self.sift_by_color(&recolored)?;
            let joined = self.join(&singles)?;
            let wins = |blob: &&Blob<W>| {
                blob.regions == self.terrain.all && (self.left() > 0 || self.goal.colors.contains(blob.color.into()))
            };
            if let Some(whole) = recolored.iter().chain(&joined).flatten().find(wins) {
                let mut steps = Vec::new();
                whole.write_moves(&self.kept, &mut steps);
                return Some(Verdict::Found(steps));
            }
            self.add_layer(&singles, &joined)?;
        }
        Some(if self.cut { Verdict::Cut } else { Verdict::Impossible })
    }

    /// The cost of the layer being made.
    fn cost(&self) -> usize {
        self.layers.len()
    }

    fn left(&self) -> usize {
        self.goal.limit - self.cost()
    }

    fn bound<'b>(&'b self, rings: Rings<'b, W>) -> Bound<'b, W> {
        Bound { terrain: self.terrain, rings, left: self.left() }
    }

    /// The quick tests, for a blob that may get more parts. A beam also needs its score.
    fn weigh(&self, blob: &mut Blob<W>, rings: Rings<'_, W>) -> bool {
        let passes = self.bound(rings).has_center(blob)
            && add_debts(blob, Colors::of(blob.color.into()), self.left(), self.terrain);
        if passes && self.goal.width.is_some() {
            blob.score = rings.score(self.terrain);
        }
        passes
    }

    /// The closed blobs of the last layer, in each color that they touch.
    fn recolor(&self) -> Option<Batches<W>> {
        let (terrain, last_cost) = (self.terrain, self.cost() - 1);
        self.meter.spread(self.layers[last_cost].closed.clone(), CHUNK, &|ids| {
            let (mut made, mut buffer) = (Vec::new(), Vec::new());
            for id in ids {
                let base = &self.kept[id];
                for color in terrain.colors_of(base.reach - base.regions).iter() {
                    let mut blob = base.recolored(id as BlobId, color, terrain);
                    let rings = Rings::around(&blob, terrain, &mut buffer);
                    if self.weigh(&mut blob, rings) {
                        made.push(blob);
                    }
                }
            }
            self.weighed.fetch_add(made.len() as u64, Ordering::Relaxed);
            self.meter.charge(made.len() * Self::PASSING_BYTES).map(|()| made)
        })
    }

    fn sift(&self, blobs: &[&Blob<W>]) -> Option<Rivals<'a, W>> {
        let rivals = Rivals::sift(self.terrain, blobs, &|| self.meter.charge(0).is_some())?;
        self.dominated.fetch_add((blobs.len() - rivals.blobs.len()) as u64, Ordering::Relaxed);
        Some(rivals)
    }

    fn sift_by_color(&self, recolored: &Batches<W>) -> Option<Vec<Rivals<'a, W>>> {
        let mut by_color = vec![Vec::new(); self.terrain.members.len()];
        recolored.iter().flatten().for_each(|blob| by_color[usize::from(blob.color)].push(blob));
        self.meter.spread(0..by_color.len(), 1, &|colors| self.sift(&by_color[colors.start]))
    }

    /// The open blobs of earlier layers, each with one more part. Only `singles`, the blobs of one part, may make
    /// these needless: a rival of several parts might touch the parts to come.
    fn join(&self, singles: &[Rivals<'a, W>]) -> Option<Batches<W>> {
        let mut batches = Vec::new();
        for added in 1..=self.cost() / 2 {
            let bases = self.layers[self.cost() - added].open.clone();
            batches.extend(self.meter.spread(bases, CHUNK, &|ids| self.join_some(ids, added, singles))?);
        }
        Some(batches)
    }

    fn join_some(&self, ids: Range<usize>, added: usize, singles: &[Rivals<'a, W>]) -> Option<Vec<Blob<W>>> {
        let (mut made, mut buffer, mut weighed, mut dominated, mut charged) = (Vec::new(), Vec::new(), 0, 0, 0);
        for id in ids {
            let base = &self.kept[id];
            // The first part has the highest id, so no costlier one may join.
            if (base.lead as usize) < self.layers[added - 1].closed.start || base.owed.len() > self.left() {
                continue;
            }
            let (color, mut last_rival) = (usize::from(base.color), None);
            let fitting = self.layers[added].joiners[color].fitting(base);
            let mut fitting =
                fitting.filter(|&(other, _)| base.is_turn_of(&self.kept[other as usize], &self.kept)).peekable();
            if fitting.peek().is_none() {
                continue;
            }
            let base_rings = Rings::around(base, self.terrain, &mut buffer).0;
            for (other, other_rings) in fitting {
                weighed += 1;
                if weighed % 128 == 0 {
                    self.meter.charge((made.len() - charged) * Self::PASSING_BYTES)?;
                    charged = made.len();
                }
                let mut blob = base.joined(id as BlobId, &self.kept[other as usize], other);
                let rings = Rings(base_rings, other_rings);
                if last_rival.is_some_and(|rival| blob.yields_to(rival, self.terrain)) {
                    dominated += 1;
                } else if self.weigh(&mut blob, rings) {
                    if let Some(rival) = singles[color].better_than(&blob) {
                        (last_rival, dominated) = (Some(rival), dominated + 1);
                    } else if self.bound(rings).finishes_in_time(&blob) {
                        made.push(blob);
                    }
                }
            }
        }
        self.weighed.fetch_add(weighed, Ordering::Relaxed);
        self.dominated.fetch_add(dominated, Ordering::Relaxed);
        self.meter.charge((made.len() - charged) * Self::PASSING_BYTES).map(|()| made)
    }

    /// Those `blobs` that pass the slow test.
    fn in_time<'b>(&self, blobs: &[&'b Blob<W>]) -> Option<Vec<&'b Blob<W>>> {
        self.weighed.fetch_add(blobs.len() as u64, Ordering::Relaxed);
        let batches = self.meter.spread(0..blobs.len(), CHUNK, &|places| {
            let mut buffer = Vec::new();
            let passes =
                |blob: &&Blob<W>| self.bound(Rings::around(blob, self.terrain, &mut buffer)).finishes_in_time(blob);
            self.meter.charge(0).map(|()| blobs[places].iter().copied().filter(passes).collect::<Vec<_>>())
        })?;
        Some(batches.concat())
    }

    /// Those `blobs` that are worth another color as they are.
    fn close(&mut self, blobs: &[&Blob<W>]) -> Option<Range<usize>> {
        let mut closed: Vec<Blob<W>> = blobs.iter().map(|blob| blob.closed(self.terrain)).collect();
        closed.retain_mut(|blob| add_debts(blob, Colors::EMPTY, self.left(), self.terrain));
        let closed = self.sift(&Vec::from_iter(&closed))?.blobs;
        let closed = self.in_time(&Vec::from_iter(&closed))?;
        Some(self.keep(closed))
    }

    fn add_layer(&mut self, singles: &[Rivals<'a, W>], joined: &Batches<W>) -> Option<()> {
        let mut blobs = self.in_time(&Vec::from_iter(singles.iter().flat_map(|rivals| &rivals.blobs)))?;
        let mut groups: Vec<&Blob<W>> = joined.iter().flatten().collect();
        self.narrow(&mut groups, BEAM_SURPLUS);
        blobs.extend(groups);

        let closed = self.close(&blobs)?;
        blobs.retain(|blob| blob.owed.len() < self.left());
        let (joiners, bytes) = self.list_joiners(&blobs)?;
        let open = self.keep(blobs);
        self.meter.settle(bytes + (open.end - closed.start) * size_of::<Blob<W>>());
        self.layers.push(Layer { closed, open, joiners });
        Some(())
    }

    /// A beam keeps only the most promising blobs.
    fn narrow(&mut self, blobs: &mut Vec<&Blob<W>>, widths: usize) {
        let most = self.goal.width.map_or(usize::MAX, |width| widths.saturating_mul(width));
        if blobs.len() > most {
            let mut ranks: Vec<(u32, u32)> = blobs.iter().map(|blob| blob.score).zip(0..).collect();
            let best = ranks.select_nth_unstable(most).0;
            best.sort_unstable();
            *blobs = best.iter().map(|&(_, place)| blobs[place as usize]).collect();
            self.cut = true;
        }
    }

    fn keep(&mut self, mut blobs: Vec<&Blob<W>>) -> Range<usize> {
        self.narrow(&mut blobs, 1);
        let first = self.kept.len();
        self.kept.reserve_exact(blobs.len());
        self.kept.extend(blobs);
        first..self.kept.len()
    }

    /// The `open` blobs of one part, and the bytes that they take. None is needed that costs over half the limit.
    fn list_joiners(&mut self, open: &[&Blob<W>]) -> Option<(Vec<Joiners<W>>, usize)> {
        let mut joiners: Vec<Joiners<W>> = self.terrain.members.iter().map(|_| Joiners::default()).collect();
        let (mut buffer, mut bytes) = (Vec::new(), 0);
        for batch in open.chunks(CHUNK).filter(|_| self.layers.len() <= self.goal.limit / 2) {
            let before = bytes;
            for &blob in batch {
                if !matches!(blob.origin, Origin::Recolored(_)) {
                    continue;
                }
                let (id, rings) = (self.kept.len() as BlobId, Rings::around(blob, self.terrain, &mut buffer).0);
                let part = &self.kept[blob.lead as usize];
                bytes += joiners[usize::from(blob.color)].push(id, part, rings, self.terrain.region_count());
                self.kept.push(*blob);
            }
            self.meter.charge(bytes - before)?;
        }
        Some((joiners, bytes))
    }
}

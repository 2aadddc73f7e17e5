//! One pass: builds every useful blob, cheapest first, up to a limit on moves.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::bit_set::{BitSet, Colors};
use super::blob::{Blob, BlobId, Origin};
use super::bound::{Bound, required_colors};
use super::dominance::Undominated;
use super::goal::{Goal, PassResult, Width, Work};
use super::part_index::{BUNDLE, Outline, PartIndex};
use super::pass_budget::PassBudget;
use super::profile::{Profile, sort_by_likeness};
use super::rings::Rings;
use super::sliced::Lanes;
use super::tables::DistanceTables;
use crate::budget::Budget;

/// The blobs that a thread takes at a time.
const CHUNK: usize = 64;

/// A beam tests and prunes this many times its width.
const BEAM_SURPLUS: usize = 4;

/// The kept blobs of one cost.
struct Layer<const W: usize> {
    /// Those to give another color.
    closed: Range<usize>,
    /// Those to join with another part.
    open: Range<usize>,
    /// The open blobs of one part, by color.
    parts: Vec<PartIndex<W>>,
}

type Batches<const W: usize> = Vec<Vec<Blob<W>>>;

/// Every method that gives `None` does so when out of time or memory.
pub(super) struct Pass<'a, const W: usize> {
    tables: &'a DistanceTables<W>,
    goal: Goal,
    budget: PassBudget<'a>,
    kept: Vec<Blob<W>>,
    layers: Vec<Layer<W>>,
    cut: bool,
    /// The cost of the first unions. A costlier part only stands in for real ones.
    first_united: Option<usize>,
    tested: AtomicU64,
    dominated: AtomicU64,
}

impl<'a, const W: usize> Pass<'a, W> {
    /// What a blob takes while its layer is made: itself, its copies on the way to being kept, and their indexes.
    const BYTES_PER_CANDIDATE: usize = 4 * size_of::<Blob<W>>();

    pub fn new(tables: &'a DistanceTables<W>, goal: Goal, budget: Budget<'a>) -> Self {
        let (budget, tested, dominated) =
            (PassBudget::new(budget, tables.bytes()), AtomicU64::new(1), AtomicU64::new(0));
        Self {
            tables,
            goal,
            budget,
            kept: Vec::new(),
            layers: Vec::new(),
            cut: false,
            first_united: None,
            tested,
            dominated,
        }
    }

    pub fn work(&self) -> Work {
        let [tested, dominated] = [&self.tested, &self.dominated].map(|count| count.load(Ordering::Relaxed));
        let expanded = self.layers.iter().map(|layer| (layer.closed.len() + layer.open.len()) as u64).sum();
        Work { tested, dominated, expanded }
    }

    pub fn run(&mut self) -> Option<PassResult> {
        let seeds: Vec<_> = (0..self.tables.region_count()).map(|region| Blob::seed(self.tables, region)).collect();
        let closed = self.close(&Vec::from_iter(&seeds))?;
        self.layers.push(Layer { closed, open: 0..0, parts: Vec::new() });
        while self.cost() <= self.goal.limit {
            let recolored = self.recolor()?;
            let singles = self.prune_by_color(&recolored)?;
            let joined = self.join(&singles)?;
            let wins = |blob: &&Blob<W>| {
                blob.regions == self.tables.all && (self.left() > 0 || self.goal.colors.contains(blob.color.into()))
            };
            let winners = recolored.iter().chain(&joined).flatten().filter(wins);
            if let Some(whole) = winners.min_by_key(|blob| !blob.is_real) {
                if !whole.is_real {
                    return Some(PassResult::Cut);
                }
                let mut steps = Vec::new();
                whole.write_moves(&self.kept, &mut steps);
                return Some(PassResult::Found(steps));
            }
            self.add_layer(&singles, &joined)?;
        }
        Some(if self.cut { PassResult::Cut } else { PassResult::Impossible })
    }

    /// The cost of the layer being made.
    fn cost(&self) -> usize {
        self.layers.len()
    }

    fn left(&self) -> usize {
        self.goal.limit - self.cost()
    }

    fn has_stand_ins(&self, cost: usize) -> bool {
        self.first_united.is_some_and(|first| cost > first)
    }

    fn bound<'b>(&'b self, rings: Rings<'b, W>) -> Bound<'b, W> {
        Bound { tables: self.tables, rings, left: self.left() }
    }

    /// The quick tests, for a blob that may get more parts. A beam also needs its score.
    fn passes_quick_tests(&self, blob: &mut Blob<W>, rings: Rings<'_, W>) -> bool {
        let Some(required) = self.bound(rings).quick_tests(blob.required, blob.color) else { return false };
        blob.required = required;
        if matches!(self.goal.width, Width::Beam(_)) {
            blob.score = rings.score(self.tables);
        }
        true
    }

    /// The closed blobs of the last layer, in each color that they touch.
    fn recolor(&self) -> Option<Batches<W>> {
        let (tables, last_cost) = (self.tables, self.cost() - 1);
        self.budget.map_chunks(self.layers[last_cost].closed.clone(), CHUNK, &|ids| {
            let (mut made, mut buffer) = (Vec::new(), Vec::new());
            for id in ids {
                let base = &self.kept[id];
                for color in tables.colors_of(base.reach - base.regions).iter() {
                    let mut blob = base.recolored(id as BlobId, color, tables);
                    let rings = Rings::around(&blob, tables, &mut buffer);
                    if self.passes_quick_tests(&mut blob, rings) {
                        made.push(blob);
                    }
                }
            }
            self.tested.fetch_add(made.len() as u64, Ordering::Relaxed);
            self.budget.charge(made.len() * Self::BYTES_PER_CANDIDATE).map(|()| made)
        })
    }

    fn prune_dominated(&self, blobs: &[&Blob<W>]) -> Option<Undominated<'a, W>> {
        let rivals = Undominated::select(self.tables, blobs, &|| self.budget.charge(0).is_some())?;
        self.dominated.fetch_add((blobs.len() - rivals.blobs.len()) as u64, Ordering::Relaxed);
        Some(rivals)
    }

    fn prune_by_color(&self, recolored: &Batches<W>) -> Option<Vec<Undominated<'a, W>>> {
        let mut by_color = vec![Vec::new(); self.tables.members.len()];
        recolored.iter().flatten().for_each(|blob| by_color[usize::from(blob.color)].push(blob));
        self.budget.map_chunks(0..by_color.len(), 1, &|colors| self.prune_dominated(&by_color[colors.start]))
    }

    /// The open blobs of earlier layers, each with one more part. Only `singles`, the blobs of one part, may
    /// dominate these: a rival of several parts might touch the parts to come.
    fn join(&self, singles: &[Undominated<'a, W>]) -> Option<Batches<W>> {
        let mut batches = Vec::new();
        for added in 1..=self.cost() / 2 {
            let bases = self.layers[self.cost() - added].open.clone();
            batches.extend(self.budget.map_chunks(bases, CHUNK, &|ids| self.join_some(ids, added, singles))?);
        }
        Some(batches)
    }

    fn join_some(&self, ids: Range<usize>, added: usize, singles: &[Undominated<'a, W>]) -> Option<Vec<Blob<W>>> {
        let (mut made, mut buffer, mut tested, mut dominated, mut charged) = (Vec::new(), Vec::new(), 0, 0, 0);
        let (mut joinable, mut payoffs) = (Vec::new(), Default::default());
        for id in ids {
            let base = &self.kept[id];
            // The first part has the highest id, so no costlier one may join.
            if (base.first_part as usize) < self.layers[added - 1].closed.start || base.required.len() > self.left() {
                continue;
            }
            let (color, mut last_rivals) = (usize::from(base.color), [None::<&Blob<W>>; 4]);
            let base_rings = Rings::around(base, self.tables, &mut buffer).0;
            let may_win = |parts: Outline<'_, W>| {
                tested += 1;
                self.bound(Rings(base_rings, parts.rings)).finishes_in_time(base.required | parts.required, base.color)
            };
            let avoided = if self.has_stand_ins(added) { BitSet::EMPTY } else { base.inner };
            let (parts, links) = (&self.layers[added].parts[color], base.regions - base.inner);
            parts.list_joinable((links, avoided), self.tables.level, may_win, &mut payoffs, &mut joinable);
            for &(other, other_rings) in &joinable {
                if !base.is_turn_of(&self.kept[other as usize], &self.kept) {
                    continue;
                }
                tested += 1;
                if tested % 16 == 0 {
                    self.budget.charge((made.len() - charged) * Self::BYTES_PER_CANDIDATE)?;
                    charged = made.len();
                }
                let mut blob = base.joined(id as BlobId, &self.kept[other as usize], other);
                let rings = Rings(base_rings, other_rings);
                if last_rivals.iter().flatten().any(|rival| blob.is_dominated_by(rival, self.tables)) {
                    dominated += 1;
                } else if self.passes_quick_tests(&mut blob, rings) {
                    if let Some(rival) = singles[color].dominator_of(&blob) {
                        last_rivals.rotate_right(1);
                        last_rivals[0] = Some(rival);
                        dominated += 1;
                    } else if self.bound(rings).finishes_in_time(blob.required, blob.color) {
                        made.push(blob);
                    }
                }
            }
        }
        self.tested.fetch_add(tested, Ordering::Relaxed);
        self.dominated.fetch_add(dominated, Ordering::Relaxed);
        self.budget.charge((made.len() - charged) * Self::BYTES_PER_CANDIDATE).map(|()| made)
    }

    /// Those `blobs` that pass the slow test.
    fn passing_slow_test<'b>(&self, blobs: &[&'b Blob<W>]) -> Option<Vec<&'b Blob<W>>> {
        self.tested.fetch_add(blobs.len() as u64, Ordering::Relaxed);
        let batches = self.budget.map_chunks(0..blobs.len(), CHUNK, &|places| {
            let (mut passed, mut buffer) = (Vec::new(), Vec::new());
            for &blob in &blobs[places] {
                // With many colors, one test can take milliseconds.
                self.budget.charge(0)?;
                if self.bound(Rings::around(blob, self.tables, &mut buffer)).finishes_in_time(blob.required, blob.color)
                {
                    passed.push(blob);
                }
            }
            Some(passed)
        })?;
        Some(batches.concat())
    }

    /// Those `blobs` that are worth another color as they are.
    fn close(&mut self, blobs: &[&Blob<W>]) -> Option<Range<usize>> {
        let mut closed: Vec<Blob<W>> = blobs.iter().map(|blob| blob.closed(self.tables)).collect();
        closed.retain_mut(|blob| {
            let required = required_colors(blob.regions, blob.required, Colors::EMPTY, self.left(), self.tables);
            required.map(|required| blob.required = required).is_some()
        });
        let closed = self.prune_dominated(&Vec::from_iter(&closed))?.blobs;
        let closed = self.passing_slow_test(&Vec::from_iter(&closed))?;
        if let Width::Unions(uniting) = self.goal.width
            && let Some(width) = uniting.width_at(self.cost(), closed.len(), self.first_united)
        {
            self.first_united = self.first_united.or(Some(self.cost()));
            let may_go_on = || self.budget.charge(0).is_some();
            let united = uniting.unite(&closed, &self.profiles(&closed)?, width, self.tables, &may_go_on)?;
            return Some(self.keep(Vec::from_iter(&united)));
        }
        Some(self.keep(closed))
    }

    fn profiles(&self, blobs: &[&Blob<W>]) -> Option<Vec<Profile>> {
        let batches = self.budget.map_chunks(0..blobs.len(), 4 * CHUNK, &|places| {
            self.budget.charge(places.len() * size_of::<Profile>())?;
            let mut buffer = Vec::new();
            let profile =
                |blob: &&Blob<W>| self.tables.landmarks.profile(Rings::around(blob, self.tables, &mut buffer).0);
            Some(Vec::from_iter(blobs[places].iter().map(profile)))
        })?;
        Some(batches.concat())
    }

    fn add_layer(&mut self, singles: &[Undominated<'a, W>], joined: &Batches<W>) -> Option<()> {
        let mut blobs = self.passing_slow_test(&Vec::from_iter(singles.iter().flat_map(|rivals| &rivals.blobs)))?;
        let mut groups: Vec<&Blob<W>> = joined.iter().flatten().collect();
        self.narrow(&mut groups, BEAM_SURPLUS);
        blobs.extend(groups);

        let closed = self.close(&blobs)?;
        blobs.retain(|blob| blob.required.len() < self.left());
        let (parts, bytes) = self.index_parts(&blobs)?;
        let open = self.keep(blobs);
        self.budget.end_layer(bytes + (open.end - closed.start) * size_of::<Blob<W>>());
        self.layers.push(Layer { closed, open, parts });
        Some(())
    }

    /// A beam keeps only the most promising blobs.
    fn narrow(&mut self, blobs: &mut Vec<&Blob<W>>, widths: usize) {
        let Width::Beam(width) = self.goal.width else { return };
        let most = widths.saturating_mul(width);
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
    fn index_parts(&mut self, open: &[&Blob<W>]) -> Option<(Vec<PartIndex<W>>, usize)> {
        let mut parts: Vec<PartIndex<W>> = self.tables.members.iter().map(|_| PartIndex::default()).collect();
        let (mut bytes, is_needed) = (0, self.cost() <= self.goal.limit / 2);
        for (color, index) in parts.iter_mut().enumerate().filter(|_| is_needed) {
            let is_part =
                |blob: &&&Blob<W>| matches!(blob.origin, Origin::Recolored(_)) && usize::from(blob.color) == color;
            let blobs: Vec<&Blob<W>> = open.iter().filter(is_part).copied().collect();
            let mut places = Vec::from_iter(0..blobs.len() as u32);
            if blobs.len() > BUNDLE {
                sort_by_likeness(&mut places, &self.profiles(&blobs)?, BUNDLE);
            }
            for slice in places.chunks(Lanes::CAPACITY) {
                let added = self.index_slice(slice.iter().map(|&place| blobs[place as usize]), index);
                self.budget.charge(added)?;
                bytes += added;
            }
        }
        Some((parts, bytes))
    }

    fn index_slice<'b>(&mut self, blobs: impl Iterator<Item = &'b Blob<W>>, index: &mut PartIndex<W>) -> usize {
        let (first, are_stand_ins) = (self.kept.len(), self.has_stand_ins(self.cost()));
        self.kept.extend(blobs.map(|blob| if are_stand_ins { blob.as_stand_in(self.tables) } else { *blob }));
        let mut buffers = vec![Vec::new(); self.kept.len() - first];
        let entries = Vec::from_iter((first..).zip(&mut buffers).map(|(id, buffer)| {
            let blob = &self.kept[id];
            let outline = Outline { rings: Rings::around(blob, self.tables, buffer).0, required: blob.required };
            let touched = if are_stand_ins { blob.regions } else { self.kept[blob.first_part as usize].reach };
            (id as BlobId, touched, outline)
        }));
        index.push_slice(&entries, self.tables.region_count())
    }
}

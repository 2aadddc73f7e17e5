//! The states of one depth of a guided beam, and the move from one depth to the next.

use std::ops::Range;

use super::guide::Guide;
use crate::allocation::Pages;
use crate::fixed::executor::Executor;
use crate::fixed::flood::Flood;
use crate::fixed::landmarks::Distances;
use crate::fixed::layer::{Layer, ParentMove, Tag};
use crate::fixed::packed::PackedGraph;
use crate::vector::{Bits, Kernel, Vector};

/// The states that one task makes.
const TASK: usize = 64;

/// What a state knows of the 64 regions of one word.
#[derive(Clone, Copy, Default)]
struct Word {
    reached: u64,
    flooded: u64,
    /// Within reach, and flooding them would bring no landmark nearer. A state's distances only fall, so they stay so.
    spent: u64,
}

impl Word {
    /// The regions that may bring a landmark nearer.
    #[inline(always)]
    fn active(&self) -> u64 {
        self.reached & !self.spent
    }
}

#[derive(Default)]
pub(super) struct States {
    /// Every state has flooded the words before these, and reaches none past them.
    pub window: Range<usize>,
    /// The move that made each state. The first is the most promising.
    pub moves: Vec<ParentMove>,
    pub pages: Pages,
    /// For each state, the words of the window.
    words: Vec<Word>,
    /// For each state, its distances to the first `groups` groups. Every state has reached the other landmarks.
    distances: Vec<Distances>,
    groups: usize,
    /// No state reaches a region from this one on.
    end: usize,
}

impl States {
    /// The opening alone.
    pub fn opening(graph: &PackedGraph, guide: &Guide, opening: &Flood<'_>) -> Self {
        let reaches = |region: usize| opening.reaches(graph.regions[region] as usize);
        let mut root = Self {
            window: 0..guide.used.len(),
            moves: vec![ParentMove::default()],
            distances: guide.gains(0).to_vec(),
            groups: guide.groups,
            ..Self::default()
        };
        for (regions, &used) in guide.regions.iter().zip(&guide.used) {
            let mut word = Word::default();
            for (bit, region) in Bits(used).map(|bit| (bit, regions[bit] as usize)).filter(|&(_, own)| reaches(own)) {
                word.reached |= 1 << bit;
                root.end = root.end.max(region + 1);
                if graph.neighbors(region).all(reaches) {
                    word.flooded |= 1 << bit;
                    lower(&mut root.distances, guide.gains(region));
                }
            }
            root.words.push(Word { spent: word.flooded, ..word });
        }
        root
    }

    #[inline(always)]
    fn row(&self, state: usize) -> &[Word] {
        &self.words[state * self.window.len()..][..self.window.len()]
    }

    /// Writes the distances of a child to as many groups as `distances` has. `words` are those of its color.
    #[inline(always)]
    pub fn distances_after(&self, guide: &Guide, step: ParentMove, words: &[u32], distances: &mut [Distances]) {
        for (distances, own) in distances.iter_mut().zip(&self.distances[step.parent() * self.groups..]) {
            *distances = *own;
        }
        let row = self.row(step.parent());
        for &word in words {
            let active = row.get(word as usize - self.window.start).map_or(0, Word::active);
            for bit in Bits(active) {
                lower(distances, guide.gains(guide.regions[word as usize][bit] as usize));
            }
        }
    }

    /// The bytes that these states and `count` children take while those are made.
    pub fn bytes_for(&self, graph: &PackedGraph, guide: &Guide, count: usize) -> usize {
        let words = guide.words_before(graph.after_move(self.end)).saturating_sub(self.window.start);
        let state = words * size_of::<Word>() + self.groups * size_of::<Distances>();
        // The lists of both depths keep the size that they once had.
        let lists = count.saturating_mul(state).max(self.words.capacity() * size_of::<Word>());
        let ranks = graph.colors.len() * 16 + 8 * size_of::<Distances>();
        lists.saturating_mul(2).saturating_add(count.saturating_mul(ranks))
    }

    /// Becomes the children that `moves` make of `parents`, or else a copy of the opening.
    ///
    /// Returns a rank for each move from there that brings a landmark nearer: the sum of the squared distances after it,
    /// and in the lower half the move. If the search is stopped meanwhile, the states are of no use.
    pub fn fill(
        &mut self,
        graph: &PackedGraph,
        guide: &Guide,
        parents: &Self,
        moves: Option<Vec<ParentMove>>,
        executor: Executor<'_>,
    ) -> Vec<u64> {
        let is_flooded = |&word: &usize| {
            let mut column = parents.words[word - parents.window.start..].iter().step_by(parents.window.len());
            column.all(|own| own.flooded == guide.used[word])
        };
        let end = guide.words_before(graph.after_move(parents.end));
        self.window = (parents.window.start + parents.window.clone().take_while(is_flooded).count()).min(end - 1)..end;
        let mut last_group = parents.distances[parents.groups - 1..].iter().step_by(parents.groups);
        self.groups = parents.groups - usize::from(parents.groups > 1 && last_group.all(Distances::is_zero));
        let plays = moves.is_some();
        self.moves = moves.unwrap_or_else(|| parents.moves.clone());
        resize(&mut self.words, self.moves.len() * self.window.len(), Word::default(), self.pages);
        resize(&mut self.distances, self.moves.len() * self.groups, Distances::FAR, self.pages);

        let (window, words_of) = (&self.window, &guide.words_within(&self.window));
        let depth = Depth { graph, guide, parents, window, words_of, groups: self.groups, plays };
        let rows = self.words.chunks_mut(TASK * window.len()).zip(self.distances.chunks_mut(TASK * self.groups));
        let mut tasks: Vec<_> = rows.map(|(words, distances)| (words, distances, Made::default())).collect();
        executor.for_each_chunk(&mut tasks, 1, |index, task| {
            let ((words, distances, made), first) = (&mut task[0], index * TASK);
            if index == 0 || !executor.budget.is_spent() {
                *made = executor.run(Advance { depth: &depth, first, moves: &self.moves[first..], words, distances });
            }
        });
        self.end = tasks.iter().fold(parents.end, |end, (.., made)| end.max(made.end));
        let mut ranks = self.pages.list(tasks.iter().map(|(.., made)| made.ranks.len()).sum());
        tasks.iter().for_each(|(.., made)| ranks.extend_from_slice(&made.ranks));
        ranks
    }

    /// The states as reach sets, with room for finishing moves. Their bounds are not measured.
    pub fn into_layer(self, graph: &PackedGraph, guide: &Guide) -> Layer {
        let start = guide.regions[self.window.start][0] as usize;
        let mut layer = Layer::new(&(start..graph.after_move(self.end).max(start + 1)));
        layer.data = self.pages.filled(0, self.moves.len() * layer.stride());
        let mut row = vec![0; layer.stride()];
        let flooded = guide.regions[..self.window.start].as_flattened();
        for region in flooded.iter().filter_map(|&region| (region as usize).checked_sub(start)) {
            row[1 + region / 64] |= 1 << (region % 64);
        }
        // States differ in few regions, so each row is made from the one before.
        let mut before = &vec![Word::default(); self.window.len()][..];
        for (state, made_by) in self.moves.iter().enumerate() {
            row[0] = Tag::new(0, made_by.parent(), made_by.color()).0;
            for ((word, before), regions) in self.row(state).iter().zip(before).zip(&guide.regions[self.window.start..])
            {
                for region in Bits(word.reached ^ before.reached).map(|bit| regions[bit] as usize - start) {
                    row[1 + region / 64] ^= 1 << (region % 64);
                }
            }
            layer.row_mut(state).copy_from_slice(&row);
            before = self.row(state);
        }
        layer
    }
}

/// Gives `list` this length and any items. Growing a large list in place would copy it.
fn resize<T: Copy>(list: &mut Vec<T>, length: usize, item: T, pages: Pages) {
    if list.capacity() < length {
        *list = Vec::new();
        *list = pages.list(length + length / 4);
    }
    list.resize(length, item);
}

#[inline(always)]
fn lower(distances: &mut [Distances], others: &[Distances]) {
    for (own, other) in distances.iter_mut().zip(others) {
        *own = own.min(other);
    }
}

/// What the states of one depth have in common while they are made.
struct Depth<'a> {
    graph: &'a PackedGraph,
    guide: &'a Guide,
    parents: &'a States,
    window: &'a Range<usize>,
    /// For each color, its words within the window.
    words_of: &'a [&'a [u32]],
    groups: usize,
    plays: bool,
}

#[derive(Default)]
struct Made {
    end: usize,
    ranks: Vec<u64>,
}

/// Makes some states, and ranks the children of each without making them.
struct Advance<'a> {
    depth: &'a Depth<'a>,
    /// The number of the first state.
    first: usize,
    moves: &'a [ParentMove],
    words: &'a mut [Word],
    distances: &'a mut [Distances],
}

impl Kernel for Advance<'_> {
    type Output = Made;

    #[inline(always)]
    fn run<V: Vector>(self) -> Made {
        let Self { depth, first, moves, words, distances } = self;
        let Depth { graph, guide, parents, window, groups, .. } = *depth;
        let mut made = Made { end: 0, ranks: Vec::with_capacity(TASK * graph.colors.len()) };
        // It has the words before the window too, so that a neighbor there needs no test.
        let mut board = vec![Word::default(); window.end];
        let mut children = vec![Distances::FAR; groups * graph.colors.len()];
        let mut active = vec![0; window.len() * 64 + 4];
        let kept = window.start..window.end.min(parents.window.end);
        let rows = words.chunks_exact_mut(window.len()).zip(distances.chunks_exact_mut(groups));
        for (((row, distances), &made_by), state) in rows.zip(moves).zip(first..) {
            let parent = &parents.row(made_by.parent())[kept.start - parents.window.start..][..kept.len()];
            board[kept.clone()].copy_from_slice(parent);
            board[kept.end..].fill(Word::default());
            let played = if depth.plays { depth.words_of[made_by.color()] } else { &[] };
            parents.distances_after(guide, made_by, played, distances);
            if depth.plays {
                made.end = made.end.max(depth.pay(&mut board, made_by.color(), &mut active));
            }

            let count = list_bits(window.clone().map(|word| (word, board[word].active())), &mut active);
            let mut useful = 0u64;
            for child in children.chunks_exact_mut(groups) {
                for (child, own) in child.iter_mut().zip(distances.iter()) {
                    *child = *own;
                }
            }
            for &bit in &active[..count] {
                let region = guide.regions.as_flattened()[bit as usize] as usize;
                let color = usize::from(graph.color_of[region]);
                let mut lead = V::none();
                let child = children[color * groups..][..groups].iter_mut();
                for ((child, gains), own) in child.zip(guide.gains(region)).zip(distances.iter()) {
                    *child = child.min(gains);
                    lead = lead | gains.lead::<V>(own);
                }
                board[bit as usize / 64].spent |= u64::from(!lead.any()) << (bit % 64);
                useful |= u64::from(lead.any()) << color;
            }
            for color in Bits(useful) {
                let weakness = Distances::sum_of_squares::<V>(&children[color * groups..][..groups]);
                made.ranks.push(u64::from(weakness) << 32 | u64::from(ParentMove::new(state, color).0));
            }
            row.copy_from_slice(&board[window.start..]);
        }
        made
    }
}

/// Lists the set bits of numbered words, and counts them. `list` must have four places to spare.
#[inline(always)]
fn list_bits(words: impl Iterator<Item = (usize, u64)>, list: &mut [u32]) -> usize {
    let mut count = 0;
    for (word, mut bits) in words {
        let mut at = count;
        count += bits.count_ones() as usize;
        // Four at a time, whether or not there are so many, because the end of this loop is often mispredicted.
        loop {
            for place in &mut list[at..at + 4] {
                *place = (word as u32 * 64).wrapping_add(bits.trailing_zeros());
                bits &= bits.wrapping_sub(1);
            }
            at += 4;
            if bits == 0 {
                break;
            }
        }
    }
    count
}

impl Depth<'_> {
    /// Plays `color`, and the finishing moves that follow. Returns the end of the regions that they reach.
    #[inline(always)]
    fn pay(&self, board: &mut [Word], color: usize, list: &mut [u32]) -> usize {
        let (mut end, mut next) = (self.parents.end, Some(color));
        while let Some(color) = next {
            let flood = |&word: &u32| {
                let own = &mut board[word as usize];
                own.spent = own.reached;
                (word as usize, own.reached & !std::mem::replace(&mut own.flooded, own.reached))
            };
            let count = list_bits(self.words_of[color].iter().map(flood), list);
            for &bit in &list[..count] {
                for quad in self.guide.neighbors(bit as usize) {
                    for &bit in quad {
                        board[bit as usize / 64].reached |= 1 << (bit % 64);
                    }
                }
            }
            if let Some(&farthest) = list[..count].last() {
                end = end.max(self.graph.ahead(self.guide.regions.as_flattened()[farthest as usize] as usize + 1));
            }
            let is_due = |&color: &usize| {
                let words = || self.words_of[color].iter().rev().map(|&word| word as usize);
                words().all(|word| board[word].reached == self.guide.used[word])
                    && words().any(|word| board[word].flooded != self.guide.used[word])
            };
            next = (0..self.graph.colors.partition_point(|info| info.last < end)).find(is_due);
        }
        end
    }
}

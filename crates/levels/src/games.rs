//! Games in play on a region graph, with what a person would see in each move.

use floodq_common::puzzle::RegionGraph;

/// A move that joins regions.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    pub region: u32,
    pub color: u8,
    /// How good it looks.
    pub appeal: u32,
}

pub(crate) trait Playable: Sized {
    fn choices(&self) -> Vec<Choice>;

    fn after(&self, choice: Choice) -> Self;

    /// Once there are no choices, the moves that give every piece the last color.
    fn last_moves(&self) -> usize;
}

/// A game under fixed rules.
#[derive(Clone)]
pub(crate) struct FixedGame<'a> {
    graph: &'a RegionGraph,
    /// A bit for each region that is flooded or beside the flood.
    pub reach: Vec<u64>,
    beside: Vec<u32>,
    /// How many regions of each color are out of reach.
    unreached: Vec<u32>,
    color: u8,
}

impl<'a> FixedGame<'a> {
    pub fn new(graph: &'a RegionGraph, start: usize) -> Self {
        let (reach, mut unreached) = (vec![0; graph.region_count().div_ceil(64)], vec![0; graph.color_count()]);
        graph.colors().iter().for_each(|&color| unreached[usize::from(color)] += 1);
        let mut game = Self { graph, reach, beside: Vec::new(), unreached, color: 0 };
        game.add_to_reach(start as u32);
        game.play(graph.colors()[start]);
        game
    }

    /// The colors that would flood something, a bit each.
    pub fn colors_beside(&self) -> u64 {
        self.beside.iter().fold(0, |colors, &region| colors | 1 << self.graph.colors()[region as usize])
    }

    /// The colors whose next move floods the last of them. The target is none, since it must also be played at the end.
    pub fn finishing_colors(&self) -> u64 {
        let colors = (0..self.unreached.len() as u8).filter(|&color| self.finishes(color));
        colors.fold(0, |colors, color| colors | 1 << color) & self.colors_beside()
    }

    pub fn play(&mut self, color: u8) {
        let graph = self.graph;
        let flooded: Vec<u32> =
            self.beside.extract_if(.., |region| graph.colors()[*region as usize] == color).collect();
        flooded.iter().flat_map(|&region| graph.neighbors(region as usize)).for_each(|&next| self.add_to_reach(next));
        self.color = color;
    }

    fn finishes(&self, color: u8) -> bool {
        self.unreached[usize::from(color)] == 0 && self.graph.target() != Some(color)
    }

    fn add_to_reach(&mut self, region: u32) {
        let (word, bit) = (&mut self.reach[region as usize / 64], 1 << (region % 64));
        if *word & bit == 0 {
            *word |= bit;
            self.unreached[usize::from(self.graph.colors()[region as usize])] -= 1;
            self.beside.push(region);
        }
    }
}

impl Playable for FixedGame<'_> {
    /// A color appeals by the cells that it floods. Finishing one beats any number, and finishing the target is put off.
    fn choices(&self) -> Vec<Choice> {
        const FINISHES: u32 = 1 << 20;
        let mut cells = vec![0; self.unreached.len()];
        for &region in &self.beside {
            cells[usize::from(self.graph.colors()[region as usize])] += self.graph.sizes()[region as usize];
        }
        let appeal = |cells: u32, color: u8| match self.unreached[usize::from(color)] {
            _ if self.finishes(color) => FINISHES + cells,
            0 => 0,
            _ => cells,
        };
        let colors = cells.into_iter().zip(0..).filter(|&(cells, _)| cells > 0);
        colors.map(|(cells, color)| Choice { region: 0, color, appeal: appeal(cells, color) }).collect()
    }

    fn after(&self, choice: Choice) -> Self {
        let mut game = self.clone();
        game.play(choice.color);
        game
    }

    fn last_moves(&self) -> usize {
        self.graph.target().is_some_and(|target| target != self.color).into()
    }
}

/// A game under free rules.
pub(crate) struct FreeGame {
    /// Each region's color, until it joins another.
    colors: Vec<Option<u8>>,
    /// Each pair of regions that touch, both ways, in order.
    edges: Vec<[u32; 2]>,
    /// How many regions each color has.
    counts: Vec<u32>,
    target: Option<u8>,
}

impl FreeGame {
    pub fn new(graph: &RegionGraph) -> Self {
        let from = |region: u32| graph.neighbors(region as usize).iter().map(move |&next| [region, next]);
        let edges = (0..graph.region_count() as u32).flat_map(from).collect();
        let mut counts = vec![0; graph.color_count()];
        graph.colors().iter().for_each(|&color| counts[usize::from(color)] += 1);
        Self { colors: graph.colors().iter().copied().map(Some).collect(), edges, counts, target: graph.target() }
    }

    fn color(&self, region: u32) -> u8 {
        self.colors[region as usize].unwrap_or_default()
    }
}

impl Playable for FreeGame {
    /// A move appeals by the regions that it joins. It counts extra if it removes a color, or joins all of one.
    fn choices(&self) -> Vec<Choice> {
        const REMOVES: u32 = 4;
        const JOINS_ALL: u32 = 2;
        let (mut choices, mut joined) = (Vec::new(), vec![0; self.counts.len()]);
        for edges in self.edges.chunk_by(|a, b| a[0] == b[0]) {
            let (region, old) = (edges[0][0], self.color(edges[0][0]));
            let removes = self.counts[usize::from(old)] == 1 && self.target != Some(old);
            edges.iter().for_each(|&[_, next]| joined[usize::from(self.color(next))] += 1);
            for color in edges.iter().map(|&[_, next]| self.color(next)) {
                let joined = std::mem::take(&mut joined[usize::from(color)]);
                let joins_all = joined == self.counts[usize::from(color)];
                let appeal = joined + REMOVES * u32::from(removes) + JOINS_ALL * u32::from(joins_all);
                choices.extend((joined > 0).then_some(Choice { region, color, appeal }));
            }
        }
        choices
    }

    fn after(&self, Choice { region, color, .. }: Choice) -> Self {
        let (mut colors, mut counts) = (self.colors.clone(), self.counts.clone());
        counts[usize::from(self.color(region))] -= 1;
        counts[usize::from(color)] += 1;
        colors[region as usize] = Some(color);
        for &[_, next] in self.edges.iter().filter(|&&[from, next]| from == region && self.color(next) == color) {
            colors[next as usize] = None;
            counts[usize::from(color)] -= 1;
        }
        let renamed = |end: u32| if colors[end as usize].is_some() { end } else { region };
        let mut edges = Vec::from_iter(self.edges.iter().map(|edge| edge.map(renamed)).filter(|[a, b]| a != b));
        edges.sort();
        edges.dedup();
        Self { colors, edges, counts, target: self.target }
    }

    fn last_moves(&self) -> usize {
        let commonest = self.counts.iter().copied().fold(0, u32::max);
        let finished = self.target.map_or(commonest, |target| self.counts[usize::from(target)]);
        (self.counts.iter().sum::<u32>() - finished) as usize
    }
}

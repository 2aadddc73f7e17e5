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

/// The appeal of a move that floods the last of a color. It beats any number of cells.
pub(crate) const FINISHES: u32 = 1 << 20;

pub(crate) trait Playable: Clone {
    /// Replaces `choices` with the moves that join regions.
    fn list_choices(&self, choices: &mut Vec<Choice>);

    fn make(&mut self, choice: Choice);

    /// Once there are no choices, the moves that give every piece the last color.
    fn last_moves(&self) -> usize;
}

/// A game under fixed rules.
pub(crate) struct FixedGame<'a> {
    graph: &'a RegionGraph,
    /// A bit for each region that is flooded or beside the flood.
    pub reach: Vec<u64>,
    beside: Vec<u32>,
    colors: Vec<ColorCount>,
    color: u8,
}

#[derive(Clone, Copy, Default)]
struct ColorCount {
    cells_beside: u32,
    regions_out_of_reach: u32,
}

/// A derived `clone_from` would allocate, and the players copy a game for each move that they consider.
impl Clone for FixedGame<'_> {
    fn clone(&self) -> Self {
        Self { reach: self.reach.clone(), beside: self.beside.clone(), colors: self.colors.clone(), ..*self }
    }

    fn clone_from(&mut self, other: &Self) {
        self.graph = other.graph;
        self.reach.clone_from(&other.reach);
        self.beside.clone_from(&other.beside);
        self.colors.clone_from(&other.colors);
        self.color = other.color;
    }
}

impl<'a> FixedGame<'a> {
    pub fn new(graph: &'a RegionGraph, start: usize) -> Self {
        let mut colors = vec![ColorCount::default(); graph.color_count()];
        for &color in graph.colors() {
            colors[usize::from(color)].regions_out_of_reach += 1;
        }
        let mut game =
            Self { graph, reach: vec![0; graph.region_count().div_ceil(64)], beside: vec![], colors, color: 0 };
        game.add_to_reach(start as u32);
        game.play(graph.colors()[start]);
        game
    }

    /// The colors that would flood something, a bit each.
    pub fn colors_beside(&self) -> u64 {
        self.colors.iter().rev().fold(0, |colors, count| colors << 1 | u64::from(count.cells_beside > 0))
    }

    /// The colors whose next move floods the last of them. The target is none, since it must also be played at the end.
    pub fn finishing_colors(&self) -> u64 {
        let colors = (0..self.colors.len() as u8).filter(|&color| self.finishes(color));
        colors.fold(0, |colors, color| colors | 1 << color) & self.colors_beside()
    }

    pub fn play(&mut self, color: u8) {
        let graph = self.graph;
        // Backward, so that a removal moves only a region that is done with. No new neighbor has this color.
        for place in (0..self.beside.len()).rev() {
            if graph.colors()[self.beside[place] as usize] == color {
                for &next in graph.neighbors(self.beside.swap_remove(place) as usize) {
                    self.add_to_reach(next);
                }
            }
        }
        self.colors[usize::from(color)].cells_beside = 0;
        self.color = color;
    }

    fn finishes(&self, color: u8) -> bool {
        self.colors[usize::from(color)].regions_out_of_reach == 0 && self.graph.target() != Some(color)
    }

    fn add_to_reach(&mut self, region: u32) {
        let (word, bit) = (&mut self.reach[region as usize / 64], 1 << (region % 64));
        if *word & bit == 0 {
            *word |= bit;
            let count = &mut self.colors[usize::from(self.graph.colors()[region as usize])];
            count.regions_out_of_reach -= 1;
            count.cells_beside += self.graph.sizes()[region as usize];
            self.beside.push(region);
        }
    }
}

impl Playable for FixedGame<'_> {
    /// A color appeals by the cells that it floods. Finishing one beats any number, and finishing the target is put off.
    fn list_choices(&self, choices: &mut Vec<Choice>) {
        choices.clear();
        for (count, color) in self.colors.iter().zip(0..).filter(|(count, _)| count.cells_beside > 0) {
            let appeal = match count.regions_out_of_reach {
                _ if self.finishes(color) => FINISHES + count.cells_beside,
                0 => 0,
                _ => count.cells_beside,
            };
            choices.push(Choice { region: 0, color, appeal });
        }
    }

    fn make(&mut self, choice: Choice) {
        self.play(choice.color);
    }

    fn last_moves(&self) -> usize {
        self.graph.target().is_some_and(|target| target != self.color).into()
    }
}

/// A game under free rules.
#[derive(Clone)]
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
    fn list_choices(&self, choices: &mut Vec<Choice>) {
        const REMOVES: u32 = 4;
        const JOINS_ALL: u32 = 2;
        choices.clear();
        let mut joined = vec![0; self.counts.len()];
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
    }

    fn make(&mut self, Choice { region, color, .. }: Choice) {
        let old = self.color(region);
        let Self { colors, edges, counts, .. } = self;
        counts[usize::from(old)] -= 1;
        counts[usize::from(color)] += 1;
        colors[region as usize] = Some(color);
        for &[_, next] in edges.iter().filter(|&&[from, _]| from == region) {
            if colors[next as usize].take_if(|own| *own == color).is_some() {
                counts[usize::from(color)] -= 1;
            }
        }
        for end in edges.iter_mut().flatten().filter(|end| colors[**end as usize].is_none()) {
            *end = region;
        }
        edges.retain(|[a, b]| a != b);
        edges.sort();
        edges.dedup();
    }

    fn last_moves(&self) -> usize {
        let commonest = self.counts.iter().copied().fold(0, u32::max);
        let finished = self.target.map_or(commonest, |target| self.counts[usize::from(target)]);
        (self.counts.iter().sum::<u32>() - finished) as usize
    }
}

//! The region graph, laid out for the vector kernels.
//!
//! Regions are renumbered in breadth-first order from the start, so a reach set is all ones up to some region and all
//! zeros past another, and only the window between needs work. Colors are renumbered by their last region.

use std::ops::Range;

use floodq_common::limits::MAX_COLORS;
use floodq_common::puzzle::RegionGraph;

use crate::vector::Quads;

pub(super) struct PackedGraph {
    /// The graph's number for each region.
    pub regions: Vec<u32>,
    /// The color of each region. The start's does not matter, since its neighbors are always in reach.
    pub color_of: Vec<u8>,
    /// The colors that occur outside the start.
    pub colors: Vec<ColorInfo>,
    /// Four neighbors of each region, padded with the region itself. A fixed count spares the kernels a branch.
    pub near: Quads,
    /// The neighbors past those four, in the order of their regions. Each quad is a region and three of them.
    pub extras: Quads,
    borders: Vec<Border>,
    /// The lists that `colors` point into, each from its farthest region back, and padded with the start to fours.
    pub lists: Quads,
}

/// What the search knows of one color.
#[derive(Clone, Default)]
pub(super) struct ColorInfo {
    /// The graph's number for it.
    pub name: u8,
    /// Its region farthest from the start. The target has no finishing move, as if it had a region past the last.
    pub last: usize,
    /// The quads that list its regions.
    pub members: Range<usize>,
    /// The quads that list the regions that touch it.
    pub around: Range<usize>,
}

/// What crosses the border just before a region.
#[derive(Clone, Copy, Default)]
struct Border {
    /// The first region that touches one past the border.
    behind: u32,
    /// The end of the regions that touch one before the border.
    ahead: u32,
    first_extra: u32,
}

impl PackedGraph {
    /// Every region of `graph` must be connected to `start`.
    pub fn new(graph: &RegionGraph, start: usize) -> Self {
        let count = graph.region_count();
        let mut packed = Self {
            regions: Vec::new(),
            color_of: Vec::new(),
            colors: Vec::with_capacity(graph.color_count()),
            near: Quads::default(),
            extras: Quads::default(),
            borders: vec![Border::default(); count + 1],
            lists: Quads::default(),
        };
        let colors_around = packed.walk(graph, start);
        packed.list_colors(graph, &colors_around);
        packed
    }

    /// Numbers the regions and lists their neighbors. Returns the graph's colors beside each, a bit a color.
    fn walk(&mut self, graph: &RegionGraph, start: usize) -> Vec<u64> {
        let count = graph.region_count();
        let (mut places, mut found) = (vec![u32::MAX; count], 1);
        let (mut regions, mut colors_around) = (vec![start as u32; count + 1], Vec::with_capacity(count));
        let (mut near, mut extra_count) = (vec![0; count + 7], 0);
        let (mut firsts, mut extras) = (Vec::with_capacity(count), vec![[0; 4]; 1 + 2 * graph.edge_count() / 3]);
        places[start] = 0;
        for place in 0..count {
            let (neighbors, region, mut colors) = (graph.neighbors(regions[place] as usize), place as u32, 0);
            near[..7].fill(region);
            for (near, &neighbor) in near.iter_mut().zip(neighbors) {
                // Written whether or not the neighbor is new, because a branch here would often be mispredicted.
                let known = &mut places[neighbor as usize];
                regions[found] = neighbor;
                self.borders[found].behind = region;
                *known = (*known).min(found as u32);
                found += usize::from(*known == found as u32);
                *near = *known;
                colors |= 1 << graph.colors()[neighbor as usize];
            }
            colors_around.push(colors);
            firsts.push([near[0], near[1], near[2], near[3]]);
            near[neighbors.len()..][..2].fill(region);
            for at in (4..neighbors.len().max(5)).step_by(3) {
                extras[extra_count] = [region, near[at], near[at + 1], near[at + 2]];
                extra_count += usize::from(at < neighbors.len());
            }
            let border = &mut self.borders[place + 1];
            border.ahead = found as u32;
            border.first_extra = extra_count as u32;
        }
        regions.truncate(count);
        extras.truncate(extra_count);
        self.regions = regions;
        self.near = Quads::new(firsts);
        self.extras = Quads::new(extras);
        colors_around
    }

    fn list_colors(&mut self, graph: &RegionGraph, colors_around: &[u64]) {
        let name = |region: &u32| usize::from(graph.colors()[*region as usize]);
        let mut last = [0; MAX_COLORS];
        self.regions.iter().enumerate().for_each(|(place, region)| last[name(region)] = place);
        let occurring = (0..graph.color_count()).filter(|&name| last[name] > 0);
        self.colors.extend(occurring.map(|name| ColorInfo {
            name: name as u8,
            last: last[name],
            ..ColorInfo::default()
        }));
        if let Some(target) = self.colors.iter_mut().find(|info| Some(info.name) == graph.target()) {
            target.last = self.regions.len();
        }
        self.colors.sort_unstable_by_key(|info| info.last);
        let mut color_of = [0; MAX_COLORS];
        self.colors.iter().enumerate().for_each(|(color, info)| color_of[usize::from(info.name)] = color as u8);
        self.color_of = self.regions.iter().map(|region| color_of[name(region)]).collect();

        // The start's neighbors are always in reach, so no list needs them.
        let beyond_start = self.borders[1].ahead as usize..self.regions.len();
        let mut quads = vec![[0; 4]; (self.regions.len() + 2 * graph.edge_count()) / 4 + 2 * self.colors.len() + 1];
        let (lists, mut end) = (quads.as_flattened_mut(), 0);
        for (color, info) in self.colors.iter_mut().enumerate() {
            let is_member = |place: usize| usize::from(self.color_of[place]) == color;
            info.members = append(lists, &mut end, beyond_start.clone(), is_member);
            info.around =
                append(lists, &mut end, beyond_start.clone(), |place| colors_around[place] >> info.name & 1 == 1);
        }
        quads.truncate(end / 4);
        self.lists = Quads::new(quads);
    }

    /// The number of regions.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.regions.len()
    }

    /// The steps from the start to the farthest region.
    pub fn depth(&self) -> usize {
        std::iter::successors(Some(1), |&end| Some(self.ahead(end))).take_while(|&end| end < self.len()).count()
    }

    /// The neighbors of a region. It may list the region itself too.
    pub fn neighbors(&self, region: usize) -> impl Iterator<Item = usize> {
        self.near.places(region..region + 1).chain(self.extras.places(self.extras_of(&(region..region + 1))))
    }

    /// The quads of `extras` that belong to these regions.
    #[inline(always)]
    pub fn extras_of(&self, regions: &Range<usize>) -> Range<usize> {
        self.borders[regions.start].first_extra as usize..self.borders[regions.end].first_extra as usize
    }

    /// No region from `start` on has a neighbor before this one.
    #[inline(always)]
    pub fn behind(&self, start: usize) -> usize {
        self.borders[start].behind as usize
    }

    /// No region before `end` has a neighbor from this one on.
    #[inline(always)]
    pub fn ahead(&self, end: usize) -> usize {
        self.borders[end].ahead as usize
    }

    /// A reach set that ends by `end` ends by this region after a paid move and the finishing moves that follow.
    pub fn after_move(&self, end: usize) -> usize {
        let finish =
            |end: usize, info: &ColorInfo| if info.last < end { end.max(self.ahead(info.last + 1)) } else { end };
        self.colors.iter().fold(self.ahead(end), finish)
    }
}

/// Lists the `places` that `belongs` picks, the last first, and pads them with the start to fours. Returns their quads.
fn append(lists: &mut [u32], end: &mut usize, places: Range<usize>, belongs: impl Fn(usize) -> bool) -> Range<usize> {
    let (start, mut next) = (*end, *end);
    for place in places.rev() {
        lists[next] = place as u32;
        next += usize::from(belongs(place));
    }
    lists[next] = 0;
    *end = next.next_multiple_of(4);
    start / 4..*end / 4
}

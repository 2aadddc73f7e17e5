//! The region graph, laid out for the vector kernels.
//!
//! Regions are renumbered in breadth-first order from the start, so a reach set is all ones up to some region and all
//! zeros past another, and only the window between needs work. Colors are renumbered by their last region.

use std::ops::Range;

use floodq_common::limits::MAX_COLORS;
use floodq_common::puzzle::RegionGraph;

use crate::vector::Bits;

pub(super) struct Terrain {
    /// The graph's number for each region.
    pub regions: Vec<u32>,
    /// The color of each region. The start's does not matter, since its neighbors are always in reach.
    pub colors: Vec<u8>,
    /// The colors that occur outside the start.
    pub hues: Vec<Hue>,
    /// Four neighbors of each region, padded with the region itself. A fixed count spares the kernels a branch.
    pub near: Vec<[u32; 4]>,
    /// The neighbors past those four, in the order of their regions.
    spills: Vec<Spill>,
    borders: Vec<Border>,
    /// The lists that `hues` point into, each from its farthest region back.
    lists: Vec<u32>,
}

/// What the search knows of one color.
#[derive(Clone, Default)]
pub(super) struct Hue {
    /// The graph's number for it.
    pub name: u8,
    /// Its region farthest from the start.
    pub last: usize,
    members: Range<usize>,
    around: Range<usize>,
}

/// Three more neighbors of a region, padded with the region itself.
pub(super) struct Spill {
    pub region: u32,
    pub near: [u32; 3],
}

/// What crosses the border just before a region.
#[derive(Clone, Copy, Default)]
struct Border {
    /// The first region that touches one past the border.
    behind: u32,
    /// The end of the regions that touch one before the border.
    ahead: u32,
    first_spill: u32,
}

impl Terrain {
    /// Every region of `graph` must be connected to `start`.
    pub fn new(graph: &RegionGraph, start: usize) -> Self {
        let count = graph.region_count();
        let mut terrain = Self {
            regions: Vec::new(),
            colors: Vec::new(),
            hues: Vec::with_capacity(graph.color_count()),
            near: Vec::with_capacity(count),
            spills: Vec::with_capacity(count),
            borders: vec![Border::default(); count + 1],
            lists: Vec::new(),
        };
        let colors_around = terrain.walk(graph, start);
        terrain.list_colors(graph, &colors_around);
        terrain
    }

    /// Numbers the regions and lists their neighbors. Returns the graph's colors beside each, a bit a color.
    fn walk(&mut self, graph: &RegionGraph, start: usize) -> Vec<u64> {
        let count = graph.region_count();
        let (mut places, mut found) = (vec![u32::MAX; count], 1);
        let (mut regions, mut colors_around) = (vec![start as u32; count + 1], Vec::with_capacity(count));
        let mut near = Vec::new();
        places[start] = 0;
        for place in 0..count {
            let mut colors = 0;
            near.clear();
            for &neighbor in graph.neighbors(regions[place] as usize) {
                // Written whether or not the neighbor is new, because a branch here is a coin toss.
                let known = &mut places[neighbor as usize];
                (regions[found], self.borders[found].behind) = (neighbor, place as u32);
                *known = (*known).min(found as u32);
                found += usize::from(*known == found as u32);
                near.push(*known);
                colors |= 1 << graph.colors()[neighbor as usize];
            }
            colors_around.push(colors);
            let (region, degree) = (place as u32, near.len());
            near.extend([region; 4]);
            self.near.push([near[0], near[1], near[2], near[3]]);
            for at in (4..degree).step_by(3) {
                self.spills.push(Spill { region, near: [near[at], near[at + 1], near[at + 2]] });
            }
            let border = &mut self.borders[place + 1];
            (border.ahead, border.first_spill) = (found as u32, self.spills.len() as u32);
        }
        regions.truncate(count);
        self.regions = regions;
        colors_around
    }

    fn list_colors(&mut self, graph: &RegionGraph, colors_around: &[u64]) {
        let name = |region: &u32| usize::from(graph.colors()[*region as usize]);
        let (mut members, mut around, mut last) = ([0; MAX_COLORS], [0; MAX_COLORS], [0; MAX_COLORS]);
        for (place, region) in self.regions.iter().enumerate().skip(1) {
            members[name(region)] += 1;
            around[name(region)] += graph.neighbors(*region as usize).len();
            last[name(region)] = place;
        }
        let mut end = 0;
        for name in (0..graph.color_count()).filter(|&name| members[name] > 0) {
            let middle = end + members[name];
            self.hues.push(Hue { name: name as u8, last: last[name], members: end..end, around: middle..middle });
            end = middle + around[name];
        }
        self.hues.sort_unstable_by_key(|hue| hue.last);
        let mut color_of = [0; MAX_COLORS];
        self.hues.iter().enumerate().for_each(|(color, hue)| color_of[usize::from(hue.name)] = color as u8);
        self.colors = self.regions.iter().map(|region| color_of[name(region)]).collect();

        self.lists = vec![0; end];
        let mut append = |list: &mut Range<usize>, place: usize| {
            self.lists[list.end] = place as u32;
            list.end += 1;
        };
        // The start's neighbors are always in reach, so no list needs them.
        let beyond_start = self.borders[1].ahead as usize;
        for place in (beyond_start..self.regions.len()).rev() {
            append(&mut self.hues[usize::from(self.colors[place])].members, place);
            Bits(colors_around[place])
                .for_each(|name| append(&mut self.hues[usize::from(color_of[name])].around, place));
        }
    }

    /// The number of regions.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.regions.len()
    }

    /// The regions of a color, from the farthest back.
    #[inline(always)]
    pub fn members(&self, hue: &Hue) -> &[u32] {
        &self.lists[hue.members.clone()]
    }

    /// The regions that touch a color, from the farthest back.
    #[inline(always)]
    pub fn around(&self, hue: &Hue) -> &[u32] {
        &self.lists[hue.around.clone()]
    }

    #[inline(always)]
    pub fn spills(&self, regions: &Range<usize>) -> &[Spill] {
        &self.spills[self.borders[regions.start].first_spill as usize..self.borders[regions.end].first_spill as usize]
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
        let finish = |end: usize, hue: &Hue| if hue.last < end { end.max(self.ahead(hue.last + 1)) } else { end };
        self.hues.iter().fold(self.ahead(end), finish)
    }
}

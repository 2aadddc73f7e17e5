//! The human method: remove a color where one can, else make one removable, else join the most regions.

use std::cmp::Reverse;

use floodq_common::puzzle::RegionGraph;

use super::bit_set::BitSet;
use crate::engine::Step;

/// The method ranks every move at every turn, so it takes over once this few regions are left.
type Regions = BitSet<2>;

/// Moves that flood a connected graph, in time linear in its size. In a hurry they all play the center.
pub(super) fn solve(graph: &RegionGraph, center: usize, in_a_hurry: bool) -> Vec<Step> {
    if in_a_hurry || graph.region_count() == 1 {
        return shrink(graph, center, 1).0;
    }
    let (mut steps, flooded) = shrink(graph, center, Regions::CAPACITY);
    let center_color = steps.last().map_or(graph.colors()[center], |step| step.color);
    let mut position = Position::new(graph, &flooded, center, center_color);
    while let Some((place, color)) = position.best_move() {
        steps.push(Step { region: position.regions[place], color: color as u8 });
        position.play(place, color);
    }
    steps
}

/// Recolors `center` to join the most regions, until at most `max_left` remain. Also returns which it joined.
fn shrink(graph: &RegionGraph, center: usize, max_left: usize) -> (Vec<Step>, Vec<bool>) {
    let (mut reached, mut flooded) = (vec![false; graph.region_count()], vec![false; graph.region_count()]);
    let (mut steps, mut left) = (Vec::new(), graph.region_count());
    let mut beside = vec![Vec::new(); graph.color_count()];
    let mut joining = vec![center];
    reached[center] = true;
    flooded[center] = true;
    while left > max_left {
        for &neighbor in joining.drain(..).flat_map(|region| graph.neighbors(region)) {
            if !std::mem::replace(&mut reached[neighbor as usize], true) {
                beside[usize::from(graph.colors()[neighbor as usize])].push(neighbor as usize);
            }
        }
        let color = (0..beside.len()).max_by_key(|&color| beside[color].len()).unwrap_or_default();
        std::mem::swap(&mut joining, &mut beside[color]);
        joining.iter().for_each(|&region| flooded[region] = true);
        left -= joining.len();
        steps.push(Step { region: center as u32, color: color as u8 });
    }
    (steps, flooded)
}

/// A game under way. Each region of the game has a place in the lists.
struct Position {
    /// One region of the graph that lies in each.
    regions: Vec<u32>,
    colors: Vec<usize>,
    neighbors: Vec<Regions>,
    /// The places of each color.
    members: Vec<Regions>,
    remaining: Regions,
}

impl Position {
    /// The graph with the `flooded` regions joined to `center`.
    fn new(graph: &RegionGraph, flooded: &[bool], center: usize, center_color: u8) -> Self {
        let (mut regions, mut colors) = (vec![center as u32], vec![usize::from(center_color)]);
        let mut places = vec![0u8; flooded.len()];
        for region in (0..flooded.len()).filter(|&region| !flooded[region]) {
            places[region] = regions.len() as u8;
            regions.push(region as u32);
            colors.push(usize::from(graph.colors()[region]));
        }
        let mut neighbors = vec![Regions::EMPTY; regions.len()];
        for (place, &region) in regions.iter().enumerate().skip(1) {
            for &neighbor in graph.neighbors(region as usize) {
                let other = usize::from(places[neighbor as usize]);
                neighbors[place].insert(other);
                neighbors[other].insert(place);
            }
        }
        let mut members = vec![Regions::EMPTY; graph.color_count()];
        colors.iter().enumerate().for_each(|(place, &color)| members[color].insert(place));
        Self { remaining: (0..regions.len()).collect(), regions, colors, neighbors, members }
    }

    /// The place to touch and its new color, unless the game is won.
    fn best_move(&self) -> Option<(usize, usize)> {
        let moves = self.remaining.iter().flat_map(|place| self.neighbors[place].iter().map(move |next| (place, next)));
        let rank = |&(place, color): &(usize, usize)| {
            let joined = self.neighbors[place] & self.members[color];
            let removes_a_color = self.members[self.colors[place]] == Regions::of(place);
            let joins_a_whole_color = joined == self.members[color];
            (removes_a_color, joins_a_whole_color, joined.len(), self.neighbors[place].len(), Reverse(place))
        };
        moves.map(|(place, next)| (place, self.colors[next])).max_by_key(rank)
    }

    fn play(&mut self, place: usize, color: usize) {
        let joined = self.neighbors[place] & self.members[color];
        let around = joined.iter().fold(self.neighbors[place], |around, other| around | self.neighbors[other]);
        self.neighbors[place] = around - joined - Regions::of(place);
        for other in self.neighbors[place].iter() {
            self.neighbors[other] = (self.neighbors[other] - joined) | Regions::of(place);
        }
        let old_color = std::mem::replace(&mut self.colors[place], color);
        self.members[old_color] = self.members[old_color] - Regions::of(place);
        self.members[color] = (self.members[color] - joined) | Regions::of(place);
        self.remaining = self.remaining - joined;
    }
}

//! Tells the regions that a player has flooded from those that were dealt by chance.

use floodq_common::{Lattice, Start};

use super::thresholds::{
    FLOOD_LEAD, FLOOD_SURPRISE, MANY_REGIONS, MAX_FLOODS, PRIOR_PAIRS, STRAY_FLOOD_SURPRISE, VAST_LEAD, VAST_SHARE,
    YOUNG_FLOOD_SURPRISE,
};
use crate::candidate::Candidate;
use crate::point::Point;
use crate::stats;

/// Where games start, in the order in which a flood is named after them.
const STARTS: [Start; 5] = [Start::TopLeft, Start::BottomLeft, Start::TopRight, Start::BottomRight, Start::Center];

/// The regions of a board, largest first.
pub struct Regions<'a> {
    candidate: &'a Candidate,
    regions: Vec<Vec<usize>>,
    /// The cell at each of [`STARTS`], or the nearest that is not blank.
    starts: [usize; 5],
}

/// A region in which a game seems to have started.
#[derive(Clone, Copy)]
pub struct Flood {
    pub cell: usize,
    /// The corner or the center, if it holds one. That is then its `cell`.
    pub place: Option<Start>,
}

impl<'a> Regions<'a> {
    pub fn new(candidate: &'a Candidate) -> Self {
        let (grid, mut regions) = (&candidate.grid, candidate.regions());
        regions.sort_by_key(|region| std::cmp::Reverse(region.len()));
        let nearest = |start: Start| {
            let goal = start.cell(grid.size.rows, grid.size.cols);
            let goal = Point::new(goal.col as f32, goal.row as f32);
            let cells = candidate.colored_cells().map(|(cell, _)| cell);
            stats::best(cells, |cell| -goal.distance(Point::new(cell.col as f32, cell.row as f32)))
        };
        Self { candidate, regions, starts: STARTS.map(|start| nearest(start).map_or(0, |cell| grid.index(cell))) }
    }

    /// The region that holds `cell`, named after a corner or the center if it can be.
    pub fn flood_at(&self, cell: usize) -> Flood {
        let region = self.region_of(cell);
        let named = STARTS.into_iter().zip(self.starts).find(|(_, start)| region.contains(start));
        named.map_or(Flood { cell, place: None }, |(place, cell)| Flood { cell, place: Some(place) })
    }

    /// The cells of the region at a corner or the center.
    pub fn at(&self, start: Start) -> &[usize] {
        STARTS.iter().position(|&own| own == start).map_or(&[], |index| self.region_of(self.starts[index]))
    }

    /// The regions that are too large to be chance.
    pub fn floods(&self) -> Vec<Flood> {
        let are_floods = |&count: &usize| {
            let (floods, rest) = self.regions.split_at(count);
            let excess = |region: &Vec<usize>| {
                let has_place = self.flood_at(region[0]).place.is_some();
                self.surprise(region.len(), rest) - if has_place { FLOOD_SURPRISE } else { STRAY_FLOOD_SURPRISE }
            };
            // Several floods vouch for each other, if even the smallest is unlikely.
            let smallest = floods[count - 1].len();
            smallest as f32 >= FLOOD_LEAD * rest[0].len() as f32
                && self.surprise(smallest, rest) > FLOOD_SURPRISE
                && floods.iter().map(excess).sum::<f32>() > 0.0
        };
        let count = (1..self.regions.len().min(MAX_FLOODS + 1)).rev().find(are_floods).unwrap_or(0);
        self.regions[..count].iter().map(|region| self.flood_at(region[0])).collect()
    }

    /// The largest region, if it lies in another corner than the top left, and is unlikely but not plainly a flood.
    pub fn young_flood(&self) -> Option<Flood> {
        let (largest, rest) = self.regions.split_first()?;
        let (flood, surprise) = (self.flood_at(largest[0]), self.surprise(largest.len(), rest));
        let is_in_corner = matches!(flood.place, Some(Start::BottomLeft | Start::TopRight | Start::BottomRight));
        let leads = largest.len() > 2 * self.at(Start::TopLeft).len() && 2 * largest.len() > 3 * rest.first()?.len();
        (is_in_corner && leads && surprise > YOUNG_FLOOD_SURPRISE).then_some(flood)
    }

    /// The largest region, if it dwarfs many others and lies away from the top left. This needs no model of the deal, so it
    /// also holds where colors are dealt in clumps.
    pub fn vast_region(&self) -> Option<Flood> {
        let [largest, next, ..] = &self.regions[..] else { return None };
        let is_vast = self.regions.len() >= MANY_REGIONS
            && largest.len() as f32 >= VAST_SHARE * self.candidate.cells.len() as f32
            && largest.len() as f32 >= VAST_LEAD * next.len() as f32;
        Some(self.flood_at(largest[0])).filter(|flood| is_vast && flood.place != Some(Start::TopLeft))
    }

    /// The share of neighbors that are alike, outside the largest region.
    pub fn alike_share(&self) -> f32 {
        let (alike, pairs) = self.count_pairs(self.regions.iter().skip(1));
        alike / pairs.max(1.0)
    }

    /// How surprising it is that no two neighbors are alike outside the regions at `corners`. It is 0 if some are.
    pub fn unlike_surprise(&self, corners: [Start; 2]) -> f32 {
        let is_free = |region: &&Vec<usize>| corners.iter().all(|&corner| self.at(corner) != region.as_slice());
        let (alike, pairs) = self.count_pairs(self.regions.iter().filter(is_free));
        if alike > 0.0 { 0.0 } else { -pairs * (1.0 - 1.0 / self.candidate.colors.len().max(2) as f32).ln() }
    }

    fn region_of(&self, cell: usize) -> &[usize] {
        self.regions.iter().find(|region| region.contains(&cell)).map_or(&[], Vec::as_slice)
    }

    /// How many pairs of neighbors among `regions` are alike, and how many pairs there are.
    fn count_pairs<'r>(&self, regions: impl Iterator<Item = &'r Vec<usize>>) -> (f32, f32) {
        let mut colors = vec![None; self.candidate.cells.len()];
        for &cell in regions.flatten() {
            colors[cell] = self.candidate.cells[cell];
        }
        let (mut alike, mut pairs) = (0.0, 0.0);
        for cell in (0..colors.len()).filter(|&cell| colors[cell].is_some()) {
            for next in self.candidate.neighbors(cell).filter(|&next| next > cell && colors[next].is_some()) {
                alike += f32::from(colors[next] == colors[cell]);
                pairs += 1.0;
            }
        }
        (alike, pairs)
    }

    /// How surprising a region of so many `cells` is, on a board that is dealt as the `rest` is.
    ///
    /// Below the percolation threshold, the chance falls exponentially with the size. The rate is fitted to random
    /// boards of squares in 3 to 8 colors.
    fn surprise(&self, cells: usize, rest: &[Vec<usize>]) -> f32 {
        let threshold = if self.candidate.grid.lattice == Lattice::Squares { 0.593 } else { 0.5 };
        let (alike, pairs) = self.count_pairs(rest.iter());
        let chance = 1.0 / self.candidate.colors.len() as f32;
        let share = ((alike + PRIOR_PAIRS * chance) / (pairs + PRIOR_PAIRS)).max(chance);
        0.37 * (threshold / share).ln().max(0.0).powf(1.6) * cells as f32
    }
}

//! A position on a region graph of any size, as the player to move sees it.

use floodq_common::Puzzle;
use floodq_common::puzzle::RegionGraph;

use crate::DuelError;

/// The distance to a region that a player cannot reach.
pub const UNREACHED: u32 = u32::MAX;

/// In a region's flags, beside a bit for each player whose territory touches it.
const TAKEN: u8 = 4;

/// Each pair holds the player to move first.
#[derive(Clone, Debug)]
pub struct Position<'a> {
    pub graph: &'a RegionGraph,
    pub colors: [u8; 2],
    /// The free regions that touch each territory.
    pub frontiers: [Vec<u32>; 2],
    /// The mover's cells less the other's.
    pub lead: i32,
    /// 0 while the first player is to move, else 1.
    pub player: usize,
    flags: Vec<u8>,
}

impl<'a> Position<'a> {
    pub fn new(puzzle: &Puzzle, graph: &'a RegionGraph) -> Result<Self, DuelError> {
        let region = |turn| puzzle.opponent().and(puzzle.mover(turn)).and_then(|cell| graph.region_at(cell));
        let homes = [region(0).ok_or(DuelError::OnePlayer)?, region(1).ok_or(DuelError::OnePlayer)?];
        let mut position = Self {
            graph,
            colors: homes.map(|home| graph.colors()[home]),
            frontiers: Default::default(),
            lead: 0,
            player: 0,
            flags: vec![0; graph.region_count()],
        };
        for home in homes {
            position.take(&[home as u32]);
            position.end_turn();
        }
        Ok(position)
    }

    pub fn legal_colors(&self) -> impl Iterator<Item = u8> + use<> {
        let held = self.colors;
        (0..self.graph.color_count() as u8).filter(move |color| !held.contains(color))
    }

    /// Whether no free region touches a territory, or no color is left to play.
    pub fn is_over(&self) -> bool {
        self.frontiers.iter().all(Vec::is_empty) || self.legal_colors().next().is_none()
    }

    pub fn size(&self, region: usize) -> i32 {
        self.graph.sizes()[region] as i32
    }

    /// The cells that each color would take in.
    pub fn gains(&self) -> Vec<i32> {
        let mut gains = vec![0; self.graph.color_count()];
        for &region in &self.frontiers[0] {
            gains[usize::from(self.graph.colors()[region as usize])] += self.size(region as usize);
        }
        gains
    }

    /// Plays `color`, and tells whether it took anything.
    pub fn play(&mut self, color: u8) -> bool {
        let has_color = |region: &u32| self.graph.colors()[*region as usize] == color;
        let taken: Vec<u32> = self.frontiers[0].iter().copied().filter(has_color).collect();
        self.take(&taken);
        self.colors[0] = color;
        self.end_turn();
        !taken.is_empty()
    }

    pub fn after(&self, color: u8) -> Self {
        let mut next = self.clone();
        next.play(color);
        next
    }

    fn take(&mut self, regions: &[u32]) {
        let touched = 1 << self.player;
        for &region in regions {
            self.flags[region as usize] |= TAKEN;
            self.lead += self.size(region as usize);
            for &next in self.graph.neighbors(region as usize) {
                if self.flags[next as usize] & (touched | TAKEN) == 0 {
                    self.flags[next as usize] |= touched;
                    self.frontiers[0].push(next);
                }
            }
        }
        if !regions.is_empty() {
            for frontier in &mut self.frontiers {
                frontier.retain(|&region| self.flags[region as usize] & TAKEN == 0);
            }
        }
    }

    fn end_turn(&mut self) {
        self.colors.swap(0, 1);
        self.frontiers.swap(0, 1);
        self.lead = -self.lead;
        self.player ^= 1;
    }

    /// For each player, the free regions that lie between its territory and each region.
    pub fn distances(&self) -> [Vec<u32>; 2] {
        let mut queue = Vec::with_capacity(self.flags.len());
        self.frontiers.each_ref().map(|frontier| {
            let mut distances = vec![UNREACHED; self.flags.len()];
            queue.clear();
            queue.extend_from_slice(frontier);
            for &region in frontier {
                distances[region as usize] = 0;
            }
            let mut done = 0;
            while let Some(&region) = queue.get(done) {
                done += 1;
                for &next in self.graph.neighbors(region as usize) {
                    if distances[next as usize] == UNREACHED && self.flags[next as usize] & TAKEN == 0 {
                        distances[next as usize] = distances[region as usize] + 1;
                        queue.push(next);
                    }
                }
            }
            distances
        })
    }

    /// Who can still get to each free region.
    pub fn reach(&self) -> Reach {
        let [own, other] = self.distances();
        let mut reach = Reach { secured: self.lead, ..Reach::default() };
        for region in 0..self.flags.len() {
            match (own[region] != UNREACHED, other[region] != UNREACHED) {
                (false, false) => continue,
                (true, false) => reach.secured += self.size(region),
                (false, true) => reach.secured -= self.size(region),
                (true, true) => {
                    reach.stake += self.size(region);
                    reach.contested.push(region as u32);
                    continue;
                }
            }
            reach.pockets.push(region as u32);
        }
        reach
    }
}

/// The free regions by who can get to them. With three colors or more, nobody can keep a player from its pockets.
#[derive(Debug, Default)]
pub struct Reach {
    /// The regions that both players can reach.
    pub contested: Vec<u32>,
    /// The regions that only one can.
    pub pockets: Vec<u32>,
    /// The mover's lead, counting each player's pockets as taken.
    pub secured: i32,
    /// The contested cells. The final lead differs from `secured` by no more than this.
    pub stake: i32,
}

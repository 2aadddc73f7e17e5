//! A reach: the flooded regions and their neighbors. It is all that matters of a game under way.

use crate::regions::Regions;

/// A set of regions, always with its finishing moves played.
#[derive(Clone)]
pub(crate) struct Reach<'a> {
    regions: &'a Regions<'a>,
    pub holds: Vec<bool>,
    /// The regions inside that may have a neighbor outside.
    border: Vec<usize>,
    /// How many regions of each color are outside.
    outside: Vec<usize>,
}

impl<'a> Reach<'a> {
    pub fn new(regions: &'a Regions<'a>, members: impl IntoIterator<Item = usize>) -> Self {
        let (holds, outside) = (vec![false; regions.count()], regions.counts.clone());
        let mut reach = Self { regions, holds, border: Vec::new(), outside };
        members.into_iter().for_each(|region| reach.insert(region));
        let Self { border, holds, .. } = &mut reach;
        border.retain(|&region| regions.neighbors[region].iter().any(|&next| !holds[next]));
        reach.play_finishing_moves();
        reach
    }

    pub fn is_whole(&self) -> bool {
        self.outside.iter().all(|&count| count == 0)
    }

    /// The reach after a paid move, unless `color` adds nothing.
    pub fn after(&self, color: usize) -> Option<Self> {
        let mut child = self.clone();
        child.play(1 << color).then(|| {
            child.play_finishing_moves();
            child
        })
    }

    /// The color-blind bound: whether `need` paid moves are needed even if each plays every color at once.
    pub fn needs_by_bound(&self, need: usize) -> bool {
        let mut reach = self.clone();
        for _ in 1..need {
            // A board is connected, so only an empty or a whole reach stops growing.
            if !reach.play(u64::MAX) {
                break;
            }
            reach.play_finishing_moves();
        }
        need == 0 || !reach.is_whole()
    }

    /// Plays each color that lies wholly inside, but for the target, whose last move must wait for the end.
    fn play_finishing_moves(&mut self) {
        let mut played = 0;
        loop {
            let inside = |&color: &usize| self.outside[color] == 0 && Some(color) != self.regions.target;
            let colors = (0..self.outside.len()).filter(inside).fold(0, |colors, color| colors | 1 << color);
            if colors == played {
                return;
            }
            self.play(colors);
            played = colors;
        }
    }

    /// Adds the neighbors of the regions inside that have one of `colors`, a bit each. Returns whether any was new.
    fn play(&mut self, colors: u64) -> bool {
        let (regions, before, mut kept) = (self.regions, self.border.len(), 0);
        for place in 0..before {
            let region = self.border[place];
            if colors >> regions.colors[region] & 1 == 1 {
                regions.neighbors[region].iter().for_each(|&next| self.insert(next));
            } else {
                self.border[kept] = region;
                kept += 1;
            }
        }
        let grew = self.border.len() > before;
        self.border.drain(kept..before);
        grew
    }

    fn insert(&mut self, region: usize) {
        if !self.holds[region] {
            self.holds[region] = true;
            self.outside[self.regions.colors[region]] -= 1;
            self.border.push(region);
        }
    }
}

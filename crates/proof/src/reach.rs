//! A reach: the flooded regions and their neighbors. It is all that matters of a game under way.

use crate::lanes::Lanes;
use crate::regions::Regions;

/// A set of regions in each lane, always with its finishing moves played.
#[derive(Clone)]
pub(crate) struct Reaches<'a> {
    regions: &'a Regions<'a>,
    /// The lanes that hold each region.
    pub holds: Vec<Lanes>,
    /// The lanes in use.
    used: Lanes,
    /// The regions that some lane holds, each with the lanes that may still lack a neighbor of it.
    border: Vec<(usize, Lanes)>,
    /// For each color, the lanes in which it has been finished.
    finished: Vec<Lanes>,
}

impl<'a> Reaches<'a> {
    pub fn new(regions: &'a Regions<'a>, holds: Vec<Lanes>, used: Lanes) -> Self {
        let held = (0..holds.len()).filter(|&region| !holds[region].is_empty());
        let border =
            held.map(|region| (region, used & !used.holding_all(&regions.neighbors[region], &holds))).collect();
        let mut reaches = Self { regions, holds, used, border, finished: vec![Lanes::NONE; regions.of_color.len()] };
        reaches.play_finishing_moves();
        reaches
    }

    /// The lanes that hold the whole board.
    pub fn whole(&self) -> Lanes {
        self.regions.of_color.iter().fold(self.used, |lanes, regions| lanes.holding_all(regions, &self.holds))
    }

    /// The reaches after a paid move, and the lanes in which `color` adds something.
    pub fn after(&self, color: usize) -> (Self, Lanes) {
        let mut children = self.clone();
        let grown = children.play(|other| if other == color { Lanes::ALL } else { Lanes::NONE });
        children.play_finishing_moves();
        (children, grown)
    }

    /// The color-blind bound: the lanes that need `need` paid moves even if each move plays every color at once.
    pub fn needing_by_bound(&self, need: usize) -> Lanes {
        let mut reaches = self.clone();
        for _ in 1..need {
            // A board is connected, so only an empty or a whole reach stops growing.
            if reaches.play(|_| Lanes::ALL).is_empty() {
                break;
            }
            reaches.play_finishing_moves();
        }
        if need == 0 { Lanes::ALL } else { !reaches.whole() }
    }

    /// Plays each color that lies wholly inside, but for the target, whose last move must wait for the end.
    fn play_finishing_moves(&mut self) {
        loop {
            let inside = |(color, regions): (usize, &Vec<usize>)| match self.regions.target == Some(color) {
                true => Lanes::NONE,
                false => self.used.holding_all(regions, &self.holds),
            };
            let finished: Vec<Lanes> = self.regions.of_color.iter().enumerate().map(inside).collect();
            if finished == self.finished {
                return;
            }
            self.play(|color| finished[color]);
            self.finished = finished;
        }
    }

    /// Adds the neighbors of the regions inside, in the lanes that `playing` gives for their color.
    ///
    /// Returns the lanes that grew.
    fn play(&mut self, playing: impl Fn(usize) -> Lanes) -> Lanes {
        // All that floods is noted first, so that a region which this move adds is not also flooded by it.
        let mut flooding = Vec::with_capacity(self.border.len());
        self.border.retain_mut(|(region, open)| {
            let lanes = self.holds[*region] & *open & playing(self.regions.colors[*region]);
            if !lanes.is_empty() {
                flooding.push((*region, lanes));
            }
            *open = *open & !lanes;
            !open.is_empty()
        });
        let mut grown = Lanes::NONE;
        for (region, lanes) in flooding {
            for &next in &self.regions.neighbors[region] {
                if self.holds[next].is_empty() {
                    self.border.push((next, self.used));
                }
                grown = grown | lanes & !self.holds[next];
                self.holds[next] = self.holds[next] | lanes;
            }
        }
        grown
    }
}

//! One game in play, as its reach set: the flooded regions and their neighbors. A whole game takes linear time.

use floodq_common::limits::MAX_COLORS;
use floodq_common::puzzle::RegionGraph;

use crate::vector::Bits;

const UNREACHED: u32 = u32::MAX;
const END: u32 = u32::MAX - 1;

#[derive(Clone)]
pub(super) struct Flood<'a> {
    graph: &'a RegionGraph,
    /// The regions that wait beside the flood form one linked list a color.
    next: Vec<u32>,
    /// Room for the regions that one move brings within reach.
    fresh: Vec<u32>,
    first: [u32; MAX_COLORS],
    cells_beside: [u32; MAX_COLORS],
    unreached: [u32; MAX_COLORS],
    /// The colors that wait beside the flood, a bit each.
    playable: u64,
    /// The colors that have no region out of reach.
    complete: u64,
    /// The bit of the color that the game must end in, if there is one. That color has no finishing move.
    target: u64,
    /// The bit of the color of the flood.
    color: u64,
    out_of_reach: usize,
    moves: Vec<u8>,
}

impl<'a> Flood<'a> {
    pub fn new(graph: &'a RegionGraph, start: usize) -> Self {
        let mut flood = Self {
            graph,
            next: vec![UNREACHED; graph.region_count()],
            fresh: vec![0; graph.region_count()],
            first: [END; MAX_COLORS],
            cells_beside: [0; MAX_COLORS],
            unreached: [0; MAX_COLORS],
            playable: 0,
            complete: 0,
            target: graph.target().map_or(0, |color| 1 << color),
            color: 1 << graph.colors()[start],
            out_of_reach: graph.region_count() - 1,
            moves: Vec::new(),
        };
        graph.colors().iter().for_each(|&color| flood.unreached[usize::from(color)] += 1);
        flood.unreached[usize::from(graph.colors()[start])] -= 1;
        flood.next[start] = END;
        flood.spread(start as u32);
        flood
    }

    /// The position after the colors `played`, which do not count among its moves.
    pub fn after(graph: &'a RegionGraph, start: usize, played: &[u8]) -> Self {
        let mut flood = Self::new(graph, start);
        played.iter().for_each(|&color| flood.play(color));
        flood.color = played.last().map_or(flood.color, |color| 1 << color);
        flood.moves.clear();
        flood
    }

    /// The moves so far, one finishing move for each color that is not flooded yet, and the last move to the target.
    pub fn unpaid_moves(&self) -> usize {
        let is_left = |&color: &usize| match self.target >> color & 1 {
            0 => self.unreached[color] > 0 || self.playable >> color & 1 == 1,
            _ => self.playable != 0 || self.color != self.target,
        };
        self.moves.len() + (0..self.graph.color_count()).filter(is_left).count()
    }

    /// Whether no move is left to play, but perhaps the last one to the target.
    pub fn is_won(&self) -> bool {
        self.playable & !self.target == 0 && self.out_of_reach == 0
    }

    pub fn reaches(&self, region: usize) -> bool {
        self.next[region] != UNREACHED
    }

    /// The colors that would flood something.
    pub fn playable(&self) -> impl Iterator<Item = u8> + use<> {
        Bits(self.playable).map(|color| color as u8)
    }

    pub fn cells_beside(&self, color: u8) -> u32 {
        self.cells_beside[usize::from(color)]
    }

    pub fn moves(&self) -> &[u8] {
        &self.moves
    }

    /// The moves of a game that is won, with the last one to the target.
    pub fn into_moves(mut self) -> Vec<u8> {
        self.moves.extend(self.graph.target().filter(|_| self.color != self.target));
        self.moves
    }

    /// Plays `color`, unless that would flood nothing.
    pub fn play(&mut self, color: u8) {
        let list = self.take(usize::from(color));
        if list != END {
            self.moves.reserve(MAX_COLORS.saturating_sub(self.moves.len()));
            self.moves.push(color);
            self.color = 1 << color;
            self.spread(list);
        }
    }

    /// Plays every color that lies wholly within reach. It needs one more move anyway, and earlier is never worse.
    pub fn finish_colors(&mut self) {
        while let Some(color) = Bits(self.playable & self.complete & !self.target).next() {
            self.play(color as u8);
        }
    }

    /// Plays `color`, and then the finishing moves that follow.
    pub fn pay(&mut self, color: u8) {
        self.play(color);
        self.finish_colors();
    }

    /// The paid moves left if each could play every color at once. A larger reach is never worse, so this is a bound.
    pub fn color_blind_bound(mut self) -> usize {
        let (mut steps, mut lists) = (0, [END; MAX_COLORS]);
        self.finish_colors();
        while !self.is_won() {
            let colors = self.playable;
            Bits(colors).for_each(|color| lists[color] = self.take(color));
            Bits(colors).for_each(|color| self.spread(lists[color]));
            self.finish_colors();
            steps += 1;
        }
        steps
    }

    fn take(&mut self, color: usize) -> u32 {
        self.playable &= !(1 << color);
        self.cells_beside[color] = 0;
        std::mem::replace(&mut self.first[color], END)
    }

    /// Floods the regions of a list, which brings their neighbors within reach.
    fn spread(&mut self, mut list: u32) {
        let (graph, mut found) = (self.graph, 0);
        while list != END {
            for &neighbor in graph.neighbors(list as usize) {
                // Written whether or not the neighbor is new, because a branch here would often be mispredicted.
                let next = &mut self.next[neighbor as usize];
                self.fresh[found] = neighbor;
                found += usize::from(*next == UNREACHED);
                *next = END.min(*next);
            }
            list = self.next[list as usize];
        }
        self.out_of_reach -= found;
        for &region in &self.fresh[..found] {
            let color = usize::from(graph.colors()[region as usize]) % MAX_COLORS;
            self.next[region as usize] = std::mem::replace(&mut self.first[color], region);
            self.cells_beside[color] += graph.sizes()[region as usize];
            self.unreached[color] -= 1;
            self.playable |= 1 << color;
            self.complete |= u64::from(self.unreached[color] == 0) << color;
        }
    }
}

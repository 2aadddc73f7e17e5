//! The rules on bit sets, for the free regions that a player can still reach.

use super::set::Set;
use crate::position::{Position, Reach};
use crate::tuning::{DENIAL_WEIGHT, NEARNESS_WEIGHTS, SECURED_WEIGHT};

/// A position as the player to move sees it. Each pair holds that player first.
#[derive(Clone, Copy, Debug)]
pub struct State<const W: usize> {
    pub free: Set<W>,
    /// The free regions that both players can reach.
    pub contested: Set<W>,
    /// The regions that were contested when the search began, and that each player has since taken or cut off.
    pub won: [Set<W>; 2],
    /// The free regions that touch each territory.
    pub frontiers: [Set<W>; 2],
    pub colors: [u8; 2],
    /// Whether the mover is the one who moves second in the search.
    pub player: bool,
    /// The mover's cells less the other's.
    pub lead: i32,
    /// The same, counting each player's pockets as taken.
    pub secured: i32,
    /// The contested cells.
    pub stake: i32,
}

/// What does not change during a search.
pub struct Arena<const W: usize> {
    /// For each byte of a set and each value of it, the regions that touch those eight.
    neighbors: Vec<[[Set<W>; 256]; 8]>,
    pub of_color: Vec<Set<W>>,
    /// For each bit of a region's size less one, the regions that have it set. Filler's regions are single cells.
    size_bits: Vec<Set<W>>,
    pub root: State<W>,
}

impl<const W: usize> Arena<W> {
    pub fn new(position: &Position<'_>, reach: &Reach) -> Self {
        let graph = position.graph;
        let regions = [&reach.contested[..], &reach.pockets[..]].concat();
        let mut numbers = vec![None; graph.region_count()];
        for (number, &region) in regions.iter().enumerate() {
            numbers[region as usize] = Some(number);
        }
        let set_of = |members: &[u32]| {
            let mut set = Set::EMPTY;
            members.iter().filter_map(|&region| numbers[region as usize]).for_each(|number| set.insert(number));
            set
        };

        let mut neighbors = vec![[[Set::EMPTY; 256]; 8]; W];
        let mut of_color = vec![Set::EMPTY; graph.color_count()];
        let mut size_bits = Vec::new();
        for (number, &region) in regions.iter().enumerate() {
            let around = set_of(graph.neighbors(region as usize));
            let by_byte = &mut neighbors[number / 64][number / 8 % 8];
            let bit = 1 << (number % 8);
            for lower_bits in 0..bit {
                by_byte[bit | lower_bits] = by_byte[lower_bits] | around;
            }
            of_color[usize::from(graph.colors()[region as usize])].insert(number);
            let extra = graph.sizes()[region as usize] - 1;
            for place in (0..u32::BITS as usize).filter(|place| extra >> place & 1 == 1) {
                size_bits.resize(size_bits.len().max(place + 1), Set::EMPTY);
                size_bits[place].insert(number);
            }
        }
        let root = State {
            free: set_of(&regions),
            won: [Set::EMPTY; 2],
            contested: set_of(&reach.contested),
            frontiers: position.frontiers.each_ref().map(|frontier| set_of(frontier)),
            colors: position.colors,
            player: false,
            lead: position.lead,
            secured: reach.secured,
            stake: reach.stake,
        };
        Self { neighbors, of_color, size_bits, root }
    }

    /// The regions that touch any of `set`.
    #[inline(always)]
    fn around(&self, set: Set<W>) -> Set<W> {
        let mut around = Set::EMPTY;
        for (word, tables) in set.0.into_iter().zip(&self.neighbors[..W]) {
            if W == 1 || word != 0 {
                for (byte, table) in word.to_le_bytes().into_iter().zip(tables) {
                    around = around | table[usize::from(byte)];
                }
            }
        }
        around
    }

    #[inline(always)]
    fn cells(&self, set: Set<W>) -> i32 {
        let extra: i32 = self.size_bits.iter().enumerate().map(|(place, &bit)| (set & bit).count() << place).sum();
        set.count() + extra
    }

    /// The position after `color`, as the other player sees it.
    #[inline(always)]
    pub fn play(&self, state: &State<W>, color: u8) -> State<W> {
        let [mut own, other] = state.frontiers;
        let State { mut contested, mut lead, mut stake, .. } = *state;
        let taken = own & self.of_color[usize::from(color)];
        let free = state.free - taken;
        if !taken.is_empty() {
            own = own | self.around(taken);
            lead += self.cells(taken);
            // The mover still reaches all that it did, so whatever the other player no longer reaches is the mover's.
            let open = contested - taken;
            contested = other & open;
            loop {
                let wider = (contested | self.around(contested)) & open;
                if wider == open || wider == contested {
                    contested = wider;
                    break;
                }
                contested = wider;
            }
            stake = self.cells(contested);
        }
        State {
            free,
            contested,
            won: [state.won[1], state.won[0] | (state.contested - contested)],
            frontiers: [other & free, own & free],
            colors: [state.colors[1], color],
            player: !state.player,
            lead: -lead,
            secured: -(state.secured + state.stake - stake),
            stake,
        }
    }

    /// How good `state` looks for its mover, to order the moves: what each player has, and has near.
    #[inline(always)]
    pub fn promise(&self, state: &State<W>) -> i32 {
        let [mut own, mut other] = state.frontiers.map(|frontier| frontier & state.contested);
        let is_denied = !(own & self.of_color[usize::from(state.colors[1])]).is_empty();
        let mut promise = SECURED_WEIGHT * state.secured - DENIAL_WEIGHT * i32::from(is_denied);
        for (steps, weight) in NEARNESS_WEIGHTS.into_iter().enumerate() {
            if steps > 0 {
                own = (own | self.around(own)) & state.contested;
                other = (other | self.around(other)) & state.contested;
            }
            promise += weight * (self.cells(own) - self.cells(other));
        }
        promise
    }
}

//! Recent verdicts, which also decide every position that is at least as good for the winner.
//!
//! More territory is never worse while the colors are the same. So once a capture is refuted, most of what follows a
//! pass in its place is refuted too. The transposition table cannot see that, since it knows only equal positions.

use super::arena::State;
use super::set::Set;
use crate::tuning::RECENT_VERDICTS;

/// One of the two players of a state.
#[derive(Clone, Copy)]
pub enum Side {
    Mover,
    Other,
}

/// The latest verdicts for one winner, one player to move and one pair of colors.
#[derive(Clone, Default)]
struct Recent<const W: usize> {
    /// The regions that the winner and the loser had secured.
    positions: Vec<[Set<W>; 2]>,
    /// The least that the winner then ends ahead.
    leads: Vec<i32>,
    /// Where the next verdict goes, in place of the oldest.
    next: usize,
}

pub struct Dominance<const W: usize> {
    lists: Vec<Recent<W>>,
    colors: usize,
    capacity: usize,
}

impl<const W: usize> Dominance<W> {
    pub fn new(colors: usize, memory: usize) -> Self {
        let lists = vec![Recent::default(); 4 * colors * colors];
        let capacity = (memory / lists.len() / size_of::<([Set<W>; 2], i32)>()).clamp(1, RECENT_VERDICTS);
        Self { lists, colors, capacity }
    }

    #[inline(always)]
    fn place(&self, state: &State<W>, winner: Side) -> (usize, [Set<W>; 2]) {
        let colors = usize::from(state.colors[0]) * self.colors + usize::from(state.colors[1]);
        let winner = winner as usize;
        (4 * colors + 2 * usize::from(state.player) + winner, [state.won[winner], state.won[1 - winner]])
    }

    /// Notes that `winner` ends at least `lead` ahead.
    pub fn record(&mut self, state: &State<W>, winner: Side, lead: i32) {
        let (place, position) = self.place(state, winner);
        let list = &mut self.lists[place];
        if list.positions.len() < self.capacity {
            list.positions.push(position);
            list.leads.push(lead);
        } else {
            list.positions[list.next] = position;
            list.leads[list.next] = lead;
            list.next = (list.next + 1) % self.capacity;
        }
    }

    /// A lead of at least `goal` that `winner` is sure of, since it has won with no more against no less.
    #[inline(always)]
    pub fn lead(&self, state: &State<W>, winner: Side, goal: i32) -> Option<i32> {
        let (place, [own, other]) = self.place(state, winner);
        let list = &self.lists[place];
        let is_no_better = |&[won, lost]: &[Set<W>; 2]| ((won - own) | (other - lost)).is_empty();
        let mut verdicts = list.positions.iter().zip(&list.leads);
        verdicts.find(|&(position, &lead)| is_no_better(position) && lead >= goal).map(|(_, &lead)| lead)
    }
}

//! Null-window alpha-beta, fail-soft, with enhanced transposition cutoffs and exact treatment of endless play.

use super::arena::{Arena, State};
use super::dominance::{Dominance, Side};
use super::table::{Bounds, Key, Table};
use super::{Prover, Work};
use crate::budget::Budget;
use crate::position::{Position, Reach};

/// The budget is checked once in this many states.
const CHECK_INTERVAL: u64 = 512;
/// A longer game is given up as if the budget were spent, so that it cannot overflow the stack.
const MAX_TURNS: usize = 300;
/// In a key, any color that no contested region has. All such colors play alike.
const IDLE_COLOR: u8 = u8::MAX;
const UNKNOWN: i32 = i32::MAX / 2;

/// What a verdict rests on, from the firmest to the least firm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Basis {
    /// The contest ends in every line of the proof, so the verdict holds whatever the pockets are like.
    Contest,
    /// Some line goes on forever and is scored as it stands, so it matters which pockets have been taken.
    Standoff,
    /// It assumes that a position met twice is a standoff, which is still to be confirmed.
    Assumption,
}

/// A lower bound on the mover's final lead if it reaches the goal, and otherwise an upper bound.
#[derive(Clone, Copy, Debug)]
struct Verdict {
    lead: i32,
    basis: Basis,
}

/// A position met since the last capture. Such positions differ only in their colors and in who is to move.
#[derive(Clone, Copy)]
struct Visit {
    colors: [u8; 2],
    /// Whether the mover has reached its goal as things stand. That is true of just one player, so it tells the turn.
    is_content: bool,
    verdict: Option<Verdict>,
}

pub struct Search<const W: usize> {
    arena: Arena<W>,
    /// Verdicts on the contested regions alone, counted from `secured`.
    contests: Table<W>,
    /// Verdicts that rest on a standoff, on all free regions, counted from `lead`.
    standoffs: Table<W>,
    dominance: Dominance<W>,
    /// A stack of the moves still to try in each open position, each with how good it looks for the other player.
    children: Vec<(i32, State<W>)>,
    visits: Vec<Visit>,
    turns: usize,
    max_expanded: u64,
    work: Work,
}

impl<const W: usize> Prover for Search<W> {
    fn bound(&mut self, line: &[u8], goal: i32, budget: Budget<'_>) -> Option<i32> {
        let state = line.iter().fold(self.arena.root, |state, &color| self.arena.play(&state, color));
        self.children.clear();
        self.visits.clear();
        self.turns = 0;
        self.max_expanded = self.work.expanded.saturating_add(budget.states);
        let searched = || self.decide(&state, 1 - goal, &budget).map(|verdict| verdict.lead);
        bound_by_reach(&state, 1 - goal).or_else(searched).map(|lead| -lead)
    }

    fn work(&self) -> Work {
        self.work
    }
}

impl<const W: usize> Search<W> {
    pub fn new(position: &Position<'_>, reach: &Reach, memory: usize) -> Self {
        Self {
            arena: Arena::new(position, reach),
            contests: Table::new(memory / 4 * 3),
            dominance: Dominance::new(position.graph.color_count(), memory / 8),
            standoffs: Table::new(memory / 8),
            children: Vec::new(),
            visits: Vec::new(),
            turns: 0,
            max_expanded: 0,
            work: Work::default(),
        }
    }

    /// Whether the mover can end `goal` ahead, assuming nothing.
    ///
    /// Endless play suits the content player, so a position met again is first assumed to be that player's. If a round
    /// of the search settles no new position, the assumptions support each other, and the standoff is real.
    fn decide(&mut self, state: &State<W>, goal: i32, budget: &Budget<'_>) -> Option<Verdict> {
        let first = self.visits.len();
        loop {
            let settled = self.visits.len();
            let mut verdict = self.visit(state, goal, first, budget)?;
            if verdict.basis == Basis::Assumption {
                let round = self.visits.split_off(settled);
                self.visits.extend(round.into_iter().filter(|visit| visit.verdict.is_some()));
                if self.visits.len() > settled {
                    continue;
                }
                verdict.basis = Basis::Standoff;
                self.record(state, goal, verdict);
            }
            self.visits.truncate(first);
            return Some(verdict);
        }
    }

    /// As [`decide`](Self::decide), but it may rest on assumptions about the visits from `first` on.
    #[inline(always)]
    fn visit(&mut self, state: &State<W>, goal: i32, first: usize, budget: &Budget<'_>) -> Option<Verdict> {
        if let Some(lead) = self.recall(state, goal, Side::Mover) {
            return Some(Verdict { lead, basis: Basis::Contest });
        }
        if !self.standoffs.is_empty()
            && let Some(lead) = deciding(self.standoffs.get(&standoff_key(state)), state.lead, goal)
        {
            return Some(Verdict { lead, basis: Basis::Standoff });
        }
        let is_content = state.lead >= goal;
        let is_same = |visit: &&Visit| visit.colors == state.colors && visit.is_content == is_content;
        if let Some(visit) = self.visits[first..].iter().find(is_same) {
            let assumed = Verdict { lead: if is_content { goal } else { goal - 1 }, basis: Basis::Assumption };
            return Some(visit.verdict.unwrap_or(assumed));
        }

        let is_due = self.work.expanded.is_multiple_of(CHECK_INTERVAL);
        if self.work.expanded >= self.max_expanded || self.turns == MAX_TURNS || is_due && budget.is_spent() {
            return None;
        }
        self.work.expanded += 1;
        let (place, children) = (self.visits.len(), self.children.len());
        self.visits.push(Visit { colors: state.colors, is_content, verdict: None });
        self.turns += 1;
        let verdict = self.try_moves(state, goal, first, budget)?;
        self.turns -= 1;
        self.children.truncate(children);
        if verdict.basis != Basis::Assumption {
            self.visits[place].verdict = Some(verdict);
            self.record(state, goal, verdict);
        }
        Some(verdict)
    }

    fn try_moves(&mut self, state: &State<W>, goal: i32, first: usize, budget: &Budget<'_>) -> Option<Verdict> {
        let mut best = Verdict { lead: -UNKNOWN, basis: Basis::Contest };
        let start = self.children.len();
        // Reach and the table are asked about every move before any is searched.
        for color in (0..self.arena.of_color.len() as u8).filter(|color| !state.colors.contains(color)) {
            let child = self.arena.play(state, color);
            match bound_by_reach(&child, 1 - goal) {
                Some(lead) if -lead >= goal => return Some(Verdict { lead: -lead, basis: Basis::Contest }),
                Some(lead) => best.lead = best.lead.max(-lead),
                None => self.children.push((0, child)),
            }
        }
        let mut end = start;
        for place in start..self.children.len() {
            let child = self.children[place].1;
            match self.recall(&child, 1 - goal, Side::Other) {
                Some(lead) if -lead >= goal => return Some(Verdict { lead: -lead, basis: Basis::Contest }),
                Some(lead) => best.lead = best.lead.max(-lead),
                None => {
                    self.children[end].1 = child;
                    end += 1;
                }
            }
        }
        if end > start + 1 {
            for (promise, child) in &mut self.children[start..end] {
                *promise = self.arena.promise(child);
            }
            self.children[start..end].sort_unstable_by_key(|&(promise, _)| promise);
        }

        for place in start..end {
            let child = self.children[place].1;
            let reply = if child.free == state.free {
                self.visit(&child, 1 - goal, first, budget)?
            } else {
                self.decide(&child, 1 - goal, budget)?
            };
            if -reply.lead >= goal {
                return Some(Verdict { lead: -reply.lead, basis: reply.basis });
            }
            best = Verdict { lead: best.lead.max(-reply.lead), basis: best.basis.max(reply.basis) };
        }
        Some(best)
    }

    #[inline(always)]
    fn contest_key(&self, state: &State<W>) -> Key<W> {
        let is_idle = |color: u8| (self.arena.of_color[usize::from(color)] & state.contested).is_empty();
        Key {
            regions: state.contested,
            frontiers: state.frontiers.map(|frontier| frontier & state.contested),
            colors: state.colors.map(|color| if is_idle(color) { IDLE_COLOR } else { color }),
        }
    }

    /// What the table knows of `state`, or else whether a recent verdict shows that `winner` wins it.
    #[inline(always)]
    fn recall(&mut self, state: &State<W>, goal: i32, winner: Side) -> Option<i32> {
        let mut lead = deciding(self.contests.get(&self.contest_key(state)), state.secured, goal);
        if lead.is_none() {
            lead = match winner {
                Side::Mover => self.dominance.lead(state, winner, goal),
                Side::Other => self.dominance.lead(state, winner, 1 - goal).map(|lead| -lead),
            };
        }
        self.work.transpositions += u64::from(lead.is_some());
        lead
    }

    fn record(&mut self, state: &State<W>, goal: i32, verdict: Verdict) {
        let from = |base: i32| match verdict.lead >= goal {
            true => Bounds { least: verdict.lead - base, most: UNKNOWN },
            false => Bounds { least: -UNKNOWN, most: verdict.lead - base },
        };
        if verdict.basis == Basis::Standoff {
            return self.standoffs.record(standoff_key(state), from(state.lead));
        }
        self.contests.record(self.contest_key(state), from(state.secured));
        match verdict.lead >= goal {
            true => self.dominance.record(state, Side::Mover, verdict.lead),
            false => self.dominance.record(state, Side::Other, -verdict.lead),
        }
    }
}

fn standoff_key<const W: usize>(state: &State<W>) -> Key<W> {
    Key { regions: state.free, frontiers: state.frontiers, colors: state.colors }
}

/// At worst the mover gets none of the contested cells, and at best all.
#[inline(always)]
fn bound_by_reach<const W: usize>(state: &State<W>, goal: i32) -> Option<i32> {
    deciding(Some(Bounds { least: -state.stake, most: state.stake }), state.secured, goal)
}

/// The one of `bounds`, counted from `base`, that tells whether `goal` is reached.
#[inline(always)]
fn deciding(bounds: Option<Bounds>, base: i32, goal: i32) -> Option<i32> {
    let (least, most) = (base + bounds?.least, base + bounds?.most);
    if least >= goal { Some(least) } else { (most < goal).then_some(most) }
}

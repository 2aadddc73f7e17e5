//! The rules of the game on hundreds of states at once: one vector a region, and one lane a state.

use std::ops::Range;

use floodq_common::limits::MAX_COLORS;

use super::packed::PackedGraph;
use crate::vector::Vector;

pub(super) struct Batch<'a, V> {
    pub graph: &'a PackedGraph,
    /// The lanes that reach each region.
    pub reach: &'a mut [V],
    /// As long as `reach`, full before the window and empty past it.
    pub spare: &'a mut [V],
    /// For each color, the lanes that have played its finishing move or no longer matter.
    pub finished: &'a mut [V; MAX_COLORS],
    /// Every lane that matters reaches all regions before this window, and none past it.
    pub window: Range<usize>,
}

/// What following the color-blind bound found.
pub(super) struct Arrivals<V> {
    /// The lanes whose bound is within the limit.
    pub in_time: V,
    /// The lanes whose bound is odd.
    pub odd: V,
}

impl<V: Vector> Batch<'_, V> {
    /// Plays each color in the lanes that `plays` has for it. Returns the lanes whose reach grew.
    #[inline(always)]
    pub fn play(&mut self, plays: &[V; MAX_COLORS]) -> V {
        let graph = self.graph;
        let (reach, flooded) = (&mut *self.reach, &mut *self.spare);
        let sources = graph.behind(self.window.start)..self.window.end;
        let colors = &graph.color_of[sources.clone()];
        for ((flooded, &reach), &color) in flooded[sources.clone()].iter_mut().zip(&reach[sources]).zip(colors) {
            *flooded = reach & plays[usize::from(color) % MAX_COLORS];
        }
        self.window.end = graph.ahead(self.window.end);
        let mut grew = V::none();
        let near = graph.near.read(self.window.clone(), flooded);
        for (reach, (_, [a, b, c, d])) in reach[self.window.clone()].iter_mut().zip(near) {
            let gain = a | b | c | d;
            grew = grew | gain.minus(*reach);
            *reach = *reach | gain;
        }
        for (region, [_, a, b, c]) in graph.extras.read(graph.extras_of(&self.window), flooded) {
            let (gain, reach) = (a | b | c, &mut reach[region]);
            grew = grew | gain.minus(*reach);
            *reach = *reach | gain;
        }
        grew
    }

    /// Plays every finishing move that is due. Returns the lanes that have won or do not matter.
    #[inline(always)]
    pub fn finish_colors(&mut self) -> V {
        let graph = self.graph;
        let (reach, start) = (&mut *self.reach, self.window.start);
        loop {
            let (mut played, mut won) = (false, V::all());
            for (info, finished) in graph.colors.iter().zip(self.finished.iter_mut()) {
                if info.last >= self.window.end {
                    // Only the target may be left.
                    won = if info.last < graph.len() { V::none() } else { won };
                    break;
                }
                let mut due = V::all().minus(*finished);
                if !(due & reach[info.last]).any() {
                    won = won & *finished;
                    continue;
                }
                for (first, [a, b, c, d]) in graph.lists.read(info.members.clone(), reach) {
                    if first < start {
                        break;
                    }
                    due = due & a & b & c & d;
                }
                if due.any() {
                    graph.lists.set_lanes(info.around.clone(), start, reach, due);
                    self.window.end = self.window.end.max(graph.ahead(info.last + 1));
                    *finished = *finished | due;
                    played = true;
                }
                won = won & *finished;
            }
            if !played {
                return won;
            }
        }
    }

    /// Follows the color-blind bound of the `live` lanes for `limit` steps at most. `won` are those that need none.
    #[inline(always)]
    pub fn follow_bound(&mut self, live: V, won: V, limit: usize) -> Arrivals<V> {
        let (mut waiting, mut odd) = (live.minus(won), V::none());
        self.spare[self.graph.behind(self.window.start)..self.window.start].fill(V::all());
        for _ in 0..limit {
            if !waiting.any() {
                break;
            }
            odd = odd ^ waiting;
            self.play_every_color(waiting);
            waiting = waiting.minus(self.finish_colors());
        }
        Arrivals { in_time: live.minus(waiting), odd }
    }

    /// One step of the bound, short of its finishing moves. Some `waiting` lane must lack a region.
    #[inline(always)]
    pub fn play_every_color(&mut self, waiting: V) {
        let graph = self.graph;
        let (reach, next) = (&*self.reach, &mut *self.spare);
        while !waiting.minus(reach[self.window.start]).any() {
            next[self.window.start] = V::all();
            self.window.start += 1;
        }
        self.window.end = graph.ahead(self.window.end);
        let window = self.window.clone();
        let regions = reach[window.clone()].iter().zip(graph.near.read(window.clone(), reach));
        for (next, (&own, (_, [a, b, c, d]))) in next[window].iter_mut().zip(regions) {
            *next = own | a | b | c | d;
        }
        for (region, [_, a, b, c]) in graph.extras.read(graph.extras_of(&self.window), reach) {
            next[region] = next[region] | a | b | c;
        }
        std::mem::swap(&mut self.reach, &mut self.spare);
    }
}

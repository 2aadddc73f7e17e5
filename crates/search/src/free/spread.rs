//! A lower bound for a piece of any size, from how far the regions of each color are spread.
//!
//! Give each region its distance from some source. A blob that was made in `k` moves spans at most `2k + 1` distances, so
//! the regions that `t` moves have recolored lie in runs of `2k - 1` distances whose `k` add up to `t` at most. A color is
//! gone only once all its regions were recolored, and each color that is left then takes one more move, but for the last.

use floodq_common::puzzle::RegionGraph;

/// For each color, the moves that removing it takes at least.
pub(super) struct ColorSpread(Vec<usize>);

impl ColorSpread {
    pub fn new(graph: &RegionGraph) -> Self {
        Self(vec![0; graph.color_count()])
    }

    /// Draws the conclusions from each region's distance to one source.
    pub fn measure(&mut self, graph: &RegionGraph, distances: &[u32]) {
        let mut colors_at = vec![0u64; distances.iter().max().map_or(0, |&most| most as usize + 1)];
        for (&distance, &color) in distances.iter().zip(graph.colors()) {
            colors_at[distance as usize] |= 1 << color;
        }
        for (color, known) in self.0.iter_mut().enumerate() {
            // `moves` covers the distances so far. A run that begins at `d` and ends at `e` adds `(e - d) / 2 + 1`,
            // rounded up, so the best place to begin has the least `2 * moves - d`.
            let (mut moves, mut best_begin) = (0, 0);
            for (distance, colors) in (0i64..).zip(&colors_at) {
                best_begin = best_begin.min(2 * moves - distance);
                if colors >> color & 1 == 1 {
                    moves = (best_begin + distance + 3) / 2;
                }
            }
            *known = (moves as usize).max(*known);
        }
    }

    /// No solution is shorter.
    pub fn bound(&self) -> usize {
        let mut moves: Vec<usize> = self.0.iter().copied().filter(|&moves| moves > 0).collect();
        moves.sort_unstable();
        moves.pop();
        moves.iter().rev().enumerate().map(|(later_colors, moves)| moves + later_colors).max().unwrap_or(0)
    }
}

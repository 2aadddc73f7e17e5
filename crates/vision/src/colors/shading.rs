//! Merges colors that are one color under a gleam, a shadow or a texture.

use super::cell_color::CellColor;
use super::cluster::Clustering;
use super::lab::{self, contrast};
use super::thresholds::{SHADED, SURELY_SHADED, UNEVEN_CELL};
use crate::point::{self, Point};
use crate::stats;

/// Merges each small or outlying color into a near one of its hue. Returns the cells that this leaves in doubt.
///
/// Colors are dealt all over a board, and shading falls on one part of it. Flat cells have no shading, so their
/// colors are left alone.
pub fn merge(clustering: &mut Clustering, seen: &[CellColor], pixels: &[Vec<[u8; 3]>], places: &[Point]) -> Vec<usize> {
    let mut doubtful = Vec::new();
    loop {
        let colors = clustering.board_colors(seen);
        let members = |color: usize| {
            let labels = &clustering.labels;
            (0..seen.len()).filter(move |&index| labels[index] == color)
        };
        let is_shaded = |&(small, large, distance): &(usize, usize, f32)| {
            let sizes = [small, large].map(|color| clustering.clusters[color].cells);
            let lie_apart = || {
                let [[start, end], [from, to]] =
                    [small, large].map(|color| point::extremes(members(color).map(|index| places[index])));
                end.x < from.x || to.x < start.x || end.y < from.y || to.y < start.y
            };
            let unevenness = |index: usize| {
                let median = lab::to_rgb(seen[index].median);
                stats::quantile(pixels[index].iter().map(|pixel| contrast(pixel.map(f32::from), median)), 0.8)
            };
            distance < SHADED
                && sizes[0] <= sizes[1]
                && lab::have_one_hue(colors[small].shade.median, colors[large].shade.median)
                && (sizes[0] <= 2 || lie_apart())
                && stats::median(members(small).map(unevenness)) >= UNEVEN_CELL
        };
        let pairs = (0..colors.len())
            .flat_map(|small| (0..colors.len()).filter(move |&large| large != small).map(move |large| (small, large)));
        let pairs = pairs.map(|(small, large)| (small, large, colors[small].shade.distance(colors[large].shade)));
        let Some((small, large, distance)) = stats::best(pairs.filter(is_shaded), |pair| -pair.2) else {
            return doubtful;
        };
        doubtful.extend(members(small).filter(|_| distance > SURELY_SHADED));
        clustering.absorb(large, small);
    }
}

//! Colors that only a cell or two have. Most are another color under a highlight or a pointer.

use super::cell_color::CellColor;
use super::cluster::Clustering;
use super::lab::{self, contrast};
use super::thresholds::{
    ALONE, CLOSE_COLORS, COMMON, HIGHLIGHT, IMPROBABLE, MAX_TINT, MIXED_CELL, RARE, SHOWS_THROUGH, TINT_ERROR,
};
use crate::stats;

/// Gives each color of very few cells to the common color that it most likely is.
/// Returns the cells that this leaves in doubt.
pub fn merge(clustering: &mut Clustering, seen: &[CellColor], pixels: &[Vec<[u8; 3]>], is_paper: bool) -> Vec<usize> {
    let spread = clustering.spread();
    // The largest color may be a flooded region, which says nothing of how common the others should be.
    let largest = clustering.clusters.iter().map(|cluster| cluster.cells).max().unwrap_or(0);
    let mut sizes: Vec<_> = clustering.labels.iter().map(|&label| clustering.clusters[label].cells as f32).collect();
    sizes.retain(|&size| size < largest as f32 || 2 * largest <= seen.len());
    // In a game for two, the second largest is one too.
    let mut by_size: Vec<_> = clustering.clusters.iter().map(|cluster| cluster.cells).collect();
    by_size.sort_unstable_by(|one, other| other.cmp(one));
    let third = by_size.get(2).copied().filter(|_| by_size.len() > 4).unwrap_or(usize::MAX);
    let usual = third.min(stats::median(sizes) as usize);

    let mut doubtful = Vec::new();
    for rare in (0..clustering.clusters.len()).rev() {
        let own = clustering.clusters[rare];
        if own.cells > 2 + seen.len() / 100 {
            continue;
        }
        let members: Vec<_> = (0..seen.len()).filter(|&index| clustering.labels[index] == rare).collect();
        let mut common: Vec<_> = (clustering.clusters.iter().enumerate())
            .filter(|(_, cluster)| cluster.cells >= COMMON * own.cells)
            .map(|(label, cluster)| (label, cluster.shade.distance(own.shade)))
            .collect();
        common.sort_by(|one, other| one.1.total_cmp(&other.1));
        let Some(&(nearest, distance)) = common.first() else { continue };
        let alone = common.get(1).is_none_or(|second| distance < ALONE * second.1);
        let (colors, is_rare) = (clustering.board_colors(seen), usual >= RARE * own.cells);
        let showing = |&(label, _): &(usize, f32)| {
            let shade = lab::to_rgb(colors[label].shade.median);
            stats::share(&pixels[members[0]], |pixel| contrast(pixel.map(f32::from), shade) < SHOWS_THROUGH)
        };
        let highlighted =
            distance < HIGHLIGHT && lab::have_one_hue(colors[rare].shade.median, colors[nearest].shade.median);
        let noise = alone && distance < 4.0 + 3.0 * spread;
        let is_tint = |&&(label, distance): &&(usize, f32)| {
            distance < HIGHLIGHT && is_tint(colors[rare].shade, colors[label].shade)
        };
        let lit = common.iter().find(is_tint).map(|color| color.0).or((alone && highlighted).then_some(nearest));
        let is_mixed = common.iter().any(|color| showing(color) > MIXED_CELL);
        // Under text, a cell may show little of its color, but it shows no other.
        let least_showing = if showing(&(rare, 0.0)) < 0.25 { 0.05 } else { 0.3 };
        let target = match stats::best(common, showing).filter(|color| showing(color) > least_showing) {
            _ if noise => Some(nearest),
            // Kami highlights nothing, and its designs do have colors of a single cell.
            _ if is_paper && distance > 2.0 * CLOSE_COLORS && !is_mixed => continue,
            _ if is_rare && own.cells == 1 && lit.is_some() => lit,
            shows_through => shows_through.map(|(label, _)| label),
        };
        if !noise
            && (target.is_some() || usual >= IMPROBABLE * own.cells || (highlighted && distance < 2.0 * CLOSE_COLORS))
        {
            doubtful.extend(members);
        }
        if let Some(target) = target {
            clustering.absorb(target, rare);
        }
    }
    doubtful
}

/// Whether `shade` is `base` under a highlight.
pub fn is_tint(shade: CellColor, base: CellColor) -> bool {
    lab::tint_error(lab::to_rgb(shade.median), lab::to_rgb(base.median), MAX_TINT) < TINT_ERROR
}

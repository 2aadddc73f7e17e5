//! Colors that only a cell or two have. Most are another color under a highlight or a pointer.

use super::cell_color::CellColor;
use super::cluster::Clustering;
use super::lab::{self, contrast};
use super::thresholds::{CLOSE_COLORS, HIGHLIGHT};
use crate::stats;

/// Gives each color of very few cells to the common color that it most likely is.
/// Returns the cells that this leaves in doubt.
pub fn merge(clustering: &mut Clustering, seen: &[CellColor], pixels: &[Vec<[u8; 3]>], is_paper: bool) -> Vec<usize> {
    let spread = clustering.spread();
    // The largest color may be a flooded region, which says nothing of how common the others should be.
    let largest = clustering.clusters.iter().map(|cluster| cluster.cells).max().unwrap_or(0);
    let mut sizes: Vec<_> = clustering.labels.iter().map(|&label| clustering.clusters[label].cells as f32).collect();
    sizes.retain(|&size| size < largest as f32 || 2 * largest <= seen.len());
    let usual = stats::median(sizes) as usize;

    let mut doubtful = Vec::new();
    for rare in (0..clustering.clusters.len()).rev() {
        let own = clustering.clusters[rare];
        if own.cells > 2 + seen.len() / 100 {
            continue;
        }
        let members: Vec<_> = (0..seen.len()).filter(|&index| clustering.labels[index] == rare).collect();
        let mut common: Vec<_> = (clustering.clusters.iter().enumerate())
            .filter(|(_, cluster)| cluster.cells >= 4 * own.cells)
            .map(|(label, cluster)| (label, cluster.shade.distance(own.shade)))
            .collect();
        common.sort_by(|one, other| one.1.total_cmp(&other.1));
        let Some(&(nearest, distance)) = common.first() else { continue };
        let alone = common.get(1).is_none_or(|second| distance < 0.6 * second.1);
        let (colors, is_rare) = (clustering.board_colors(seen), usual >= 7 * own.cells);
        let showing = |&(label, _): &(usize, f32)| {
            let shade = lab::to_rgb(colors[label].shade.median);
            stats::share(&pixels[members[0]], |pixel| contrast(pixel.map(f32::from), shade) < 16.0)
        };
        let highlighted =
            distance < HIGHLIGHT && lab::have_one_hue(colors[rare].shade.median, colors[nearest].shade.median);
        let noise = alone && distance < 4.0 + 3.0 * spread;
        let is_tint = |&&(label, distance): &&(usize, f32)| {
            distance < HIGHLIGHT && is_tint(colors[rare].shade, colors[label].shade)
        };
        let lit = common.iter().find(is_tint).map(|color| color.0).or((alone && highlighted).then_some(nearest));
        let is_mixed = common.iter().any(|color| showing(color) > 0.15);
        // Under text, a cell may show little of its color, but it shows no other.
        let least_showing = if showing(&(rare, 0.0)) < 0.25 { 0.05 } else { 0.3 };
        let target = match stats::best(common, showing).filter(|color| showing(color) > least_showing) {
            _ if noise => Some(nearest),
            // Kami highlights nothing, and its designs do have colors of a single cell.
            _ if is_paper && distance > 2.0 * CLOSE_COLORS && !is_mixed => continue,
            _ if is_rare && own.cells == 1 && lit.is_some() => lit,
            shows_through => shows_through.map(|(label, _)| label),
        };
        if !noise && (target.is_some() || usual >= 10 * own.cells || (highlighted && distance < 2.0 * CLOSE_COLORS)) {
            doubtful.extend(members);
        }
        if let Some(target) = target {
            clustering.absorb(target, rare);
        }
    }
    doubtful
}

/// Whether `shade` is `base` mixed with some black or white.
pub fn is_tint(shade: CellColor, base: CellColor) -> bool {
    let [shade, base] = [shade, base].map(|shade| lab::to_rgb(shade.median));
    let mixed = |paint: f32, percent: u8| base.map(|value| value + (paint - value) * f32::from(percent) / 100.0);
    (1..=40).any(|percent| [0.0, 255.0].into_iter().any(|paint| contrast(mixed(paint, percent), shade) < 8.0))
}

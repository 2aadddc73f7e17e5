//! Colors that only a cell or two have. Most are another color under a highlight or a pointer.

use super::cluster::Clustering;
use super::color::contrast;
use super::sample::Shade;
use super::sight::{CLOSE_COLORS, HIGHLIGHT, colors};
use super::stats;

/// Gives each color of very few cells to the common color that it most likely is.
/// Returns the cells that this leaves in doubt.
pub fn settle(clustering: &mut Clustering, seen: &[Shade], pixels: &dyn Fn(usize) -> Vec<[u8; 3]>) -> Vec<usize> {
    let spread = clustering.spread();
    // The largest color may be a flooded region, which says nothing of how common the others should be.
    let largest = clustering.clusters.iter().map(|cluster| cluster.cells).max().unwrap_or(0);
    let mut sizes: Vec<_> = clustering.labels.iter().map(|&label| clustering.clusters[label].cells as f32).collect();
    sizes.retain(|&size| size < largest as f32 || 2 * largest <= seen.len());
    let usual = stats::median(sizes) as usize;

    let mut suspects = Vec::new();
    for stray in (0..clustering.clusters.len()).rev() {
        let own = clustering.clusters[stray];
        if own.cells > 2 + seen.len() / 100 {
            continue;
        }
        let members: Vec<_> = (0..seen.len()).filter(|&index| clustering.labels[index] == stray).collect();
        let mut common: Vec<_> = (clustering.clusters.iter().enumerate())
            .filter(|(_, cluster)| cluster.cells >= 4 * own.cells)
            .map(|(label, cluster)| (label, cluster.shade.distance(own.shade)))
            .collect();
        common.sort_by(|one, other| one.1.total_cmp(&other.1));
        let Some(&(nearest, distance)) = common.first() else { continue };
        let alone = common.get(1).is_none_or(|second| distance < 0.6 * second.1);
        let (colors, is_rare) = (colors(clustering, seen), usual >= 7 * own.cells);
        let showing = |&(label, _): &(usize, f32)| {
            let shade = colors[label].shade.median.to_bytes().map(f32::from);
            stats::share(pixels(members[0]), |pixel| contrast(pixel.map(f32::from), shade) < 16.0)
        };
        let highlighted = distance < HIGHLIGHT && colors[stray].shade.median.has_hue_of(colors[nearest].shade.median);
        let noise = alone && distance < 4.0 + 3.0 * spread;
        let is_tint = |&&(label, distance): &&(usize, f32)| {
            distance < HIGHLIGHT && is_tint(colors[stray].shade, colors[label].shade)
        };
        let lit = common.iter().find(is_tint).map(|color| color.0).or((alone && highlighted).then_some(nearest));
        let heir = match stats::best(common, showing).filter(|color| showing(color) > 0.3) {
            _ if noise => Some(nearest),
            _ if is_rare && own.cells == 1 && lit.is_some() => lit,
            shows_through => shows_through.map(|(label, _)| label),
        };
        if !noise && (heir.is_some() || usual >= 10 * own.cells || (highlighted && distance < 2.0 * CLOSE_COLORS)) {
            suspects.extend(members);
        }
        if let Some(heir) = heir {
            clustering.absorb(heir, stray);
        }
    }
    suspects
}

/// Whether `shade` is `base` mixed with some black or white.
fn is_tint(shade: Shade, base: Shade) -> bool {
    let [shade, base] = [shade, base].map(|shade| shade.median.to_bytes().map(f32::from));
    let mixed = |paint: f32, percent: u8| base.map(|value| value + (paint - value) * f32::from(percent) / 100.0);
    (1..=40).any(|percent| [0.0, 255.0].into_iter().any(|paint| contrast(mixed(paint, percent), shade) < 8.0))
}

//! Tells cells with checks or stripes from flat ones of the same shade, as screens without color need.

use super::cell_color::CellColor;
use super::lab::{self, Lab, contrast};
use super::sorting::Samples;
use super::thresholds::{PATTERN_CONTRAST, PATTERN_EDGES, PATTERN_SHARE};
use crate::stats;

/// Added to the shades of patterned cells, this puts them far from every real color.
const APART: Lab = Lab::new(0.0, 300.0, 0.0);
/// Fewer cells of a kind are text or a pointer.
const MIN_CELLS: usize = 4;

/// Shades by which patterned cells are unlike all flat ones, if `labels` give some of each one color.
pub fn set_apart(samples: &Samples, seen: &[CellColor], labels: &[usize]) -> Option<Vec<CellColor>> {
    let unlike_share = |cell: usize| {
        let median = lab::to_rgb(seen[cell].median);
        stats::share(&samples.pixels[cell], |pixel| contrast(pixel.map(f32::from), median) > PATTERN_CONTRAST)
    };
    let is_patterned = |cell: usize| {
        let is_edge = |pair: &[[u8; 3]]| contrast(pair[0].map(f32::from), pair[1].map(f32::from)) > PATTERN_CONTRAST;
        // Quicker than the rest, this first test passes no flat cell.
        seen[cell].mean.distance(seen[cell].median) > 2.0
            && unlike_share(cell) > PATTERN_SHARE
            && stats::share(samples.pixels[cell].windows(2), is_edge) > PATTERN_EDGES
    };
    let patterned: Vec<_> = (0..seen.len()).map(is_patterned).collect();
    let is_mixed = |color: usize| {
        let cells = || (0..seen.len()).filter(move |&cell| labels[cell] == color);
        cells().filter(|&cell| patterned[cell]).count() >= MIN_CELLS
            && cells().filter(|&cell| unlike_share(cell) == 0.0).count() >= MIN_CELLS
    };
    // Half of a pattern is dark and half light, so its median is either.
    let shade = |(&shade, &is_patterned): (&CellColor, &bool)| {
        if is_patterned { CellColor { mean: shade.mean + APART, median: shade.mean + APART } } else { shade }
    };
    (0..=*labels.iter().max()?).any(is_mixed).then(|| seen.iter().zip(&patterned).map(shade).collect())
}

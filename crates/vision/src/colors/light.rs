//! Takes uneven light out of shades.
//!
//! Light scales a color's three channels alike. That scales `L + 16`, `a` and `b` alike too, so the ratios of `a` and
//! `b` to `L + 16` do not depend on it, and the logarithm of `L + 16` is only shifted.

use super::cell_color::CellColor;
use super::cluster::Clustering;
use super::lab::Lab;
use crate::point::Point;

/// Scales the ratios to about the size of CIELAB's units.
const HUE_SCALE: f32 = 80.0;
/// Keeps the noise of very dark colors from being magnified.
const DARK: f32 = 24.0;
/// The weight of lightness while the light is unknown, and once it has been taken out.
const LIGHTNESS_SCALES: [f32; 2] = [25.0, 45.0];
/// The light is the sum of this many smooth terms.
const TERMS: usize = 5;

/// Shades in which cells of one paper are alike wherever they lie. `places` run from -1 to 1 across the board.
pub fn level(shades: &[CellColor], places: &[Point]) -> Vec<CellColor> {
    let leveled = |light: [f32; TERMS], scale: f32| -> Vec<CellColor> {
        let level = |(shade, &place): (&CellColor, &Point)| {
            shade.map(|Lab { l, a, b, .. }| {
                let gain = l + DARK;
                Lab::new(scale * (gain.ln() - dot(light, terms(place))), HUE_SCALE * a / gain, HUE_SCALE * b / gain)
            })
        };
        shades.iter().zip(places).map(level).collect()
    };
    let rough = Clustering::natural(&leveled([0.0; TERMS], LIGHTNESS_SCALES[0]));
    leveled(fit(shades, places, &rough), LIGHTNESS_SCALES[1])
}

fn terms(Point { x, y }: Point) -> [f32; TERMS] {
    [x, y, x * x, x * y, y * y]
}

fn dot(one: [f32; TERMS], other: [f32; TERMS]) -> f32 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

/// The light that best explains how lightness varies within each cluster, by coordinate descent.
fn fit(shades: &[CellColor], places: &[Point], clustering: &Clustering) -> [f32; TERMS] {
    let centered = |values: Vec<f32>| -> Vec<f32> {
        let mut means = vec![0.0; clustering.clusters.len()];
        for (value, &label) in values.iter().zip(&clustering.labels) {
            means[label] += value / clustering.clusters[label].cells as f32;
        }
        values.iter().zip(&clustering.labels).map(|(value, &label)| value - means[label]).collect()
    };
    let mut residuals = centered(shades.iter().map(|shade| (shade.mean.l + DARK).ln()).collect());
    let columns: [_; TERMS] = std::array::from_fn(|term| centered(places.iter().map(|&at| terms(at)[term]).collect()));
    let mut light = [0.0; TERMS];
    for term in (0..TERMS).cycle().take(8 * TERMS) {
        let along = |values: &[f32]| columns[term].iter().zip(values).map(|(one, other)| one * other).sum::<f32>();
        let step = along(&residuals) / (along(&columns[term]) + 1.0);
        light[term] += step;
        residuals.iter_mut().zip(&columns[term]).for_each(|(residual, value)| *residual -= step * value);
    }
    light
}

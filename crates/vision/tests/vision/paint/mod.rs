//! Draws screenshots of games that do not exist, each from a seed.

pub mod camera;
mod canvas;
pub mod kami;
pub mod page;
pub mod shapes;
pub mod squares;

pub use canvas::{Canvas, Color, Rect};
use fastrand::Rng;

/// A picture, and the board that it shows. A cell is the number of its color, or blank.
pub struct Shot {
    pub canvas: Canvas,
    pub cells: Vec<Vec<Option<usize>>>,
    pub board: Rect,
}

pub fn between(random: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * random.f32()
}

pub fn chance(random: &mut Rng, chance: f32) -> bool {
    random.f32() < chance
}

pub fn mix(one: Color, other: Color, share: f32) -> Color {
    [0, 1, 2].map(|channel| one[channel] + (other[channel] - one[channel]) * share)
}

/// Colors that a player could tell apart: vivid, pastel or dark.
pub fn palette(random: &mut Rng, count: usize) -> Vec<Color> {
    let (low, high) = random.choice([(0.0, 255.0), (0.0, 255.0), (130.0, 255.0), (20.0, 170.0)]).unwrap();
    let (mut colors, mut apart) = (Vec::<Color>::new(), 60.0);
    while colors.len() < count {
        let color = [(); 3].map(|()| between(random, low, high).round());
        if colors.iter().all(|other| (0..3).any(|channel| (other[channel] - color[channel]).abs() > apart)) {
            colors.push(color);
        }
        apart -= 0.02;
    }
    colors
}

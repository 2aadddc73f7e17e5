//! Time against accuracy, one dot for each algorithm.

use crate::picture::{Align, BLACK, GRAY, Picture, Point, shortened, text_width};
use crate::rgb::Rgb;
use crate::words;

const SIZE: Point = [820.0, 500.0];
const LEFT: f32 = 80.0;
const RIGHT: f32 = 780.0;
const TOP: f32 = 124.0;
const BOTTOM: f32 = 430.0;
const LABEL_SIZE: f32 = 14.0;
const PROOF: Rgb = [52, 110, 205];
const HEURISTIC: Rgb = [230, 130, 30];

/// The results of one algorithm.
pub struct Dot {
    /// Its name.
    pub label: String,
    /// The mean time for a board.
    pub seconds: f64,
    /// The share of boards solved in the fewest moves.
    pub accuracy: f64,
    /// Whether the algorithm proved every answer.
    pub proves: bool,
}

/// The chart of `dots`.
pub fn chart(subtitle: &str, dots: &[Dot]) -> Picture {
    let mut picture = Picture::new(SIZE);
    picture.text([24.0, 28.0], Align::Left, 20.0, BLACK, "Time against accuracy");
    picture.text([24.0, 54.0], Align::Left, 13.0, GRAY, &shortened(subtitle, 13.0, SIZE[0] - 48.0));
    for (x, shade, meaning) in [(470.0, PROOF, "proved every answer"), (680.0, HEURISTIC, "did not")] {
        picture.disc([x, 28.0], 6.0, shade);
        picture.text([x + 12.0, 28.0], Align::Left, 13.0, GRAY, meaning);
    }

    let power = |dot: &Dot| dot.seconds.max(1e-6).log10() as f32;
    let least = (dots.iter().map(power).reduce(f32::min).unwrap_or(0.0) - 0.1).floor();
    let most = (dots.iter().map(power).reduce(f32::max).unwrap_or(0.0) + 0.1).ceil();
    let x_of = |power: f32| LEFT + (power - least) / (most - least) * (RIGHT - LEFT);
    let y_of = |accuracy: f32| BOTTOM - accuracy * (BOTTOM - TOP);
    for power in least as i32..=most as i32 {
        let (x, time) = (x_of(power as f32), words::time(10_f64.powi(power)).replace(".00 ", " ").replace(".0 ", " "));
        picture.lines(vec![vec![[x, TOP], [x, BOTTOM]]], BLACK, 1.0, 0.15);
        picture.text([x, BOTTOM + 20.0], Align::Center, 13.0, GRAY, &time);
    }
    for percent in (0..=100_u8).step_by(25) {
        let y = y_of(f32::from(percent) / 100.0);
        picture.lines(vec![vec![[LEFT, y], [RIGHT, y]]], BLACK, 1.0, 0.15);
        picture.text([LEFT - 12.0, y], Align::Right, 13.0, GRAY, &format!("{percent}%"));
    }
    picture.text([24.0, 80.0], Align::Left, 13.0, BLACK, "Solved in the fewest moves");
    picture.text([(LEFT + RIGHT) / 2.0, BOTTOM + 48.0], Align::Center, 13.0, BLACK, "Mean time for a board");

    let places: Vec<Point> = dots.iter().map(|dot| [x_of(power(dot)), y_of(dot.accuracy as f32)]).collect();
    let mut taken: Vec<(Point, f32)> = places.iter().map(|&place| (place, 12.0)).collect();
    for (dot, &place) in dots.iter().zip(&places) {
        let width = text_width(&dot.label, LABEL_SIZE);
        let at = free_place(place, width, &taken);
        taken.push((at, width));
        let shade = if dot.proves { PROOF } else { HEURISTIC };
        picture.lines(vec![vec![place, [place[0], at[1] + 8.0_f32.copysign(place[1] - at[1])]]], shade, 1.0, 0.6);
        picture.disc(place, 6.0, shade);
        picture.text(at, Align::Center, LABEL_SIZE, BLACK, &dot.label);
    }
    picture
}

/// The nearest place above or below a dot where a label covers none of the `taken` centers and widths.
fn free_place([x, y]: Point, width: f32, taken: &[(Point, f32)]) -> Point {
    let x = x.clamp(width / 2.0, (SIZE[0] - width / 2.0).max(width / 2.0));
    let is_free = |y: &f32| {
        let clear = |&(other, other_width): &(Point, f32)| {
            (other[0] - x).abs() > (width + other_width) / 2.0 + 4.0 || (other[1] - y).abs() > LABEL_SIZE + 2.0
        };
        (TOP - 20.0..BOTTOM - 8.0).contains(y) && taken.iter().all(clear)
    };
    let mut heights = (1..20_u8).flat_map(|lines| [-19.0, 19.0].map(|step| y + step * f32::from(lines)));
    [x, heights.find(is_free).unwrap_or(y - 19.0)]
}

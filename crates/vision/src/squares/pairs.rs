//! Picks the series along x and y that may belong to one board.

use super::lines::LineSeries;
use super::thresholds::{FINEST_PATTERN, OBLONG_GUESSES, PITCH_DONORS, SQUARE_GUESSES};

pub fn of([by_x, by_y]: &[Vec<LineSeries>; 2]) -> Vec<[LineSeries; 2]> {
    let mut pairs = Vec::new();
    for x in likeliest(by_x) {
        pairs.extend(with_pitch(by_y, by_x[x].pitch).take(2).map(|y| (x, y)));
    }
    for y in likeliest(by_y) {
        pairs.extend(with_pitch(by_x, by_y[y].pitch).take(2).map(|x| (x, y)));
    }
    for (x, series) in by_x.iter().enumerate().take(OBLONG_GUESSES) {
        let fits = |&y: &usize| (0.4..2.5).contains(&(series.pitch / by_y[y].pitch));
        pairs.extend((0..by_y.len().min(OBLONG_GUESSES)).filter(fits).map(|y| (x, y)));
    }
    pairs.sort_unstable();
    pairs.dedup();
    let mut pairs: Vec<_> = pairs.into_iter().map(|(x, y)| [by_x[x], by_y[y]]).collect();
    // Most cells are square, so one axis can lend its pitch to the other, where patterns or a flood hide it.
    if let (Some(&x), Some(&y)) = (by_x.first(), by_y.first()) {
        pairs.extend(
            by_x.iter()
                .take(PITCH_DONORS)
                .filter(|own| !y.has_pitch(own.pitch, 0.005))
                .map(|&own| [own, y.with_pitch(own.pitch)]),
        );
        pairs.extend(
            by_y.iter()
                .take(PITCH_DONORS)
                .filter(|own| !x.has_pitch(own.pitch, 0.005))
                .map(|&own| [x.with_pitch(own.pitch), own]),
        );
    }
    pairs
}

/// The best series, and the multiples of the very best.
fn likeliest(series: &[LineSeries]) -> impl Iterator<Item = usize> {
    let multiple = |times: usize| with_pitch(series, series.first()?.pitch * times as f32).next();
    (0..series.len().min(SQUARE_GUESSES)).chain((2..=FINEST_PATTERN).filter_map(multiple))
}

fn with_pitch(series: &[LineSeries], pitch: f32) -> impl Iterator<Item = usize> {
    (0..series.len()).filter(move |&index| series[index].has_pitch(pitch, 0.04))
}

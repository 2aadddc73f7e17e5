//! Picks the series along x and y that may belong to one board.

use super::lines::LineSeries;
use super::thresholds::{OBLONG_GUESSES, PITCH_DONORS, SQUARE_GUESSES, SQUARE_PITCH};

pub fn of([by_x, by_y]: &[Vec<LineSeries>; 2]) -> Vec<[LineSeries; 2]> {
    let mut pairs = Vec::new();
    for (x, series) in by_x.iter().enumerate().take(SQUARE_GUESSES) {
        pairs.extend(with_pitch(by_y, series.pitch).take(2).map(|y| (x, y)));
    }
    for (y, series) in by_y.iter().enumerate().take(SQUARE_GUESSES) {
        pairs.extend(with_pitch(by_x, series.pitch).take(2).map(|x| (x, y)));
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

fn with_pitch(series: &[LineSeries], pitch: f32) -> impl Iterator<Item = usize> {
    (0..series.len()).filter(move |&index| series[index].has_pitch(pitch, SQUARE_PITCH))
}

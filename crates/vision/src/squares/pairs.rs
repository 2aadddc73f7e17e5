//! Picks the combs along x and y that may belong to one board.

use super::combs::Comb;

/// How many of the best combs on each axis are paired with one of the same pitch.
const SQUARE_GUESSES: usize = 8;
/// How many are paired whatever their pitch.
const OBLONG_GUESSES: usize = 4;
/// How many lend their pitch to the other axis.
const LENDERS: usize = 2;
/// Stripes and symbols make combs that are up to this many times finer than the cells.
const FINEST_PATTERN: usize = 8;

pub fn of([by_x, by_y]: &[Vec<Comb>; 2]) -> Vec<[Comb; 2]> {
    let mut pairs = Vec::new();
    for x in favorites(by_x) {
        pairs.extend(with_pitch(by_y, by_x[x].pitch).take(2).map(|y| (x, y)));
    }
    for y in favorites(by_y) {
        pairs.extend(with_pitch(by_x, by_y[y].pitch).take(2).map(|x| (x, y)));
    }
    for (x, comb) in by_x.iter().enumerate().take(OBLONG_GUESSES) {
        let fits = |&y: &usize| (0.4..2.5).contains(&(comb.pitch / by_y[y].pitch));
        pairs.extend((0..by_y.len().min(OBLONG_GUESSES)).filter(fits).map(|y| (x, y)));
    }
    pairs.sort_unstable();
    pairs.dedup();
    let mut pairs: Vec<_> = pairs.into_iter().map(|(x, y)| [by_x[x], by_y[y]]).collect();
    // Most cells are square, so one axis can lend its pitch to the other, where patterns or a flood hide it.
    if let (Some(&x), Some(&y)) = (by_x.first(), by_y.first()) {
        pairs.extend(
            by_x.iter()
                .take(LENDERS)
                .filter(|own| !y.has_pitch(own.pitch, 0.005))
                .map(|&own| [own, y.with_pitch(own.pitch)]),
        );
        pairs.extend(
            by_y.iter()
                .take(LENDERS)
                .filter(|own| !x.has_pitch(own.pitch, 0.005))
                .map(|&own| [x.with_pitch(own.pitch), own]),
        );
    }
    pairs
}

/// The best combs, and the multiples of the very best.
fn favorites(combs: &[Comb]) -> impl Iterator<Item = usize> {
    let multiple = |times: usize| with_pitch(combs, combs.first()?.pitch * times as f32).next();
    (0..combs.len().min(SQUARE_GUESSES)).chain((2..=FINEST_PATTERN).filter_map(multiple))
}

fn with_pitch(combs: &[Comb], pitch: f32) -> impl Iterator<Item = usize> {
    (0..combs.len()).filter(move |&index| combs[index].has_pitch(pitch, 0.04))
}

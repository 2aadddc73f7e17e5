//! Small summaries of lists.

use crate::work;

/// The item with the highest score.
pub fn best<T>(items: impl IntoIterator<Item = T>, score: impl Fn(&T) -> f32) -> Option<T> {
    let scored = items.into_iter().map(|item| (score(&item), item));
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, item)| item)
}

/// The middle value, or 0 if there are none.
pub fn median(values: impl IntoIterator<Item = f32>) -> f32 {
    quantile(values, 0.5)
}

/// The value that `share` of them are below, or 0 if there are none.
pub fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<_> = values.into_iter().collect();
    let index = (values.len() as f32 * share) as usize;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(index, f32::total_cmp).1 }
}

/// The share of `items` that pass `test`, or 0 if there are none.
pub fn share<T>(items: impl IntoIterator<Item = T>, mut test: impl FnMut(T) -> bool) -> f32 {
    let (passed, all) = items.into_iter().fold((0, 0), |(passed, all), item| (passed + u32::from(test(item)), all + 1));
    passed as f32 / all.max(1) as f32
}

/// The offset at which lines `pitch` apart gather the most of `profile`, and how much that is.
pub fn best_offset(profile: &[f32], pitch: f32) -> (f32, f32) {
    work::count(profile.len() / 4);
    let mut totals = vec![0.0; pitch.ceil() as usize];
    let starts = (0..).map(|line| (line as f32 * pitch + 0.5) as usize);
    for start in starts.take_while(|&start| start < profile.len()) {
        totals.iter_mut().zip(&profile[start..]).for_each(|(total, value)| *total += value);
    }
    best(totals.into_iter().enumerate(), |total| total.1).map_or((0.0, 0.0), |(at, total)| (at as f32, total))
}

/// How far each value of a profile stands above those around it.
pub fn above_surroundings(profile: &[f32]) -> Vec<f32> {
    let mean = |at: usize, reach: usize| {
        let near = &profile[at.saturating_sub(reach)..profile.len().min(at + reach + 1)];
        near.iter().sum::<f32>() / near.len() as f32
    };
    (0..profile.len()).map(|at| mean(at, 1) - mean(at, 6)).collect()
}

/// The connected groups of the items that are marked in `members`.
pub fn connected_groups<I: Iterator<Item = usize>>(
    mut members: Vec<bool>,
    neighbors: impl Fn(usize) -> I,
) -> Vec<Vec<usize>> {
    let mut groups = Vec::new();
    for first in 0..members.len() {
        if !std::mem::take(&mut members[first]) {
            continue;
        }
        let (mut group, mut done) = (vec![first], 0);
        while let Some(&item) = group.get(done) {
            group.extend(neighbors(item).filter(|&next| std::mem::take(&mut members[next])));
            done += 1;
        }
        groups.push(group);
    }
    groups
}

/// The pixels beside, above and below the one at `index`, among `count` in rows of `width`.
pub fn pixel_neighbors(index: usize, width: usize, count: usize) -> impl Iterator<Item = usize> {
    let x = index % width;
    let left = (x > 0).then(|| index - 1);
    let right = (x + 1 < width).then_some(index + 1);
    [left, right, index.checked_sub(width), Some(index + width).filter(|&next| next < count)].into_iter().flatten()
}

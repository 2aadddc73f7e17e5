//! The color of one cell, whatever is drawn on it.

use super::lab::{self, Lab, Rgb};
use crate::stats;

/// Two summaries of a cell's pixels. Stripes make the median unreliable, and a pointer or a mark the mean.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CellColor {
    pub mean: Lab,
    pub median: Lab,
}

impl CellColor {
    /// The shade of `pixels`, if there are any.
    pub fn of(pixels: &[[u8; 3]]) -> Option<Self> {
        let (mean, median) = summarize(pixels)?;
        Some(Self { mean: lab::from_rgb(mean), median: lab::from_rgb(median) })
    }

    /// The mean of shades with these weights.
    pub fn blend(shades: impl IntoIterator<Item = (Self, f32)>) -> Self {
        let (mut sum, mut total) = (Self::default(), 0.0);
        for (shade, weight) in shades {
            sum = Self { mean: sum.mean + shade.mean * weight, median: sum.median + shade.median * weight };
            total += weight;
        }
        sum.map(|lab| lab * (1.0 / f32::max(total, 1.0)))
    }

    pub fn map(self, change: impl Fn(Lab) -> Lab) -> Self {
        Self { mean: change(self.mean), median: change(self.median) }
    }

    /// Two cells are alike if either summary says so.
    pub fn distance(self, other: Self) -> f32 {
        self.mean.distance(other.mean).min(self.median.distance(other.median))
    }
}

/// The mean and the median of each channel.
pub fn summarize(pixels: &[[u8; 3]]) -> Option<(Rgb, Rgb)> {
    if pixels.is_empty() {
        return None;
    }
    let mut channels = [0, 1, 2].map(|channel| pixels.iter().map(|pixel| pixel[channel]).collect::<Vec<u8>>());
    let mean =
        |values: &Vec<u8>| values.iter().map(|&value| u32::from(value)).sum::<u32>() as f32 / values.len() as f32;
    let median = |values: &mut Vec<u8>| f32::from(*values.select_nth_unstable(pixels.len() / 2).1);
    Some((channels.each_ref().map(mean), channels.each_mut().map(median)))
}

/// One of a board's colors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoardColor {
    pub shade: CellColor,
    /// The usual distance of its cells from `shade`.
    pub spread: f32,
}

impl BoardColor {
    /// The `count` colors of cells that have the shades `seen`, and are sorted by `labels`.
    pub fn of_each(seen: &[CellColor], labels: &[usize], count: usize) -> Vec<Self> {
        let mut members = vec![Vec::new(); count];
        seen.iter().zip(labels).for_each(|(&shade, &label)| members[label].push(shade));
        let color = |members: Vec<CellColor>| {
            let middle = |part: fn(&CellColor) -> Lab| {
                let channel = |channel: fn(Lab) -> f32| stats::median(members.iter().map(part).map(channel));
                Lab::new(channel(|lab| lab.l), channel(|lab| lab.a), channel(|lab| lab.b))
            };
            let shade = CellColor { mean: middle(|shade| shade.mean), median: middle(|shade| shade.median) };
            Self { shade, spread: 1.5 * stats::median(members.iter().map(|member| member.distance(shade))) }
        };
        members.into_iter().map(color).collect()
    }
}

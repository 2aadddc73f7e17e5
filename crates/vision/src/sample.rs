//! The color of one cell, whatever is drawn on it.

use floodq_common::{Cell, Lattice};

use super::color::{Lab, Rgb};
use super::{Geometry, Picture, Point};

/// The share of a cell's width that is sampled. The rim holds outlines, shadows and the blur of its neighbors.
const INNER: f32 = 0.72;

/// Samples along one side of a cell, at most.
const STEPS: f32 = 16.0;

/// Two summaries of a cell's pixels. Stripes upset the median, and a pointer or a mark upsets the mean.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shade {
    pub mean: Lab,
    pub median: Lab,
}

impl Shade {
    /// The shade of `pixels`, if there are any.
    pub fn of(pixels: &[[u8; 3]]) -> Option<Self> {
        let (mean, median) = summarize(pixels)?;
        Some(Self { mean: Lab::from_rgb(mean), median: Lab::from_rgb(median) })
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

/// Pixels spread evenly over the inside of `cell`, row by row, less those outside the picture.
pub fn cell_pixels(picture: &Picture, geometry: &Geometry, cell: Cell) -> Vec<[u8; 3]> {
    cell_points(geometry, cell).into_iter().filter_map(|point| pixel_at(picture, point)).collect()
}

fn pixel_at(picture: &Picture, point: Point) -> Option<[u8; 3]> {
    (point.x >= 0.0 && point.y >= 0.0).then(|| picture.pixel(point.x as u32, point.y as u32))?
}

/// Points spread evenly over the inside of `cell`.
fn cell_points(geometry: &Geometry, cell: Cell) -> Vec<Point> {
    let center = geometry.center(cell);
    let (width, height) = (geometry.pitch.x * geometry.fill.x * INNER, geometry.pitch.y * geometry.fill.y * INNER);
    let steps = (width.min(height) - 1.0).clamp(1.0, STEPS) as usize;
    let share = |step: usize| (step as f32 + 0.5) / steps as f32;
    let square = (0..steps * steps).map(|index| (share(index % steps), share(index / steps)));
    if geometry.lattice == Lattice::Squares {
        return square.map(|(x, y)| Point::new(center.x + (x - 0.5) * width, center.y + (y - 0.5) * height)).collect();
    }
    let corners: Vec<_> = geometry.outline(cell).into_iter().map(|corner| center.toward(corner, INNER)).collect();
    // The root makes up for the triangle's narrowing toward its tip.
    square.map(|(x, y)| corners[1].toward(corners[0].toward(corners[2], y), x.sqrt())).collect()
}

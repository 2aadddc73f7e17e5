//! Takes pixels from the cells of a grid.

use crate::colors::lab::contrast;
use crate::grid::Grid;
use crate::picture::Picture;
use crate::point::Point;
use crate::stats;

/// A board is dithered if this share of its pixels differ from the next one by this much.
const DITHERED: (f32, f32) = (0.3, 24.0);
/// In pixels. In narrower cells, an average would take in the neighbors.
const SMALLEST_PITCH: f32 = 14.0;

/// Gives single pixels, or small averages where the picture is dithered and no single pixel has the cell's color.
#[derive(Clone, Copy)]
pub struct Sampler<'a> {
    picture: &'a Picture,
    is_dithered: bool,
}

impl<'a> Sampler<'a> {
    pub fn new(picture: &'a Picture, grid: &Grid) -> Self {
        let cells = grid.cells().step_by((grid.size.rows * grid.size.cols).div_ceil(40));
        let color = |point: Point| Some(picture.pixel_at(point)?.map(f32::from));
        let step = |point: Point| Some(contrast(color(point)?, color(point.plus(1.0, 0.0))?));
        let steps = cells.flat_map(|cell| grid.points_in(cell, 0.6, 3)).filter_map(step);
        let is_large = grid.pitch.x.min(grid.pitch.y) >= SMALLEST_PITCH;
        Self { picture, is_dithered: is_large && stats::share(steps, |step| step > DITHERED.1) > DITHERED.0 }
    }

    pub fn pixel_at(self, point: Point) -> Option<[u8; 3]> {
        let own = self.picture.pixel_at(point)?;
        if !self.is_dithered {
            return Some(own);
        }
        let near = self
            .picture
            .pixels_at((0..16u8).map(|index| point.plus(f32::from(index % 4) - 1.5, f32::from(index / 4) - 1.5)));
        Some([0, 1, 2].map(|channel| {
            (near.iter().map(|pixel| usize::from(pixel[channel])).sum::<usize>() / near.len().max(1)) as u8
        }))
    }

    /// The pixels at those of `points` that are inside the picture.
    pub fn pixels_at(self, points: impl IntoIterator<Item = Point>) -> Vec<[u8; 3]> {
        points.into_iter().filter_map(|point| self.pixel_at(point)).collect()
    }
}

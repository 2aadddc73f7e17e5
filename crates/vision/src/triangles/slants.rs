//! Finds the two families of slanted lines that a lattice of equilateral triangles has.

use std::ops::Range;

use super::thresholds::{SMALLEST_SIDE, STRONG};
use crate::point::Point;
use crate::stats;
use crate::work_image::WorkImage;

/// The slope of a slanted side: the tangent of 30 degrees.
pub const SLOPE: f32 = 0.577_35;

/// For each pixel, how much it looks like a line that rises to the right, and like one that falls.
pub struct SlantedEdges {
    width: usize,
    height: usize,
    strengths: Vec<[u8; 2]>,
}

/// The lines `y + SLOPE * x = offsets[0] + n * side` and `y - SLOPE * x = offsets[1] + n * side`, for every whole `n`.
#[derive(Clone, Copy, Debug)]
pub struct SlantedLines {
    pub side: f32,
    pub offsets: [f32; 2],
}

impl SlantedEdges {
    pub fn new(image: &WorkImage) -> Self {
        let (width, height) = (image.width, image.height);
        let mut strengths = vec![[0; 2]; width * height];
        for y in 1..height.saturating_sub(1) {
            let [above, row, below] = [y - 1, y, y + 1].map(|y| image.pixels[y * width..][..width].windows(3));
            for (((above, row), below), strength) in above.zip(row).zip(below).zip(&mut strengths[y * width + 1..]) {
                let mut total = [0.0; 2];
                for channel in 0..3 {
                    let value = |pixels: &[[u8; 3]], x: usize| i16::from(pixels[x][channel]);
                    let across = |pixels| value(pixels, 2) - value(pixels, 0);
                    let down = |x| value(below, x) - value(above, x);
                    let dx = f32::from(across(above) + 2 * across(row) + across(below));
                    let dy = f32::from(down(0) + 2 * down(1) + down(2));
                    // What runs along the line counts against it, so upright and level edges score nothing.
                    total[0] += (dy + SLOPE * dx).abs() - 2.0 * (dx - SLOPE * dy).abs();
                    total[1] += (dy - SLOPE * dx).abs() - 2.0 * (dx + SLOPE * dy).abs();
                }
                *strength = total.map(|total| (total / 2.0).min(STRONG) as u8);
            }
        }
        Self { width, height, strengths }
    }

    /// The evenly spaced lines that fit best, for a board that is `sides` high and has `columns` in view.
    pub fn lines(&self, sides: f32, columns: f32) -> Option<SlantedLines> {
        let lead = SLOPE * self.width as f32;
        let profiles = [0, 1].map(|family| self.profile(family, lead));
        let largest = 1.05 * (self.height as f32 / sides).min(2.0 * SLOPE * self.width as f32 / columns);
        // One step moves the last line by less than a pixel.
        let step = 1.0 + 0.7 / profiles[0].len() as f32;
        let sizes = std::iter::successors(Some(SMALLEST_SIDE.max(largest / 4.0)), |side| Some(side * step));
        let fits = sizes
            .take_while(|&side| side <= largest)
            .map(|side| (side, profiles.each_ref().map(|sums| stats::best_offset(sums, side))));
        let (side, [rising, falling]) = stats::best(fits, |(side, fits)| (fits[0].1 + fits[1].1) * side.sqrt())?;
        Some(SlantedLines { side, offsets: [rising.0, falling.0 - lead] })
    }

    /// How strong a slanted line is between two points, less what lies `aside` pixels above and below it.
    ///
    /// This is between -1 and 1, and near 0 wherever there is no such line.
    pub fn prominence(&self, from: Point, to: Point, aside: f32) -> f32 {
        let family = usize::from((to.y - from.y) * (to.x - from.x) > 0.0);
        let strength = |steps: Range<u8>, shift: f32| {
            let points = steps.map(|step| from.toward(to, (f32::from(step) + 0.5) / 28.0));
            let near = points.flat_map(|point| [-1.0, 0.0, 1.0].map(|down| (point.x, point.y + shift + down)));
            let inside =
                near.filter(|&(x, y)| (0.0..self.width as f32).contains(&x) && (0.0..self.height as f32).contains(&y));
            inside.map(|(x, y)| f32::from(self.strengths[y as usize * self.width + x as usize][family])).sum::<f32>()
                / 30.0
        };
        let part = |steps: Range<u8>| {
            let (on, off) =
                (strength(steps.clone(), 0.0), strength(steps.clone(), aside).midpoint(strength(steps, -aside)));
            (on - off) / (on + off + 2.0)
        };
        // The corner of a square or the arc of a circle shows in one half only.
        let (first, second) = (part(3..13), part(15..25));
        if first.abs() < second.abs() { first } else { second }
    }

    /// The strength along each line of one family, above that of the lines around it.
    fn profile(&self, family: usize, lead: f32) -> Vec<f32> {
        let shift = |x: usize| [SLOPE * (x as f32 + 0.5), lead - SLOPE * (x as f32 + 0.5)][family];
        let shifts: Vec<_> = (0..self.width).map(|x| (shift(x) + 1.0) as usize).collect();
        let mut sums = vec![0u32; self.height + lead as usize + 2];
        for (y, row) in self.strengths.chunks_exact(self.width.max(1)).enumerate() {
            row.iter().zip(&shifts).for_each(|(strength, shift)| sums[y + shift] += u32::from(strength[family]));
        }
        stats::above_surroundings(&sums.into_iter().map(|sum| sum as f32).collect::<Vec<_>>())
    }
}

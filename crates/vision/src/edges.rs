//! The edges in a picture, with their directions.

use crate::work;
use crate::work_image::WorkImage;

/// The least contrast that is an edge, and the contrast past which edges count alike.
const WEAK: f32 = 12.0;
const STRONG: f32 = 40.0;

/// For each pixel, the direction across its edge, as long as the edge is strong. It is zero where there is none.
pub struct Edges {
    pub width: usize,
    pub height: usize,
    normals: Vec<[i8; 2]>,
}

/// A pixel on an edge.
#[derive(Clone, Copy)]
pub struct EdgePoint {
    pub x: usize,
    pub y: usize,
    pub normal: [f32; 2],
}

impl Edges {
    /// By Scharr's kernel, whose directions are truer than Sobel's, in the channel that changes most.
    pub fn new(image: &WorkImage) -> Self {
        let (width, height) = (image.width, image.height);
        work::count(3 * width * height);
        let mut normals = vec![[0; 2]; width * height];
        for y in 1..height.saturating_sub(1) {
            let [above, row, below] = [y - 1, y, y + 1].map(|y| image.pixels[y * width..][..width].windows(3));
            for (((above, row), below), normal) in above.zip(row).zip(below).zip(normals.iter_mut().skip(y * width + 1))
            {
                let mut best = (0, 0, 0);
                for channel in 0..3 {
                    let value = |pixels: &[[u8; 3]], x: usize| i32::from(pixels[x][channel]);
                    let across = |pixels| value(pixels, 2) - value(pixels, 0);
                    let down = |x| value(below, x) - value(above, x);
                    let dx = 3 * (across(above) + across(below)) + 10 * across(row);
                    let dy = 3 * (down(0) + down(2)) + 10 * down(1);
                    best = best.max((dx * dx + dy * dy, dx, dy));
                }
                if best.0 as f32 >= (16.0 * WEAK).powi(2) {
                    let length = (best.0 as f32).sqrt();
                    let scale = 127.0 / length.max(16.0 * STRONG);
                    *normal = [best.1, best.2].map(|part| (part as f32 * scale) as i8);
                }
            }
        }
        Self { width, height, normals }
    }

    /// The normal at `x` and `y`, from 0 to 1 long.
    pub fn at(&self, x: usize, y: usize) -> [f32; 2] {
        let normal = if x < self.width && y < self.height { self.normals[y * self.width + x] } else { [0; 2] };
        normal.map(|part| f32::from(part) / 127.0)
    }

    /// The share of the pixels that are on an edge.
    pub fn density(&self) -> f32 {
        self.normals.iter().filter(|&&normal| normal != [0; 2]).count() as f32 / self.normals.len().max(1) as f32
    }

    /// About `count` pixels at most, from all over the edges.
    pub fn sample(&self, count: usize) -> Vec<EdgePoint> {
        let share = count as f32 / (self.density() * self.normals.len() as f32).max(1.0);
        let on_edges = (0..self.normals.len()).filter(|&index| self.normals[index] != [0; 2]);
        // Steps of the golden ratio pick evenly, and do not fall in step with a lattice.
        let is_picked = |&(nth, _): &(usize, usize)| ((nth as f64 * 0.618_033_988_75).fract() as f32) < share;
        let point = |(_, index): (usize, usize)| {
            let (x, y) = (index % self.width, index / self.width);
            EdgePoint { x, y, normal: self.at(x, y) }
        };
        on_edges.enumerate().filter(is_picked).map(point).collect()
    }
}

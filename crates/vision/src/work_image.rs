//! The part of a picture that is searched, reduced to a workable size.

use crate::colors::lab::Rgb;
use crate::grid::Grid;
use crate::hints::Crop;
use crate::picture::Picture;
use crate::point::Point;
use crate::work;

/// A picture that is longer than this many widths is reduced as if it were this wide.
const MAX_SHAPE: f32 = 12.0;

/// A direction in a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    X,
    Y,
}

impl Axis {
    pub const BOTH: [Self; 2] = [Self::X, Self::Y];

    pub fn other(self) -> Self {
        if self == Self::X { Self::Y } else { Self::X }
    }

    /// Turns what is along and across this axis into x and y, and back.
    pub fn arrange<T>(self, along: T, across: T) -> [T; 2] {
        if self == Self::X { [along, across] } else { [across, along] }
    }
}

/// From one coordinate to another, in pixels.
pub type Span = [f32; 2];

/// Pixels, with running sums that give the mean of any box at once.
pub struct WorkImage {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<[u8; 3]>,
    sums: Vec<[u32; 3]>,
    pub area: Crop,
    pub reduction: usize,
}

impl WorkImage {
    /// The least reduction that leaves `area` with about `pixels` pixels or fewer, and with no very long side.
    ///
    /// Some searches take the square of a side's length. A board in a sliver would be too small to read anyway.
    pub fn reduction_to(area: Crop, pixels: f32) -> usize {
        let longest = area.width.max(area.height) as f32;
        (area.pixels().max(longest * longest / MAX_SHAPE) / pixels).sqrt().ceil().max(1.0) as usize
    }

    /// `area` of the picture, reduced to about `pixels` pixels or fewer.
    pub fn within(picture: &Picture, area: Crop, pixels: f32) -> Self {
        Self::new(picture, area, Self::reduction_to(area, pixels))
    }

    /// `area` of the picture, with each square of `reduction` pixels a side averaged into one.
    pub fn new(picture: &Picture, area: Crop, reduction: usize) -> Self {
        let (width, height) = (area.width as usize / reduction, area.height as usize / reduction);
        let source = picture.pixels();
        let source_row = |y: usize| &source[(area.y as usize + y) * picture.width() as usize + area.x as usize..];
        let mut pixels = Vec::with_capacity(width * height);
        let mut totals = vec![[0u32; 3]; width];
        for y in 0..height {
            if reduction == 1 {
                pixels.extend_from_slice(&source_row(y)[..width]);
                continue;
            }
            totals.fill([0; 3]);
            for row in (y * reduction..(y + 1) * reduction).map(source_row) {
                for (total, block) in totals.iter_mut().zip(row.chunks_exact(reduction)) {
                    *total = block.iter().fold(*total, add);
                }
            }
            let share = 1.0 / (reduction * reduction) as f32;
            pixels.extend(totals.iter().map(|total| total.map(|sum| (sum as f32 * share + 0.5) as u8)));
        }
        work::count(area.pixels() as usize);
        Self::of_pixels(width, height, pixels, area, reduction)
    }

    /// With x and y swapped. Swap them back in a grid before taking it to the picture.
    pub fn transposed(&self) -> Self {
        let pixels = (0..self.width).flat_map(|x| (0..self.height).map(move |y| self.pixels[y * self.width + x]));
        Self::of_pixels(self.height, self.width, pixels.collect(), self.area, self.reduction)
    }

    fn of_pixels(width: usize, height: usize, pixels: Vec<[u8; 3]>, area: Crop, reduction: usize) -> Self {
        let mut sums = vec![[0u32; 3]; (width + 1) * (height + 1)];
        for (y, row) in pixels.chunks_exact(width.max(1)).enumerate() {
            let (above, below) = sums[y * (width + 1)..].split_at_mut(width + 1);
            let mut running = [0; 3];
            for ((sum, above), pixel) in below[1..].iter_mut().zip(&above[1..]).zip(row) {
                running = add(running, pixel);
                *sum = [above[0] + running[0], above[1] + running[1], above[2] + running[2]];
            }
        }
        Self { width, height, pixels, sums, area, reduction }
    }

    pub fn length(&self, axis: Axis) -> f32 {
        [self.width, self.height][axis as usize] as f32
    }

    /// The mean of the part of a box that is in the image. A box is at least one pixel wide and high.
    pub fn mean(&self, [x, y]: [Span; 2]) -> Option<Rgb> {
        work::count(4);
        let pixels = |[from, to]: Span, size: usize| {
            let [first, end] = [from, to].map(|at| ((at + 0.5) as i32).max(0) as usize);
            (to > 0.0 && first < size).then(|| (first, end.max(first + 1).min(size)))
        };
        let ((left, right), (top, bottom)) = (pixels(x, self.width)?, pixels(y, self.height)?);
        let sum = |x: usize, y: usize| self.sums[y * (self.width + 1) + x];
        let (a, b, c, d) = (sum(left, top), sum(right, top), sum(left, bottom), sum(right, bottom));
        let share = 1.0 / ((right - left) * (bottom - top)) as i32 as f32;
        let mean = |i: usize| ((d[i] - b[i]) - (c[i] - a[i])) as f32 * share;
        Some([mean(0), mean(1), mean(2)])
    }

    /// The mean of the box that reaches `half` to each side of `center`.
    pub fn mean_around(&self, center: Point, half: Point) -> Option<Rgb> {
        self.mean([[center.x - half.x, center.x + half.x], [center.y - half.y, center.y + half.y]])
    }

    pub fn point_in_picture(&self, point: Point) -> Point {
        let scale = self.reduction as f32;
        Point::new(self.area.x as f32 + point.x * scale, self.area.y as f32 + point.y * scale)
    }

    /// A grid in this image's pixels, in those of the picture.
    pub fn to_picture(&self, grid: Grid) -> Grid {
        let scale = |point: Point| Point::new(point.x * self.reduction as f32, point.y * self.reduction as f32);
        Grid { origin: self.point_in_picture(grid.origin), pitch: scale(grid.pitch), ..grid }
    }

    /// A grid in the picture's pixels, in those of this image.
    pub fn to_work_image(&self, grid: Grid) -> Grid {
        let scale = |point: Point| Point::new(point.x / self.reduction as f32, point.y / self.reduction as f32);
        let offset = Point::new(grid.origin.x - self.area.x as f32, grid.origin.y - self.area.y as f32);
        Grid { origin: scale(offset), pitch: scale(grid.pitch), ..grid }
    }
}

fn add(sum: [u32; 3], pixel: &[u8; 3]) -> [u32; 3] {
    [sum[0] + u32::from(pixel[0]), sum[1] + u32::from(pixel[1]), sum[2] + u32::from(pixel[2])]
}

//! Pictures that have been turned or straightened, and the way back to the original.

use crate::hints::{Corners, Crop};
use crate::picture::Picture;
use crate::point::Point;
use crate::transform::Transform;
use crate::work;
use crate::work_image::WorkImage;

/// A straightened picture has about this many pixels at most, which bounds the time that it takes.
pub const MAX_PIXELS: f32 = 1.5e6;

/// A picture that was made from the original.
pub struct View {
    pub picture: Picture,
    pub to_original: Transform,
}

impl View {
    /// Resamples `area` of `original` by bilinear interpolation. What lies outside it gets the color `page`.
    pub fn new(
        original: &Picture,
        area: Crop,
        to_original: Transform,
        [width, height]: [u32; 2],
        page: [u8; 3],
    ) -> Self {
        // Averaging first keeps a large photograph's noise and moiré out of the view.
        let scale = to_original.scale_at(Point::new(width as f32 / 2.0, height as f32 / 2.0));
        let reduction = (scale.round() as usize).clamp(1, area.width.min(area.height) as usize);
        let source = WorkImage::new(original, area, reduction);
        // Whole coordinates are at the corners of pixels, and their colors are at the centers.
        let to_source = Transform::translate(0.5, 0.5)
            .then(to_original)
            .then(Transform::translate(-(area.x as f32), -(area.y as f32)))
            .then(Transform::scale(1.0 / reduction as f32, 1.0 / reduction as f32))
            .then(Transform::translate(0.5, 0.5));
        // This counts from 1, so that a cast rounds down just outside the source too.
        let source_pixel = |x: usize, y: usize| {
            let is_inside = (1..=source.width).contains(&x) && (1..=source.height).contains(&y);
            if is_inside { source.pixels[(y - 1) * source.width + x - 1] } else { page }
        };
        let pixel = |x: u32, y: u32| {
            let at = to_source.apply(Point::new(x as f32, y as f32));
            if !(0.0..1e8).contains(&at.x) || !(0.0..1e8).contains(&at.y) {
                return page;
            }
            let (left, top) = (at.x as usize, at.y as usize);
            let (right, down) = (at.x - left as f32, at.y - top as f32);
            let along_row = |y: usize| {
                let (from, to) = (source_pixel(left, y), source_pixel(left + 1, y));
                [0, 1, 2].map(|channel| f32::from(from[channel]) * (1.0 - right) + f32::from(to[channel]) * right)
            };
            let (upper, lower) = (along_row(top), along_row(top + 1));
            [0, 1, 2].map(|channel| (upper[channel] * (1.0 - down) + lower[channel] * down + 0.5) as u8)
        };
        work::count(6 * width as usize * height as usize);
        Self { picture: Picture::from_fn(width.max(1), height.max(1), pixel), to_original }
    }

    /// What lies between `corners`, as a rectangle.
    pub fn between(original: &Picture, corners: Corners) -> Self {
        let [a, b, c, d] = corners.points();
        let (width, height) = (a.distance(b).midpoint(d.distance(c)), a.distance(d).midpoint(b.distance(c)));
        let scale = (MAX_PIXELS / (width * height)).sqrt().min(1.0);
        let [width, height] = [width, height].map(|length| (length * scale).round().clamp(1.0, MAX_PIXELS));
        let to_original = Transform::scale(1.0 / width, 1.0 / height).then(Transform::from_unit_square([a, b, c, d]));
        Self::new(original, original.whole(), to_original, [width as u32, height as u32], [0; 3])
    }
}

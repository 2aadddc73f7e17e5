//! Pictures that have been turned or straightened, and the way back to the original.

use image::{Rgb, RgbImage};
use imageproc::geometric_transformations::{Border, Interpolation, Projection, warp_into_with};

use crate::hints::{Corners, Crop};
use crate::picture::Picture;
use crate::point::Point;
use crate::work;
use crate::work_image::WorkImage;

/// A straightened picture has about this many pixels at most, which bounds the time that it takes.
pub const MOST_PIXELS: f32 = 1.5e6;

/// A perspective map from one picture's pixels to another's.
#[derive(Clone, Copy, Debug)]
pub struct Transform(pub Projection);

impl Transform {
    pub fn identity() -> Self {
        Self(Projection::translate(0.0, 0.0))
    }

    pub fn apply(self, point: Point) -> Point {
        let (x, y) = self.0 * (point.x, point.y);
        Point::new(x, y)
    }

    /// How much it enlarges what lies at `point`.
    pub fn scale_at(self, point: Point) -> f32 {
        let [here, right, below] = [point, point.plus(8.0, 0.0), point.plus(0.0, 8.0)].map(|point| self.apply(point));
        (here.distance(right) * here.distance(below)).sqrt() / 8.0
    }

    pub fn then(self, next: Projection) -> Self {
        Self(self.0.and_then(next))
    }
}

impl PartialEq for Transform {
    /// Four points fix a perspective map.
    fn eq(&self, other: &Self) -> bool {
        Crop::new(0, 0, 1000, 1000).corners().into_iter().all(|corner| self.apply(corner) == other.apply(corner))
    }
}

/// A picture that was made from the original.
pub struct View {
    pub picture: Picture,
    pub to_original: Transform,
}

impl View {
    /// Resamples `area` of `original`. What lies outside it gets the color `page`.
    pub fn new(
        original: &Picture,
        area: Crop,
        to_original: Transform,
        [width, height]: [u32; 2],
        page: [u8; 3],
    ) -> Self {
        // Averaging first keeps a large photograph's noise and moiré out of the view.
        let scale = to_original.scale_at(Point::new(width as f32 / 2.0, height as f32 / 2.0));
        let reduced =
            WorkImage::new(original, area, (scale.round() as usize).clamp(1, area.width.min(area.height) as usize));
        let step = reduced.reduction as f32;
        let source = RgbImage::from_raw(reduced.width as u32, reduced.height as u32, reduced.pixels.into_flattened());
        let mut image = RgbImage::new(width.max(1), height.max(1));
        work::count(2 * image.len());
        // imageproc puts whole coordinates at the centers of pixels, and a `Point` at their corners.
        let place = |x: f32, y: f32| {
            let Point { x, y } = to_original.apply(Point::new(x + 0.5, y + 0.5));
            (((x - area.x as f32) / step - 0.5).clamp(-2.0, 1e8), ((y - area.y as f32) / step - 0.5).clamp(-2.0, 1e8))
        };
        let source = source.expect("the reduced image has a pixel for each place");
        warp_into_with(&source, place, Interpolation::Bilinear, Border::Constant(Rgb(page)), &mut image);
        Self { picture: Picture(image), to_original }
    }

    /// What lies between `corners`, as a rectangle. `None` if they enclose nothing.
    pub fn between(original: &Picture, corners: Corners) -> Option<Self> {
        let [a, b, c, d] = corners.points();
        let (width, height) = (a.distance(b).midpoint(d.distance(c)), a.distance(d).midpoint(b.distance(c)));
        let scale = (MOST_PIXELS / (width * height)).sqrt().min(1.0);
        let [width, height] = [width, height].map(|length| (length * scale).round().clamp(1.0, MOST_PIXELS) as u32);
        let pair = |point: Point| (point.x, point.y);
        let rectangle = Crop::new(0, 0, width, height).corners().map(pair);
        let projection = Projection::from_control_points(rectangle, [a, b, c, d].map(pair))?;
        Some(Self::new(original, original.whole(), Transform(projection), [width, height], [0; 3]))
    }
}

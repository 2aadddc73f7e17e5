//! What becomes of a screen when it is tilted, or photographed by hand.

use fastrand::Rng;
use image::{Rgb, RgbImage};
use imageproc::geometric_transformations::{Border, Interpolation, Projection, warp_into};

use super::page::WHITE;
use super::{Canvas, between, mix};

/// The screen, turned by `degrees` and narrowed toward one side by `perspective`, and the map to its new place.
pub fn tilted(screen: &Canvas, degrees: f32, perspective: [f32; 2]) -> (Canvas, Projection) {
    let (width, height) = (screen.area().width, screen.area().height);
    let (far, margin) = (width.max(height), 0.14 * width.max(height));
    let narrowing = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, perspective[0] / far, perspective[1] / far, 1.0];
    let projection = Projection::translate(-width / 2.0, -height / 2.0)
        .and_then(Projection::from_matrix(narrowing).unwrap())
        .and_then(Projection::rotate(degrees.to_radians()))
        .and_then(Projection::translate(width / 2.0 + margin, height / 2.0 + margin));
    let mut image = RgbImage::new((width + 2.0 * margin) as u32, (height + 2.0 * margin) as u32);
    warp_into(&screen.0, projection, Interpolation::Bilinear, Border::Constant(Rgb([20, 20, 22])), &mut image);
    (Canvas(image), projection)
}

/// A screen in a dark bezel, at an angle, with a patch of glare and the sensor's noise.
pub fn photographed(screen: &Canvas, seed: u64) -> Canvas {
    let random = &mut Rng::with_seed(seed);
    let perspective = [(); 2].map(|()| between(random, -0.18, 0.18));
    let (mut photo, _) = tilted(screen, between(random, -10.0, 10.0), perspective);
    let area = photo.area();
    let lamp = [area.width, area.height].map(|length| length * between(random, 0.2, 0.8));
    for (x, y, pixel) in photo.0.enumerate_pixels_mut() {
        let far = (x as f32 - lamp[0]).hypot(y as f32 - lamp[1]) / area.width.max(area.height);
        let lit = mix(pixel.0.map(|value| 0.9 * f32::from(value)), WHITE, 0.22 * (-12.0 * far * far).exp());
        pixel.0 = lit.map(|value| (value + between(random, -5.0, 5.0)) as u8);
    }
    photo
}

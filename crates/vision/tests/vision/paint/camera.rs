//! What becomes of a screen when it is tilted, or photographed by hand.

use fastrand::Rng;
use image::{Rgb, RgbImage};

use super::page::WHITE;
use super::{Canvas, between, mix};

/// The screen, turned by `degrees` and narrowed toward one side by `perspective`, and the map to its new place.
pub fn tilted(
    screen: &Canvas,
    degrees: f32,
    perspective: [f32; 2],
) -> (Canvas, impl Fn(f32, f32) -> (f32, f32) + use<>) {
    let (width, height) = (screen.area().width, screen.area().height);
    let (far, margin) = (width.max(height), 0.14 * width.max(height));
    let (sin, cos) = degrees.to_radians().sin_cos();
    let narrowing = move |x: f32, y: f32| (perspective[0] * x + perspective[1] * y) / far;
    let to_photo = move |x: f32, y: f32| {
        let (x, y) = (x - width / 2.0, y - height / 2.0);
        let (x, y) = (x / (1.0 + narrowing(x, y)), y / (1.0 + narrowing(x, y)));
        (x * cos - y * sin + width / 2.0 + margin, x * sin + y * cos + height / 2.0 + margin)
    };
    let pixel = |x: u32, y: u32| {
        let (x, y) = (x as f32 - width / 2.0 - margin, y as f32 - height / 2.0 - margin);
        let (x, y) = (x * cos + y * sin, y * cos - x * sin);
        let (x, y) = (x / (1.0 - narrowing(x, y)) + width / 2.0, y / (1.0 - narrowing(x, y)) + height / 2.0);
        let at = |right: f32, down: f32| {
            let pixel = screen.0.get_pixel_checked((x.floor() + right) as i32 as u32, (y.floor() + down) as i32 as u32);
            pixel.map_or([20.0, 20.0, 22.0], |pixel| pixel.0.map(f32::from))
        };
        let row = |down: f32| mix(at(0.0, down), at(1.0, down), x - x.floor());
        Rgb(mix(row(0.0), row(1.0), y - y.floor()).map(|value| value as u8))
    };
    (Canvas(RgbImage::from_fn((width + 2.0 * margin) as u32, (height + 2.0 * margin) as u32, pixel)), to_photo)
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

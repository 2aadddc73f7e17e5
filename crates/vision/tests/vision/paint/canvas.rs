//! Shapes with smooth edges, and what becomes of a screenshot on its way to us.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::imageops::{self, FilterType};
use image::{ImageFormat, RgbImage};

use super::mix;

pub type Color = [f32; 3];

#[derive(Clone, Copy, Debug)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width, height }
    }

    pub fn grown(self, by: f32) -> Self {
        Self::new(self.x - by, self.y - by, self.width + 2.0 * by, self.height + 2.0 * by)
    }

    /// With its edges on whole pixels, as a browser lays things out.
    pub fn snapped(self) -> Self {
        let (x, y) = (self.x.round(), self.y.round());
        Self::new(x, y, (self.x + self.width).round() - x, (self.y + self.height).round() - y)
    }
}

#[derive(Clone)]
pub struct Canvas(pub RgbImage);

impl Canvas {
    pub fn new(width: f32, height: f32, color: Color) -> Self {
        Self(RgbImage::from_pixel(width as u32, height as u32, image::Rgb(color.map(|value| value as u8))))
    }

    pub fn area(&self) -> Rect {
        Rect::new(0.0, 0.0, self.0.width() as f32, self.0.height() as f32)
    }

    pub fn fill(&mut self, rect: Rect, radius: f32, color: Color) {
        self.shade(rect, radius, |_, _| color);
    }

    /// Fills a rounded rectangle. `shader` takes a place in it, from 0 to 1 each way.
    pub fn shade(&mut self, rect: Rect, radius: f32, mut shader: impl FnMut(f32, f32) -> Color) {
        let radius = radius.min(rect.width / 2.0).min(rect.height / 2.0);
        for y in rect.y as u32..((rect.y + rect.height).ceil() as u32).min(self.0.height()) {
            for x in rect.x as u32..((rect.x + rect.width).ceil() as u32).min(self.0.width()) {
                let (left, top) = (x as f32 + 0.5 - rect.x, y as f32 + 0.5 - rect.y);
                let (dx, dy) = (radius - left.min(rect.width - left), radius - top.min(rect.height - top));
                let outside = if dx > 0.0 && dy > 0.0 { dx.hypot(dy) } else { dx.max(dy) } - radius;
                let pixel = self.0.get_pixel_mut(x, y);
                let color = shader(left / rect.width, top / rect.height);
                pixel.0 = mix(pixel.0.map(f32::from), color, (0.5 - outside).clamp(0.0, 1.0))
                    .map(|value| (value + 0.5) as u8);
            }
        }
    }

    /// Sets the pixels in `rect` for which `shader`, given their centers, has a color.
    pub fn paint(&mut self, rect: Rect, shader: impl Fn(f32, f32) -> Option<Color>) {
        for y in rect.y as u32..(rect.y + rect.height) as u32 {
            for x in rect.x as u32..(rect.x + rect.width) as u32 {
                if let Some(color) = shader(x as f32 + 0.5, y as f32 + 0.5) {
                    self.0.get_pixel_mut(x, y).0 = color.map(|value| (value + 0.5) as u8);
                }
            }
        }
    }

    pub fn scaled(&self, scale: f32) -> Self {
        let [width, height] = [self.0.width(), self.0.height()].map(|length| (length as f32 * scale) as u32);
        Self(imageops::resize(&self.0, width, height, FilterType::CatmullRom))
    }

    pub fn jpeg(&self, quality: u8) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.0.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, quality)).unwrap();
        bytes
    }

    pub fn encoded(&self, format: ImageFormat) -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::new());
        self.0.write_to(&mut bytes, format).unwrap();
        bytes.into_inner()
    }
}

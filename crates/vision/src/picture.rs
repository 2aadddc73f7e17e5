//! The pixels of a picture.

use crate::error::VisionError;
use crate::hints::Crop;
use crate::limits::MAX_PICTURE_PIXELS;
use crate::point::Point;
use crate::work;

/// Decoded pixels, upright and opaque.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    width: u32,
    height: u32,
    bytes: Vec<u8>,
}

impl Picture {
    /// Takes rows of pixels from the top, three bytes each: red, green and blue.
    pub fn from_rgb(width: u32, height: u32, pixels: Vec<u8>) -> Result<Self, VisionError> {
        check_dimensions(width, height)?;
        if pixels.len() != width as usize * height as usize * 3 {
            return Err(VisionError::Damaged(format!("its bytes are not {width}x{height} pixels")));
        }
        Ok(Self { width, height, bytes: pixels })
    }

    /// Takes rows of pixels from the top, four bytes each: red, green, blue and opacity.
    pub fn from_rgba(width: u32, height: u32, pixels: &[u8]) -> Result<Self, VisionError> {
        check_dimensions(width, height)?;
        let on_white = |&[red, green, blue, alpha]: &[u8; 4]| {
            let blended = |value: u8| 255 - (u16::from(255 - value) * u16::from(alpha) / 255) as u8;
            if alpha == 255 { [red, green, blue] } else { [blended(red), blended(green), blended(blue)] }
        };
        Self::from_rgb(width, height, pixels.as_chunks().0.iter().map(on_white).collect::<Vec<_>>().into_flattened())
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Red, green and blue at `x` and `y`, if that is inside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 3]> {
        (x < self.width && y < self.height).then(|| self.pixels()[(y * self.width + x) as usize])
    }

    /// The picture as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        // By this mark, floodq knows the files that it may replace.
        let marked = encoder.add_text_chunk("Comment".into(), "Drawn by floodq".into());
        let written =
            marked.and_then(|()| encoder.write_header()).and_then(|mut writer| writer.write_image_data(&self.bytes));
        written.expect("a picture has pixels, and memory takes any write");
        bytes
    }

    pub(crate) fn from_fn(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 3]) -> Self {
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        for y in 0..height {
            pixels.extend((0..width).map(|x| pixel(x, y)));
        }
        Self { width, height, bytes: pixels.into_flattened() }
    }

    /// Row by row.
    pub(crate) fn pixels(&self) -> &[[u8; 3]] {
        self.bytes.as_chunks().0
    }

    pub(crate) fn pixels_mut(&mut self) -> &mut [[u8; 3]] {
        self.bytes.as_chunks_mut().0
    }

    /// The pixels at those of `points` that are inside the picture.
    pub(crate) fn pixels_at(&self, points: impl IntoIterator<Item = Point>) -> Vec<[u8; 3]> {
        points.into_iter().filter_map(|point| self.pixel_at(point)).collect()
    }

    pub(crate) fn pixel_at(&self, point: Point) -> Option<[u8; 3]> {
        work::count(1);
        (point.x >= 0.0 && point.y >= 0.0).then(|| self.pixel(point.x as u32, point.y as u32))?
    }

    pub(crate) fn whole(&self) -> Crop {
        Crop::new(0, 0, self.width(), self.height())
    }

    /// The part of `crop` that lies in the picture, or the whole picture.
    pub(crate) fn clip(&self, crop: Option<Crop>) -> Result<Crop, VisionError> {
        let (width, height) = (self.width, self.height);
        match crop {
            None => Ok(self.whole()),
            Some(crop) if crop.x >= width || crop.y >= height => Err(VisionError::CropOutside { crop, width, height }),
            Some(crop) => {
                Ok(Crop { width: crop.width.min(width - crop.x), height: crop.height.min(height - crop.y), ..crop })
            }
        }
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Picture({}x{})", self.width(), self.height())
    }
}

pub fn check_dimensions(width: u32, height: u32) -> Result<(), VisionError> {
    match u64::from(width) * u64::from(height) {
        0 => Err(VisionError::Damaged("it has no pixels".into())),
        1..=MAX_PICTURE_PIXELS => Ok(()),
        _ => Err(VisionError::TooManyPixels { width, height }),
    }
}

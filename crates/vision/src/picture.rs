//! Picture files: telling them from text, and decoding them within limits.

use std::io::Cursor;

use image::codecs::png::PngEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbImage};

use crate::error::VisionError;
use crate::hints::Crop;
use crate::limits::{MAX_PICTURE_BYTES, MAX_PICTURE_PIXELS};
use crate::point::Point;
use crate::work;

/// How much of a file [`is_picture`] needs to see.
pub const SNIFF_BYTES: usize = 16;

/// Whether a file that starts with `head` is a picture.
///
/// Common kinds that cannot be decoded, such as TIFF and HEIC, count too, so that reading them says what to do.
pub fn is_picture(head: &[u8]) -> bool {
    sniff(head) != Err(VisionError::NotAPicture)
}

fn sniff(head: &[u8]) -> Result<ImageFormat, VisionError> {
    let has = |at: usize, magic: &[u8]| head.get(at..).is_some_and(|rest| rest.starts_with(magic));
    // Some signatures are plain letters, which a row of a board could spell.
    let binary = head.iter().take(SNIFF_BYTES).any(|byte| !byte.is_ascii_graphic() && !byte.is_ascii_whitespace());
    let unsupported = |kind| Err(VisionError::Unsupported(kind));
    match () {
        () if !binary => Err(VisionError::NotAPicture),
        () if has(0, b"\x89PNG") => Ok(ImageFormat::Png),
        () if has(0, b"\xff\xd8\xff") => Ok(ImageFormat::Jpeg),
        () if has(0, b"RIFF") && has(8, b"WEBP") => Ok(ImageFormat::WebP),
        () if has(0, b"GIF87a") || has(0, b"GIF89a") => Ok(ImageFormat::Gif),
        () if has(0, b"BM") && has(6, b"\0\0\0\0") => Ok(ImageFormat::Bmp),
        () if has(0, b"II*\0") || has(0, b"MM\0*") => unsupported("TIFF"),
        () if has(4, b"ftyphei") || has(4, b"ftypmif1") => unsupported("HEIC"),
        () if has(4, b"ftypavi") => unsupported("AVIF"),
        () => Err(VisionError::NotAPicture),
    }
}

/// Decoded pixels, upright and opaque.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture(pub(crate) RgbImage);

impl Picture {
    /// Decodes a PNG, JPEG, WebP, GIF or BMP file, after checking the limits.
    ///
    /// An animation gives its first frame. What is transparent becomes white.
    pub fn decode(bytes: &[u8]) -> Result<Self, VisionError> {
        let format = sniff(bytes)?;
        if bytes.len() > MAX_PICTURE_BYTES {
            return Err(VisionError::TooManyBytes);
        }
        // The decoder would fill in the rest with gray, and leave what looks like a smaller board.
        if format == ImageFormat::Jpeg && is_cut_short(bytes) {
            return Err(VisionError::Damaged("the file is cut short".into()));
        }
        let damaged = |error: ImageError| VisionError::Damaged(error.to_string().trim().to_owned());
        let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        check_dimensions(width, height)?;
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
        image.apply_orientation(orientation);
        if image.color().has_alpha() {
            return Self::from_rgba(image.width(), image.height(), &image.into_rgba8());
        }
        Ok(Self(image.into_rgb8()))
    }

    /// Takes rows of pixels from the top, three bytes each: red, green and blue.
    pub fn from_rgb(width: u32, height: u32, pixels: Vec<u8>) -> Result<Self, VisionError> {
        check_dimensions(width, height)?;
        let exact = pixels.len() == width as usize * height as usize * 3;
        let image = RgbImage::from_raw(width, height, pixels).filter(|_| exact);
        image.map(Self).ok_or_else(|| VisionError::Damaged(format!("its bytes are not {width}x{height} pixels")))
    }

    /// Takes rows of pixels from the top, four bytes each: red, green, blue and opacity.
    pub fn from_rgba(width: u32, height: u32, pixels: &[u8]) -> Result<Self, VisionError> {
        check_dimensions(width, height)?;
        let on_white = |&[red, green, blue, alpha]: &[u8; 4]| {
            [red, green, blue].map(|value| 255 - (u16::from(255 - value) * u16::from(alpha) / 255) as u8)
        };
        Self::from_rgb(width, height, pixels.as_chunks().0.iter().map(on_white).collect::<Vec<_>>().into_flattened())
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.0.width()
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.0.height()
    }

    /// Red, green and blue at `x` and `y`, if that is inside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 3]> {
        self.0.get_pixel_checked(x, y).map(|pixel| pixel.0)
    }

    /// The picture as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.0
            .write_with_encoder(PngEncoder::new(&mut bytes))
            .expect("a picture has pixels, and memory takes any write");
        bytes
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
        let (width, height) = self.0.dimensions();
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

/// Whether a JPEG file ends before its last scan does. Thumbnails have scans too, so this steps over the headers.
fn is_cut_short(jpeg: &[u8]) -> bool {
    let mut rest = &jpeg[2..];
    while let &[0xff, marker @ ..=0xfe, high, low, ..] = rest {
        if marker == 0xda {
            return !rest.windows(2).any(|pair| pair == [0xff, 0xd9]);
        }
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.is_empty()
}

fn check_dimensions(width: u32, height: u32) -> Result<(), VisionError> {
    match u64::from(width) * u64::from(height) {
        0 => Err(VisionError::Damaged("it has no pixels".into())),
        1..=MAX_PICTURE_PIXELS => Ok(()),
        _ => Err(VisionError::TooManyPixels { width, height }),
    }
}

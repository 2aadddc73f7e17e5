//! Picture files: telling them from text, and decoding them within limits.

use std::fmt::Display;
use std::io::Cursor;

use qcms::{DataType, Intent, Profile};
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::error::VisionError;
use crate::limits::{MAX_PICTURE_BYTES, MAX_PICTURE_PIXELS};
use crate::picture::{Picture, check_dimensions};

/// How much of a file [`is_picture`] needs to see.
pub const SNIFF_BYTES: usize = 16;

/// Whether a file that starts with `head` is a picture.
///
/// Common kinds that cannot be decoded, such as TIFF and HEIC, count too, so that reading them says what to do.
pub fn is_picture(head: &[u8]) -> bool {
    !matches!(decoder_for(head), Err(VisionError::NotAPicture))
}

/// The pixels of a file as they are stored, and what it says about showing them.
struct Stored {
    picture: Picture,
    icc_profile: Option<Vec<u8>>,
    exif: Option<Vec<u8>>,
}

type Decoder = fn(&[u8]) -> Result<Stored, VisionError>;

impl Picture {
    /// Decodes a PNG, JPEG, WebP, GIF or BMP file, after checking the limits.
    ///
    /// An animation gives its first frame. What is transparent becomes white. The picture is turned upright by its EXIF
    /// data, and converted to sRGB by its ICC profile.
    pub fn decode(bytes: &[u8]) -> Result<Self, VisionError> {
        let decoder = decoder_for(bytes)?;
        if bytes.len() > MAX_PICTURE_BYTES {
            return Err(VisionError::TooManyBytes);
        }
        let Stored { mut picture, icc_profile, exif } = decoder(bytes)?;
        if let Some(conversion) = icc_profile.and_then(|profile| conversion_to_srgb(&profile)) {
            conversion.apply(picture.pixels_mut().as_flattened_mut());
        }
        Ok(match exif.and_then(orientation) {
            Some(orientation @ 2..=8) => upright(&picture, orientation),
            _ => picture,
        })
    }
}

fn decoder_for(head: &[u8]) -> Result<Decoder, VisionError> {
    let has = |at: usize, magic: &[u8]| head.get(at..).is_some_and(|rest| rest.starts_with(magic));
    // Some signatures are plain letters, which a row of a board could spell.
    let binary = head.iter().take(SNIFF_BYTES).any(|byte| !byte.is_ascii_graphic() && !byte.is_ascii_whitespace());
    let unsupported = |kind| Err(VisionError::Unsupported(kind));
    match () {
        () if !binary => Err(VisionError::NotAPicture),
        () if has(0, b"\x89PNG") => Ok(decode_png),
        () if has(0, b"\xff\xd8\xff") => Ok(decode_jpeg),
        () if has(0, b"RIFF") && has(8, b"WEBP") => Ok(decode_webp),
        () if has(0, b"GIF87a") || has(0, b"GIF89a") => Ok(decode_gif),
        () if has(0, b"BM") && has(6, b"\0\0\0\0") => Ok(decode_bmp),
        () if has(0, b"II*\0") || has(0, b"MM\0*") => unsupported("TIFF"),
        () if has(4, b"ftyphei") || has(4, b"ftypmif1") => unsupported("HEIC"),
        () if has(4, b"ftypavi") => unsupported("AVIF"),
        () => Err(VisionError::NotAPicture),
    }
}

fn decode_png(bytes: &[u8]) -> Result<Stored, VisionError> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    check_dimensions(width, height)?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
    reader.next_frame(&mut samples).map_err(damaged)?;
    Ok(Stored {
        picture: from_samples(width, height, samples)?,
        icc_profile: reader.info().icc_profile.as_deref().map(Vec::from),
        exif: reader.info().exif_metadata.as_deref().map(Vec::from),
    })
}

fn decode_jpeg(bytes: &[u8]) -> Result<Stored, VisionError> {
    // The decoder would fill in the rest with gray, and leave what looks like a smaller board.
    if is_cut_short(bytes) {
        return Err(damaged("the file is cut short"));
    }
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(ZCursor::new(bytes), any_size());
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = checked(decoder.dimensions())?;
    Ok(Stored {
        picture: from_samples(width, height, decoder.decode().map_err(damaged)?)?,
        icc_profile: decoder.icc_profile(),
        exif: decoder.exif().cloned(),
    })
}

fn decode_webp(bytes: &[u8]) -> Result<Stored, VisionError> {
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(bytes)).map_err(damaged)?;
    decoder.set_memory_limit(MAX_PICTURE_BYTES);
    let (width, height) = decoder.dimensions();
    check_dimensions(width, height)?;
    let mut samples = vec![0; decoder.output_buffer_size().unwrap_or(0)];
    decoder.read_image(&mut samples).map_err(damaged)?;
    Ok(Stored {
        picture: from_samples(width, height, samples)?,
        icc_profile: decoder.icc_profile().map_err(damaged)?,
        exif: decoder.exif_metadata().map_err(damaged)?,
    })
}

fn decode_gif(bytes: &[u8]) -> Result<Stored, VisionError> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(bytes).map_err(damaged)?;
    let (width, height) = (u32::from(decoder.width()), u32::from(decoder.height()));
    check_dimensions(width, height)?;
    let frame = decoder.next_frame_info().map_err(damaged)?.ok_or_else(|| damaged("it has no frame"))?;
    let [left, top, frame_width, frame_height] = [frame.left, frame.top, frame.width, frame.height].map(u32::from);
    check_dimensions(frame_width, frame_height)?;
    let mut samples = vec![0; decoder.buffer_size()];
    decoder.read_into_buffer(&mut samples).map_err(damaged)?;
    // A frame may cover only a part of the picture.
    let frame = Picture::from_rgba(frame_width, frame_height, &samples)?;
    let pixel = |x: u32, y: u32| frame.pixel(x.wrapping_sub(left), y.wrapping_sub(top)).unwrap_or([255; 3]);
    Ok(Stored { picture: Picture::from_fn(width, height, pixel), icc_profile: None, exif: None })
}

fn decode_bmp(bytes: &[u8]) -> Result<Stored, VisionError> {
    let damaged = |error: zune_bmp::BmpDecoderErrors| damaged(format!("{error:?}"));
    let mut decoder = zune_bmp::BmpDecoder::new_with_options(ZCursor::new(bytes), any_size());
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = checked(decoder.dimensions())?;
    let picture = from_samples(width, height, decoder.decode().map_err(damaged)?)?;
    Ok(Stored { picture, icc_profile: decoder.icc_profile().cloned(), exif: None })
}

/// Our own limit on pixels takes the place of the decoders' limit on each side.
fn any_size() -> DecoderOptions {
    let side = MAX_PICTURE_PIXELS as usize;
    DecoderOptions::default().set_strict_mode(false).set_max_width(side).set_max_height(side)
}

fn checked(dimensions: Option<(usize, usize)>) -> Result<(u32, u32), VisionError> {
    let (width, height) = dimensions.map_or((0, 0), |(width, height)| (width as u32, height as u32));
    check_dimensions(width, height).map(|()| (width, height))
}

fn damaged(cause: impl Display) -> VisionError {
    VisionError::Damaged(cause.to_string().trim().to_owned())
}

/// Takes gray or color samples, with or without opacity.
fn from_samples(width: u32, height: u32, samples: Vec<u8>) -> Result<Picture, VisionError> {
    match samples.len() / (width * height) as usize {
        1 => Picture::from_rgb(width, height, samples.into_iter().flat_map(|gray| [gray; 3]).collect()),
        2 => {
            let rgba = samples.as_chunks().0.iter().flat_map(|&[gray, opacity]| [gray, gray, gray, opacity]);
            Picture::from_rgba(width, height, &rgba.collect::<Vec<_>>())
        }
        4 => Picture::from_rgba(width, height, &samples),
        _ => Picture::from_rgb(width, height, samples),
    }
}

/// Whether a JPEG file ends before its last scan does. Thumbnails have scans too, so this steps over the headers.
fn is_cut_short(jpeg: &[u8]) -> bool {
    let mut rest = &jpeg[2..];
    while let &[0xff, marker @ ..=0xfe, high, low, ..] = rest {
        if marker == 0xda {
            return !rest.windows(2).rev().any(|pair| pair == [0xff, 0xd9]);
        }
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.is_empty()
}

/// `None` if the profile is as good as sRGB, or is not one for red, green and blue.
fn conversion_to_srgb(icc_profile: &[u8]) -> Option<qcms::Transform> {
    const PROBES: [[u8; 3]; 4] = [[200, 60, 60], [60, 200, 60], [60, 60, 200], [110; 3]];
    let profile = Profile::new_from_slice(icc_profile, false).filter(|_| icc_profile.get(16..19) == Some(b"RGB"))?;
    let mut srgb = Profile::new_sRGB();
    srgb.precache_output_transform();
    let conversion = qcms::Transform::new(&profile, &srgb, DataType::RGB8, Intent::Perceptual)?;
    let mut converted = PROBES;
    conversion.apply(converted.as_flattened_mut());
    let mut pairs = converted.as_flattened().iter().zip(PROBES.as_flattened());
    pairs.any(|(after, &before)| after.abs_diff(before) > 1).then_some(conversion)
}

fn orientation(exif: Vec<u8>) -> Option<u32> {
    let mut reader = exif::Reader::new();
    let fields = reader.continue_on_error(true).read_raw(exif).or_else(|error| error.distill_partial_result(drop));
    fields.ok()?.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0)
}

/// EXIF numbers the eight ways to turn and mirror a picture. From 5 on, rows and columns change places.
fn upright(stored: &Picture, orientation: u32) -> Picture {
    let (width, height) = (stored.width(), stored.height());
    let pixel = |x: u32, y: u32| {
        let x = if matches!(orientation, 2 | 3 | 7 | 8) { width - 1 - x } else { x };
        let y = if matches!(orientation, 3 | 4 | 6 | 7) { height - 1 - y } else { y };
        stored.pixels()[(y * width + x) as usize]
    };
    if orientation < 5 {
        Picture::from_fn(width, height, pixel)
    } else {
        Picture::from_fn(height, width, |x, y| pixel(y, x))
    }
}

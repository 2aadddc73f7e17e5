//! Picture files, sound and unsound.

use floodq_vision::{self as vision, Crop, Hints, MAX_PICTURE_BYTES, Picture, Size, VisionError, is_picture};
use image::{ImageFormat, imageops};

use crate::paint::squares::Style;
use crate::paint::{Canvas, page};
use crate::{is_right, picture};

fn read_file(bytes: &[u8]) -> Result<vision::Reading, VisionError> {
    vision::read(bytes, &Hints::default())
}

#[test]
fn common_formats_are_read() {
    let shot = Style::plain(1, 6, 8, 4).draw();
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Gif, ImageFormat::Bmp] {
        let file = shot.canvas.encoded(format);
        assert!(is_picture(&file[..vision::SNIFF_BYTES]) && is_right(&read_file(&file).unwrap(), &shot), "{format:?}");
    }
}

#[test]
fn a_sideways_jpeg_is_turned_upright() {
    let shot = Style::plain(2, 6, 8, 4).draw();
    let mut file = Canvas(imageops::rotate270(&shot.canvas.0)).jpeg(90);
    let exif = b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    file.splice(2..2, *exif);
    assert!(is_right(&read_file(&file).unwrap(), &shot));
}

#[test]
fn every_exif_orientation_is_undone() {
    let stored = image::RgbImage::from_fn(3, 2, |x, y| image::Rgb([x as u8, y as u8, 0]));
    for number in 1..=8 {
        let orientation = image::metadata::Orientation::from_exif(number).unwrap();
        let exif = [b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", &[number, 0, 0, 0, 0, 0, 0][..]].concat();
        let mut expected = image::DynamicImage::from(stored.clone());
        expected.apply_orientation(orientation);
        let file = png_with(&stored, |info| info.exif_metadata = Some(exif.into()));
        assert_eq!(Picture::decode(&file).unwrap(), picture(&Canvas(expected.into_rgb8())), "{number}");
    }
}

#[test]
fn display_p3_becomes_srgb() {
    // An ICC profile of version 2 with the primaries of Display P3, and a gamma of 2.2.
    let primaries = [[0.5151, 0.2412, -0.0011], [0.292, 0.6922, 0.0419], [0.1571, 0.0666, 0.7841]];
    let xyz =
        |values: [f32; 3]| [*b"XYZ ", [0; 4]].into_iter().chain(values.map(|it| ((it * 65536.0) as i32).to_be_bytes()));
    let mut tags: Vec<Vec<u8>> = primaries.map(|values| xyz(values).flatten().collect()).into();
    tags.resize(6, b"curv\0\0\0\0\0\0\0\x01\x02\x33\0\0\0\0\0\0".into());
    let mut profile = b"\0\0\x01\x44\0\0\0\0\x02\0\0\0mntrRGB XYZ \0\0\0\0\0\0\0\0\0\0\0\0acsp".to_vec();
    profile.resize(131, 0);
    profile.push(6);
    for (index, name) in (0u32..).zip([b"rXYZ", b"gXYZ", b"bXYZ", b"rTRC", b"gTRC", b"bTRC"]) {
        profile.extend([*name, (204 + 20 * index).to_be_bytes(), 20u32.to_be_bytes()].as_flattened());
    }
    profile.extend(tags.concat());

    // This is the red #e53935, as an iPhone stores it.
    let stored = image::RgbImage::from_pixel(1, 1, image::Rgb([211, 73, 63]));
    let file = png_with(&stored, |info| info.icc_profile = Some(profile.into()));
    let seen = Picture::decode(&file).unwrap().pixel(0, 0).unwrap();
    assert!(
        seen.into_iter().zip([0xe5, 0x39, 0x35]).all(|(seen, true_value)| seen.abs_diff(true_value) <= 4),
        "{seen:?}"
    );
}

fn png_with(image: &image::RgbImage, set: impl FnOnce(&mut png::Info)) -> Vec<u8> {
    let (mut file, mut info) = (Vec::new(), png::Info::with_size(image.width(), image.height()));
    info.color_type = png::ColorType::Rgb;
    set(&mut info);
    png::Encoder::with_info(&mut file, info).unwrap().write_header().unwrap().write_image_data(image).unwrap();
    file
}

#[test]
fn what_is_transparent_is_white() {
    let picture = Picture::from_rgba(2, 1, &[9, 9, 9, 0, 9, 8, 7, 255]).unwrap();
    assert_eq!([picture.pixel(0, 0), picture.pixel(1, 0)], [Some([255; 3]), Some([9, 8, 7])]);
    assert!(matches!(Picture::from_rgb(2, 2, vec![0; 11]), Err(VisionError::Damaged(_))));
}

#[test]
fn text_is_no_picture_and_other_formats_are_named() {
    for text in ["", "aab\ncab\n", "GIF89a\nGIF89a\n", "RIFFabcdWEBPabcd", "BMBM\nMBMB\n"] {
        assert!(!is_picture(text.as_bytes()), "{text}");
    }
    assert_eq!(read_file(b"II*\0\x08\0\0\0"), Err(VisionError::Unsupported("TIFF")));
    assert_eq!(read_file(b"\0\0\0\x18ftypheic\0\0\0\0"), Err(VisionError::Unsupported("HEIC")));
}

#[test]
fn limits_are_checked_before_decoding() {
    let mut file = Canvas::new(8.0, 8.0, page::WHITE).jpeg(70);
    let frame = file.windows(2).position(|marker| marker == b"\xff\xc0").unwrap();
    file[frame + 5..frame + 9].copy_from_slice(&[0x27, 0x10, 0x27, 0x10]);
    assert!(matches!(read_file(&file), Err(VisionError::TooManyPixels { width: 10_000, height: 10_000, .. })));
    file.resize(MAX_PICTURE_BYTES + 1, 0);
    assert_eq!(read_file(&file), Err(VisionError::TooManyBytes));
}

#[test]
fn a_file_that_is_cut_short_is_never_misread_silently() {
    let shot = Style { margins: [9.0; 4], pitch: [32.0; 2], ..Style::plain(3, 10, 10, 5) }.draw();
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP] {
        let file = shot.canvas.encoded(format);
        for tenths in 1..10 {
            let outcome = read_file(&file[..file.len() * tenths / 10]);
            assert!(matches!(outcome, Err(VisionError::Damaged(_))), "{format:?} {tenths}: {outcome:?}");
        }
    }
}

#[test]
fn slivers_and_odd_hints_never_panic() {
    let whole = picture(&Style { margins: [5.0; 4], pitch: [14.0; 2], ..Style::plain(4, 8, 8, 4) }.draw().canvas);
    let random = &mut fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let mut hints = Hints::default();
        let [width, height] = [(); 2].map(|()| random.choice([1, 2, 3, 9, 60, u32::MAX]).unwrap());
        hints.crop = Some(Crop::new(random.u32(..122), random.u32(..122), width, height));
        hints.size = random.bool().then(|| Size::new(random.usize(1..30), random.usize(1..30)));
        hints.colors = random.bool().then(|| random.usize(1..=64));
        match whole.read(&hints) {
            Ok(reading) => assert!(floodq_common::Puzzle::new(&reading.board).is_ok(), "{hints:?}"),
            Err(error) => assert_eq!(error, VisionError::NoBoard),
        }
    }
    for (width, height) in [(1, 1), (1, 30_000), (30_000, 1), (3_000_000, 1)] {
        let sliver = Picture::from_rgb(width, height, vec![7; (width * height * 3) as usize]).unwrap();
        assert_eq!(sliver.read(&Hints::default()), Err(VisionError::NoBoard));
    }
}

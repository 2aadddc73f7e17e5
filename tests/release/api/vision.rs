//! The signatures, fields, variants and traits of `floodq_scraper::vision` in 0.1.0.

use floodq_common::{Board, Cell, Job};
use floodq_scraper::vision::{BadHint, Crop, Geometry, Hints, MAX_PICTURE_BYTES, MAX_PICTURE_PIXELS, Picture, Point, Reading, SNIFF_BYTES, Size, VisionError, is_picture, read};
use std::fmt::{Debug, Display};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

fn bad_hint_variants(value: &BadHint) {
    match value {
        BadHint::Size | BadHint::Colors | BadHint::Crop => {}
        _ => {}
    }
}
implements!(BadHint: Clone + Copy + Debug + Display + Eq + PartialEq + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe + std::error::Error);
implements!(VisionError: From<BadHint>);

fn crop_fields(value: &Crop) {
    let Crop { x, y, width, height } = value;
    let _: &u32 = x; let _: &u32 = y; let _: &u32 = width;
    let _: &u32 = height;
}
implements!(Crop: Clone + Copy + Debug + Display + Eq + FromStr<Err = BadHint> + PartialEq + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
const fn crop_new(x: u32, y: u32, width: u32, height: u32) -> Crop { Crop::new(x, y, width, height) }

implements!(Geometry: Clone + Copy + Debug + PartialEq + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
fn geometry_size(this: &Geometry) -> Size { Geometry::size(this) }
fn geometry_bounds(this: &Geometry) -> Crop { Geometry::bounds(this) }
fn geometry_center(this: &Geometry, cell: Cell) -> Point { Geometry::center(this, cell) }
fn geometry_outline(this: &Geometry, cell: Cell) -> Vec<Point> { Geometry::outline(this, cell) }

fn hints_fields(value: &Hints) {
    let Hints { size, colors, crop, .. } = value;
    let _: &Option<Size> = size; let _: &Option<usize> = colors; let _: &Option<Crop> = crop;
}
implements!(Hints: Clone + Copy + Debug + Default + Eq + PartialEq + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);

const _: usize = MAX_PICTURE_BYTES;

const _: u64 = MAX_PICTURE_PIXELS;

implements!(Picture: Clone + Debug + Eq + PartialEq + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
fn picture_decode(bytes: &[u8]) -> Result<Picture, VisionError> { Picture::decode(bytes) }
fn picture_from_rgb(width: u32, height: u32, pixels: Vec<u8>) -> Result<Picture, VisionError> { Picture::from_rgb(width, height, pixels) }
fn picture_from_rgba(width: u32, height: u32, pixels: &[u8]) -> Result<Picture, VisionError> { Picture::from_rgba(width, height, pixels) }
fn picture_width(this: &Picture) -> u32 { Picture::width(this) }
fn picture_height(this: &Picture) -> u32 { Picture::height(this) }
fn picture_pixel(this: &Picture, x: u32, y: u32) -> Option<[u8; 3]> { Picture::pixel(this, x, y) }
fn picture_to_png(this: &Picture) -> Vec<u8> { Picture::to_png(this) }
fn picture_read(this: &Picture, hints: &Hints) -> Result<Reading, VisionError> { Picture::read(this, hints) }

fn point_fields(value: &Point) {
    let Point { x, y } = value;
    let _: &f32 = x; let _: &f32 = y;
}
implements!(Point: Clone + Copy + Debug + Default + PartialEq + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
const fn point_new(x: f32, y: f32) -> Point { Point::new(x, y) }

fn reading_fields(value: &Reading) {
    let Reading { board, confidence, doubtful, warnings, geometry, .. } = value;
    let _: &Board = board; let _: &f32 = confidence; let _: &Vec<Cell> = doubtful;
    let _: &Vec<String> = warnings; let _: &Geometry = geometry;
}
implements!(Reading: Clone + Debug + PartialEq + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
fn reading_to_job(this: &Reading) -> Job { Reading::to_job(this) }
fn reading_overlay(this: &Reading, picture: &Picture) -> Picture { Reading::overlay(this, picture) }
fn reading_nearest_color(this: &Reading, rgb: [u8; 3]) -> Option<(char, f32)> { Reading::nearest_color(this, rgb) }
fn reading_look_again(this: &Reading, picture: &Picture) -> Vec<Option<char>> { Reading::look_again(this, picture) }

const _: usize = SNIFF_BYTES;

fn size_fields(value: &Size) {
    let Size { rows, cols } = value;
    let _: &usize = rows; let _: &usize = cols;
}
implements!(Size: Clone + Copy + Debug + Display + Eq + FromStr<Err = BadHint> + PartialEq + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
const fn size_new(rows: usize, cols: usize) -> Size { Size::new(rows, cols) }

fn vision_error_variants(value: &VisionError) {
    match value {
        VisionError::Unsupported(f0) => { let _: &&'static str = f0; }
        VisionError::TooManyPixels { width, height, .. } => { let _: &u32 = width; let _: &u32 = height; }
        VisionError::Damaged(f0) => { let _: &String = f0; }
        VisionError::CropOutside { crop, width, height, .. } => { let _: &Crop = crop; let _: &u32 = width; let _: &u32 = height; }
        VisionError::BadHint(f0) => { let _: &BadHint = f0; }
        VisionError::NotAPicture | VisionError::TooManyBytes | VisionError::NoBoard => {}
        _ => {}
    }
}
implements!(VisionError: Clone + Debug + Display + Eq + From<BadHint> + PartialEq + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe + std::error::Error);

fn call_is_picture(head: &[u8]) -> bool { is_picture(head) }

fn call_read(bytes: &[u8], hints: &Hints) -> Result<Reading, VisionError> { read(bytes, hints) }

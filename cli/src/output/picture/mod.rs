//! Pictures: a list of shapes, saved as SVG or PNG.

pub mod chart;
mod geometry;
mod png;
pub mod steps;
mod svg;

use std::path::{Path, PathBuf};

use anyhow::Context;

use super::drawing::Shade;

pub type Point = [f32; 2];

const WHITE: Shade = [255; 3];
const BLACK: Shade = [20; 3];
const GRAY: Shade = [95; 3];
/// The width of a character, as a share of the font's size. The font is monospaced.
const ADVANCE: f32 = 0.602;

/// Shapes on white, the first at the bottom.
pub struct Picture {
    size: Point,
    shapes: Vec<Shape>,
}

enum Shape {
    /// Polygons. One inside another is a hole.
    Fill {
        loops: Vec<Vec<Point>>,
        shade: Shade,
    },
    Lines {
        lines: Vec<Vec<Point>>,
        shade: Shade,
        width: f32,
        opacity: f32,
    },
    /// `at` is the left end of the baseline.
    Text {
        at: Point,
        size: f32,
        shade: Shade,
        text: String,
    },
}

/// Where a point lies along its text.
#[derive(Clone, Copy)]
enum Align {
    Left,
    Center,
    Right,
}

impl Picture {
    fn new(size: Point) -> Self {
        Self { size: size.map(f32::ceil), shapes: Vec::new() }
    }

    fn fill(&mut self, loops: Vec<Vec<Point>>, shade: Shade) {
        self.shapes.push(Shape::Fill { loops, shade });
    }

    fn lines(&mut self, lines: Vec<Vec<Point>>, shade: Shade, width: f32, opacity: f32) {
        self.shapes.push(Shape::Lines { lines, shade, width, opacity });
    }

    fn disc(&mut self, [x, y]: Point, radius: f32, shade: Shade) {
        let corner = |step: u8| (f32::from(step) / 32.0 * std::f32::consts::TAU).sin_cos();
        self.fill(vec![(0..32).map(corner).map(|(sin, cos)| [x + radius * cos, y + radius * sin]).collect()], shade);
    }

    /// Writes `text`, which is free of control characters, with its middle at the height `y`.
    fn text(&mut self, [x, y]: Point, align: Align, size: f32, shade: Shade, text: &str) {
        let left = match align {
            Align::Left => x,
            Align::Center => x - text_width(text, size) / 2.0,
            Align::Right => x - text_width(text, size),
        };
        self.shapes.push(Shape::Text { at: [left, y + 0.33 * size], size, shade, text: text.into() });
    }

    /// Writes a PNG if `path` ends in `.png`, and otherwise an SVG.
    pub fn save(&self, path: &Path) -> anyhow::Result<()> {
        let bytes = if has_extension(path, "png") { png::encode(self)? } else { svg::encode(self).into_bytes() };
        std::fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
    }
}

fn text_width(text: &str, size: f32) -> f32 {
    super::words::width(text) as f32 * ADVANCE * size
}

/// As much of `text` as fits in `width`.
fn shortened(text: &str, size: f32, width: f32) -> String {
    if text_width(text, size) <= width {
        return text.into();
    }
    text.chars().take(((width / (ADVANCE * size)) as usize).saturating_sub(1)).chain(['…']).collect()
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// `out.svg` for the first board, then `out-2.svg` and so on.
pub fn numbered(path: &Path, number: u64) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(if number == 1 { ".".into() } else { format!("-{number}.") });
    name.push(path.extension().unwrap_or_default());
    path.with_file_name(name)
}

/// Checks where a picture is to go, before a long search is spent on it.
pub fn parse_path(text: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    if !has_extension(&path, "svg") && !has_extension(&path, "png") {
        return Err("name a file that ends in .svg or .png".into());
    }
    match path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        Some(_) => Err("its folder does not exist".into()),
        None => Ok(path),
    }
}

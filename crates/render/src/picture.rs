//! A picture as a list of shapes.

use crate::rgb::Rgb;
use crate::words;

/// `[x, y]` in pixels.
pub(crate) type Point = [f32; 2];

pub(crate) const WHITE: Rgb = [255; 3];
pub(crate) const BLACK: Rgb = [20; 3];
pub(crate) const GRAY: Rgb = [95; 3];
/// The width of a character, as a share of the font's size. The font is monospaced.
const ADVANCE: f32 = 0.602;

/// Shapes on white, the first at the bottom.
pub struct Picture {
    pub(crate) size: Point,
    pub(crate) shapes: Vec<Shape>,
}

pub(crate) enum Shape {
    /// Polygons. One inside another is a hole.
    Fill {
        loops: Polylines,
        shade: Rgb,
    },
    Lines {
        lines: Polylines,
        shade: Rgb,
        width: f32,
        opacity: f32,
    },
    /// `at` is the left end of the baseline.
    Text {
        at: Point,
        size: f32,
        shade: Rgb,
        text: String,
    },
}

/// Lines of several points each, in one allocation, since a large board has a line for nearly every cell.
#[derive(Clone, Default)]
pub(crate) struct Polylines {
    points: Vec<Point>,
    ends: Vec<u32>,
}

impl Polylines {
    pub fn extend<Line: AsRef<[Point]>>(&mut self, lines: impl IntoIterator<Item = Line>) {
        for line in lines {
            self.points.extend_from_slice(line.as_ref());
            self.ends.push(self.points.len() as u32);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Point]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.points[start as usize..end as usize])
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }
}

impl From<Vec<Vec<Point>>> for Polylines {
    fn from(lines: Vec<Vec<Point>>) -> Self {
        let mut all = Self::default();
        all.extend(lines);
        all
    }
}

/// Where a point lies along its text.
#[derive(Clone, Copy)]
pub(crate) enum Align {
    Left,
    Center,
    Right,
}

impl Picture {
    pub(crate) fn new(size: Point) -> Self {
        Self { size: size.map(f32::ceil), shapes: Vec::new() }
    }

    pub(crate) fn fill(&mut self, loops: impl Into<Polylines>, shade: Rgb) {
        self.shapes.push(Shape::Fill { loops: loops.into(), shade });
    }

    pub(crate) fn lines(&mut self, lines: impl Into<Polylines>, shade: Rgb, width: f32, opacity: f32) {
        self.shapes.push(Shape::Lines { lines: lines.into(), shade, width, opacity });
    }

    pub(crate) fn disc(&mut self, [x, y]: Point, radius: f32, shade: Rgb) {
        let corner = |step: u8| (f32::from(step) / 32.0 * std::f32::consts::TAU).sin_cos();
        self.fill(vec![(0..32).map(corner).map(|(sin, cos)| [x + radius * cos, y + radius * sin]).collect()], shade);
    }

    /// Writes `text`, which is free of control characters, with its middle at the height `y`.
    pub(crate) fn text(&mut self, [x, y]: Point, align: Align, size: f32, shade: Rgb, text: &str) {
        let left = match align {
            Align::Left => x,
            Align::Center => x - text_width(text, size) / 2.0,
            Align::Right => x - text_width(text, size),
        };
        self.shapes.push(Shape::Text { at: [left, y + 0.33 * size], size, shade, text: text.into() });
    }
}

pub(crate) fn text_width(text: &str, size: f32) -> f32 {
    words::width(text) as f32 * ADVANCE * size
}

/// As much of `text` as fits in `width`.
pub(crate) fn shortened(text: &str, size: f32, width: f32) -> String {
    if text_width(text, size) <= width {
        return text.into();
    }
    text.chars().take(((width / (ADVANCE * size)) as usize).saturating_sub(1)).chain(['…']).collect()
}

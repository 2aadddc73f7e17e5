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
    /// What [`Shape::Stamp`] draws. Every panel of a sheet shows the same board, so it is written and rendered once.
    pub(crate) stamp: Option<Box<Picture>>,
}

pub(crate) enum Shape {
    /// Lines, painted with each of `paints` in turn.
    Path {
        lines: Polylines,
        paints: Vec<Paint>,
    },
    Disc {
        at: Point,
        radius: f32,
        shade: Rgb,
    },
    /// `at` is the left end of the baseline.
    Text {
        at: Point,
        size: f32,
        shade: Rgb,
        text: String,
    },
    /// The picture's stamp, with its top left corner at this whole pixel.
    Stamp(Point),
}

#[derive(Clone, Copy)]
pub(crate) enum Paint {
    /// The lines are polygons, and one inside another is a hole.
    Fill(Rgb),
    Stroke {
        shade: Rgb,
        width: f32,
        opacity: f32,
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
    /// Near the start of every SVG and PNG file, so that floodq can tell its own pictures from a user's.
    pub const MARK: &str = "Drawn by floodq";

    pub(crate) fn new(size: Point) -> Self {
        Self { size: size.map(f32::ceil), shapes: Vec::new(), stamp: None }
    }

    pub(crate) fn path(&mut self, lines: impl Into<Polylines>, paints: impl IntoIterator<Item = Paint>) {
        self.shapes.push(Shape::Path { lines: lines.into(), paints: paints.into_iter().collect() });
    }

    pub(crate) fn lines(&mut self, lines: impl Into<Polylines>, shade: Rgb, width: f32, opacity: f32) {
        self.path(lines, [Paint::Stroke { shade, width, opacity }]);
    }

    pub(crate) fn disc(&mut self, at: Point, radius: f32, shade: Rgb) {
        self.shapes.push(Shape::Disc { at, radius, shade });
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

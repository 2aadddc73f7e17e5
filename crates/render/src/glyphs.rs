//! The outline of a line of text. The font is built in, so a picture looks the same on every machine.

use tiny_skia::{Path, PathBuilder, Transform};
use ttf_parser::{Face, OutlineBuilder};

use crate::picture::{Point, text_width};

pub(crate) struct Font(Face<'static>);

impl Font {
    pub fn new() -> Self {
        Self(Face::parse(epaint_default_fonts::HACK_REGULAR, 0).expect("the built-in font is valid"))
    }

    /// The outline of each character of `text` that the font has. The baseline begins at `left`, `baseline`.
    pub fn outlines(&self, text: &str, [left, baseline]: Point, size: f32) -> impl Iterator<Item = Path> {
        let scale = size / f32::from(self.0.units_per_em());
        text.char_indices().filter_map(move |(index, character)| {
            let mut pen = Pen(PathBuilder::new());
            self.0.outline_glyph(self.0.glyph_index(character)?, &mut pen)?;
            let x = left + text_width(&text[..index], size);
            pen.0.finish()?.transform(Transform::from_row(scale, 0.0, 0.0, -scale, x, baseline))
        })
    }
}

struct Pen(PathBuilder);

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}

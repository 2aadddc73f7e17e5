//! A picture as PNG. The font is built in, so it looks the same on every machine.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use tiny_skia::{Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};
use ttf_parser::{Face, OutlineBuilder};

use crate::picture::{Picture, Polylines, Shape, text_width};
use crate::rgb::Rgb;

/// The picture is drawn and written one band of rows at a time, so its memory does not grow with its height.
const BAND_ROWS: u32 = 256;
/// Room for the width of a line, or the height of a letter, whose points lie just outside a band.
const BAND_MARGIN: f32 = 32.0;

impl Picture {
    /// The picture as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write_png(&mut bytes).expect("memory takes every write, and no picture is empty");
        bytes
    }

    /// Writes the picture as PNG.
    pub fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let [width, height] = self.size.map(|side| side as u32);
        let font = Face::parse(epaint_default_fonts::HACK_REGULAR, 0).map_err(io::Error::other)?;
        let mut encoder = png::Encoder::new(out, width, height);
        // Every pixel is opaque, so premultiplied alpha changes nothing.
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        let mut file = encoder.write_header()?;
        let mut rows = file.stream_writer()?;
        for top in (0..height).step_by(BAND_ROWS as usize) {
            let pixmap = Pixmap::new(width, BAND_ROWS.min(height - top)).ok_or(io::ErrorKind::InvalidInput)?;
            let mut band = Band { pixmap, top: top as f32 };
            band.pixmap.fill(Color::WHITE);
            for shape in &self.shapes {
                band.draw(&font, shape);
            }
            rows.write_all(band.pixmap.data())?;
        }
        rows.finish()?;
        Ok(file.finish()?)
    }
}

struct Band {
    pixmap: Pixmap,
    top: f32,
}

impl Band {
    /// Gives `None` for a shape with nothing to draw here.
    fn draw(&mut self, font: &Face, shape: &Shape) -> Option<()> {
        let shift = Transform::from_translate(0.0, -self.top);
        match shape {
            Shape::Fill { loops, shade } => {
                self.pixmap.fill_path(&self.path(loops)?, &paint(*shade, 1.0), FillRule::EvenOdd, shift, None);
            }
            Shape::Lines { lines, shade, width, opacity } => {
                let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
                let stroke = Stroke { width: *width, line_cap, line_join, ..Stroke::default() };
                self.pixmap.stroke_path(&self.path(lines)?, &paint(*shade, *opacity), &stroke, shift, None);
            }
            Shape::Text { at: [left, baseline], size, shade, text } => {
                self.heights().contains(baseline).then_some(())?;
                let scale = size / f32::from(font.units_per_em());
                for (index, character) in text.char_indices() {
                    let x = left + text_width(&text[..index], *size);
                    let place = Transform::from_row(scale, 0.0, 0.0, -scale, x, baseline - self.top);
                    if let Some(glyph) = glyph(font, character) {
                        self.pixmap.fill_path(&glyph, &paint(*shade, 1.0), FillRule::Winding, place, None);
                    }
                }
            }
        }
        Some(())
    }

    fn heights(&self) -> RangeInclusive<f32> {
        self.top - BAND_MARGIN..=self.top + BAND_ROWS as f32 + BAND_MARGIN
    }

    /// Those of `lines` that can show in the band.
    fn path(&self, lines: &Polylines) -> Option<Path> {
        let (top, bottom) = self.heights().into_inner();
        let shows = |line: &&[[f32; 2]]| line.iter().any(|at| at[1] >= top) && line.iter().any(|at| at[1] <= bottom);
        let mut builder = PathBuilder::new();
        for (index, &[x, y]) in lines.iter().filter(shows).flat_map(|line| line.iter().enumerate()) {
            if index == 0 { builder.move_to(x, y) } else { builder.line_to(x, y) }
        }
        builder.finish()
    }
}

fn paint([red, green, blue]: Rgb, opacity: f32) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (opacity * 255.0) as u8);
    paint
}

/// The outline of `character`, if the font has it.
fn glyph(font: &Face, character: char) -> Option<Path> {
    let mut pen = Pen(PathBuilder::new());
    font.outline_glyph(font.glyph_index(character)?, &mut pen)?;
    pen.0.finish()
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

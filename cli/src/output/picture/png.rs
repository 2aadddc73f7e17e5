//! A picture as PNG. The font is built in, so it looks the same on every machine.

use anyhow::Context;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use tiny_skia::{Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};
use ttf_parser::{Face, OutlineBuilder};

use super::{Picture, Point, Shape, text_width};
use crate::output::drawing::Shade;

pub fn encode(picture: &Picture) -> anyhow::Result<Vec<u8>> {
    let [width, height] = picture.size.map(|side| side as u32);
    let mut pixmap = Pixmap::new(width, height).context("the picture is too large for PNG: ask for SVG")?;
    let font = Face::parse(epaint_default_fonts::HACK_REGULAR, 0)?;
    pixmap.fill(Color::WHITE);
    for shape in &picture.shapes {
        draw(&mut pixmap, &font, shape);
    }
    let mut bytes = Vec::new();
    // Every pixel is opaque, so premultiplied alpha changes nothing.
    PngEncoder::new(&mut bytes).write_image(pixmap.data(), width, height, ExtendedColorType::Rgba8)?;
    Ok(bytes)
}

/// Gives `None` for a shape with nothing to draw.
fn draw(pixmap: &mut Pixmap, font: &Face, shape: &Shape) -> Option<()> {
    match shape {
        Shape::Fill { loops, shade } => {
            pixmap.fill_path(&path(loops)?, &paint(*shade, 1.0), FillRule::EvenOdd, Transform::identity(), None);
        }
        Shape::Lines { lines, shade, width, opacity } => {
            let stroke =
                Stroke { width: *width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
            pixmap.stroke_path(&path(lines)?, &paint(*shade, *opacity), &stroke, Transform::identity(), None);
        }
        Shape::Text { at: [left, baseline], size, shade, text } => {
            let scale = size / f32::from(font.units_per_em());
            for (index, character) in text.char_indices() {
                let x = left + text_width(&text[..index], *size);
                let place = Transform::from_row(scale, 0.0, 0.0, -scale, x, *baseline);
                if let Some(glyph) = glyph(font, character) {
                    pixmap.fill_path(&glyph, &paint(*shade, 1.0), FillRule::Winding, place, None);
                }
            }
        }
    }
    Some(())
}

fn paint([red, green, blue]: Shade, opacity: f32) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (opacity * 255.0) as u8);
    paint
}

fn path(lines: &[Vec<Point>]) -> Option<Path> {
    let mut builder = PathBuilder::new();
    for (index, &[x, y]) in lines.iter().flat_map(|line| line.iter().enumerate()) {
        if index == 0 { builder.move_to(x, y) } else { builder.line_to(x, y) }
    }
    builder.finish()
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

//! A picture as PNG.

use png::{ColorType, DeflateCompression, Encoder, EncodingError, Filter};
use tiny_skia::{FillRule, IntRect, LineCap, LineJoin, Mask, Path, PathBuilder, Stroke, Transform};

use crate::glyphs::Font;
use crate::palette::{LEVELS, Palette};
use crate::picture::{Paint, Picture, Point, Polylines, Shape, WHITE};
use crate::rgb::Rgb;

impl Picture {
    /// The picture as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        // White is entry 0, which a new canvas is full of. The solid shades follow, before blends can fill the palette.
        let mut palette = Palette::default();
        let shapes = self.stamp.iter().flat_map(|stamp| &stamp.shapes).chain(&self.shapes);
        for shade in [WHITE].into_iter().chain(shapes.flat_map(shades)) {
            palette.entry(shade, 0);
        }
        let canvas = Canvas::of(self, &mut palette, &Font::new());
        canvas.encode(&palette).expect("memory takes every write, and no canvas is empty")
    }
}

fn shades(shape: &Shape) -> Vec<Rgb> {
    match shape {
        Shape::Path { paints, .. } => {
            paints.iter().map(|&(Paint::Fill(shade) | Paint::Stroke { shade, .. })| shade).collect()
        }
        Shape::Disc { shade, .. } | Shape::Text { shade, .. } => vec![*shade],
        Shape::Stamp(_) => Vec::new(),
    }
}

/// Pixels as entries of a palette, row by row.
struct Canvas {
    width: usize,
    height: usize,
    pixels: Vec<u8>,
}

impl Canvas {
    fn of(picture: &Picture, palette: &mut Palette, font: &Font) -> Self {
        let stamp = picture.stamp.as_ref().map(|stamp| Self::of(stamp, palette, font));
        let [width, height] = picture.size.map(|side| (side as usize).max(1));
        let mut canvas = Self { width, height, pixels: vec![0; width * height] };
        for shape in &picture.shapes {
            let mut fill =
                |path: Option<&Path>, rule, shade, opacity| canvas.fill(palette, path?, rule, shade, opacity);
            match shape {
                Shape::Path { lines, paints } => {
                    let Some(path) = path(lines) else { continue };
                    for &paint in paints {
                        match paint {
                            Paint::Fill(shade) => fill(Some(&path), FillRule::EvenOdd, shade, 1.0),
                            Paint::Stroke { shade, width, opacity } => {
                                let (line_cap, line_join) = (LineCap::Square, LineJoin::Miter);
                                let stroke = Stroke { width, line_cap, line_join, miter_limit: 1.5, dash: None };
                                fill(path.stroke(&stroke, 1.0).as_ref(), FillRule::Winding, shade, opacity)
                            }
                        };
                    }
                }
                Shape::Disc { at: [x, y], radius, shade } => {
                    fill(PathBuilder::from_circle(*x, *y, *radius).as_ref(), FillRule::Winding, *shade, 1.0);
                }
                Shape::Text { at, size, shade, text } => {
                    for glyph in font.outlines(text, *at, *size) {
                        fill(Some(&glyph), FillRule::Winding, *shade, 1.0);
                    }
                }
                Shape::Stamp(at) => stamp.iter().for_each(|stamp| canvas.copy(stamp, *at)),
            }
        }
        canvas
    }

    /// Gives `None` if the path lies outside the canvas.
    fn fill(&mut self, palette: &mut Palette, path: &Path, rule: FillRule, ink: Rgb, opacity: f32) -> Option<()> {
        let area =
            path.bounds().round_out()?.intersect(&IntRect::from_xywh(0, 0, self.width as u32, self.height as u32)?)?;
        let mut mask = Mask::new(area.width(), area.height())?;
        mask.fill_path(path, rule, true, Transform::from_translate(-area.x() as f32, -area.y() as f32));
        let mut blend = palette.blender(ink);
        let scale = (opacity * f32::from(LEVELS) * 257.0) as u32;
        let rows = self.pixels.chunks_mut(self.width).skip(area.y() as usize);
        for (row, covers) in rows.zip(mask.data().chunks(area.width() as usize)) {
            // Most of a mask is empty, so it is skipped a run at a time.
            let runs = row[area.x() as usize..].chunks_mut(16).zip(covers.chunks(16));
            for (pixels, covers) in runs.filter(|(_, covers)| covers.iter().fold(0, |any, cover| any | cover) != 0) {
                for (pixel, &cover) in pixels.iter_mut().zip(covers) {
                    if let level @ 1.. = (u32::from(cover) * scale + (1 << 15)) >> 16 {
                        *pixel = blend(*pixel, level as u8);
                    }
                }
            }
        }
        Some(())
    }

    fn copy(&mut self, stamp: &Self, [left, top]: Point) {
        let rows = self.pixels.chunks_mut(self.width).skip(top as usize);
        for (row, stamped) in rows.zip(stamp.pixels.chunks(stamp.width)) {
            row[left as usize..][..stamp.width].copy_from_slice(stamped);
        }
    }

    fn encode(&self, palette: &Palette) -> Result<Vec<u8>, EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = Encoder::new(&mut bytes, self.width as u32, self.height as u32);
        encoder.set_color(ColorType::Indexed);
        encoder.set_palette(palette.shades.as_flattened());
        encoder.add_text_chunk("Comment".into(), Picture::MARK.into())?;
        // Unfiltered, each panel is mostly a repeat of the one on its left, which even a low level finds.
        encoder.set_filter(Filter::NoFilter);
        encoder.set_deflate_compression(DeflateCompression::Level(1));
        let mut file = encoder.write_header()?;
        file.write_image_data(&self.pixels)?;
        file.finish()?;
        Ok(bytes)
    }
}

fn path(lines: &Polylines) -> Option<Path> {
    let mut builder = PathBuilder::new();
    for (index, &[x, y]) in lines.iter().flat_map(|line| line.iter().enumerate()) {
        if index == 0 { builder.move_to(x, y) } else { builder.line_to(x, y) }
    }
    builder.finish()
}

//! A picture as SVG.

use std::fmt::{self, Write};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::picture::{Paint, Picture, Point, Polylines, Shape};
use crate::rgb::hex;

impl Picture {
    /// The picture as an SVG document.
    pub fn to_svg(&self) -> String {
        let mut svg = String::new();
        self.write_document(&mut svg).expect("a string takes every write");
        svg
    }

    fn write_document(&self, out: &mut String) -> fmt::Result {
        let [width, height] = self.size;
        writeln!(
            out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\" \
             fill-rule=\"evenodd\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\n\
             <!-- {} -->\n<rect width=\"{width}\" height=\"{height}\" fill=\"#ffffff\"/>",
            Self::MARK
        )?;
        let mut stamp_id = String::new();
        if let Some(stamp) = &self.stamp {
            let mut shapes = String::new();
            stamp.write_shapes(&mut shapes, "")?;
            stamp_id = id(&shapes);
            writeln!(out, "<defs><g id=\"{stamp_id}\">\n{shapes}</g></defs>")?;
        }
        self.write_shapes(out, &stamp_id)?;
        writeln!(out, "</svg>")
    }

    fn write_shapes(&self, out: &mut String, stamp_id: &str) -> fmt::Result {
        self.shapes.iter().try_for_each(|shape| match shape {
            Shape::Path { lines, paints } => write_path(out, lines, paints),
            Shape::Disc { at: [x, y], radius, shade } => {
                writeln!(out, r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{}"/>"#, hex(*shade))
            }
            Shape::Text { at: [x, y], size, shade, text } => {
                let (fill, text) = (hex(*shade), escaped(text));
                writeln!(out, r#"<text x="{x:.1}" y="{y:.1}" font-size="{size:.1}" fill="{fill}">{text}</text>"#)
            }
            Shape::Stamp([x, y]) => writeln!(out, r##"<use href="#{stamp_id}" x="{x}" y="{y}"/>"##),
        })
    }
}

/// An id that depends on what it names, since a notebook puts many pictures in one document.
fn id(content: &str) -> String {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    format!("i{:012x}", hasher.finish() >> 16)
}

fn write_path(out: &mut String, lines: &Polylines, paints: &[Paint]) -> fmt::Result {
    let style = |paint: &Paint| match *paint {
        Paint::Fill(shade) => format!(r#"fill="{}""#, hex(shade)),
        Paint::Stroke { shade, width, opacity } => {
            format!(r#"fill="none" stroke="{}" stroke-width="{width:.1}" stroke-opacity="{opacity}""#, hex(shade))
        }
    };
    let mut data = String::new();
    lines.iter().try_for_each(|line| write_line(&mut data, line))?;
    if let [paint] = paints {
        return writeln!(out, r#"<path {} d="{data}"/>"#, style(paint));
    }
    let id = id(&data);
    writeln!(out, r#"<defs><path id="{id}" d="{data}"/></defs>"#)?;
    paints.iter().try_for_each(|paint| writeln!(out, r##"<use href="#{id}" {}/>"##, style(paint)))
}

/// Steps are shorter to write than places. They are taken between whole tenths of a pixel, so that no error adds up.
fn write_line(out: &mut String, line: &[Point]) -> fmt::Result {
    let mut last = None::<[i32; 2]>;
    for point in line {
        let [x, y] = point.map(|value| (value * 10.0).round() as i32);
        match last.replace([x, y]).map(|[last_x, last_y]| [x - last_x, y - last_y]) {
            None => write!(out, "M{} {}", Tenths(x), Tenths(y)),
            Some([across, 0]) => write!(out, "h{}", Tenths(across)),
            Some([0, down]) => write!(out, "v{}", Tenths(down)),
            Some([across, down]) => write!(out, "l{} {}", Tenths(across), Tenths(down)),
        }?;
    }
    Ok(())
}

struct Tenths(i32);

impl fmt::Display for Tenths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 % 10 == 0 { (self.0 / 10).fmt(f) } else { (self.0 as f32 / 10.0).fmt(f) }
    }
}

/// XML has no way at all to write U+FFFE and U+FFFF.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

//! A picture as SVG.

use std::io::{self, Write};

use crate::picture::{Picture, Polylines, Shape};
use crate::rgb::hex;

impl Picture {
    /// The picture as an SVG document.
    pub fn to_svg(&self) -> String {
        let mut bytes = Vec::new();
        self.write_svg(&mut bytes).expect("memory takes every write");
        String::from_utf8(bytes).expect("only text is written")
    }

    /// Writes the picture as SVG, in many small writes.
    pub fn write_svg(&self, out: &mut dyn Write) -> io::Result<()> {
        let [width, height] = self.size;
        writeln!(
            out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\" \
             fill-rule=\"evenodd\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#ffffff\"/>"
        )?;
        for shape in &self.shapes {
            match shape {
                Shape::Fill { loops, shade } => write_path(out, &format!(r#"fill="{}""#, hex(*shade)), loops),
                Shape::Lines { lines, shade, width, opacity } => {
                    let stroke = format!(r#"stroke="{}" stroke-width="{width:.1}""#, hex(*shade));
                    write_path(out, &format!(r#"fill="none" {stroke} stroke-opacity="{opacity}""#), lines)
                }
                Shape::Text { at: [x, y], size, shade, text } => {
                    let (fill, text) = (hex(*shade), escaped(text));
                    writeln!(out, r#"<text x="{x:.1}" y="{y:.1}" font-size="{size:.1}" fill="{fill}">{text}</text>"#)
                }
            }?;
        }
        writeln!(out, "</svg>")
    }
}

fn write_path(out: &mut dyn Write, style: &str, lines: &Polylines) -> io::Result<()> {
    write!(out, "<path {style} d=\"")?;
    for (index, point) in lines.iter().flat_map(|line| line.iter().enumerate()) {
        let [x, y] = point.map(|value| (value * 10.0).round() / 10.0);
        write!(out, "{}{x} {y}", if index == 0 { 'M' } else { 'L' })?;
    }
    writeln!(out, "\"/>")
}

/// XML has no way at all to write U+FFFE and U+FFFF.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

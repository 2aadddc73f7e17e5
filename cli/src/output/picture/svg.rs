//! A picture as SVG.

use std::fmt::Write;

use super::{Picture, Point, Shape};
use crate::output::drawing::hex;

pub fn encode(picture: &Picture) -> String {
    let [width, height] = picture.size;
    let mut out = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\" fill-rule=\"evenodd\" stroke-linejoin=\"round\" \
         stroke-linecap=\"round\">\n<rect width=\"{width}\" height=\"{height}\" fill=\"#ffffff\"/>\n"
    );
    for shape in &picture.shapes {
        let _ = match shape {
            Shape::Fill { loops, shade } => writeln!(out, r#"<path fill="{}" d="{}"/>"#, hex(*shade), path(loops)),
            Shape::Lines { lines, shade, width, opacity } => writeln!(
                out,
                r#"<path fill="none" stroke="{}" stroke-width="{width:.1}" stroke-opacity="{opacity}" d="{}"/>"#,
                hex(*shade),
                path(lines)
            ),
            Shape::Text { at: [x, y], size, shade, text } => writeln!(
                out,
                r#"<text x="{x:.1}" y="{y:.1}" font-size="{size:.1}" fill="{}">{}</text>"#,
                hex(*shade),
                escaped(text)
            ),
        };
    }
    out + "</svg>\n"
}

fn path(lines: &[Vec<Point>]) -> String {
    let mut out = String::new();
    for (index, point) in lines.iter().flat_map(|line| line.iter().enumerate()) {
        let [x, y] = point.map(|value| (value * 10.0).round() / 10.0);
        let _ = write!(out, "{}{x} {y}", if index == 0 { 'M' } else { 'L' });
    }
    out
}

/// XML has no way at all to write U+FFFE and U+FFFF.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

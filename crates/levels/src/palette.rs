//! The colors that levels are painted in.

use floodq_common::colors::{Rgb, code_shade, label_shade};
use floodq_common::{Printable, Swatch};

use crate::error::GenerateError;

/// The palette of Okabe and Ito, which was chosen for color-blind eyes. The shades that differ most come first.
pub(crate) const OKABE_ITO: [(&str, Rgb); 8] = [
    ("blue", [0, 114, 178]),
    ("yellow", [240, 228, 66]),
    ("red", [213, 94, 0]),
    ("sky", [86, 180, 233]),
    ("black", [0, 0, 0]),
    ("green", [0, 158, 115]),
    ("orange", [230, 159, 0]),
    ("pink", [204, 121, 167]),
];

/// The colors of Filler, by the names that its players use.
pub(crate) const FILLER: [(&str, Rgb); 6] = [
    ("red", [230, 70, 90]),
    ("green", [160, 205, 95]),
    ("yellow", [250, 220, 70]),
    ("blue", [85, 165, 240]),
    ("purple", [105, 80, 165]),
    ("black", [65, 65, 65]),
];

pub(crate) fn swatches(palette: &[(&str, Rgb)]) -> Vec<Swatch> {
    palette.iter().map(|&(name, shade)| Swatch::new(Some(name.into()), Some(shade))).collect()
}

/// Reads a maker's colors: each a name such as `teal`, a code such as `#5bbfba`, or `NAME=CODE`.
pub(crate) fn parse(colors: &[String]) -> Result<Vec<Swatch>, GenerateError> {
    let mut swatches: Vec<Swatch> = Vec::new();
    for text in colors.iter().map(|text| text.trim()) {
        let refusal = |cause| GenerateError::setting("palette", format!("\"{}\" {cause}", Printable(text)));
        let (name, shade) = match text.split_once('=') {
            Some((name, shade)) => (Some(name.trim()), shade.trim()),
            None => (code_shade(text).is_none().then_some(text), text),
        };
        let shade = label_shade(shade).ok_or_else(|| refusal("is no color: write teal, #5bbfba or sea=#5bbfba"))?;
        let swatch = Swatch::new(name.filter(|name| !name.is_empty()).map(Into::into), Some(shade));
        if swatches.iter().any(|other| other.rgb == swatch.rgb || swatch.name.is_some() && other.name == swatch.name) {
            return Err(refusal("has the name or the shade of an earlier color"));
        }
        swatches.push(swatch);
    }
    Ok(swatches)
}

//! The at most 256 shades of a PNG. With a byte a pixel, a sheet is drawn and compressed several times as fast.

use std::collections::HashMap;

use crate::rgb::Rgb;

/// The steps from no cover to full cover, at the edge of a shape.
pub(crate) const LEVELS: u8 = 6;
/// A blend this near to a known shade, as a squared distance, gets no entry of its own.
const NEAR: u32 = 150;

#[derive(Default)]
pub(crate) struct Palette {
    pub shades: Vec<Rgb>,
    /// For each ink, and each entry under it and level of cover, the blend's entry once it has been needed.
    blends: HashMap<u8, Vec<Option<u8>>>,
}

impl Palette {
    /// The entry for `shade`: a new one unless a known one is within `tolerance`, or there is no room.
    pub fn entry(&mut self, shade: Rgb, tolerance: u32) -> u8 {
        entry(&mut self.shades, shade, tolerance)
    }

    /// A function from a pixel and a level of cover by `ink` to the pixel's new entry.
    pub fn blender(&mut self, ink: Rgb) -> impl FnMut(u8, u8) -> u8 {
        let solid = self.entry(ink, 0);
        let blends = self.blends.entry(solid).or_insert_with(|| vec![None; 256 * usize::from(LEVELS)]);
        let shades = &mut self.shades;
        move |under, level| match blends.get_mut(256 * usize::from(level) + usize::from(under)) {
            None => solid,
            Some(Some(blend)) => *blend,
            Some(unknown) => {
                let mix = |part: usize| {
                    let (old, new) = (u16::from(shades[usize::from(under)][part]), u16::from(ink[part]));
                    ((old * u16::from(LEVELS - level) + new * u16::from(level)) / u16::from(LEVELS)) as u8
                };
                let blend = [0, 1, 2].map(mix);
                *unknown.insert(entry(shades, blend, NEAR))
            }
        }
    }
}

fn entry(shades: &mut Vec<Rgb>, shade: Rgb, tolerance: u32) -> u8 {
    let distance = |known: &Rgb| (0..3).map(|part| u32::from(known[part].abs_diff(shade[part])).pow(2)).sum::<u32>();
    match shades.iter().map(distance).zip(0..=u8::MAX).min() {
        Some((distance, nearest)) if distance <= tolerance || shades.len() == 256 => nearest,
        _ => {
            shades.push(shade);
            (shades.len() - 1) as u8
        }
    }
}

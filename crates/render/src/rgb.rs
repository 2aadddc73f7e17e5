//! Shades as red, green and blue.

pub use floodq_common::colors::hex;

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// Black or white, whichever reads better on `shade`.
pub fn ink([red, green, blue]: Rgb) -> Rgb {
    let lightness = 299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue);
    if lightness > 130_000 { [0; 3] } else { [255; 3] }
}

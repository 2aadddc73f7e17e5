//! Shades as red, green and blue.

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// Black or white, whichever reads better on `shade`.
pub fn ink([red, green, blue]: Rgb) -> Rgb {
    let lightness = 299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue);
    if lightness > 130_000 { [0; 3] } else { [255; 3] }
}

/// Such as `#5bbfba`.
pub fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

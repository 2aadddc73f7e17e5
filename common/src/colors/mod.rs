//! What colors are called, and the shade in which each is drawn.

mod names;
mod shades;

pub use names::{Rgb, TATHAM_PALETTE, code_shade, hex, is_color_name, is_hex_color, label_shade, symbol_named};
pub use shades::shades;

//! What colors are called, and the shade in which each is drawn.

mod names;
mod shades;

pub(crate) use names::{TATHAM_PALETTE, code_shade, is_color_name, is_hex_color, symbol_named};
pub use names::{hex, label_shade};
pub use shades::shades;

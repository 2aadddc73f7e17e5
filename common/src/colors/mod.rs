//! What colors are called, and the shade in which each is drawn.

mod names;
mod shades;

pub use names::{
    Rgb, TATHAM_PALETTE, are_initials, code_shade, css_shade, hex, is_color_name, is_hex_color, label_key, label_shade,
    shade_distance, symbol_shade,
};
pub use shades::shades;

//! The thresholds of the reader of Kami 2. Contrasts are in levels of one channel, from 0 to 255.

use crate::hints::Size;
use crate::point::Point;

// Placing the board

/// Every level of the game has this size.
pub const KAMI_2: Size = Size::new(29, 10);
/// Folds in the paper still show at this many pixels.
pub const SEARCH_PIXELS: f32 = 1e6;
/// How much of the outer columns a tall phone may crop, and of the outer rows a user.
pub const OVERHANG: Point = Point::new(0.75, 0.4);
/// A side this prominent is really there.
pub const SEEN: f32 = 0.25;

// Finding the slanted lines

/// A fold within one color counts as much as a border between two, if it is this strong.
pub const STRONG: f32 = 40.0;
/// In pixels. Smaller triangles are mostly the blur of their neighbors.
pub const SMALLEST_SIDE: f32 = 14.0;

// Telling paper from blanks

/// A cell with no grain is still blank at twice this distance from the backdrop.
pub const NEAR: f32 = 6.0;
/// With less grain than this in its paper, a picture is too blurred to show any.
pub const LEAST_GRAIN: f32 = 0.004;

// Counting the swatches

/// The columns that the buttons take, on tall phones and on others. Swatches of equal width fill the rest.
pub const BUTTONS: [f32; 2] = [3.0, 4.0];
/// More than any level has.
pub const MOST_SWATCHES: usize = 8;
/// The most contrast within a swatch, and the least between two.
pub const SAME: f32 = 20.0;

//! The thresholds of the reader of Kami 2. Contrasts are in levels of one channel, from 0 to 255.

use std::ops::Range;

use crate::hints::Size;
use crate::point::Point;

// Placing the board

/// Every level of the game has this size.
pub const KAMI_2: Size = Size::new(29, 10);
/// How much of the outer columns a tall phone may crop, and of the outer rows a user.
pub const OVERHANG: Point = Point::new(0.92, 0.4);
/// A line inside an outer column is the edge of the screen if it runs along this share of the board.
pub const SCREEN_EDGE: f32 = 0.65;
/// The least contrast between the screen and what lies around it.
pub const BEZEL: f32 = 16.0;
/// A side this prominent is really there.
pub const SEEN: f32 = 0.25;

/// With this share of an outer column hidden, a corner cell has less than a fifth of its half left.
pub const SLIVER: f32 = 0.55;
/// A sliver has its neighbor's color if this share of it shows that, and else another if the second share shows that.
pub const SLIVER_SHARES: [f32; 2] = [0.15, 0.3];
/// In rows: how far the lattice may reach into the bar above or below the board.
pub const SLIVER_SLACK: f32 = 0.15;
/// Without the bar of swatches, the board must show so many of its edges, where each side counts as half of one.
pub const MIN_OUTLINE: f32 = 2.0;

// Finding the slanted lines

/// A fold within one color counts as much as a border between two, if it is this strong.
pub const STRONG: f32 = 40.0;
/// In pixels. Smaller triangles are mostly the blur of their neighbors.
pub const SMALLEST_SIDE: f32 = 14.0;

// Telling paper from blanks

/// A cell with no grain is still blank at twice this distance from the backdrop.
pub const NEAR: f32 = 6.0;
/// With less grain than this in its paper, a picture is too blurred to show any.
pub const MIN_GRAIN: f32 = 0.004;

/// In a photograph, a color this near to the backdrop in hue and chroma may be the backdrop. Its lightness may be any.
pub const NEAR_IN_PHOTO: f32 = 9.0;

// Counting the swatches

/// The columns that the buttons take, on tall phones and on others. Swatches of equal width fill the rest.
pub const BUTTONS: [f32; 2] = [3.0, 4.0];
/// More than any level has.
pub const MAX_SWATCHES: usize = 8;
/// The most contrast within a swatch, and the least between two.
pub const SAME: f32 = 20.0;

// Telling the game from other triangles

/// This share of the sides of each slant must show.
pub const MIN_SEEN_SIDES: f32 = 0.1;
/// The lattice goes on past the board if this share of the sides there show.
pub const FOLDED_BEYOND: f32 = 0.4;
/// The least contrast across the board's edge.
pub const EDGE: f32 = 12.0;
/// A cell is paper if its distance from the backdrop and its grain add up to this.
pub const PAPER_LIKENESS: f32 = 2.0;
/// Between these sums, it could be either.
pub const DOUBTFUL_LIKENESS: Range<f32> = 1.8..2.25;
/// White paper never comes below this sum.
pub const PLAIN_BLANK: f32 = 1.5;
/// In CIELAB: no photograph makes the backdrop darker.
pub const MIN_BACKDROP_LIGHTNESS: f32 = 65.0;
/// The bar of buttons has less green than this.
pub const DARK_BAR: f32 = 70.0;

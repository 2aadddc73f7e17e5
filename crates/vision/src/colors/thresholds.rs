//! The thresholds by which cells are sorted into colors. Distances are in CIELAB.
//!
//! A sorting's *spread* is the usual distance of a cell from its color. Its *separation* is the distance between its
//! closest two colors, in spreads.

/// Colors are distinct at this separation. One smooth range of shades, cut in half, reaches about 3.5.
pub const DISTINCT: f32 = 5.0;
/// A color whose halves have this separation may be two.
pub const MAY_SPLIT: f32 = 3.9;
/// The least spread that is assumed, so that a rounding error in a flawless picture makes no new color.
pub const MIN_SPREAD: f32 = 1.0;
/// With more spread than this, the light may be uneven.
pub const EVEN_LIGHT: f32 = 1.5;
/// Colors closer than this are hard to tell apart, so a game is unlikely to use both.
pub const CLOSE_COLORS: f32 = 8.0;
/// The farthest that a highlight under the pointer moves a color.
pub const HIGHLIGHT: f32 = 30.0;
/// A cell this close to a color has that color, however exact the other cells are.
pub const SAME_COLOR: f32 = 6.0;
/// With less chroma than this, a color has no hue that can be trusted.
pub const GRAY: f32 = 8.0;
/// Groups that never touch are compared at this share of their distance, since the light on them may differ.
pub const APART_WEIGHT: f32 = 0.7;
/// Neighbors of one color never differ by this much, and by this many times their usual step.
pub const HIDDEN_BORDER: [f32; 2] = [14.0, 4.0];
/// The farthest that a gleam or a texture moves a color.
pub const SHADED: f32 = 18.0;
/// No game has two colors of one hue this close, so merging them leaves no doubt.
pub const SURELY_SHADED: f32 = 13.0;
/// A cell whose pixels differ by this many levels is not flat.
pub const UNEVEN_CELL: f32 = 2.0;
/// Glare changes a color by less than this over two cells. Neighbors that differ by more are two colors.
pub const GLARE_STEP: f32 = 14.0;
/// A tint is a color mixed with up to this many percent of white or black, to within this contrast in any channel.
pub const MAX_TINT: u8 = 40;
pub const TINT_ERROR: f32 = 8.0;
/// Checks and stripes have at least this contrast in one channel, over this share of a cell.
pub const PATTERN_CONTRAST: f32 = 60.0;
pub const PATTERN_SHARE: f32 = 0.3;
/// In a pattern, this share of the samples differ from the next. A cell that straddles a border has fewer.
pub const PATTERN_EDGES: f32 = 0.15;
/// A rare color may be a highlight on one that has this many times its cells.
pub const COMMON: usize = 4;
/// A lone tint is taken for a highlight if the usual color has this many cells.
pub const RARE: usize = 7;
/// A color is doubted if the usual one has this many times its cells.
pub const IMPROBABLE: usize = 10;
/// One color is plainly the nearest if it is within this share of the distance to the next.
pub const ALONE: f32 = 0.6;
/// A pixel within this contrast of a color, in any channel, shows it.
pub const SHOWS_THROUGH: f32 = 16.0;
/// A cell of paper is a mix if this share of it shows a common color.
pub const MIXED_CELL: f32 = 0.15;
/// So many sharp steps within one color show that it is two.
pub const MIN_HIDDEN_BORDERS: usize = 5;
/// A cell is between two colors if its own is farther than this share of the distance to another.
pub const BETWEEN: f32 = 0.5;
/// A pixel within this contrast of its cell's median, in any channel, is not covered.
pub const PLAIN_PIXEL: f32 = 30.0;
/// A cell with a smaller share of such pixels may be covered.
pub const MIN_PLAIN_SHARE: f32 = 0.6;
/// Two colors have one hue if the cosine between them is above this.
pub const ONE_HUE: f32 = 0.96;

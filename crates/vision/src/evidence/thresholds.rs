//! The thresholds by which a board is checked against the rest of its picture.
//!
//! Contrasts are in levels of one channel, from 0 to 255. Distances are in CIELAB.

// Finding the palette's buttons

/// The picture is sampled at about this many points.
pub const BUTTON_SAMPLES: f32 = 1e5;
/// The most contrast within a button: between neighboring samples, and over all of it.
pub const BUTTON_STEP: f32 = 14.0;
pub const BUTTON_RANGE: f32 = 36.0;
/// A button is at least this many samples across, and this share of a cell. Letters are thinner.
pub const MIN_BUTTON_SAMPLES: f32 = 4.0;
pub const MIN_BUTTON_CELLS: f32 = 0.25;
/// A button fills this share of its box. A disk with a label does, and a frame does not.
pub const MIN_BUTTON_FILL: f32 = 0.45;
/// The most that a button is longer than wide.
pub const MAX_BUTTON_STRETCH: f32 = 5.0;
/// Buttons of one palette differ in size by no more than this factor, and are no more than this many sizes apart.
pub const BUTTON_SIZES: f32 = 3.0;
/// The farthest that a button is from the color that it plays: when drawn, and on unevenly lit paper.
pub const BUTTON_DISTANCE: f32 = 12.0;
pub const PAPER_BUTTON_DISTANCE: f32 = 22.0;
/// A button that is darker than this, and plays none of the board's colors, is a part of the bar.
pub const DARK_BUTTON: f32 = 20.0;
/// A cell belongs to another button if it is this many times nearer to that than to its own color.
pub const BUTTON_LEAD: f32 = 3.0;
/// Fewer buttons in the board's colors may be chance.
pub const MIN_BUTTONS: usize = 3;

// What is drawn on cells

/// In pixels. In narrower cells, the blur of the neighbors would pass for ink.
pub const MIN_INKED_PITCH: f32 = 14.0;
/// The share of a cell's width that is searched for ink.
pub const INK_REACH: f32 = 0.66;
/// A sample with this contrast to its cell is ink. With half as much it may be, so it matches ink in another cell.
pub const INK: f32 = 56.0;
/// A cell has a gloss if this share of it is neither ink nor within this contrast of its median.
pub const GLOSSY_SHARE: f32 = 0.3;
pub const FLAT: f32 = 10.0;
/// Ink with this many edges between samples is checks or stripes. A large dot has about 32.
pub const PATTERN_EDGES: u32 = 44;
/// With this share of its cells not flat, a board has a gloss or a pattern, and ink means nothing.
pub const TEXTURED_BOARD: f32 = 0.1;
/// Two marks differ if this many samples of one have no match in the other.
pub const MARK_SAMPLES: u32 = 4;
/// Marks that this share of the cells have, and their colors do not explain, belong to another kind of puzzle.
pub const FOREIGN_MARKS: f32 = 0.15;
/// With this share, and hardly any colors, the picture shows no flood game at all.
pub const SURELY_FOREIGN_MARKS: f32 = 0.2;
/// A board of so few cells with writing on them is more likely 2048 or a keypad.
pub const MAX_KEYPAD_CELLS: usize = 16;
/// So is one of up to this many, if a quarter of its cells have writing and a quarter have none.
pub const MAX_PENCIL_CELLS: usize = 49;
/// A symbol that tells a color apart is on at least this many cells, and this share of those of its shade.
pub const MIN_SYMBOL_CELLS: usize = 4;
pub const MIN_SYMBOL_SHARE: f32 = 0.12;

// A second look at single cells

/// The share of a cell's width that is looked at, and the samples along it.
pub const LOOK_REACH: f32 = 0.76;
pub const LOOK_STEPS: usize = 11;
/// A pixel within this contrast of a color shows that color.
pub const SHOWS: f32 = 28.0;
/// A cell is partly hidden if this share of it, more than of others of its color, is unlike the rest.
pub const HIDDEN_SHARE: f32 = 0.25;
/// A doubtful cell is settled if it shows its color over this share, and no other color over the second.
pub const MIN_OWN_SHARE: f32 = 0.55;
pub const MAX_RIVAL_SHARE: f32 = 0.1;
/// So many cells that stay doubtful are under something, which may hide others without a trace.
pub const COVERED_CELLS: usize = 4;
/// A pointer has a pixel that is at least this light in every channel, on a cell that is not.
pub const POINTER: f32 = 215.0;
/// The most white or black, in percent, that a game mixes into a cell to light it up.
pub const MAX_HIGHLIGHT: u8 = 50;
/// Under smooth light, the lightness of one paper's cells has no gap this wide.
pub const LIGHTNESS_GAP: f32 = 11.0;
/// Nor does it step by so much between this many pairs of neighbors.
pub const MIN_PAPER_BORDERS: usize = 4;

// Telling obstacles from colors

/// A color is marked if its pattern is this strong, as a share of its brightness. Compression leaves under 0.01.
pub const MARKED: f32 = 0.025;
/// It must also be this many times as strong as any other color's, or every color has its symbol.
pub const MARKED_ALONE: f32 = 2.5;
/// A gray with less than this share of the cells of the rarest other color was not dealt at random along with them.
pub const SCARCE: f32 = 0.45;
/// The most contrast within the gaps between cells. A hole has half as much with them.
pub const SAME: f32 = 16.0;

// The board's rim

/// The least contrast between two cells along the rim.
pub const RIM_CONTRAST: f32 = 20.0;
/// A line of pixels crosses cells if it changes color this share as often as the rim's cells do.
pub const RIM_VARIETY: f32 = 0.35;
/// How far outward of the rim is looked, in half cells.
pub const RIM_REACH: f32 = 1.8;
/// One side's cells end elsewhere than the others' if they differ by this many pixels, and this share of a cell.
pub const MIN_RIM_PIXELS: f32 = 2.5;
pub const MIN_RIM_SHARE: f32 = 0.08;
/// A board whose short side is this share of its long one may be a square that has lost some rows.
pub const NEARLY_SQUARE: f32 = 0.55;
/// A strip of cells has the board's colors over this share of its length.
pub const STRIP_SHARE: f32 = 0.75;
/// The page on a board's sides differs by less than this contrast, and a banner by twice as much.
pub const SAME_PAGE: f32 = 6.0;

//! The thresholds of the reader of repeating cells. Contrasts are in levels of one channel, from 0 to 255.

// Finding the period

/// So many points of the edges are enough to see them repeat.
pub const EDGE_POINTS: usize = 5000;
/// In pixels. Smaller periods are the two sides of one line.
pub const SMALLEST_PITCH: usize = 8;
/// How many widths of a cell are tried. Gaps and symbols make periods too.
pub const WIDTHS: usize = 3;
/// The share of the edges that a shift must match, above what shifts near it do. Text and noise stay under it.
pub const MIN_REPEAT: f32 = 0.025;
/// The step from row to row, in widths. Regular hexagons have 0.87.
pub const ROW_STEPS: [f32; 2] = [0.6, 1.45];

// Telling cells from the page

/// The least contrast across a side that is a change of color.
pub const CHANGE: f32 = 16.0;
/// The least contrast of a line or gap with both of the cells beside it.
pub const LINE: f32 = 18.0;
/// The most contrast between two cells of one color, under texture or uneven light.
pub const SAME: f32 = 26.0;
/// Cells that are usually more uneven than this straddle borders. Glossy beads come close.
pub const MAX_UNEVEN: f32 = 80.0;
/// A board has at least this many cells with borders on most sides.
pub const MIN_CORE: usize = 9;
/// A row or column of squares is on the board if this share of it is cells.
pub const FULL_LINE: f32 = 0.6;
/// A board has outlines if this share of its core has a border on every side.
pub const OUTLINED: f32 = 0.85;
/// A color is in play if this share of the core has it.
pub const IN_PLAY: f32 = 0.04;
/// A multiple of the period refines it if it is this share as strong.
pub const STILL_REPEATS: f32 = 0.2;
/// An edge is on the board if it matches this well one cell away.
pub const MATCHES: f32 = 0.3;

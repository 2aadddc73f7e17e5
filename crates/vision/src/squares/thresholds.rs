//! The thresholds of the reader of squares. Contrasts are in levels of one channel, from 0 to 255.

// The search as a whole

/// The pixels that are searched at first, and again if the cells may have been too small to see.
pub const SEARCH_PIXELS: [f32; 2] = [2.1e6, 9e6];
/// Finer lattices are slow to scan, so they wait until no coarser one has made a clear board.
pub const FINE_PITCH: f32 = 13.0;

/// The most cells that are scanned for each pixel of the image. It bounds the work on a busy picture.
pub const CELLS_PER_PIXEL: f32 = 0.12;

// Finding evenly spaced lines

/// A line has this many times the edges of the places beside them. In noise, all places are alike.
pub const STANDS_OUT: f32 = 1.3;
/// The least step between neighboring pixels that is an edge.
pub const EDGE: u8 = 9;
/// Greater steps count no more than this one.
pub const STRONG_EDGE: u8 = 48;
/// Shorter edges are noise or curves.
pub const SHORTEST_EDGE: u32 = 4;
/// Edges shorter than this count for less, since letters are full of them.
pub const FULL_EDGE: u32 = 24;
/// Finer lines are the noise of scaling and compression.
pub const SMALLEST_PITCH: f32 = 3.5;
/// Only the strongest lines are kept, which bounds the work on a busy picture.
pub const MAX_LINES: usize = 600;
/// How many of the following lines may be the second of a series. Gaps, outlines and symbols lie between.
pub const SECOND_LINES: usize = 12;
/// A flooded region hides lines, so a series may lack this many in a row.
pub const MAX_MISSING: usize = 24;

// Pairing rows with columns

/// How many of the best series on each axis are paired with one of the same pitch.
pub const SQUARE_GUESSES: usize = 8;
/// How many are paired whatever their pitch.
pub const OBLONG_GUESSES: usize = 4;
/// How many lend their pitch to the other axis.
pub const PITCH_DONORS: usize = 2;
/// Stripes and symbols make series that are up to this many times finer than the cells.
pub const FINEST_PATTERN: usize = 8;

// From lines to cells

/// How many cells past the ends of a series are examined. A flooded region may lie there.
pub const MARGIN: f32 = 30.0;
/// How much of a cell may be outside the picture.
pub const OVERHANG: f32 = 0.45;

// Scanning cells

/// The least contrast between two colors.
pub const CHANGE: f32 = 10.0;
/// Cells with more unevenness than this may be drawn as beads or buttons.
pub const GLOSSY: f32 = 60.0;
/// From a cell's center to the edge of what is looked at.
pub const REACH: f32 = 0.42;
/// Where the strip along a cell's side begins.
pub const STRIP: f32 = 0.22;

// Telling the board from the page

/// The most contrast between two cells of one color.
pub const SAME: f32 = 14.0;
/// How many rows or columns a dialog might hide.
pub const HIDDEN_LINES: isize = 8;

/// A further line joins the board if this share of its cells have the board's colors. The second is for a line that
/// mixes them as only a board does, and may be under text.
pub const JOINING_CELLS: [f32; 2] = [0.85, 0.65];
/// The most lines that join a board in this way.
pub const MAX_JOINED: usize = 12;
/// A cell runs on into what lies past the board if their contrast is no more than this.
pub const RUNS_ON: f32 = 16.0;
/// In cells from the center of an outer one: past any outline, but before the space that sets a palette apart ends.
pub const JUST_OUTSIDE: f32 = 0.7;

// Rows and columns of uneven width

/// How much a cell may differ from the usual width, as a share of it.
pub const UNEVEN: f32 = 0.3;
/// With so loose a test, shorter runs of lines happen by chance.
pub const MIN_UNEVEN: usize = 6;

// Choosing among blocks

/// How many blocks are read in full.
pub const FINALISTS: usize = 14;
/// A second board is worth a warning if it explains this share of what the first does.
pub const RIVAL: f32 = 0.2;

// Cells that do not fit

/// The share of a cell's width that a patch takes.
pub const PATCH: f32 = 0.21;
/// A patch this far off is wrong if it looks more like another color's.
pub const OFF: f32 = 14.0;
/// This far off, no blur or shading explains a patch.
pub const COVERED: f32 = 70.0;
/// A pointer spoils fewer patches than this.
pub const WRONG_PATCHES: usize = 4;

// Telling boards from other grids

/// The longest pattern that is looked for, in cells. It shows that the cells are parts of larger ones.
pub const MAX_PERIOD: usize = 20;

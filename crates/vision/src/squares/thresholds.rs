//! The thresholds of the reader of squares. Contrasts are in levels of one channel, from 0 to 255.

// The search as a whole

/// The pixels in which a plain board is looked for, before any other reader runs.
pub const PLAIN_PIXELS: f32 = 4e5;
/// A picture has no grain of paper if this share of its pixels are within this contrast of one nearby.
pub const SMOOTH_SHARE: f32 = 0.65;
pub const SMOOTH_STEP: f32 = 1.0;
/// So many corners of regions line up on a lattice only if it is the board's.
pub const MANY_CORNERS: usize = 30;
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
/// A board is at most this many times as long as it is wide.
pub const MAX_STRETCH: usize = 6;
/// A board with less than this share of the picture may be an icon.
pub const TINY: f32 = 0.015;
/// An icon has fewer corners of regions than this.
pub const FEW_CORNERS_IF_TINY: usize = 20;
/// With fewer corners of regions, a drawing may fit a lattice by chance.
pub const FEW_CORNERS: usize = 8;
/// With fewer still, the size of a cell is in doubt.
pub const MIN_CORNERS: usize = 4;
/// With so many, a board may show one more warning sign.
pub const SURE_CORNERS: usize = 40;
/// In pixels. Smaller cells are more often the dots of a code or a dither.
pub const TINY_PITCH: f32 = 7.0;
/// In pixels. Compression runs the colors of smaller cells into each other.
pub const BLURRED_PITCH: f32 = 12.0;
/// In CIELAB: the spread of a color that shows it.
pub const BLURRED_SPREAD: f32 = 3.5;
/// Cells form a pattern if, at some distance, they differ this share as often as nearer ones.
pub const RECURS: f32 = 0.6;

// Growing and trimming the board's block

/// An outer cell with this share outside the picture was cut off.
pub const CUT_OFF: f32 = 0.25;
/// A strip past the board is a cut row if this share of it has the board's colors.
pub const SLIVERS_KNOWN: f32 = 0.7;
/// It must also change color at this share of its cells.
pub const SLIVERS_VARIED: f32 = 0.25;
/// A line with this share in one color is plain.
pub const PLAIN_LINE: f32 = 0.9;
/// A plain line is the page if this share of the board meets it at an edge.
pub const OUTLINED_LINE: f32 = 0.65;
/// A line joins the block if this share of it has the block's colors.
pub const KNOWN_LINE: f32 = 0.8;
/// A line with this share of page cuts the block in two.
pub const PAGE_LINE: f32 = 0.85;
/// An outer line is dropped if this share of it is uneven or page, in colors that the rest lacks.
pub const FOREIGN_UNEVEN: f32 = 0.25;
/// It is also dropped if this share of it has such colors, however even.
pub const FOREIGN_COLORS: f32 = 0.6;
/// A color is a backdrop if this share of its boundary runs straight. A flood's is ragged.
pub const STRAIGHT_BOUNDARY: f32 = 0.64;
/// A backdrop has at least this share of the rim.
pub const BACKDROP_RIM: f32 = 0.15;
/// The board inside it has its color on less than this share of its cells.
pub const BACKDROP_INSIDE: f32 = 0.35;
/// A cell of a further line has a color if this share of it does.
pub const JOINING_PIXELS: f32 = 0.55;
/// A side is open if this share of its cells run on outward.
pub const OPEN_SIDE: f32 = 0.45;

// Scoring blocks

/// What is left of the score of a block whose cells form a pattern.
pub const REPEATS_PENALTY: f32 = 0.1;
/// What any other flaw leaves of it.
pub const FLAW_PENALTY: f32 = 0.7;
/// A block in the leader's place is read if it promises this share of the leader's score.
pub const CONTENDER: f32 = 0.7;
/// A board is doubted if this share of one side cannot be told from the page.
pub const MISSING_OUTLINE: f32 = 0.5;
/// So few cells are doubted unless they are flat.
pub const FEW_CELLS: usize = 20;
/// Two blocks that share less than this are in different places.
pub const APART: f32 = 0.2;

// Fitting lines and gaps

/// A line is strong if it has this share of the strongest lines' weight.
pub const STRONG_LINE: f32 = 0.3;
/// A line with less than this share is dropped.
pub const FAINT_LINE: f32 = 0.15;
/// A series takes another pitch if its lines repeat this many times better at it.
pub const REFIT_GAIN: f32 = 1.15;
/// Two series are one if their pitches differ by less than this share.
pub const SAME_PITCH: f32 = 0.02;
/// The most series that are kept for each axis.
pub const MAX_SERIES: usize = 200;
/// A square's width and height differ by less than this share.
pub const SQUARE_PITCH: f32 = 0.04;
/// A gap varies from cell to cell by less than this share of what cells do.
pub const GAP_VARIETY: f32 = 0.3;
/// The widest gap, as a share of the pitch.
pub const MAX_GAP: f32 = 0.55;

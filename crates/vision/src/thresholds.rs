//! The thresholds by which readings are checked and ranked. Each stage has its own beside its code.

// Choosing among the readers

/// The pixels that most readers search. Folds in paper and the edges of small cells still show in so many.
pub const SEARCH_PIXELS: f32 = 1e6;
/// A reading must score this many times as much as an earlier one to replace it, since that was the likelier kind.
pub const LATER_MARGIN: f32 = 1.15;
/// A graph fits any flat drawing, so it must score this many times as much as a lattice does.
pub const GRAPH_MARGIN: f32 = 3.0;
/// So few cells that seem to go on are no board.
pub const MAX_SCRAP_CELLS: usize = 16;

// Ranking readings

/// With more of its pixels in the wrong color, a board may be slightly tilted.
pub const CLEAR_MISFIT: f32 = 0.006;
/// What is left of a reading's score if its cells do not line up, or form a pattern.
pub const MISFIT_WEIGHT: f32 = 0.25;
/// What is left if its edge is irregular.
pub const RAGGED_WEIGHT: f32 = 0.3;
/// What each doubt about its colors leaves.
pub const COLOR_FLAW_WEIGHT: f32 = 0.8;
/// What any other flaw leaves.
pub const FLAW_WEIGHT: f32 = 0.65;
/// A clear reading has this many cells for each doubtful one.
pub const CELLS_PER_DOUBT: usize = 40;
/// A clear reading has at least this many cells.
pub const MIN_CLEAR_CELLS: usize = 25;
/// A board is cut off if this share of its outer cells is out of view.
pub const CUT_CELL: f32 = 0.2;

// Drawing a reading back

/// With this share of its pixels in the wrong color, a reading is doubted. Text or a pen line stays below it.
pub const DOUBTED: f32 = 0.035;
/// With this share it is refused. Squares laid over hexagons, or half a cell out of step, are well above it.
pub const REFUSED: f32 = 0.1;
/// A pixel within this contrast of a color has that color.
pub const MATCH: f32 = 28.0;
/// What this share of a color's cells show at one place is drawn on that color: a symbol, a gleam or a gap.
pub const DRAWN_ON: f32 = 0.5;
/// A pixel has another color if that is within this share of its distance from its cell's.
pub const NEARER: f32 = 0.4;
/// The board may go on where this share of a line outside it has its colors.
pub const GOES_ON: f32 = 0.6;

// Reading a given grid

/// How far the edges that a reader found may be from those given, in cells, for both to mean the same cells.
pub const SLACK: f32 = 0.35;
/// The share of a cell that is taken to be inside any gaps.
pub const FILL: f32 = 0.85;

// Telling boards of hexagons from other patterns

/// A board has at least this many cells of each color, on average. An icon grid has a color for each icon.
pub const CELLS_PER_COLOR: usize = 3;
/// So few hexagons fit into any slanted stripes, so they need many regions to vouch for them.
pub const FEW_HEXAGONS: usize = 30;
/// A color that has this share of the rim may be the page.
pub const PLAIN_RIM: f32 = 0.7;
/// More colors than this, on a board of irregular shape, are the shades of a picture.
pub const MAX_COLORS: usize = 10;

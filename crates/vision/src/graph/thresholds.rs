//! The thresholds of the reader of graphs. Contrasts are in levels of one channel, from 0 to 255.

// Finding patches

/// The pixels that are searched. Outlines are exact to about one of them.
pub const SEARCH_PIXELS: f32 = 9e5;
/// A pixel is flat if no neighbor differs by more than this. Compression stays under it, away from edges.
pub const FLAT: u8 = 14;
/// The fewest flat pixels in a patch. Fewer are the ringing of an edge, or part of a letter.
pub const SMALLEST_PATCH: usize = 10;
/// A patch whose area is this many times the square of its thickness is a line, or a net of lines.
pub const LINE_LENGTH: f32 = 25.0;
/// A line is also thinner than this share of the usual patch. A winding region is as thick as a cell.
pub const LINE_THICKNESS: f32 = 0.6;
/// A patch is the page or a panel if its box holds this share of all patches, and it is larger than a cell.
pub const SURROUNDS: f32 = 0.9;
/// In pixels: how far an outline may stray from its patch's boundary.
pub const OUTLINE_ERROR: f32 = 1.5;

// Finding which patches touch

/// In pixels: the widest line or gap across which two patches can touch.
pub const WIDEST_GAP: usize = 24;
/// Patches touch if they share a boundary this long, as a share of the smaller one's width. At a corner they share none.
pub const TOUCH: f32 = 0.22;
/// In pixels: a boundary this long is touching, however large the patches are.
pub const LONG_TOUCH: f32 = 6.0;
/// How much a boundary counts where the gap is wider than usual.
pub const ACROSS_CORNERS: f32 = 0.4;
/// Between these multiples of the length that counts as touching, it is unclear.
pub const UNCLEAR: [f32; 2] = [0.7, 1.3];

// Telling boards from other flat drawings

/// Logos and charts have fewer patches.
pub const MIN_PATCHES: usize = 12;
/// A board uses each color this often, on average. A drawing has a color for each thing.
pub const PATCHES_PER_COLOR: f32 = 2.5;
/// More colors than this are shades in an illustration.
pub const MAX_COLORS: usize = 12;
/// The patches of a map touch three to six others on average, and the bars of a chart two.
pub const MIN_NEIGHBORS: f32 = 2.6;
/// The share of its box that a board fills. A triangle fills half.
pub const MIN_FILL: f32 = 0.45;
/// The share of the picture that a board's box covers. An icon covers less.
pub const MIN_COVER: f32 = 0.04;
/// The most contrast between two patches of one color.
pub const SAME: f32 = 16.0;
/// The share of a board that is flat color, and not line or gap. Text is mostly the space between its strokes.
pub const MIN_FLAT: f32 = 0.35;
/// With this share of its contacts unclear, the patches were not drawn to touch.
pub const MAX_UNCLEAR: f32 = 0.15;
/// The median patch has at least this share of the mean area. A drawing has a few large shapes and many specks.
pub const MIN_EVEN: f32 = 0.15;
/// No color has more than this share of the patches, as the paper does in a diagram.
pub const MAX_OF_ONE_COLOR: f32 = 0.6;

//! The thresholds of the reader of Kami 1. Contrasts are in levels of one channel, from 0 to 255.

/// The board is at least this share of the largest that the picture could hold. It fills the screen, or a window.
pub const SMALLEST_SHARE: f32 = 0.3;
/// In pixels. Smaller squares show no folds.
pub const SMALLEST_PITCH: f32 = 12.0;
/// How much a square's width and height may differ, since a photograph foreshortens them.
pub const MAX_STRETCH: f32 = 0.14;
/// How much of an outer square may be outside the picture.
pub const OVERHANG: f32 = 0.3;
/// Pixels are averaged along a line by this many, which evens out the paper's grain.
pub const BAND: usize = 8;
/// A fold counts as much as a border between colors, if it has this contrast.
pub const STRONG: f32 = 8.0;
/// A side is seen if it is this many times as strong as what lies beside it.
pub const PROMINENT: f32 = 1.4;
/// The share of the sides within one color that must show as folds. In plain grain, hardly any do.
pub const FOLDED: f32 = 0.25;
/// Neighbors of one color differ by at least this much, as the light catches them. Drawn cells do not differ.
pub const MIN_FACET: f32 = 1.5;
/// A line between two squares of one color with more contrast than this is a gap or a grid line, and no fold.
pub const DEEPEST_FOLD: f32 = 32.0;
/// More colors than any level has.
pub const MAX_COLORS: usize = 7;
/// Levels are designs, in which at least this share of neighbors are alike. Dealt at random in five colors, a fifth are.
pub const MIN_ALIKE: f32 = 0.25;
/// A square whose quarters differ by this much holds an edge or a button. The light changes less.
pub const UNEVEN: f32 = 24.0;
/// An outer line shows at least this share as many folds as the board does.
pub const FOLDED_EDGE: f32 = 0.15;
/// This share of its squares must be even.
pub const EVEN_EDGE: f32 = 0.6;

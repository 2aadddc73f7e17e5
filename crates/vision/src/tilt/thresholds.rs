//! The thresholds by which a tilted picture is straightened.

/// The pixels in which edges are looked for. Reducing a photograph this far also takes out its noise.
pub const SEARCH_PIXELS: f32 = 5e5;
/// So many points of the edges fix their directions to a tenth of a degree.
pub const EDGE_POINTS: usize = 9000;
/// How strongly the edges must favor evenly spaced directions, from 0 to 1. Noise and landscapes stay under it.
pub const MIN_ORDER: f32 = 0.06;
/// In degrees. Squares that are turned further are diamonds, which is a shape of its own.
pub const MAX_TURN: f32 = 30.0;
/// In degrees: how far an edge may point from its family of lines. Perspective fans a family out.
pub const FAMILY_WIDTH: f32 = 20.0;
/// How far a family may lean from its expected direction, as a slope.
pub const MAX_LEAN: f32 = 0.22;
/// How much a family may narrow from the picture's middle to its corner. A hand-held phone stays well under it.
pub const MAX_CONVERGENCE: f32 = 0.32;
/// A picture whose lines lean and converge less than this is upright already.
pub const UPRIGHT: f32 = 0.003;
/// A straightening that changes an entry of the matrix by more than this has followed the wrong lines.
pub const MAX_CHANGE: f32 = 0.7;

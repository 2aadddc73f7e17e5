//! The thresholds by which the game is told from its board.
//!
//! A *surprise* is the negative logarithm of the chance that cells dealt at random would look so: 7 is one in 1,000.

/// A region is a flood with this much surprise if it holds a corner or the center, and with the second elsewhere.
pub const FLOOD_SURPRISE: f32 = 9.0;
pub const STRAY_FLOOD_SURPRISE: f32 = 15.0;
/// With this much, a region in another corner may be a young flood, if the top left's has less than half as much.
pub const YOUNG_FLOOD_SURPRISE: f32 = 6.5;
/// A flood is also this many times as large as the regions that are none.
pub const FLOOD_LEAD: f32 = 2.0;
/// Among so many regions, one may be a flood if it has this share of the cells, and this many times those of the next.
pub const MANY_REGIONS: usize = 30;
pub const VAST_SHARE: f32 = 0.3;
pub const VAST_LEAD: f32 = 4.0;
/// No game has more players.
pub const MAX_FLOODS: usize = 6;
/// A board with this much surprise in its lack of alike neighbors was dealt so on purpose, as games for two are.
pub const UNLIKE_SURPRISE: f32 = 14.0;
/// So many pairs of neighbors, dealt evenly, are added to those seen. That steadies the estimate on a late board.
pub const PRIOR_PAIRS: f32 = 30.0;
/// A level may have been designed if the share of its neighbors that are alike is this much more than chance.
pub const MAY_BE_DESIGNED: f32 = 0.12;
/// A level was designed, and not dealt, if this share of its neighbors are alike outside its largest region.
pub const DESIGNED: f32 = 0.45;
/// In CIELAB: the farthest that a screen or a copy of the game moves one of Filler's colors.
pub const FILLER_DISTANCE: f32 = 28.0;
/// Filler brightens a territory by up to so many percent. The result is within this contrast of what that explains,
/// and every other color explains it this many times worse.
pub const MAX_PULSE: u8 = 70;
pub const PULSE_ERROR: f32 = 45.0;
pub const PULSE_LEAD: f32 = 1.3;
/// In CIELAB: Overflowing Palette's backdrop is darker than this.
pub const DARK_BACKDROP: f32 = 30.0;
/// Overflowing Palette's frame shows the target's hue at this share of the places along each of three sides.
pub const FRAME_SHARE: f32 = 0.4;
/// In CIELAB: the least chroma of that frame.
pub const FRAME_CHROMA: f32 = 9.0;
/// In degrees: how far the frame's hue may be from the target's. Other colors' are this many times as far.
pub const FRAME_HUE: f32 = 45.0;
pub const FRAME_HUE_LEAD: f32 = 1.6;
/// The least contrast between the digits of Kami 2's counter and their button, in levels of green.
pub const COUNTER_CONTRAST: f32 = 90.0;
/// A lower digit has lost the gaps that tell a 5 from a 6.
pub const MIN_DIGIT_PIXELS: f32 = 11.0;
/// In 26ths of its height: how far a digit may stray from its strokes. Any other's are this many times as far.
pub const DIGIT_ERROR: f32 = 2.4;
pub const DIGIT_LEAD: f32 = 1.8;

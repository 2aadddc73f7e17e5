//! The numbers that steer `optimal`. None of them can make an answer wrong.
//!
//! They were chosen by the states and the time that random boards take.

use std::ops::RangeInclusive;

/// The settings that differ between searches. Tests change them to force unions and learning onto tiny boards.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    /// A layer of the sweep with more states than this starts the first beam.
    pub first_beam: usize,
    /// The sweep stops at a layer with more states than this, once a beam has run.
    pub largest_sweep: usize,
    /// The width of the first pass, unless the board is one of the [`HARD_BOARDS`].
    pub first_width: usize,
    /// A weak state that takes in others must keep a share of its distance from the exact states, the *caution*. It is
    /// at most this percentage.
    pub max_caution: i32,
    /// A board with more regions than this begins with guided beams.
    pub small_board: usize,
    /// The least color-blind bound of a game that landmarks judge better than that bound does.
    pub guided_from: usize,
    /// Whether the lower bound may rise only with evidence that a proof can list.
    pub needs_evidence: bool,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            first_beam: FIRST_BEAM,
            largest_sweep: LARGEST_SWEEP,
            first_width: FIRST_WIDTH,
            max_caution: MAX_CAUTION as i32,
            small_board: SMALL_BOARD,
            guided_from: GUIDED_FROM,
            needs_evidence: false,
        }
    }
}

const FIRST_BEAM: usize = 64;
const LARGEST_SWEEP: usize = 160;
const FIRST_WIDTH: usize = 80;
const MAX_CAUTION: usize = 72;
/// Such a board is solved in microseconds, where even a greedy game would show in the time.
pub(super) const SMALL_BOARD: usize = 512;
const GUIDED_FROM: usize = 12;

/// With fewer paid moves left than this, each one fewer doubles the layers that the sweep goes on with.
pub(super) const LONG_GAME: usize = 15;
/// They double this many times at most.
pub(super) const MAX_DOUBLINGS: usize = 6;

/// A beam keeps one state in this many of the sweep's layer that it starts from.
pub(super) const BEAM_SHARE: usize = 8;
/// The sweep's layers grow by this much from one beam to the next.
pub(super) const BEAM_SPACING: usize = 5;
/// The width of the beam that follows a pass, in percent of the width of that.
pub(super) const BEAM_PERCENT: usize = 50;

/// With so many regions times colors, a proof is in reach but a narrow pass is seldom enough for it.
pub(super) const HARD_BOARDS: RangeInclusive<usize> = 2700..=12_000;
/// On such a board the first pass is this many times as wide.
pub(super) const HARD_HEAD_START: usize = 3;
/// The width of the next pass, in percent of that of a pass which fell one move short of a proof.
pub(super) const NEAR_MISS_GROWTH: usize = 250;
/// The same, after one that fell shorter.
pub(super) const FAR_MISS_GROWTH: usize = 400;
/// A pass that falls more moves short than this has too few lost states to be worth finding.
pub(super) const WORTH_LEARNING: usize = 2;
/// Once the bounds lie this near each other, a pass tries for the whole proof.
pub(super) const NEAR_PROOF: usize = 2;
/// Each further move between the bounds, up to this many, widens the beam by as much again.
pub(super) const MAX_BEAM_GAP: usize = 31;

/// A pass does without the bound while that could cut the children of fewer than one state in this many.
pub(super) const WORTH_CUTTING: usize = 8;
/// A pass does without dominance for a few layers if it dropped fewer than one child in this many.
pub(super) const WORTH_PRUNING: usize = 8;

/// The percentage of its width that a pass keeps exact in its first layer. The share rises evenly to all of it.
pub(super) const FIRST_EXACT_PERCENT: usize = 10;
/// A pass tries to keep its layers within this many times its width.
pub(super) const LAYER_WIDTHS: usize = 12;
/// The caution is at least minus this percentage, which lets unions pass the weakest exact states.
pub(super) const MIN_CAUTION: usize = 100;
/// How fast the caution follows the size of the layers.
pub(super) const CAUTION_STEP: usize = 40;
/// States are united only within blocks of this many like ones.
pub(super) const UNION_BLOCK: usize = 512;

/// The percentage of the regions, from the start outward, among which a pass has no landmark.
///
/// With many colors the flood leaves stragglers behind, so near regions matter too.
pub(super) fn near_percent_of_passes(colors: usize) -> usize {
    50 >> (colors.saturating_sub(5) / 2).min(4)
}

/// A pass charges `d * (d + offset)` for a landmark that is `d` steps away. With many colors, near ones weigh more.
pub(super) fn landmark_offset(colors: usize) -> usize {
    2 * colors.saturating_sub(6)
}

/// Paths count as alternatives if their lengths differ by less than this many hundredths of a step.
pub(super) const BLEND_PERCENT: usize = 130;
/// However many colors lead on from a region, a step from there counts for this percentage of one.
pub(super) const MIN_STEP_PERCENT: usize = 50;

/// The percentage of the longest distance from the start within which a guided beam has no landmark.
pub(super) fn near_percent_of_beams(colors: usize) -> usize {
    (300 / colors).clamp(10, 30)
}

/// The groups of landmarks for a guided beam. They take time to measure, so narrow beams get few.
pub(super) fn landmark_groups(width: usize, regions: usize, colors: usize) -> usize {
    match width {
        ..4 if regions <= HUGE_BOARD => 1,
        _ if width < 64 || colors <= 6 => 4,
        _ => (colors * 2 / 5).clamp(8, 16),
    }
}

/// A guided beam has at most one landmark for this many regions.
pub(super) const REGIONS_PER_LANDMARK: usize = 4;
/// From this color-blind bound on, the bit-sliced beam takes over.
pub(super) const ENDGAME: usize = 4;
/// The children that a guided beam looks at, for each that it keeps.
pub(super) const GUIDED_SHORTLIST: usize = 4;
/// A child is compared with this many of the best that were kept, and with as many of those kept last.
pub(super) const RIVALS: usize = 128;
/// On a board with more regions, the first guided beam has one state, so that a good solution comes at once.
pub(super) const LARGE_BOARD: usize = 2000;
/// On a board with more regions, a beam with very few states or landmarks saves no time: the endgame takes most of it.
pub(super) const HUGE_BOARD: usize = 20_000;
/// A state of a pass costs as much as one of a guided beam, for every so many regions times colors.
pub(super) const PASS_COST: usize = 16_000;
/// How wide the guided beams get before a pass, in percent of its width. The first entry is for a gap of
/// [`NEAR_PROOF`], and each next one for a move more.
pub(super) const GUIDED_PERCENTS: [usize; 5] = [25, 75, 300, 1200, 3200];

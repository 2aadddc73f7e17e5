//! The numbers that decide speed and strength. No proven score depends on them.

/// The share of the time for proving the exact score. The rest narrows the bounds and finds a good move.
pub const PROOF_SHARE: f64 = 0.75;
/// The share of the time then left for narrowing the bounds from outside.
pub const NARROWING_SHARE: f64 = 0.25;
/// The share of the time that a solution keeps for playing out the game after its first move.
pub const LINE_SHARE: f64 = 0.1;
/// The share of that time left which each later move gets.
pub const MOVE_SHARE: f64 = 1.0 / 32.0;

/// The exact score is not tried for when contested regions times log2 of the legal moves pass this. Filler has 108.
pub const MAX_PROVABLE_SIZE: f64 = 300.0;
/// The states that the first attempt to narrow a bound may take.
pub const FIRST_NARROWING_STATES: u64 = 2_000;

/// The bytes that a search uses at most. Doubling a larger table would keep it from noticing a stop for seconds.
pub const MAX_MEMORY: u64 = 768 << 20;

/// The verdicts kept for dominance in each list. A longer list cuts more, and takes longer to scan.
pub const RECENT_VERDICTS: usize = 128;

/// Moves are ordered by a sum of weighted cells. This is the weight of a cell that is secured.
pub const SECURED_WEIGHT: i32 = 8;
/// The weights of a contested cell within one, two and three moves of a territory. They add up for the nearer cells.
pub const NEARNESS_WEIGHTS: [i32; 3] = [4, 2, 1];
/// What it is worth to play a color that the other player could have used.
pub const DENIAL_WEIGHT: i32 = 3;

/// The turns looked ahead for the guess from which a proof starts.
pub const GUESS_DEPTH: u32 = 3;
/// The most turns looked ahead on a board that cannot be proven.
pub const MAX_LOOKAHEAD: u32 = 40;
/// A region counts half for a player who is this many half-steps nearer to it.
pub const HALF_CLAIM: i32 = 3;

//! The most that floodq accepts. Past a limit, input is refused with a message that names it.

/// Cells in one board, blanks included: 512x512.
pub const MAX_CELLS: usize = 512 * 512;

/// Colors in one board.
pub const MAX_COLORS: usize = 64;

/// Bytes in one job message.
pub const MAX_JOB_BYTES: usize = 2 << 20;

//! The most that floodq accepts. Past a limit, input is refused with a message that names it.

/// Cells in one board, blanks included: 512x512. The nodes of a graph are its cells.
pub const MAX_CELLS: usize = 512 * 512;

/// Edges in one graph, as they are listed.
pub const MAX_EDGES: usize = 1 << 20;

/// Corners in all the outlines of one graph's nodes.
pub const MAX_CORNERS: usize = 1 << 20;

/// Colors in one board, with its target.
pub const MAX_COLORS: usize = 64;

/// Bytes in one job message.
pub const MAX_JOB_BYTES: usize = 2 << 20;

/// Bytes in one line of a text file.
pub const MAX_LINE_BYTES: usize = 4 << 20;

/// Bytes of text for one board, once unpacked, with the comments and empty lines before it.
pub const MAX_BOARD_BYTES: usize = 8 << 20;

/// Bytes in a workbook, and in the parts of it that are read, once unpacked.
pub const MAX_WORKBOOK_BYTES: usize = 32 << 20;

/// Lists and objects inside one another, in a JSON or Python file.
pub const MAX_NESTING: usize = 32;

/// Bytes in the label of one cell, in a table or a list, or in the name of a node.
pub const MAX_LABEL_BYTES: usize = 100;

//! The names of the formats.

use floodq_common::named_enum;

named_enum! {
    /// A way to write boards as text.
    pub enum Format as "format" {
        /// Optional `key: value` lines, then one row a line and one character a cell.
        Native = "native",
        /// One square board a line.
        Lines = "lines",
        /// One row a line, with cells separated by spaces, commas, semicolons or tabs.
        Table = "table",
        /// Job messages, `board` objects, and JSON or Python lists.
        Json = "json",
        /// Game IDs and save files of Simon Tatham's Flood.
        Tatham = "tatham",
        /// Seeds of Shuunen's Flood-It: `WIDTHxHEIGHT_CELLS`.
        Shuunen = "shuunen",
        /// `ROWS COLUMNS COLORS`, then one row a line.
        Ufpr = "ufpr",
        /// `ROWS COLUMNS COLORS`, then every cell on one line, then the optimum.
        Manteuffel = "manteuffel",
        /// `ROWS COLUMNS`, then the start, then one row a line.
        Puchert = "puchert",
        /// Game IDs of ColorFill: `;ColorFill;WIDTH;HEIGHT;COLORS;START;CELLS;`.
        ColorFill = "colorfill",
        /// Saves of Recolor: `WIDTH HEIGHT QUOTA` and `S` or `N`, then one row a line.
        Recolor = "recolor",
        /// A graph in Graphviz's language, with a color on each node.
        Dot = "dot",
        /// A graph as lines of `NODE COLOR` and lines of `NODE NODE`.
        Edges = "edges",
    }
}

impl Format {
    /// The formats that [`write()`](super::write) can write.
    pub const WRITABLE: &[Self] = &[Self::Native, Self::Json, Self::Lines, Self::Tatham];
}

//! Boards as text: reading every format that people hold them in, and writing ours.
//!
//! ```
//! use floodq_common::format::{self, Format};
//!
//! let board = format::parse("teal,teal,amber\nblue,teal,amber")?;
//! assert_eq!(board.rows, ["tta", "bta"]);
//! assert_eq!(board.label('b'), "blue");
//! assert_eq!(format::write(&board, Format::Tatham)?, "3x2:001201,6\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod above;
mod archive;
mod block;
mod cells;
mod draft;
mod encoding;
mod error;
mod game_id;
mod grid;
mod header;
mod json;
mod labels;
mod lines;
mod literal;
mod reader;
mod sized;
#[cfg(test)]
mod tests;
mod title;
mod values;
mod writer;

pub use error::{ReadError, WriteError};
pub use reader::{ReadOptions, Reader};
pub use writer::{Writer, to_native, write};

use crate::Board;
use crate::puzzle::named_enum;

named_enum! {
    /// A way to write boards as text.
    pub enum Format as "format" {
        /// Optional `key: value` lines, then one row a line and one character a cell.
        Native = "native",
        /// One square board a line.
        Lines = "lines",
        /// One row a line, with cells apart by spaces, commas, semicolons or tabs.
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
    }
}

impl Format {
    /// The formats that [`write()`] can write.
    pub const WRITABLE: &[Self] = &[Self::Native, Self::Json, Self::Lines, Self::Tatham];
}

/// Reads the one board in `text`, whatever its format. [`Reader`] reads many, and reports doubts.
pub fn parse(text: &str) -> Result<Board, ReadError> {
    let mut reader = Reader::new(text.as_bytes(), ReadOptions::default());
    let job = reader.next().unwrap_or_else(|| Err(ReadError::nothing()))?;
    match reader.next().transpose()? {
        Some(_) => Err(ReadError::whole("there is more than one board, and one was expected")),
        None => Ok(job.board),
    }
}

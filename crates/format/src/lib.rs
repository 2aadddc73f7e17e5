//! Boards as text: reading every format that people hold them in, and writing ours.
//!
//! ```
//! use floodq_format::{self as format, Format};
//!
//! let board = format::parse("teal,teal,amber\nblue,teal,amber")?;
//! assert_eq!(board.rows, ["tta", "bta"]);
//! assert_eq!(board.label('b'), "blue");
//! assert_eq!(format::write(&board, Format::Tatham)?, "3x2:001201,6\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod block;
mod caption;
mod cells;
mod draft;
mod encoding;
mod error;
mod formats;
mod game_id;
mod graph;
mod graph_fields;
mod header;
mod json;
mod kami;
mod keys;
mod labels;
mod lines;
mod markup;
mod misreading;
mod one_per_line;
mod options;
mod reader;
mod rows;
mod size;
mod sized;
mod slips;
mod spacing;
mod surroundings;
#[cfg(test)]
mod tests;
mod text;
mod workbook;
mod writer;
mod xml;

pub use error::{ReadError, WriteError};
pub use formats::Format;
pub use game_id::is_game_id;
pub use graph_fields::parse_edges;
pub use options::ReadOptions;
pub use reader::Reader;
pub use writer::{Writer, job_to_native, to_native, write};

use floodq_common::{Board, Doubt};

/// Reads the one board in `text`, whatever its format. A board in doubt is an error. [`Reader`] reads many, with
/// their doubts.
pub fn parse(text: &str) -> Result<Board, ReadError> {
    let mut reader = Reader::new(text.as_bytes(), ReadOptions::default());
    let job = reader.next().unwrap_or_else(|| Err(ReadError::nothing()))?;
    match reader.next().transpose()? {
        Some(_) => Err(ReadError::whole("there is more than one board, and one was expected")),
        None => match job.blocking_doubt() {
            Some(doubt) => Err(ReadError::whole(doubt.explain(error::as_header))),
            None => Ok(job.board),
        },
    }
}

/// A board of these labels, in rows of `cols`, read as the cells of a list are.
pub fn from_labels(cells: &[impl AsRef<str>], cols: usize) -> Result<(Board, Vec<Doubt>), ReadError> {
    let mut draft = draft::Draft::new(labels::board(cells, cols)?, 0);
    slips::blank_minus_one(&mut draft);
    draft.doubts.extend(slips::doubt(&draft.job.board, cells::Symbols::of(&draft.job.board.rows), &Default::default()));
    Ok((draft.job.board, draft.doubts))
}

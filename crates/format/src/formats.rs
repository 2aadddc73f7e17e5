//! The formats: their names, and the table of how each is recognized and parsed.

use super::cells::is_plain;
use super::draft::Draft;
use super::graph::{dot, edge_list};
use super::text::Text;
use super::{ReadError, game_id, json, kami, markup, one_per_line, rows, sized, spacing};
use floodq_common::{Cure, named_enum};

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
        /// Kami's levels, in XML.
        Kami = "kami",
        /// Kami 2's `.puz` levels.
        Kami2 = "kami2",
        /// A graph in Graphviz's language, with a color on each node.
        Dot = "dot",
        /// A graph as lines of `NODE COLOR` and lines of `NODE NODE`.
        Edges = "edges",
    }
}

impl Format {
    /// The formats that [`write()`](super::write) can write.
    pub const WRITABLE: &[Self] = &[Self::Native, Self::Json, Self::Lines, Self::Tatham];

    /// The cure that is to give this format.
    pub(crate) fn cure(self) -> [Cure; 1] {
        [Cure::set("format", self)]
    }
}

/// The next board, or `None` if a parser left its boards in [`Text::further_boards`].
pub(crate) type Parsed = Result<Option<Draft>, ReadError>;

enum Recognize {
    /// The first line alone tells.
    Opening(fn(&str) -> bool),
    /// The lines ahead tell together.
    Layout(fn(&mut Text) -> bool),
}

pub(crate) struct Parser {
    formats: &'static [Format],
    recognize: Recognize,
    pub parse: fn(&mut Text) -> Parsed,
    /// Whether boards follow one another with nothing between them, under one header.
    pub repeats: bool,
}

const fn single(formats: &'static [Format], recognize: Recognize, parse: fn(&mut Text) -> Parsed) -> Parser {
    Parser { formats, recognize, parse, repeats: false }
}

const fn repeating(formats: &'static [Format], recognize: Recognize, parse: fn(&mut Text) -> Parsed) -> Parser {
    Parser { formats, recognize, parse, repeats: true }
}

/// The first that recognizes the text parses it.
#[rustfmt::skip]
static PARSERS: [Parser; 11] = {
    use {Format::*, Recognize::*};
    [
        single(&[Kami],                                Opening(markup::is_xml),          kami::parse_xml),
        single(&[],                                    Opening(markup::is_markup),       markup::refuse),
        repeating(&[Kami2],                            Opening(kami::is_puz),            kami::parse_puz),
        single(&[Tatham],                              Opening(game_id::is_save_file),   game_id::parse_save_file),
        repeating(&[Tatham, Shuunen, ColorFill],       Opening(game_id::is_game_id),     game_id::parse),
        single(&[Dot],                                 Opening(dot::is_opening),         dot::parse),
        repeating(&[Json],                             Opening(json::is_opening),        json::parse),
        single(&[Edges],                               Layout(edge_list::recognize),     edge_list::parse),
        single(&[Ufpr, Manteuffel, Puchert, Recolor],  Layout(sized::recognize),         sized::parse),
        repeating(&[Lines],                            Layout(one_per_line::recognize),  one_per_line::parse),
        single(&[Native, Table],                       Layout(|_| true),                 rows::parse),
    ]
};

impl Parser {
    /// The parser for the board that starts on the next line.
    pub fn choose(text: &mut Text) -> &'static Self {
        let format = text.format();
        let mut candidates =
            PARSERS.iter().filter(|parser| format.is_none_or(|format| parser.formats.contains(&format)));
        let last = candidates.clone().next_back().expect("every format has a parser");
        let first_line = text.lines.text(0).unwrap_or_default();
        if !is_plain(first_line)
            && let Some(parser) = candidates.clone().find(|parser| parser.is_opened_by(first_line))
        {
            return parser;
        }
        // A graph's one row could pass for any layout.
        if text.is_graph() || format == Some(Format::Native) {
            return last;
        }
        if !last.repeats && matches!(last.recognize, Recognize::Layout(_)) {
            text.doubts.extend(spacing::mend(&mut text.lines));
        }
        let fits =
            |parser: &&Self| matches!(parser.recognize, Recognize::Layout(fits) if format.is_none() && fits(text));
        candidates.find(fits).unwrap_or(last)
    }

    pub fn is_opened_by(&self, line: &str) -> bool {
        matches!(self.recognize, Recognize::Opening(is_opening) if is_opening(line))
    }
}

/// Whether `line` is plainly the first of a board, as a game ID or the start of a list is.
pub(crate) fn opens_board(line: &str) -> bool {
    !is_plain(line) && PARSERS.iter().any(|parser| parser.is_opened_by(line))
}

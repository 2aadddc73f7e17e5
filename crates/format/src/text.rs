//! A text that is being read: what every parser is handed.

use super::draft::Draft;
use super::encoding::Bytes;
use super::header::Header;
use super::json::Splitter;
use super::lines::Lines;
use super::one_per_line::Shape;
use super::sized::Series;
use super::{Format, ReadError, ReadOptions};
use floodq_common::{Doubt, Lattice};

pub(crate) type Boards = Box<dyn Iterator<Item = Result<Draft, ReadError>> + Send>;

pub(crate) struct Text<'a> {
    pub lines: Lines<'a>,
    pub options: ReadOptions,
    /// What stands above and below the board being read.
    pub header: Header,
    /// The doubts about the board being read that arose before it was parsed.
    pub doubts: Vec<Doubt>,
    /// Whether no board has come before this one.
    pub is_first: bool,
    /// Boards that were parsed together with the last one.
    pub further_boards: Option<Boards>,
    /// A doubt that the last board shares with the next.
    pub shared_doubt: Option<Doubt>,
    /// What the last lines that could each have been a board were taken for.
    pub shape: Option<Shape>,
    pub series: Series,
    pub splitter: Splitter,
}

impl<'a> Text<'a> {
    pub fn new(source: Bytes<'a>, options: ReadOptions) -> Self {
        Self {
            lines: Lines::new(source),
            options,
            header: Header::default(),
            doubts: Vec::new(),
            is_first: true,
            further_boards: None,
            shared_doubt: None,
            shape: None,
            series: Series::default(),
            splitter: Splitter::default(),
        }
    }

    /// The format that the options or the header give.
    pub fn format(&self) -> Option<Format> {
        self.options.format.or(self.header.format)
    }

    /// Whether the options or the header make the board a graph.
    pub fn is_graph(&self) -> bool {
        self.header.is_graph() || self.options.edges.is_some() || self.options.lattice == Some(Lattice::Graph)
    }
}

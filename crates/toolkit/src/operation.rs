//! The operations that every front end carries, and the options that each takes.

use crate::{Options, SearchOptions};

floodq_common::named_enum! {
    /// Something that floodq does. `docs/guide/operations.md` gives each one's request and answer.
    pub enum Operation as "operation" {
        /// The shortest solution, as an outcome.
        Solve = "solve",
        /// The best next moves.
        Hint = "hint",
        /// A game, judged move by move.
        Review = "review",
        /// The number of shortest solutions, and how hard the board is.
        Rate = "rate",
        /// Whether each board's quota is true.
        Check = "check",
        /// How the algorithms do on the same boards.
        Compare = "compare",
        /// New levels.
        Generate = "generate",
        /// A proof file.
        Proof = "proof",
        /// Whether a proof file holds.
        Verify = "verify",
        /// The solution, or the board by itself, as SVG or PNG.
        Picture = "picture",
        /// The first board of a file, with its doubts.
        Read = "read",
        /// Every board of a file, as a job or an `invalid` outcome.
        ReadMany = "read_many",
        /// The outlines and shades with which to draw a board.
        Layout = "layout",
        /// All that several outcomes of one job say together.
        Merge = "merge",
        /// Outcomes as CSV or JSON Lines.
        Export = "export",
    }
}

impl Operation {
    /// The options that only this operation takes.
    pub fn own_options(self) -> &'static [&'static str] {
        match self {
            Self::Solve | Self::Proof => &["after"],
            Self::Hint => &["after", "moves", "one", "costs"],
            Self::Review => &["after", "moves"],
            Self::Rate => &["count_time"],
            Self::Check => &["exact"],
            Self::Compare => &["algorithms"],
            Self::Picture => &["after", "image", "board_only"],
            Self::Layout => &["shape"],
            Self::Export => &["csv"],
            Self::Generate | Self::Verify | Self::Read | Self::ReadMany | Self::Merge => &[],
        }
    }

    /// Whether it takes a board, and so the options for reading one.
    pub fn reads_boards(self) -> bool {
        !matches!(self, Self::Generate | Self::Merge | Self::Export)
    }

    /// Whether it may take long, and so takes the options of a search.
    pub fn searches(self) -> bool {
        !matches!(self, Self::Read | Self::ReadMany | Self::Layout | Self::Merge | Self::Export)
    }

    /// Every option that it takes, but for the recipe of `generate`.
    pub fn options(self) -> Vec<&'static str> {
        let board = if self.reads_boards() { Options::NAMES } else { &[] };
        let search = if self.searches() { SearchOptions::NAMES } else { &[] };
        [self.own_options(), board, search].concat()
    }
}

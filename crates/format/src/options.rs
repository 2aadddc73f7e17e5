//! What a caller can say about how to read a text.

use super::Format;
use floodq_common::UnknownName;
use floodq_common::{Board, Lattice, Rules, Start};

/// How to read a text, and what to put in place of its own settings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// What errors and ids call the text, such as its path.
    pub name: Option<String>,
    /// By default, each board's format is found from its content.
    pub format: Option<Format>,
    /// Overrides every board's rules.
    pub rules: Option<Rules>,
    /// Overrides every board's start.
    pub start: Option<Start>,
    /// Overrides every board's lattice.
    pub lattice: Option<Lattice>,
    /// Makes every board a graph with these edges.
    pub edges: Option<Vec<[usize; 2]>>,
    /// Overrides every board's target: a color's character, name or shade.
    pub target: Option<String>,
    /// Makes up no id for a board that has none.
    pub without_ids: bool,
    /// Puts the `length` and `stars` that a level pack claims for a board in place of its job's `meta`.
    pub keep_claims: bool,
}

impl ReadOptions {
    /// Sets what errors and ids call the text.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Puts the overrides in place of the settings of `board`. It fails if the target is no color of this board.
    pub fn apply(&self, board: &mut Board) -> Result<(), UnknownName> {
        board.rules = self.rules.or(board.rules);
        if let Some(edges) = &self.edges {
            board.edges.clone_from(edges);
            board.lattice = Some(Lattice::Graph);
        }
        board.lattice = self.lattice.or(board.lattice);
        if let Some(start) = self.start {
            board.set_start(start);
        }
        self.target.as_ref().map_or(Ok(()), |label| board.set_target(label))
    }
}

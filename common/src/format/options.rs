//! What a caller can say about how to read a text.

use super::Format;
use crate::{Rules, Start};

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
    /// Makes up no id for a board that has none.
    pub without_ids: bool,
}

impl ReadOptions {
    /// Sets what errors and ids call the text.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }
}

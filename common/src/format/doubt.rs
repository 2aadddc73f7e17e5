//! A reading that may not be the one that was meant.

use std::fmt::{self, Display};

use super::setting::{Cure, Setting};
use crate::Printable;

/// Says which reading was taken where a text has two, or what was left out. It displays its cure as a header line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Doubt {
    cause: String,
    cure: Option<Cure>,
}

impl Doubt {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), cure: None }
    }

    pub(super) fn with_cure(self, when: &str, setting: Setting) -> Self {
        Self { cure: Some(Cure::new(when, setting)), ..self }
    }

    /// The setting that gives the other reading, if one does.
    pub fn cure(&self) -> Option<Setting> {
        self.cure.as_ref().map(Cure::setting)
    }

    /// The message, with the cure in the caller's own terms.
    ///
    /// ```
    /// use floodq_common::format::{ReadOptions, Reader};
    ///
    /// let mut reader = Reader::new(&b"2 3 2\n1 2 1\n2 2 1"[..], ReadOptions::default());
    /// let (_, doubts) = reader.next_with_doubts().unwrap()?;
    /// assert_eq!(
    ///     doubts[0].explain(|cure| format!("?{}={}", cure.key(), cure.value())),
    ///     "line 1 was taken as the board's size: if it is a row, use ?format=table",
    /// );
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn explain(&self, spell: impl Fn(Setting) -> String) -> String {
        let cure = self.cure.as_ref().map(|cure| cure.explain(spell)).unwrap_or_default();
        format!("{}{cure}", Printable(&self.cause))
    }
}

impl Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.explain(Setting::as_header))
    }
}

//! A reading that may not be the one that was meant.

use super::setting::{Cure, Setting};

/// Says which reading was taken where a text has two, or what was left out. It displays its cure as a header line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Doubt {
    cause: String,
    cure: Option<Cure>,
}

impl Doubt {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), cure: None }
    }

    pub(crate) fn with_cure(self, when: &str, setting: Setting) -> Self {
        Self { cure: Some(Cure::new(when, setting)), ..self }
    }

    /// The setting that gives the other reading, if one does.
    pub fn cure(&self) -> Option<Setting> {
        self.cure.as_ref().map(Cure::setting)
    }
}

impl From<Doubt> for floodq_common::Doubt {
    fn from(doubt: Doubt) -> Self {
        Cure::add_to(doubt.cure.as_ref(), Self::note("other", doubt.cause))
    }
}

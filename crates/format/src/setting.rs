//! The settings that cure a doubt or an error. Each front end spells them its own way.

use super::Format;
use floodq_common::{Doubt, Lattice, Rules};

/// A setting that a user can give, as a header line, a flag or a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// Read the text in this format.
    Format(Format),
    /// Play on this lattice.
    Lattice(Lattice),
    /// Play by these rules.
    Rules(Rules),
}

impl Setting {
    /// Its name, such as `format`.
    pub fn key(self) -> &'static str {
        match self {
            Self::Format(_) => "format",
            Self::Lattice(_) => "lattice",
            Self::Rules(_) => "rules",
        }
    }

    /// Its value, such as `table`.
    pub fn value(self) -> &'static str {
        match self {
            Self::Format(format) => format.name(),
            Self::Lattice(lattice) => lattice.name(),
            Self::Rules(rules) => rules.name(),
        }
    }
}

/// A setting, and when to give it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Cure {
    when: String,
    setting: Setting,
}

impl Cure {
    pub fn new(when: &str, setting: Setting) -> Self {
        Self { when: when.to_owned(), setting }
    }

    pub fn setting(&self) -> Setting {
        self.setting
    }

    pub fn add_to(cure: Option<&Self>, doubt: Doubt) -> Doubt {
        let Some(Self { when, setting }) = cure else { return doubt };
        doubt.with_cures(&format!("{when}, use"), [floodq_common::Cure::set(setting.key(), setting.value())])
    }
}

/// Writes a cure as a header line.
pub(crate) fn as_header(cure: &floodq_common::Cure) -> String {
    format!("\"{}: {}\"", cure.option, cure.value.as_deref().unwrap_or_default())
}

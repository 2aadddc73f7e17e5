//! What may have been misread, and the options that settle it.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use crate::Printable;

/// How a front end writes a cure inside a sentence, such as `--size 15x15` or `size=15x15`.
pub type Spelling = fn(&Cure) -> String;

/// An option that may settle a doubt or an error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Cure {
    /// The option's name, such as `size`.
    pub option: String,
    /// The value to give it. If there is none, only the user knows it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
}

impl Cure {
    /// The option that solves a board as it was read, whatever its doubts.
    pub const ACCEPT_DOUBTS: &str = "accept_doubts";

    /// Give `option` this value.
    pub fn set(option: &str, value: impl ToString) -> Self {
        Self { option: option.into(), value: Some(value.to_string()) }
    }

    /// Give `option`, with a value that only the user knows.
    pub fn ask(option: &str) -> Self {
        Self { option: option.into(), value: None }
    }
}

/// Plain words: `size 15x15`, or `the size`.
impl Display for Cure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.option.as_str(), &self.value) {
            (Self::ACCEPT_DOUBTS, _) => f.write_str(Self::ACCEPT_DOUBTS),
            (option, Some(value)) => write!(f, "{option} {value}"),
            ("colors", None) => f.write_str("the number of colors"),
            (option, None) => write!(f, "the {option}"),
        }
    }
}

/// Something that may have been misread, or the reason that nothing was read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Doubt {
    /// A name in snake case for programs to go by, such as `close_colors`.
    pub kind: String,
    /// A sentence that names no flag or parameter. If there are cures, it ends with them in plain words.
    pub message: String,
    /// The options that may settle it.
    #[serde(default)]
    pub cures: Vec<Cure>,
    /// Whether the puzzle may be another one. Such a board is solved only under `accept_doubts`.
    pub blocking: bool,
}

impl Doubt {
    /// A doubt that could change the puzzle, and so its answer.
    pub fn blocking(kind: &str, message: impl ToString) -> Self {
        Self { kind: kind.into(), message: message.to_string(), cures: Vec::new(), blocking: true }
    }

    /// A remark that cannot change the answer.
    pub fn note(kind: &str, message: impl ToString) -> Self {
        Self { blocking: false, ..Self::blocking(kind, message) }
    }

    /// Ends the message with `advice` and the `cures`, as in "it may be 15x15: if so, give size 15x15".
    #[must_use]
    pub fn with_cures(mut self, advice: &str, cures: impl IntoIterator<Item = Cure>) -> Self {
        self.cures = cures.into_iter().collect();
        self.message = format!("{}: {advice} {}", self.message, self.spelled_cures(Cure::to_string));
        self
    }

    /// The message, safe to print, with its cures as one front end writes them.
    pub fn explain(&self, spell: Spelling) -> String {
        match self.message.strip_suffix(&self.spelled_cures(Cure::to_string)) {
            Some(start) => Printable(&format!("{start}{}", self.spelled_cures(spell))).to_string(),
            None => Printable(&self.message).to_string(),
        }
    }

    /// Whether `warning` is this doubt, in any front end's spelling.
    pub fn is_told_by(&self, warning: &str) -> bool {
        warning.starts_with(self.explain(|_| String::new()).trim_end_matches(" and "))
    }

    fn spelled_cures(&self, spell: Spelling) -> String {
        self.cures.iter().map(spell).collect::<Vec<_>>().join(" and ")
    }
}

impl Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printable(&self.message).fmt(f)
    }
}

crate::named_enum! {
    /// A setting that nothing in a picture or a page gave, so that floodq chose it.
    pub enum Assumption as "assumption" {
        /// The board's rules.
        Rules = "rules",
        /// The board's start.
        Start = "start",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_front_end_spells_the_cures_of_a_doubt_that_has_traveled() {
        let cures = [Cure::ask("crop"), Cure::set("size", "5x5")];
        let sent = Doubt::blocking("misfit", "it is odd\u{7}").with_cures("give", cures);
        let doubt: Doubt = serde_json::from_str(&serde_json::to_string(&sent).unwrap()).unwrap();
        assert_eq!(doubt.to_string(), "it is odd\\u{7}: give the crop and size 5x5");
        let flags = doubt.explain(|cure| format!("--{}", cure.option));
        assert_eq!(flags, "it is odd\\u{7}: give --crop and --size");
        assert!(doubt.is_told_by(&flags) && !doubt.is_told_by("it is even"));
    }
}

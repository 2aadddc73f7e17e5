//! Doubts and their cures, and the one place where they are put into words.

use std::fmt::{self, Display};

use floodq_common::format::Setting;
use floodq_vision as vision;
use serde::Serialize;

const OTHER: &str = "other";

/// How a front end writes a cure inside a sentence, such as `--size 15x15` or `size=15x15`.
pub type Spelling = fn(&Cure) -> String;

/// An option that may settle a doubt or an error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Cure {
    /// The option's name, such as `size`.
    pub option: &'static str,
    /// The value to give it. If there is none, only the user knows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
}

impl Cure {
    fn to(option: &'static str, value: impl ToString) -> Self {
        Self { option, value: Some(value.to_string()) }
    }

    fn asking(option: &'static str) -> Self {
        Self { option, value: None }
    }
}

/// Plain words: `size 15x15`, or `the size`.
impl Display for Cure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Some(value) => write!(f, "{} {value}", self.option),
            None if self.option == "colors" => f.write_str("the number of colors"),
            None => write!(f, "the {}", self.option),
        }
    }
}

impl From<Setting> for Cure {
    fn from(setting: Setting) -> Self {
        Self::to(setting.key(), setting.value())
    }
}

/// Something that may have been misread, or the reason that nothing was read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Doubt {
    /// A name for programs to go by: one of a picture's doubts, such as `close_colors`; `several_boards`,
    /// `absent_target` or `unplayable`; or else `other`.
    pub kind: &'static str,
    /// A sentence in plain words, which names no flag or parameter.
    pub message: String,
    /// The options that may settle it.
    pub cures: Vec<Cure>,
}

/// A doubt, and its sentence as one front end words it.
#[derive(Clone, Debug)]
pub(crate) struct Worded {
    pub doubt: Doubt,
    pub sentence: String,
}

impl Worded {
    /// A doubt that no option settles.
    pub fn plain(message: impl ToString) -> Self {
        let message = message.to_string();
        Self { sentence: message.clone(), doubt: Doubt { kind: OTHER, message, cures: Vec::new() } }
    }

    /// `explain` writes the sentence, given a way to write its cure.
    pub fn of_text(
        cure: Option<Setting>,
        explain: impl Fn(&dyn Fn(Setting) -> String) -> String,
        spell: Spelling,
    ) -> Self {
        let sentence = |spell: Spelling| explain(&|setting| spell(&setting.into()));
        let doubt = Doubt {
            kind: OTHER,
            message: sentence(Cure::to_string),
            cures: cure.map(Cure::from).into_iter().collect(),
        };
        Self { doubt, sentence: sentence(spell) }
    }

    /// `fact`, then `advice` and the cures, as in "it may be 15x15: if so, give --size 15x15".
    fn advising(fact: impl Display, advice: &str, cures: Vec<Cure>, spell: Spelling) -> Self {
        let sentence = |spell: Spelling| {
            let cures: Vec<String> = cures.iter().map(spell).collect();
            format!("{fact}: {advice} {}", cures.join(" and ")).trim_end().to_owned()
        };
        let (message, sentence) = (sentence(Cure::to_string), sentence(spell));
        Self { doubt: Doubt { kind: OTHER, message, cures }, sentence }
    }

    pub fn of_picture(fact: impl Display, cure: Option<vision::Cure>, spell: Spelling) -> Self {
        const IF_WRONG: &str = "if the reading is wrong, give";
        let (advice, cures) = match cure {
            None => return Self::plain(fact),
            Some(vision::Cure::Size(Some(size))) => ("if so, give", vec![Cure::to("size", size)]),
            Some(vision::Cure::Size(None)) => (IF_WRONG, vec![Cure::asking("size")]),
            Some(vision::Cure::Colors(Some(colors))) => (IF_WRONG, vec![Cure::to("colors", colors)]),
            Some(vision::Cure::Colors(None)) => (IF_WRONG, vec![Cure::asking("colors")]),
            Some(vision::Cure::Crop(crop)) => ("to read that one, give", vec![Cure::to("crop", crop)]),
            Some(vision::Cure::CropAndSize) => {
                ("it may help to give", vec![Cure::asking("crop"), Cure::asking("size")])
            }
            Some(vision::Cure::Corners) => ("it may help to give", vec![Cure::asking("corners"), Cure::asking("size")]),
            Some(vision::Cure::Blank(color)) => ("if so, give", vec![Cure::to("blank", color)]),
            Some(vision::Cure::Rules(rules)) => ("for the other game, give", vec![Cure::to("rules", rules)]),
            Some(other) => return Self::plain(format_args!("{fact}: {other}")),
        };
        Self::advising(fact, advice, cures, spell)
    }

    /// A board that only free rules can play. `fact` ends by saying so.
    pub fn needing_free_rules(fact: impl Display, spell: Spelling) -> Self {
        let cure = Cure::to("rules", "free");
        let mut worded = Self::plain(fact);
        worded.sentence += &format!(" ({})", spell(&cure));
        worded.doubt.cures.push(cure);
        worded
    }

    pub fn of_kind(mut self, kind: &'static str) -> Self {
        self.doubt.kind = kind;
        self
    }

    /// Puts the name of the input in front.
    pub fn about(mut self, name: Option<&str>) -> Self {
        if let Some(name) = name {
            let place = format!("{}: ", floodq_common::Printable(name));
            self.sentence.insert_str(0, &place);
            self.doubt.message.insert_str(0, &place);
        }
        self
    }
}

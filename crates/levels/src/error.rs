//! Why levels could not be made.

use std::collections::BTreeMap;

use crate::recipe::Recipe;

/// Why [`generate`](crate::generate()) ended early.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// A setting has a value that cannot be used.
    #[error("{setting}: {cause}")]
    #[non_exhaustive]
    Setting {
        /// The field of the [`Recipe`].
        setting: &'static str,
        /// What is wrong with it.
        cause: String,
    },
    /// No board can meet the recipe.
    #[error("{0}")]
    Impossible(String),
    /// The tries or the time ran out before a fit board was found.
    #[error("{report}")]
    #[non_exhaustive]
    GaveUp {
        /// How far it got, and what was wrong with the boards that it tried.
        report: String,
        /// What was wrong with most of them.
        flaw: Flaw,
    },
    /// The solver failed. This is a fault in floodq.
    #[error("{0}")]
    Solver(String),
    /// The solver's stop flag was raised.
    #[error("stopped before all boards were made")]
    Stopped,
}

impl GenerateError {
    pub(crate) fn setting(setting: &'static str, cause: impl ToString) -> Self {
        Self::Setting { setting, cause: cause.to_string() }
    }
}

/// Why a board does not meet a recipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Flaw {
    /// Its optimum is too high.
    TooLong,
    /// Its optimum is too low.
    TooShort,
    /// The limits ended its search.
    Unproven,
    /// Its blanks break the rules.
    Unplayable,
    /// It has too many or too few regions.
    Regions,
    /// As a board of shapes, it lacks a color, has too much of one, or has tiny regions.
    Looks,
    /// Its difficulty is too high or too low.
    Difficulty,
    /// The level pack already has one like it.
    Repeated,
}

impl Flaw {
    fn describe(self) -> &'static str {
        match self {
            Self::TooLong => "needed more moves",
            Self::TooShort => "needed fewer moves",
            Self::Unproven => "had no proof in time",
            Self::Unplayable => "could not be played",
            Self::Regions => "had another number of regions",
            Self::Looks => "had specks or uneven colors",
            Self::Difficulty => "had another difficulty",
            Self::Repeated => "repeated an earlier level",
        }
    }
}

/// The unfit boards since the last fit one.
#[derive(Default)]
pub(crate) struct Misses(BTreeMap<Flaw, u64>);

impl Misses {
    pub fn add(&mut self, flaw: Flaw) {
        *self.0.entry(flaw).or_default() += 1;
    }

    pub fn total(&self) -> u64 {
        self.0.values().sum()
    }

    pub fn give_up(&self, recipe: &Recipe, made: u64) -> GenerateError {
        let goals = [
            recipe.optimum.map(|optimum| format!("an optimum of {optimum}")),
            recipe.regions.map(|regions| format!("a board of {regions} regions")),
            recipe.difficulty.map(|difficulty| format!("a difficulty of {difficulty}")),
        ];
        let flaw = self.0.iter().max_by_key(|&(_, boards)| boards).map_or(Flaw::Unproven, |(&flaw, _)| flaw);
        let goal = match goals.into_iter().flatten().reduce(|goals, goal| format!("{goals} with {goal}")) {
            _ if flaw == Flaw::Repeated => "another level".into(),
            Some(goal) => goal,
            None if flaw == Flaw::Looks => "a board of shapes".into(),
            None => "a playable board".into(),
        };
        let flaws = self.0.iter().map(|(flaw, &boards)| format!("{} {}", grouped(boards), flaw.describe()));
        let report = format!(
            "gave up with {made} of {} made: {goal} seems out of reach. Of the last {}, {}",
            counted(recipe.count, "board"),
            counted(self.total(), "board"),
            Vec::from_iter(flaws).join(", "),
        );
        GenerateError::GaveUp { report, flaw }
    }
}

/// Such as `1 move` or `1,200 moves`.
pub(crate) fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

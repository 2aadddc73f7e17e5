//! Settings that are chosen by name.

use crate::printable::Printable;

/// A word that is not one of the choices for a setting.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("\"{}\" is not a known {setting}: use {choices}", Printable(.given))]
pub struct UnknownName {
    setting: &'static str,
    given: String,
    choices: String,
}

impl UnknownName {
    /// `given` is none of the `choices` for `setting`.
    pub fn new(setting: &'static str, given: &str, choices: &[&str]) -> Self {
        let choices = match choices {
            [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
            _ => choices.concat(),
        };
        Self { setting, given: given.chars().take(40).collect(), choices }
    }
}

/// Declares an enum whose variants have one name each, the same in JSON, headers and flags.
#[macro_export]
macro_rules! named_enum {
    ($(#[$meta:meta])* pub enum $type:ident as $setting:literal {
        $($(#[$variant_meta:meta])* $variant:ident = $name:literal,)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$variant_meta])* #[serde(rename = $name)] $variant,)+
        }

        impl $type {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name in JSON, headers and flags.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::UnknownName;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let found = Self::ALL.iter().find(|variant| variant.name().eq_ignore_ascii_case(text.trim()));
                found.copied().ok_or_else(|| $crate::UnknownName::new($setting, text, &[$($name),+]))
            }
        }
    };
}

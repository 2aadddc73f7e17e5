//! A range of numbers as people write it.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

/// A setting that cannot be read. The message says how to write it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("write {0}")]
pub struct SyntaxError(pub(crate) &'static str);

/// The numbers from `min` to `max`, both included. It is written `4..7`, `4..`, `..7` or `5`, and in JSON also `[4, 7]`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Span<T> {
    /// The least number.
    pub min: T,
    /// The greatest, if there is one.
    pub max: Option<T>,
}

impl<T: Copy + PartialOrd> Span<T> {
    /// The numbers from `min` to `max`.
    pub fn new(min: T, max: T) -> Self {
        Self { min, max: Some(max) }
    }

    pub(crate) fn is_below(self, number: T) -> bool {
        self.max.is_some_and(|max| max < number)
    }

    pub(crate) fn contains(self, number: T) -> bool {
        self.min <= number && !self.is_below(number)
    }

    /// The number in the span that is nearest to `number`.
    pub(crate) fn nearest(self, number: T) -> T {
        if number < self.min { self.min } else { self.max.filter(|&max| max < number).unwrap_or(number) }
    }
}

impl<T: Copy + Default + FromStr + PartialOrd> FromStr for Span<T> {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let (min, max) = text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
        let end = |text: &str| Some(text.trim()).filter(|text| !text.is_empty()).map(str::parse::<T>).transpose();
        match (end(min), end(max)) {
            (Ok(Some(min)), Ok(max)) if max.is_none_or(|max| min <= max) => Ok(Self { min, max }),
            (Ok(None), Ok(Some(max))) => Ok(Self::new(T::default(), max)),
            _ => Err(SyntaxError("a number, or MIN..MAX with the smaller first")),
        }
    }
}

impl<T: Display + PartialEq> Display for Span<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.max {
            Some(max) if *max == self.min => write!(f, "{max}"),
            Some(max) => write!(f, "{} to {max}", self.min),
            None => write!(f, "{} or more", self.min),
        }
    }
}

impl<T: Display> Serialize for Span<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let max = self.max.as_ref().map(T::to_string).unwrap_or_default();
        serializer.collect_str(&format_args!("{}..{max}", self.min))
    }
}

impl<'de, T: Copy + Default + FromStr + PartialOrd> Deserialize<'de> for Span<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse_json(Value::deserialize(deserializer)?, "..")
    }
}

/// Parses a string, a number, or a pair whose text has `separator` between the two.
pub(crate) fn parse_json<T: FromStr<Err: Display>, E: serde::de::Error>(value: Value, separator: &str) -> Result<T, E> {
    let text = match value {
        Value::String(text) => text,
        Value::Array(pair) if pair.len() == 2 => format!("{}{separator}{}", pair[0], pair[1]),
        other => other.to_string(),
    };
    text.parse().map_err(|error| E::custom(format!("{text:?}: {error}")))
}

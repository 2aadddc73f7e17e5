//! Dates, names and errors as the queue's commands read and print them.

use std::time::{Duration, SystemTime};

use anyhow::anyhow;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use floodq_client::Error;
use floodq_common::{Printable, Status};

/// What names our connections in RabbitMQ's listings.
pub const PROGRAM: &str = "floodq";

/// A date and time in UTC.
pub fn date(time: SystemTime) -> String {
    let end_of_9999 = SystemTime::UNIX_EPOCH + Duration::from_secs(253_402_300_799);
    humantime::format_rfc3339_seconds(time.min(end_of_9999)).to_string()
}

/// `text` as one word for a shell.
pub fn quoted(text: &str) -> String {
    match text.chars().all(|character| character.is_ascii_alphanumeric() || "-_.:/".contains(character)) {
        true => text.into(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

pub fn status_parser(choices: &[Status]) -> impl TypedValueParser<Value = Status> + use<> {
    PossibleValuesParser::new(choices.iter().map(|status| status.name())).try_map(|name| name.parse::<Status>())
}

/// Adds to an error what the user can do about it.
pub fn with_advice(error: Error) -> anyhow::Error {
    match error {
        Error::UnknownBatch(_) => anyhow!("{error}: `floodq status` lists them"),
        Error::Ambiguous { .. } => anyhow!("{error} with --batch"),
        Error::OutcomesGone(Some(ref batch)) | Error::JobsLost { ref batch, .. } => {
            anyhow!("{error}. `floodq retry --batch {}` sends them again", Printable(&quoted(batch)))
        }
        error => error.into(),
    }
}

//! One outcome in a results log, which a newer floodq or another tool may have written.

use floodq_common::{Job, Outcome};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use crate::digest::Digest;
use crate::log::parse;

/// The fields that tell whose outcome a line is. They are much quicker to read than all of it.
#[derive(Debug, Deserialize)]
pub struct Address {
    /// The job's id.
    pub id: String,
    /// Its batch.
    pub batch: Option<String>,
    /// Its place there.
    pub index: Option<u64>,
    /// The size of that batch, if the job gave it.
    pub batch_size: Option<u64>,
    /// In a pack: the digest of the job.
    pub(crate) digest: Option<String>,
    /// A line without a status is no outcome.
    #[serde(rename = "status")]
    _status: IgnoredAny,
}

/// An outcome that has not been decoded yet.
#[derive(Debug)]
pub struct LogLine<'a> {
    /// For [`decode_outcome`].
    pub json: &'a [u8],
    /// Whose it is.
    pub address: Address,
    /// The digest of its job.
    pub digest: Option<Digest>,
    /// When its job was asked for, or 0.
    pub asked_at: u64,
}

/// The outcome in a [`LogLine`]. What this version cannot read is left out, with a warning.
pub fn decode_outcome(json: &[u8]) -> Outcome {
    parse(json).unwrap_or_else(|| decode_in_part(json))
}

fn decode_in_part(line: &[u8]) -> Outcome {
    let mut outcome = Outcome::failed(Job::default(), "");
    outcome.error = None;
    let mut readable = serde_json::to_value(&outcome).unwrap_or_default();
    let (mut warnings, mut has_status) = (Vec::new(), true);
    for (name, value) in serde_json::from_slice::<Map<String, Value>>(line).unwrap_or_default() {
        let mut trial = readable.clone();
        trial[&name] = value;
        match Outcome::deserialize(&trial) {
            Ok(fuller) => (outcome, readable) = (fuller, trial),
            Err(error) => {
                has_status &= name != "status";
                warnings.push(format!("this floodq cannot read the outcome's {name}, so upgrade it: {error}"));
            }
        }
    }
    if !has_status {
        outcome.error = Some(warnings.join("; "));
    }
    outcome.warnings.extend(warnings);
    outcome
}

#[cfg(test)]
mod tests {
    use floodq_common::Status;

    use super::*;

    #[test]
    fn an_unknown_name_costs_only_its_own_field() {
        let outcome = decode_outcome(br#"{"version":1,"id":"x","status":"optimal","length":3,"algorithm":"magic"}"#);
        assert_eq!((outcome.id.as_str(), outcome.status, outcome.length), ("x", Status::Optimal, Some(3)));
        assert!(outcome.error.is_none() && outcome.warnings[0].contains("magic"), "{outcome:?}");

        let outcome = decode_outcome(br#"{"version":1,"id":"y","status":"paused","batch":"b","index":4}"#);
        assert_eq!((outcome.id.as_str(), outcome.status, outcome.index), ("y", Status::Failed, Some(4)));
        assert!(outcome.error.unwrap().contains("paused"));
    }
}

//! One outcome in a results log, which a newer floodq or another tool may have written.

use floodq_common::{Job, Outcome, Status};
use serde::Deserialize;
use serde_json::{Map, Value};

/// The fields that tell whose outcome a line is. They are much quicker to read than all of it.
#[derive(Debug, Deserialize)]
pub(crate) struct Address {
    pub id: String,
    pub status: String,
    pub batch: Option<String>,
    pub index: Option<u64>,
    pub batch_size: Option<u64>,
    /// In a pack: the digest of the job.
    pub digest: Option<String>,
}

impl Address {
    /// Whether the outcome says nothing about the board, so that sending the job again may help.
    pub fn is_cancelled_or_failed(&self) -> bool {
        self.status == Status::Cancelled.name() || self.status == Status::Failed.name()
    }
}

/// The outcome in a line that has an [`Address`]. What this version cannot read is left out, with a warning.
pub(crate) fn decode(line: &[u8]) -> Outcome {
    // Checking the UTF-8 of the whole line at once is quicker than checking each string in it.
    str::from_utf8(line).ok().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_else(|| decode_in_part(line))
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
    use super::*;

    #[test]
    fn an_unknown_name_costs_only_its_own_field() {
        let outcome = decode(br#"{"version":1,"id":"x","status":"optimal","length":3,"algorithm":"magic"}"#);
        assert_eq!((outcome.id.as_str(), outcome.status, outcome.length), ("x", Status::Optimal, Some(3)));
        assert!(outcome.error.is_none() && outcome.warnings[0].contains("magic"), "{outcome:?}");

        let outcome = decode(br#"{"version":1,"id":"y","status":"paused","batch":"b","index":4}"#);
        assert_eq!((outcome.id.as_str(), outcome.status, outcome.index), ("y", Status::Failed, Some(4)));
        assert!(outcome.error.unwrap().contains("paused"));
    }
}

//! The AMQP headers that floodq sets.

use std::time::SystemTime;

use lapin::BasicProperties;
use lapin::types::{AMQPValue, FieldTable};

use crate::digest::Digest;

const SENT_AT: &str = "floodq-sent-at";
const ASKED_AT: &str = "floodq-asked-at";
const DIGEST: &str = "floodq-digest";
const CRASHES: &str = "floodq-crashes";
const ERROR: &str = "floodq-error";
const LINES: &str = "floodq-lines";
const SUBMISSION: &str = "floodq-submission";
const MARKER: &str = "floodq-marker";
/// All headers must fit in one frame.
const MAX_ERROR_BYTES: usize = 500;

/// Milliseconds since 1970.
pub fn now_ms() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64)
}

/// floodq's own headers. A sender need not set any.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Headers {
    /// When the message was published, in milliseconds since 1970.
    pub sent_at: Option<u64>,
    /// When its sender asked for it, or began its submission. Earlier cancellations do not apply.
    pub asked_at: Option<u64>,
    /// On a single outcome: the digest of its job.
    pub digest: Option<Digest>,
    /// How often the job has crashed a solver.
    pub crashes: u32,
    /// How it last did so.
    pub error: Option<String>,
    /// On a pack: its jobs or outcomes.
    pub lines: Option<u64>,
    /// The submission that sent the job.
    pub submission: Option<u64>,
    /// On the marker of a cancellation, which is no job: its time.
    pub marker: Option<u64>,
}

impl Headers {
    /// The headers of a job that is asked for and sent at this moment.
    pub fn now() -> Self {
        let now = Some(now_ms());
        Self { sent_at: now, asked_at: now, ..Self::default() }
    }

    /// Reads a message's headers. AMQP's own `timestamp` stands in for missing times.
    pub(crate) fn of(properties: &BasicProperties) -> Self {
        let timestamp = properties.timestamp().map(|seconds| seconds.saturating_mul(1000));
        Self {
            sent_at: number(properties, SENT_AT).or(timestamp),
            asked_at: number(properties, ASKED_AT).or(timestamp),
            digest: text(properties, DIGEST).and_then(|hex| Digest::from_hex(&hex)),
            crashes: number(properties, CRASHES).map_or(0, |count| count.try_into().unwrap_or(u32::MAX)),
            error: text(properties, ERROR),
            lines: number(properties, LINES),
            submission: number(properties, SUBMISSION),
            marker: number(properties, MARKER),
        }
    }

    pub(crate) fn to_table(&self) -> FieldTable {
        let mut table = FieldTable::default();
        for (name, value) in [
            (SENT_AT, self.sent_at),
            (ASKED_AT, self.asked_at),
            (CRASHES, (self.crashes > 0).then_some(self.crashes.into())),
            (LINES, self.lines),
            (SUBMISSION, self.submission),
            (MARKER, self.marker),
        ] {
            if let Some(value) = value {
                table.insert(name.into(), AMQPValue::LongLongInt(value.try_into().unwrap_or(i64::MAX)));
            }
        }
        let error = self.error.as_ref().map(|error| error[..error.floor_char_boundary(MAX_ERROR_BYTES)].to_owned());
        for (name, value) in [(DIGEST, self.digest.map(|digest| digest.to_string())), (ERROR, error)] {
            if let Some(value) = value {
                table.insert(name.into(), AMQPValue::LongString(value.into()));
            }
        }
        table
    }
}

pub(crate) fn text(properties: &BasicProperties, name: &str) -> Option<String> {
    Some(header(properties, name)?.as_long_string()?.to_string())
}

fn header<'a>(properties: &'a BasicProperties, name: &str) -> Option<&'a AMQPValue> {
    properties.headers().as_ref()?.inner().get(name)
}

/// Clients choose an integer's width by its value.
pub(crate) fn number(properties: &BasicProperties, name: &str) -> Option<u64> {
    let value: i64 = match *header(properties, name)? {
        AMQPValue::ShortShortInt(value) => value.into(),
        AMQPValue::ShortShortUInt(value) => value.into(),
        AMQPValue::ShortInt(value) => value.into(),
        AMQPValue::ShortUInt(value) => value.into(),
        AMQPValue::LongInt(value) => value.into(),
        AMQPValue::LongUInt(value) => value.into(),
        AMQPValue::LongLongInt(value) => value,
        _ => return None,
    };
    value.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headers_are_read_as_they_were_written() {
        let (digest, error) = (Some(Digest::of(b"job")), Some("é".repeat(250)));
        let headers = Headers { digest, crashes: 2, error, lines: Some(7), submission: Some(9), ..Headers::now() };
        let longer = Headers { error: Some("é".repeat(9000)), ..headers.clone() };
        assert_eq!(Headers::of(&BasicProperties::default().with_headers(longer.to_table())), headers);
        assert_eq!(Headers::of(&BasicProperties::default().with_timestamp(7)).asked_at, Some(7000));
        assert_eq!(Digest::of(b"job").to_string(), floodq_common::Job::id_of_body(b"job"));
    }
}

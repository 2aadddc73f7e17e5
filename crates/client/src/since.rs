//! The start of a span of time, as people write it.

use std::str::FromStr;
use std::time::SystemTime;

use floodq_common::parse_duration;
use jiff::tz::TimeZone;
use jiff::{Timestamp, civil};

use crate::error::Error;

/// From when on outcomes are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Since {
    /// Only what comes after the call.
    Now,
    /// What the broker stored from this second on, by its own clock.
    Time(SystemTime),
}

/// Reads `now`, a time ago such as `10m`, or a date with or without a time. One without a zone is in this machine's.
impl FromStr for Since {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if text.eq_ignore_ascii_case("now") {
            return Ok(Self::Now);
        }
        let local =
            || text.parse::<civil::DateTime>()?.to_zoned_datetime(TimeZone::system()).map(|time| time.timestamp());
        let ago = || Some(SystemTime::now().checked_sub(parse_duration(text).ok()?).unwrap_or(SystemTime::UNIX_EPOCH));
        let time = text.parse::<Timestamp>().or_else(|_| local()).and_then(SystemTime::try_from).ok().or_else(ago);
        let usage = "write now, a time ago such as 10m, or a date such as 2025-03-01T14:00Z";
        time.map(Self::Time).ok_or_else(|| Error::Setting(usage.into()))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn since_is_now_a_time_ago_or_a_date() {
        let time = |text: &str| match text.parse() {
            Ok(Since::Time(time)) => time,
            other => panic!("{text}: {other:?}"),
        };
        assert_eq!(time("1970-01-02T01:00+01:00"), SystemTime::UNIX_EPOCH + Duration::from_secs(86_400));
        assert!((600..660).contains(&time("10m").elapsed().unwrap().as_secs()));
        assert!(time("2025-03-01") < time("2025-03-01 14:00"));
        assert_eq!(["Now", "soon"].map(|text| text.parse().ok()), [Some(Since::Now), None]);
    }
}

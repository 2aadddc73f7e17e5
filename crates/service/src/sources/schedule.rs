//! When to capture again.

use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::Time;
use jiff::tz::TimeZone;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// When a source is captured again, if at all.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Schedule {
    /// Keep running, and capture at this interval, such as 30s or 1h
    #[arg(long, env = "FLOODQ_EVERY", value_name = "TIME", value_parser = parse_interval)]
    every: Option<Duration>,
    /// Keep running, and capture at the start and then each day at this time, such as 06:30
    #[arg(long, env = "FLOODQ_DAILY", value_name = "HH:MM", value_parser = parse_time)]
    daily: Option<Time>,
    /// The time zone of --daily, such as America/New_York [default: the system's]
    #[arg(long, env = "FLOODQ_TIME_ZONE", value_name = "ZONE", value_parser = parse_zone)]
    time_zone: Option<TimeZone>,
}

impl Schedule {
    /// A capture at each `interval`.
    pub fn every(interval: Duration) -> Self {
        Self { every: Some(interval), ..Self::default() }
    }

    /// The usual time between captures, unless there is only one.
    pub fn period(&self) -> Option<Duration> {
        self.every.into_iter().chain(self.daily.map(|_| DAY)).min()
    }

    /// When the capture after the one that began at `last` is due.
    pub(super) fn after(&self, last: Timestamp) -> Option<Timestamp> {
        let by_interval = self.every.and_then(|interval| last.checked_add(interval).ok());
        let by_clock = self.daily.and_then(|time| {
            let zone = self.time_zone.clone().unwrap_or_else(TimeZone::system);
            let days = std::iter::successors(Some(zone.to_datetime(last).date()), |day| day.tomorrow().ok());
            // A time that daylight saving skips runs an hour later, and one that it repeats runs once.
            days.filter_map(|day| zone.to_timestamp(day.to_datetime(time)).ok()).find(|&due| due > last)
        });
        by_interval.into_iter().chain(by_clock).min()
    }
}

fn parse_interval(text: &str) -> Result<Duration, &'static str> {
    let interval = floodq_common::parse_duration(text).ok();
    let sensible = Duration::from_millis(100)..=366 * DAY;
    interval
        .filter(|interval| sensible.contains(interval))
        .ok_or("write a time from 100ms to a year, such as 30s or 1h")
}

fn parse_time(text: &str) -> Result<Time, &'static str> {
    let time = Time::strptime("%H:%M", text).or_else(|_| Time::strptime("%H:%M:%S", text));
    time.map_err(|_| "write a time of day from 00:00 to 23:59")
}

fn parse_zone(name: &str) -> Result<TimeZone, &'static str> {
    TimeZone::get(name).map_err(|_| "write a name from the system's time zone database (tzdata), such as Europe/Paris")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn runs(schedule: &Schedule, from: &str) -> Vec<String> {
        let all = std::iter::successors(from.parse().ok(), |&last| schedule.after(last));
        all.skip(1).take(3).map(|due| due.to_string()).collect()
    }

    fn daily_in_new_york(time: &str) -> Schedule {
        let time_zone = TimeZone::posix("EST5EDT,M3.2.0,M11.1.0").ok();
        Schedule { every: None, daily: parse_time(time).ok(), time_zone }
    }

    #[test]
    fn a_daily_time_runs_once_a_day_across_daylight_saving() {
        let spring = runs(&daily_in_new_york("02:30"), "2026-03-07T00:00:00Z");
        assert_eq!(spring, ["2026-03-07T07:30:00Z", "2026-03-08T07:30:00Z", "2026-03-09T06:30:00Z"]);
        let fall = runs(&daily_in_new_york("1:30"), "2026-10-31T05:30:00Z");
        assert_eq!(fall, ["2026-11-01T05:30:00Z", "2026-11-02T06:30:00Z", "2026-11-03T06:30:00Z"]);
    }

    #[test]
    fn with_both_the_earlier_one_is_next() {
        let both = Schedule { every: Some(DAY / 4), ..daily_in_new_york("03:00") };
        assert_eq!(
            runs(&both, "2026-01-01T00:00:00Z"),
            ["06", "08", "14"].map(|hour| format!("2026-01-01T{hour}:00:00Z"))
        );
        assert!(runs(&Schedule::default(), "2026-01-01T00:00:00Z").is_empty());
    }

    #[test]
    fn nonsense_is_refused() {
        assert!(["0s", "soon", "9999years"].iter().all(|text| parse_interval(text).is_err()));
        assert!(["24:00", "6", "noon"].iter().all(|text| parse_time(text).is_err()));
        assert!(parse_zone("Mars/Olympus").is_err());
    }
}

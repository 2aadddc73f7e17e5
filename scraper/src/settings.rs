//! The scraper's flags and environment.

use std::ffi::OsString;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use clap::CommandFactory;
use clap::builder::BoolishValueParser;
use clap::error::ErrorKind;
use etcetera::base_strategy::{BaseStrategy, Xdg};
use floodq_common::{Job, Printable, parse_duration};
use floodq_queue::{Broker, BrokerArgs, Lane};
use floodq_service::sources::{PageArgs, Schedule, Source, WatchSettings};
use floodq_service::{BoardArgs, LogArgs, MetricsArgs};

/// Captures boards from pages and pictures, and publishes them to RabbitMQ: once, or on a schedule.
///
/// The id of each job that the broker has taken goes to standard output.
#[derive(clap::Parser)]
#[command(name = crate::PROGRAM, version, max_term_width = 110)]
pub struct Settings {
    /// A URL, a picture, a folder of pictures, a .toml profile, or `ponder`. NAME= in front names its link
    /// [env: FLOODQ_SOURCES, separated by spaces]
    #[arg(value_name = "SOURCE")]
    sources: Vec<OsString>,
    /// Keep running, and read each picture that appears or changes in this folder. May be repeated
    #[arg(long, env = "FLOODQ_WATCH", value_name = "FOLDER")]
    watch: Vec<OsString>,
    #[command(flatten)]
    pub schedule: Schedule,
    /// How often to try a page again [default: 2, or on a schedule until the next capture is due]
    #[arg(long, env = "FLOODQ_RETRIES", value_name = "N")]
    retries: Option<usize>,
    /// Publish a board even if it has not changed
    #[arg(long, env = "FLOODQ_FORCE", value_parser = BoolishValueParser::new())]
    pub force: bool,
    /// Where to keep unsent boards, the last board of each source, and screenshots of failures [default: a folder
    /// for each broker in ~/.local/state/floodq]
    #[arg(long, env = "FLOODQ_STATE_DIR", value_name = "FOLDER")]
    state_dir: Option<PathBuf>,
    /// How many screenshots of failed captures to keep
    #[arg(long, env = "FLOODQ_KEEP_FAILURES", value_name = "N", default_value_t = 20)]
    pub keep_failures: usize,
    /// How long a single run waits for the broker, before it leaves its boards to the next run
    #[arg(long, env = "FLOODQ_PUBLISH_TIMEOUT", value_name = "TIME", default_value = "20s")]
    #[arg(value_parser = parse_duration)]
    pub publish_timeout: Duration,
    /// Declare no queue or exchange, for a broker user who may only publish. Jobs wait until a worker has declared them
    #[arg(long, env = "FLOODQ_PUBLISH_ONLY", value_parser = BoolishValueParser::new())]
    pub publish_only: bool,

    /// The queue that the jobs wait in
    #[arg(long, env = "FLOODQ_PRIORITY", value_enum, default_value = "interactive", help_heading = "Jobs")]
    pub priority: Lane,
    /// How long a worker may spend on each board [default: the worker's own limit]
    #[arg(long, value_name = "TIME", value_parser = parse_duration, help_heading = "Jobs")]
    time_limit: Option<Duration>,
    #[command(flatten)]
    boards: BoardArgs,
    #[command(flatten)]
    pub pages: PageArgs,
    #[command(flatten)]
    pub broker: BrokerArgs,
    #[command(flatten)]
    pub metrics: MetricsArgs,
    #[command(flatten)]
    pub log: LogArgs,
}

/// Ends the program as clap does for wrong usage.
pub fn usage_error(error: impl Display) -> ! {
    Settings::command().error(ErrorKind::ValueValidation, Printable(&error.to_string())).exit()
}

impl Settings {
    pub fn sources(&self) -> Result<Vec<Source>, String> {
        let mut watching = WatchSettings::new(self.schedule.clone(), self.pages.options(), self.boards.options());
        watching.retries = self.retries;
        let watching = Arc::new(watching);
        let listed = std::env::var("FLOODQ_SOURCES").unwrap_or_default();
        let listed: Vec<OsString> = listed.split_whitespace().map(Into::into).collect();
        let given = if self.sources.is_empty() { &listed } else { &self.sources };
        let scheduled = given.iter().map(|text| Source::parse(text, &watching));
        let watched = self.watched().map(|folder| Source::watched(folder, &watching));
        let sources: Vec<Source> = scheduled.chain(watched).collect::<Result<_, _>>()?;
        let named: Vec<&String> = sources.iter().filter(|source| source.is_named).map(|source| &source.name).collect();
        match named.iter().enumerate().find(|(place, name)| named[..*place].contains(name)) {
            Some((_, name)) => Err(format!("two sources are called \"{name}\"")),
            None if sources.is_empty() => Err("give at least one SOURCE, or a folder to --watch".into()),
            None => Ok(sources),
        }
    }

    /// An empty value is how a compose file leaves a variable unset.
    fn watched(&self) -> impl Iterator<Item = &OsString> {
        self.watch.iter().filter(|folder| !folder.is_empty())
    }

    /// Whether the scraper runs until it is stopped.
    pub fn is_service(&self) -> bool {
        self.schedule.period().is_some() || self.watched().next().is_some()
    }

    /// By default each broker has its own, since what one has been sent says nothing about another.
    pub fn state_dir(&self, broker: &Broker) -> anyhow::Result<PathBuf> {
        let usual = || {
            let state = Xdg::new().ok()?.state_dir()?;
            Some(state.join(format!("floodq/scraper-{:.8}", Job::id_of_body(broker.to_string().as_bytes()))))
        };
        self.state_dir.clone().or_else(usual).context("there is no home folder to keep state in: pass --state-dir")
    }

    pub fn time_limit_ms(&self) -> Option<u64> {
        self.time_limit.map(|limit| limit.as_millis().try_into().unwrap_or(u64::MAX))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flags_do_not_clash() {
        Settings::command().debug_assert();
    }
}

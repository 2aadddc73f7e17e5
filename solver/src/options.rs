//! The worker's command line.

use std::time::Duration;

use bytesize::ByteSize;
use floodq_common::{parse_duration, parse_size};
use floodq_queue::BrokerArgs;
use floodq_service::{LogArgs, MetricsArgs};

/// Solves flood puzzles from RabbitMQ, and publishes each outcome.
///
/// SIGTERM or Ctrl-C drains: the worker takes no more jobs, finishes what it can within the grace period, and hands
/// the rest back. A second signal stops it at once.
#[derive(Debug, clap::Parser)]
#[command(name = "floodq-solver", version, max_term_width = 110)]
pub struct Options {
    /// Boards to solve at once [default: one a core, within the container's limits]
    #[arg(long, short = 'j', env = "FLOODQ_THREADS", value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Memory for all searches and the cache together [default: 3/4 of the container's limit, or half the machine's]
    #[arg(long, env = "FLOODQ_MEMORY_LIMIT", value_name = "SIZE", value_parser = parse_size)]
    pub memory_limit: Option<u64>,
    /// Memory for proven solutions, which answer repeated boards; 0 turns it off [default: 1/16 of the memory limit,
    /// up to 32MiB]
    #[arg(long, env = "FLOODQ_CACHE_SIZE", value_name = "SIZE")]
    pub cache_size: Option<ByteSize>,
    /// The time for a job that names none
    #[arg(long, env = "FLOODQ_TIME_LIMIT", value_name = "TIME", default_value = "60s", value_parser = parse_time)]
    pub time_limit: Duration,
    /// The most time that any job gets. Keep it well under the broker's consumer_timeout, which is 30m by default
    #[arg(long, env = "FLOODQ_MAX_TIME_LIMIT", value_name = "TIME", default_value = "10m", value_parser = parse_time)]
    pub max_time_limit: Duration,
    /// How long running jobs may go on after SIGTERM
    #[arg(long, env = "FLOODQ_GRACE_PERIOD", value_name = "TIME", default_value = "25s", value_parser = parse_time)]
    pub grace_period: Duration,
    /// The crashes after which a job has failed, and goes to the dead queue
    #[arg(long, env = "FLOODQ_TRIES", value_name = "N", default_value_t = 3)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100))]
    pub tries: u32,
    /// The pause before a job that crashed is tried again. It doubles each time, up to a minute
    #[arg(long, env = "FLOODQ_RETRY_DELAY", value_name = "TIME", default_value = "1s", value_parser = parse_time)]
    pub retry_delay: Duration,
    /// Panic on the job with this id, to rehearse retries, the dead queue and its alert
    #[arg(long, env = "FLOODQ_PANIC_ON", value_name = "ID", hide_short_help = true)]
    pub panic_on: Option<String>,
    #[command(flatten)]
    pub broker: BrokerArgs,
    #[command(flatten)]
    pub metrics: MetricsArgs,
    #[command(flatten)]
    pub logs: LogArgs,
}

/// The worker adds to its times, so they must be far from overflowing.
fn parse_time(text: &str) -> Result<Duration, String> {
    const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
    let time = parse_duration(text).map_err(|error| error.to_string())?;
    if time <= YEAR { Ok(time) } else { Err("the limit is a year".into()) }
}

//! `floodq serve`: the HTTP API and the page.

mod watch;

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;
use bytesize::ByteSize;
use clap::error::ErrorKind;
use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use floodq_common::Printable;
use floodq_queue::BrokerArgs;
use floodq_service::{LogArgs, Shutdown};
use floodq_web::{Access, Durability, Limits, Server, Settings, Solvers};

use self::watch::WatchArgs;
use crate::output::{parse_duration, write_out};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Serve the HTTP API and a page to solve and play boards on
    ///
    /// It needs nothing else: it solves on its own threads and keeps every result in SQLite. With --amqp-url it sends
    /// jobs to the workers instead, and archives everything that they solve. With --source it captures a page or a file
    /// on a schedule, once an hour by default. The options for boards, pictures and pages apply to those sources.
    Serve(Box<Serve>),
}

#[derive(clap::Args)]
#[command(mut_arg("amqp_url", |url| url.default_value(None::<&str>).required(false)))]
pub struct Serve {
    /// The address to listen on, or just a port. Any but loopback needs --token or --no-token
    #[arg(long, env = "FLOODQ_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:8080")]
    #[arg(value_parser = parse_address)]
    listen: SocketAddr,
    /// The folder of the archive [default: floodq in your data folder, such as ~/.local/share]
    #[arg(long, env = "FLOODQ_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// Delete outcomes once they are this old, such as 30d [default: keep them]
    #[arg(long, env = "FLOODQ_RETENTION", value_name = "TIME", value_parser = parse_retention)]
    retention: Option<Duration>,
    /// Answer before the archive is synced to disk. It is faster, and a power cut can lose the latest jobs
    #[arg(long, env = "FLOODQ_NO_SYNC", value_parser = clap::builder::FalseyValueParser::new())]
    no_sync: bool,

    /// The token that callers must send
    #[arg(long, help_heading = "Access", env = "FLOODQ_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Let anyone who can reach the address use the server. A --token still counts
    #[arg(long, help_heading = "Access", env = "FLOODQ_NO_TOKEN", value_parser = clap::builder::FalseyValueParser::new())]
    no_token: bool,
    /// A name that the server goes by, besides localhost and IP addresses
    #[arg(long, help_heading = "Access", env = "FLOODQ_ALLOW_HOST", value_name = "NAME", value_delimiter = ',')]
    allow_host: Vec<String>,

    /// The most time that a job may ask for, and what it gets by default
    #[arg(long, help_heading = "Limits", env = "FLOODQ_TIME_LIMIT", value_name = "TIME", default_value = "60s")]
    #[arg(value_parser = parse_duration)]
    time_limit: Duration,
    /// The memory that the searches on this machine share
    #[arg(long, help_heading = "Limits", env = "FLOODQ_MEMORY_LIMIT", value_name = "SIZE", default_value = "2GiB")]
    #[arg(value_parser = floodq_service::parse_size)]
    memory_limit: u64,
    /// The boards to solve at once on this machine [default: one a core]
    #[arg(long, short = 'j', help_heading = "Limits", env = "FLOODQ_THREADS", value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// The most jobs that may be waiting or running
    #[arg(long, help_heading = "Limits", env = "FLOODQ_MAX_PENDING", value_name = "N", default_value = "10000")]
    max_pending: NonZeroUsize,
    /// The largest body of a request
    #[arg(long, help_heading = "Limits", env = "FLOODQ_MAX_BODY", value_name = "SIZE", default_value = "16MiB")]
    max_body: ByteSize,

    #[command(flatten)]
    broker: Option<BrokerArgs>,
    #[command(flatten)]
    log: LogArgs,
    #[command(flatten)]
    watch: WatchArgs,
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let Self::Serve(arguments) = self;
        arguments.log.init();
        let settings = arguments.settings()?;
        let runtime = tokio::runtime::Runtime::new()?;
        let result = runtime.block_on(serve(settings));
        runtime.shutdown_timeout(Duration::from_secs(2));
        result.map(|()| ExitCode::SUCCESS)
    }
}

async fn serve(settings: Settings) -> anyhow::Result<()> {
    let data_dir = settings.data_dir.display().to_string();
    let solvers = match &settings.solvers {
        Solvers::Local => format!("{} local threads", settings.limits.threads),
        Solvers::Workers(broker) => format!("the workers at {broker}"),
    };
    let sources: Vec<String> = settings.watching.sources.iter().map(|source| source.name.clone()).collect();
    let server = Server::start(settings, Shutdown::on_signals()?).await?;
    let (address, local) = (server.address()?, server.local_url()?);
    for name in sources {
        tracing::info!(source = name, link = %format_args!("{local}/sources/{name}"), "watching a source");
    }
    tracing::info!(%address, data_dir, solvers, "listening");
    tracing::info!(url = %format_args!("{local}/metrics"), "serving metrics");
    // A server is no less use because nobody reads its output.
    drop(write_out(format!("{local}/\n")));
    server.run().await
}

impl Serve {
    fn settings(self) -> anyhow::Result<Settings> {
        // An empty variable is how a compose file says "not set".
        let token = self.token.filter(|token| !token.is_empty());
        if token.as_ref().is_some_and(|token| !token.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(usage("a token is made of ASCII letters, digits and punctuation"));
        }
        if token.is_none() && !self.no_token && !self.listen.ip().to_canonical().is_loopback() {
            let address = self.listen;
            return Err(usage(&format!(
                "other machines can reach {address}: give --token, or --no-token to let anyone in"
            )));
        }
        let cores = || std::thread::available_parallelism().map_or(1, |cores| cores.get().min(256));
        Ok(Settings {
            listen: self.listen,
            data_dir: self.data_dir.or_else(default_data_dir).context("there is no home folder: give --data-dir")?,
            retention: self.retention,
            durability: if self.no_sync { Durability::Unsynced } else { Durability::Synced },
            watching: self.watch.watching().map_err(|cause| usage(&cause))?,
            access: Access { token, hosts: self.allow_host.into_iter().filter(|host| !host.is_empty()).collect() },
            limits: Limits {
                body: self.max_body.0.try_into().unwrap_or(usize::MAX),
                pending: self.max_pending.get(),
                time: self.time_limit,
                memory: self.memory_limit,
                threads: self.threads.map_or_else(cores, usize::from),
            },
            solvers: match self.broker {
                Some(broker) => Solvers::Workers(broker.broker("floodq serve")?),
                None => Solvers::Local,
            },
        })
    }
}

fn usage(cause: &str) -> anyhow::Error {
    clap::Error::raw(ErrorKind::ValueValidation, format!("{}\n", Printable(cause))).into()
}

/// `XDG_DATA_HOME` counts on every system, where etcetera would heed it only on Linux and its like.
fn default_data_dir() -> Option<PathBuf> {
    let chosen = std::env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    Some(chosen.or_else(|| Some(choose_native_strategy().ok()?.data_dir()))?.join("floodq"))
}

fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let on_loopback = text.parse().ok().map(|port| SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), port));
    let resolved = || text.to_socket_addrs().ok()?.min_by_key(SocketAddr::is_ipv6);
    on_loopback.or_else(resolved).ok_or_else(|| "write HOST:PORT, such as 127.0.0.1:8080".into())
}

/// Unlike other times it needs its unit: a 30 that was meant as days must not delete the archive.
fn parse_retention(text: &str) -> Result<Duration, String> {
    let has_unit = text.trim().parse::<f64>().is_err();
    let time = parse_duration(text).ok().filter(|time| has_unit && !time.is_zero());
    time.ok_or_else(|| "write a time with its unit, such as 12h or 30d".into())
}

//! `floodq serve`: the HTTP API and the page.

mod data;
mod watch;

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::time::Duration;

use bytesize::ByteSize;
use clap::error::ErrorKind;
use floodq_common::Printable;
use floodq_queue::BrokerArgs;
use floodq_service::{LogArgs, Shutdown};
use floodq_web::{Access, Durability, Limits, Server, Settings, Solvers};

use self::data::{Backup, DataDir};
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
    /// Print the token that callers of `floodq serve` must send
    Token(DataDir),
    /// Copy the archive of `floodq serve` to a file, even while the server runs
    Backup(Backup),
}

#[derive(clap::Args)]
#[command(mut_arg("amqp_url", |url| url.default_value(None::<&str>).required(false)))]
pub struct Serve {
    /// The address to listen on, or just a port
    #[arg(long, env = "FLOODQ_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:8080")]
    #[arg(value_parser = parse_address)]
    listen: SocketAddr,
    #[command(flatten)]
    data_dir: DataDir,
    /// Delete outcomes once they are this old, such as 30d [default: keep them]
    #[arg(long, env = "FLOODQ_RETENTION", value_name = "TIME", value_parser = parse_retention)]
    retention: Option<Duration>,
    /// Answer before the archive is synced to disk. It is faster, and a power cut can lose the latest jobs
    #[arg(long, env = "FLOODQ_NO_SYNC", value_parser = clap::builder::FalseyValueParser::new())]
    no_sync: bool,

    /// The token that callers must send [default: one that is made at the first start, and kept in --data-dir]
    #[arg(long, help_heading = "Access", env = "FLOODQ_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Let anyone who can reach the address use the server. A --token still counts
    #[arg(long, help_heading = "Access", env = "FLOODQ_NO_TOKEN", value_parser = clap::builder::FalseyValueParser::new())]
    no_token: bool,
    /// A name that the server goes by, besides localhost and IP addresses
    #[arg(long, help_heading = "Access", env = "FLOODQ_ALLOW_HOST", value_name = "NAME", value_delimiter = ',')]
    allow_host: Vec<String>,
    /// Let the pages of this site call the API, such as `https://game.example`
    #[arg(long, help_heading = "Access", env = "FLOODQ_ALLOW_ORIGIN", value_name = "ORIGIN", value_delimiter = ',')]
    #[arg(value_parser = parse_origin)]
    allow_origin: Vec<String>,

    /// The most time that a job may ask for, and what it gets by default
    #[arg(long, help_heading = "Limits", env = "FLOODQ_TIME_LIMIT", value_name = "TIME", default_value = "60s")]
    #[arg(value_parser = parse_duration)]
    time_limit: Duration,
    /// The memory that the searches on this machine share
    #[arg(long, help_heading = "Limits", env = "FLOODQ_MEMORY_LIMIT", value_name = "SIZE", default_value = "2GiB")]
    #[arg(value_parser = floodq_common::parse_size)]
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
        match self {
            Self::Serve(serve) => serve.run(),
            Self::Token(data_dir) => data_dir.print_token(),
            Self::Backup(backup) => backup.run(),
        }
        .map(|()| ExitCode::SUCCESS)
    }
}

/// `own_token` is the token if the server made it, so that the user must be given it.
async fn serve(settings: Settings, own_token: Option<String>) -> anyhow::Result<()> {
    let public_url = settings.watching.public_url.clone();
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
    let links = match own_token {
        Some(token) => [local].into_iter().chain(public_url).map(|url| format!("{url}/#token={token}\n")).collect(),
        None => format!("{local}/\n"),
    };
    // The server carries on even if its output is closed.
    drop(write_out(links));
    server.run().await
}

impl Serve {
    fn run(self) -> anyhow::Result<()> {
        self.log.init();
        let no_token = self.no_token;
        let mut settings = self.settings()?;
        let mut own_token = None;
        if settings.access.token.is_none() && !no_token {
            own_token = Some(floodq_web::stored_token(&settings.data_dir)?);
            settings.access.token.clone_from(&own_token);
        }
        let runtime = tokio::runtime::Runtime::new()?;
        let result = runtime.block_on(serve(settings, own_token));
        runtime.shutdown_timeout(Duration::from_secs(2));
        result
    }

    fn settings(self) -> anyhow::Result<Settings> {
        // An empty variable is how a compose file says "not set".
        let given = |values: Vec<String>| values.into_iter().filter(|value| !value.is_empty()).collect();
        let token = self.token.filter(|token| !token.is_empty());
        if token.as_deref().is_some_and(|token| !floodq_web::is_token(token)) {
            return Err(usage("a token is made of ASCII letters, digits and punctuation"));
        }
        let cores = || std::thread::available_parallelism().map_or(1, |cores| cores.get().min(256));
        Ok(Settings {
            listen: self.listen,
            data_dir: self.data_dir.path()?,
            retention: self.retention,
            durability: if self.no_sync { Durability::Unsynced } else { Durability::Synced },
            watching: self.watch.watching().map_err(|cause| usage(&cause))?,
            access: Access { token, hosts: given(self.allow_host), origins: given(self.allow_origin) },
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

/// An origin as a browser writes it: with no path, and no port if it is the usual one.
fn parse_origin(text: &str) -> Result<String, &'static str> {
    let origin = text.trim().trim_end_matches('/').to_ascii_lowercase();
    let is_host = |host: &str| !host.is_empty() && !host.contains(['/', '*', '@', '?', '#', ' ']);
    match origin.split_once("://") {
        Some(("http", host)) if is_host(host) => Ok(origin.trim_end_matches(":80").into()),
        Some((_, host)) if is_host(host) => Ok(origin.trim_end_matches(":443").into()),
        None if origin.is_empty() => Ok(origin),
        _ => Err("write one site with no path, such as https://game.example or http://localhost:5173"),
    }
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

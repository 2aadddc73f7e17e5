//! The flags of `floodq serve` that watch sources.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use floodq_service::BoardArgs;
use floodq_service::sources::{Origin, PageArgs, Schedule, Source, WatchSettings};
use floodq_web::{Watching, Webhook};

const DEFAULT_INTERVAL: Duration = Duration::from_secs(3600);

#[derive(clap::Args)]
#[command(next_help_heading = "Sources", about = None, long_about = None)]
pub struct WatchArgs {
    /// Watch a URL, a .toml profile, `ponder`, a file, or the files of a folder, and solve each new board. Its
    /// latest is at /sources/NAME. May be repeated, and the variable separates them with spaces
    #[arg(long, env = "FLOODQ_SERVE_SOURCES", hide_env_values = true, value_name = "[NAME=]INPUT")]
    source: Vec<String>,
    #[command(flatten)]
    schedule: Schedule,
    /// Tell this ntfy, Slack or Discord webhook each new answer of a source. Put ntfy=, slack= or discord= in front if
    /// the host does not say which it is. May be repeated, and the variable separates them with spaces
    #[arg(long, env = "FLOODQ_NOTIFY", hide_env_values = true, value_name = "URL")]
    notify: Vec<String>,
    /// Give the moves in each notice, and not only their number
    #[arg(long, env = "FLOODQ_NOTIFY_MOVES", value_parser = clap::builder::FalseyValueParser::new())]
    notify_moves: bool,
    /// The server's address in the links of notices and feeds [default: the one that it listens on]
    #[arg(long, env = "FLOODQ_PUBLIC_URL", value_name = "URL")]
    public_url: Option<String>,
    #[command(flatten)]
    boards: BoardArgs,
    #[command(flatten)]
    pages: PageArgs,
}

impl WatchArgs {
    /// It fails with the cause if the flags are wrong.
    pub fn watching(self) -> Result<Watching, String> {
        let schedule = if self.schedule.period().is_some() { self.schedule } else { Schedule::every(DEFAULT_INTERVAL) };
        let mut settings = WatchSettings::new(schedule, self.pages.options(), self.boards.options());
        settings.takes_text = true;
        let settings = Arc::new(settings);
        let mut sources: Vec<Source> = Vec::new();
        for text in values(&self.source, "FLOODQ_SERVE_SOURCES") {
            let source = Source::parse(text.as_ref(), &settings)?;
            // A file may be written later, but a name with no folder around it is a slip.
            if matches!(&source.origin, Origin::Files(path) if !path.parent().is_none_or(Path::is_dir)) {
                return Err(format!("--source {text}: this is no URL, and there is no such file or folder"));
            }
            if sources.iter().any(|other| other.name == source.name) {
                return Err(format!("two sources are called \"{}\": name them with --source NAME=INPUT", source.name));
            }
            sources.push(source);
        }
        let mut addresses = values(&self.notify, "FLOODQ_NOTIFY");
        addresses.sort_unstable();
        addresses.dedup();
        // The error leaves the address out, since it is a secret.
        let webhook = |text: &str| text.parse::<Webhook>().map_err(|cause| format!("--notify: {cause}"));
        let webhooks = addresses.into_iter().map(webhook).collect::<Result<_, _>>()?;
        let public_url = self.public_url.filter(|url| !url.is_empty()).map(|url| url.trim_end_matches('/').to_owned());
        if public_url.as_deref().is_some_and(|url| !is_web_address(url)) {
            return Err("--public-url: write an address such as https://flood.example.org".into());
        }
        Ok(Watching { sources, webhooks, with_moves: self.notify_moves, public_url })
    }
}

/// The values of a flag. Only a variable is split at spaces, since a path on the command line may hold them.
fn values<'a>(given: &'a [String], variable: &str) -> Vec<&'a str> {
    match given {
        [only] if std::env::var(variable).is_ok_and(|value| value == *only) => only.split_whitespace().collect(),
        _ => given.iter().map(String::as_str).collect(),
    }
}

fn is_web_address(url: &str) -> bool {
    (url.starts_with("http://") || url.starts_with("https://")) && url.bytes().all(|byte| byte.is_ascii_graphic())
}

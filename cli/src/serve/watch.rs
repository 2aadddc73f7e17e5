//! The flags of `floodq serve` that watch sources, and the reading of each source.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use floodq_common::Job;
use floodq_service::Schedule;
use floodq_toolkit::Options;
use floodq_web::{Source, Watching, Webhook, source_name};

use crate::input::BoardArgs;
use crate::input::opened::first_job;
use crate::input::pages::{self, PageArgs};

#[derive(clap::Args)]
#[command(next_help_heading = "Sources", about = None, long_about = None)]
pub struct WatchArgs {
    /// Watch a URL, a .toml profile, `ponder`, a file, or the newest file of a folder, and solve each new board. Its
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
        let mut sources: Vec<Source> = Vec::new();
        for text in values(&self.source, "FLOODQ_SERVE_SOURCES") {
            let source = source(text, &self.pages, self.boards.options())?;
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
        Ok(Watching { sources, schedule: self.schedule, webhooks, with_moves: self.notify_moves, public_url })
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

fn source(text: &str, page_args: &PageArgs, options: Options) -> Result<Source, String> {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|one| one.is_alphanumeric() || "-_ ".contains(one));
    let named = text.split_once('=').filter(|(name, _)| is_name(name) && !Path::new(text).exists());
    let input = named.map_or(text, |(_, input)| input);
    let mut source =
        if pages::is_page(input) { pages::source(input, page_args, options)? } else { file(input, options)? };
    source.name = source_name(named.map_or(&source.name, |(name, _)| name));
    Ok(source)
}

fn file(input: &str, mut options: Options) -> Result<Source, String> {
    // A file may be written later, but a name with no folder around it is a slip.
    let path = std::path::absolute(input).ok().filter(|path| path.parent().is_none_or(Path::is_dir));
    let path = path.ok_or_else(|| format!("--source {input}: this is no URL, and there is no such file or folder"))?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    options.name = Some(input.into());
    let capture = move || {
        let (path, options) = (path.clone(), options.clone());
        let read = tokio::task::spawn_blocking(move || read_file(&path, &options));
        Box::pin(async { read.await.map_err(|error| error.to_string())? }) as _
    };
    Ok(Source { name, capture: Box::new(capture) })
}

fn read_file(path: &Path, options: &Options) -> Result<Job, String> {
    let file = if path.is_dir() { newest_file(path).and_then(File::open) } else { File::open(path) };
    let file = file.map_err(|error| format!("{}: {error}", path.display()))?;
    first_job(floodq_toolkit::read(file, options))
}

fn newest_file(folder: &Path) -> io::Result<PathBuf> {
    let shown = folder.read_dir()?.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let dated = shown.filter_map(|entry| {
        let file = entry.path().metadata().ok().filter(|metadata| metadata.is_file())?;
        Some((file.modified().ok()?, entry.path()))
    });
    dated.max().map(|(_, path)| path).ok_or_else(|| io::Error::other("the folder holds no files"))
}

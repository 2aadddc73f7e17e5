//! `floodq play`: solves the board in a page and plays it there.

use std::process::ExitCode;
use std::sync::Arc;

use floodq_browser::{self as browser, Player, Site};
use floodq_common::{Job, Outcome, Printable, Rules, Start};
use floodq_search::StopFlag;
use floodq_vision::{Crop, Hints, Size};
use tokio_util::sync::CancellationToken;

use crate::output::{OutputArgs, Printer, SearchArgs, Threads};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Solve the board in a web page, and play it there
    Play(Box<Play>),
}

#[derive(clap::Args)]
pub struct Play {
    /// The game's address, an .html file, a .toml profile, or `ponder`
    #[arg(value_name = "URL", value_parser = parse_site)]
    site: Site,
    /// The rules: fixed or free [default: free for Kami's boards, else fixed]
    #[arg(long)]
    rules: Option<Rules>,
    /// The cell that the game floods from: ROW,COL or center [default: 0,0, until the page shows otherwise]
    #[arg(long, value_name = "CELL")]
    start: Option<Start>,
    /// The board's rows and columns, such as 14x14, to settle a doubt
    #[arg(long, value_name = "ROWSxCOLS")]
    size: Option<Size>,
    /// The number of colors, to settle a doubt
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=64))]
    colors: Option<u8>,
    /// The part of the window to look in, in pixels
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT")]
    crop: Option<Crop>,
    #[command(flatten)]
    page: browser::Options,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    output: OutputArgs,
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let Self::Play(play) = self;
        let printer = Arc::new(Printer::new(&play.output));
        printer.expect(1);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let outcome = runtime.block_on(play.outcome(printer.clone()));
        printer.print(&outcome)?;
        printer.finish()
    }
}

impl Play {
    async fn outcome(self, printer: Arc<Printer>) -> Outcome {
        let Self { mut site, rules, start, size, colors, crop, page, search, threads, output } = self;
        (site.rules, site.start) = (rules.or(site.rules), start.or(site.start));
        let mut hints = Hints::default();
        (hints.size, hints.colors, hints.crop) = (size, colors.map(Into::into), crop);

        let (stop_search, stop_game) = on_interrupt();
        let solver = search.solver().threads(threads.count()).stop_flag(stop_search);
        let player = Player::new(move |job| solver.run(job)).until(stop_game).reporting(move |news| {
            if !output.quiet {
                printer.note(&Printable(news).to_string());
            }
        });
        player.play(&site, &page, &hints).await.unwrap_or_else(|error| {
            let mut job = Job::default();
            job.id = Some(site.to_string());
            let mut outcome =
                if error.is_outage() { Outcome::failed(job, error) } else { Outcome::invalid(job, error) };
            (outcome.won, outcome.moves) = (Some(false), Some(Vec::new()));
            outcome
        })
    }
}

fn parse_site(text: &str) -> Result<Site, String> {
    Site::parse(text).map_err(|error| Printable(&error.to_string()).to_string())
}

/// Ctrl-C ends the search and the game, so that the moves so far are still printed.
fn on_interrupt() -> (StopFlag, CancellationToken) {
    let stops = (StopFlag::new(), CancellationToken::new());
    let (search, game) = stops.clone();
    tokio::spawn(async move {
        if tokio::signal::ctrl_c().await.is_ok() {
            game.cancel();
            search.stop();
        }
    });
    stops
}

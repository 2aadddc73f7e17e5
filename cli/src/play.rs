//! `floodq play`: solves the board in a page and plays it there, once or on a schedule.

use std::process::ExitCode;
use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use floodq_browser::{self as browser, PageBoardArgs, Player, Site};
use floodq_common::{Board, Job, Outcome, Printable};
use floodq_search::StopFlag;
use floodq_service::{Schedule, sleep_until};
use jiff::Timestamp;
use tokio_util::sync::CancellationToken;

use crate::output::{OutputArgs, Printer, SearchArgs, Threads};

/// On a schedule, a page that cannot be reached is tried again this often, so that a short outage costs no streak.
const RETRIES: usize = 8;
const FIRST_PAUSE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(10 * 60);

#[derive(clap::Subcommand)]
pub enum Command {
    /// Solve the board in a web page, and play it there
    // The scraper's variables for a schedule must not keep `play` from ending.
    #[command(mut_arg("every", |flag| flag.env(None)), mut_arg("daily", |flag| flag.env(None)))]
    Play(Box<Play>),
}

#[derive(clap::Args)]
pub struct Play {
    /// The game's address, an .html file, a .toml profile, or `ponder`
    #[arg(value_name = "URL", value_parser = parse_site)]
    site: Site,
    /// Play even if the board takes more moves than the game allows
    #[arg(long)]
    ignore_quota: bool,
    /// Only show the page in a window, to log in. Close the window when you are done
    #[arg(long, requires = "browser_profile", conflicts_with_all = ["every", "daily"])]
    log_in: bool,
    #[command(flatten)]
    board: PageBoardArgs,
    #[command(flatten)]
    schedule: Schedule,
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
        let Self::Play(mut play) = self;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        if play.log_in {
            anstream::eprintln!("floodq: log in, and then close the browser's window");
            runtime.block_on(browser::log_in(&play.site, &play.page))?;
            return Ok(ExitCode::SUCCESS);
        }
        let site = &mut play.site;
        (site.rules, site.start) = (play.board.rules.or(site.rules), play.board.start.or(site.start));
        site.target = play.board.target.take().or(site.target.take());

        let printer = Printer::new(&play.output);
        if play.schedule.period().is_some() {
            printer.expect_many()
        } else {
            printer.expect(1)
        }
        runtime.block_on(play.keep_playing(&printer))?;
        printer.finish()
    }
}

impl Play {
    /// Plays now, and again whenever the schedule says and the page has a new board.
    async fn keep_playing(&self, printer: &Printer) -> std::io::Result<()> {
        let (stop_search, stop) = on_interrupt();
        let player = self.player(printer.clone(), stop_search).until(stop.clone());
        let mut last_won = None;
        loop {
            let due = self.schedule.after(Timestamp::now());
            if let Some(outcome) = self.play_once(&player, last_won.as_ref(), due, &stop).await {
                printer.print(&outcome)?;
                last_won = outcome.board.filter(|_| outcome.won == Some(true));
            } else if !self.output.quiet && !stop.is_cancelled() {
                printer.note("the page still shows the board that was won");
            }
            let Some(due) = due else { return Ok(()) };
            printer.finish_progress();
            if stop.is_cancelled() || stop.run_until_cancelled(sleep_until(due)).await.is_none() {
                return Ok(());
            }
        }
    }

    fn player(&self, printer: Printer, stop: StopFlag) -> Player {
        let (solver, quiet) = (self.search.solver().threads(self.threads.count()).stop_flag(stop), self.output.quiet);
        Player::new(move |job| solver.run(job)).ignoring_quota(self.ignore_quota).reporting(move |sentence| {
            if !quiet {
                printer.note(&Printable(sentence).to_string());
            }
        })
    }

    /// Gives nothing if the page still shows the `last_won` board.
    async fn play_once(
        &self,
        player: &Player,
        last_won: Option<&Board>,
        next_due: Option<Timestamp>,
        stop: &CancellationToken,
    ) -> Option<Outcome> {
        let hints = self.board.hints();
        let pauses = ExponentialBuilder::new().with_min_delay(FIRST_PAUSE).with_max_delay(LONGEST_PAUSE);
        let played = (|| player.play_unless(last_won, &self.site, &self.page, &hints))
            .retry(pauses.with_max_times(RETRIES))
            .sleep({
                let stop = stop.clone();
                move |pause| {
                    let stop = stop.clone();
                    async move { stop.run_until_cancelled(tokio::time::sleep(pause)).await.unwrap_or_default() }
                }
            })
            .when(|error| error.is_outage() && next_due.is_some_and(|due| Timestamp::now() < due));
        played.await.unwrap_or_else(|error| {
            let job = Job { id: Some(self.site.to_string()), ..Job::default() };
            let mut outcome =
                if error.is_outage() { Outcome::failed(job, error) } else { Outcome::invalid(job, error) };
            (outcome.won, outcome.moves) = (Some(false), Some(Vec::new()));
            Some(outcome)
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

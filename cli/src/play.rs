//! `floodq play`: solves the board in a page and plays it there, once or on a schedule.

use std::process::ExitCode;

use clap::error::ErrorKind;
use floodq_browser::{Player, Site};
use floodq_common::{Board, Printable};
use floodq_search::StopFlag;
use floodq_service::BoardArgs;
use floodq_service::sources::{PageArgs, Schedule, Timer};
use tokio_util::sync::CancellationToken;

use crate::output::{OutputArgs, Printer, SearchArgs, Threads};

/// On a schedule, a page that cannot be reached is tried for most of an hour, so that a short outage costs no streak.
const RETRIES: usize = 12;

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
    #[arg(value_name = "URL")]
    site: String,
    /// Play even if the board takes more moves than the game allows
    #[arg(long)]
    ignore_quota: bool,
    /// Only show the page in a window, to log in. Close the window when you are done
    #[arg(long, requires = "browser_profile", conflicts_with_all = ["every", "daily"])]
    log_in: bool,
    #[command(flatten)]
    boards: BoardArgs,
    #[command(flatten)]
    schedule: Schedule,
    #[command(flatten)]
    page: PageArgs,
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
        // clap's own error would quote the address, secrets and all.
        let usage =
            |error| clap::Error::raw(ErrorKind::ValueValidation, format!("{}\n", Printable(&format!("{error}"))));
        let site = Site::parse(&play.site).map_err(usage)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        if play.log_in {
            anstream::eprintln!("floodq: log in, and then close the browser's window");
            runtime.block_on(floodq_browser::log_in(&site, &play.page.options()))?;
            return Ok(ExitCode::SUCCESS);
        }

        let printer = Printer::new(&play.output);
        let page_file = site.url().to_file_path().unwrap_or_else(|()| play.site.clone().into());
        printer.protect(&[page_file.into_os_string()])?;
        if play.schedule.period().is_some() {
            printer.expect_many()
        } else {
            printer.expect(1)
        }
        runtime.block_on(play.keep_playing(&site, &printer))?;
        printer.finish()
    }
}

impl Play {
    /// Plays now, and again whenever the schedule says and the page has a new board.
    async fn keep_playing(&self, site: &Site, printer: &Printer) -> std::io::Result<()> {
        let (stop_search, stop) = on_interrupt();
        let player = self.player(printer.clone(), stop_search).until(stop.clone());
        let (page, boards) = (self.page.options(), self.boards.options());
        let mut timer = Timer::new(self.schedule.clone(), self.schedule.period().map_or(0, |_| RETRIES));
        let mut last_won: Option<Board> = None;
        loop {
            let played = player.play(site, &page, &boards, last_won.as_ref()).await;
            if let Err(error) = &played
                && error.is_outage()
                && let Some(pause) = timer.retry_pause()
            {
                printer.note(&Printable(&format!("{error}; trying again in {} s", pause.as_secs())).to_string());
                if stop.run_until_cancelled(tokio::time::sleep(pause)).await.is_some() {
                    continue;
                }
            }
            if let Some(outcome) = played.unwrap_or_else(|error| Some(error.into_unplayed(site))) {
                printer.print(&outcome)?;
                last_won = outcome.board.filter(|_| outcome.won == Some(true));
            } else if !self.output.quiet {
                printer.note("the page still shows the board that was won");
            }
            if self.schedule.period().is_some() {
                printer.finish_progress();
            }
            if stop.is_cancelled() || stop.run_until_cancelled(timer.wait_for_next()).await != Some(true) {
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

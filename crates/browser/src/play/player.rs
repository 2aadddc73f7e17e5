//! Opens a page, and plays its board to the end.

use std::sync::Arc;

use floodq_common::{Board, Job, Outcome, Rules};
use floodq_toolkit as toolkit;
use tokio_util::sync::CancellationToken;

use super::game::{Behavior, OpenPage, Playthrough};
use super::record::Record;
use crate::error::{Error, Fault};
use crate::finder::{BoardFinder, FoundBoard, Opened};
use crate::options::Options;
use crate::site::Site;
use crate::tab::Tab;

/// Plays boards in pages, with a solver of the caller's choice.
#[derive(Clone)]
#[must_use]
pub struct Player {
    behavior: Behavior,
    stop: CancellationToken,
}

impl Player {
    /// A player that gets its moves from `solve`, which may block.
    pub fn new(solve: impl Fn(Job) -> Outcome + Send + Sync + 'static) -> Self {
        let behavior = Behavior { solve: Arc::new(solve), report: Arc::new(|_| {}), ignores_quota: false };
        Self { behavior, stop: CancellationToken::new() }
    }

    /// Tells `report` what is happening, a sentence at a time. A sentence may quote the page.
    pub fn reporting(mut self, report: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.behavior.report = Arc::new(report);
        self
    }

    /// Whether to begin a game even if the solution takes more moves than the page allows. By default it does not.
    pub fn ignoring_quota(mut self, ignores: bool) -> Self {
        self.behavior.ignores_quota = ignores;
        self
    }

    /// Ends the game, with the moves played so far, once `stop` is cancelled.
    pub fn until(self, stop: CancellationToken) -> Self {
        Self { stop, ..self }
    }

    /// Plays the board in `site`, read as `boards` says. The outcome holds the moves that the page took, and `won`.
    ///
    /// It gives nothing if the page still shows the `last_won` board, and is an error only if the page shows no board.
    pub async fn play(
        &self,
        site: &Site,
        options: &Options,
        boards: &toolkit::Options,
        last_won: Option<&Board>,
    ) -> Result<Option<Outcome>, Error> {
        let site = site.with(options)?;
        let mut tab = self.stop.run_until_cancelled(Tab::launch(options)).await.ok_or(Fault::Interrupted)??;
        let opening = BoardFinder::new(&mut tab, &site, boards).open(options.timeout);
        let outcome = match self.stop.run_until_cancelled(opening).await {
            Some(Ok(Opened::Board(found))) => {
                let page = OpenPage { tab: &mut tab, site: &site, options, boards };
                Ok(self.play_from(*found, page, last_won).await)
            }
            Some(Ok(Opened::File(_))) => Err(Fault::NotAPage.into()),
            Some(Err(error)) => Err(error),
            None => Err(Fault::Interrupted.into()),
        };
        tab.close().await;
        outcome
    }

    async fn play_from(&self, mut found: FoundBoard, page: OpenPage<'_>, last_won: Option<&Board>) -> Option<Outcome> {
        let read = found.apply_options(page.site, page.boards);
        if last_won.is_some_and(|last| last.rows == found.reading.board.rows) {
            return None;
        }
        let is_for_two = page.boards.rules.or(found.reading.board.rules) == Some(Rules::TwoPlayer);
        let record = match read {
            _ if is_for_two => {
                let job = Job { id: Some(page.site.to_string()), ..found.reading.to_job() };
                let cause =
                    "this is a game for two, which floodq cannot play in a page: `floodq hint` gives a best move";
                return Some(unplayed(Outcome::invalid(job, cause)));
            }
            Ok(input) => Record::new(input.job.clone()).map_err(|cause| Outcome::invalid(input.job, cause)),
            Err(error) => Err(error.into_outcome()),
        };
        let mut game = match record {
            Ok(record) => Playthrough::new(&self.behavior, page, &found, record),
            Err(refusal) => return Some(unplayed(refusal)),
        };
        let ending = self.stop.run_until_cancelled(game.play()).await.unwrap_or(Err(Fault::Interrupted));
        Some(game.record.into_outcome(ending.map_err(|fault| fault.to_string())))
    }
}

impl Error {
    /// The outcome that stands for `site` when it gave no game to play.
    pub fn into_unplayed(self, site: &Site) -> Outcome {
        let job = Job { id: Some(site.to_string()), ..Job::default() };
        unplayed(if self.is_outage() { Outcome::failed(job, self) } else { Outcome::invalid(job, self) })
    }
}

fn unplayed(mut outcome: Outcome) -> Outcome {
    outcome.won = Some(false);
    outcome.moves = Some(Vec::new());
    outcome
}

//! Opens a page, and plays its board to the end.

use std::sync::Arc;

use floodq_common::{Board, Job, Outcome};
use floodq_vision::Hints;
use tokio_util::sync::CancellationToken;

use super::game::{Behavior, OpenPage, Playthrough};
use super::record::Record;
use crate::error::{Error, Fault};
use crate::finder::{BoardFinder, FoundBoard};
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
    #[doc(hidden)]
    pub fn until(self, stop: CancellationToken) -> Self {
        Self { stop, ..self }
    }

    /// Plays the board in `site`. The outcome holds the moves that the page took, and `won`.
    ///
    /// It is an error only if the page showed no board.
    pub async fn play(&self, site: &Site, options: &Options, hints: &Hints) -> Result<Outcome, Error> {
        let outcome = self.play_unless(None, site, options, hints).await?;
        Ok(outcome.expect("no board was to be left out"))
    }

    /// The same, but gives nothing if the page still shows the board that was `last` played.
    #[doc(hidden)]
    pub async fn play_unless(
        &self,
        last: Option<&Board>,
        site: &Site,
        options: &Options,
        hints: &Hints,
    ) -> Result<Option<Outcome>, Error> {
        let site = site.with(options)?;
        let mut tab = self.stop.run_until_cancelled(Tab::launch(options)).await.ok_or(Fault::Interrupted)??;
        let found =
            self.stop.run_until_cancelled(BoardFinder::new(&mut tab, &site, *hints).open(options.timeout)).await;
        let outcome = match found.unwrap_or_else(|| Err(Fault::Interrupted.into())) {
            Ok(found) if last.is_some_and(|last| last.rows == found.reading.board.rows) => Ok(None),
            Ok(found) => {
                Ok(Some(self.play_from(&found, OpenPage { tab: &mut tab, site: &site, options, hints }).await))
            }
            Err(error) => Err(error),
        };
        tab.close().await;
        outcome
    }

    async fn play_from(&self, found: &FoundBoard, page: OpenPage<'_>) -> Outcome {
        let mut job = found.reading.to_job();
        job.id = Some(page.site.to_string());
        let record = match Record::new(job.clone()) {
            Ok(record) => record,
            Err(error) => {
                let mut outcome = Outcome::invalid(job, error);
                (outcome.won, outcome.moves) = (Some(false), Some(Vec::new()));
                return outcome;
            }
        };
        let mut game = Playthrough::new(&self.behavior, page, found, record);
        let ending = self.stop.run_until_cancelled(game.play()).await.unwrap_or(Err(Fault::Interrupted));
        game.record.into_outcome(ending.map_err(|fault| fault.to_string()))
    }
}

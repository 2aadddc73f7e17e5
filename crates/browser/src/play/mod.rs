//! Solves the board in a page and plays it there, checking the board after every move.

mod game;
mod hand;
mod news;
mod palette;
mod record;
mod shade;
mod tracker;
mod watch;

use std::sync::Arc;

use floodq_common::{Job, Outcome};
use tokio_util::sync::CancellationToken;

use self::game::{Match, Table};
use self::record::Record;
use super::error::Fault;
use super::search::{Search, Sighting};
use super::{Error, Options, Site, launch};
use floodq_vision::Hints;

/// Plays boards in pages, with a solver of the caller's choice.
#[derive(Clone)]
#[must_use]
pub struct Player {
    solve: Arc<dyn Fn(Job) -> Outcome + Send + Sync>,
    report: Arc<dyn Fn(&str) + Send + Sync>,
    stop: CancellationToken,
}

impl Player {
    /// A player that gets its moves from `solve`, which may block.
    pub fn new(solve: impl Fn(Job) -> Outcome + Send + Sync + 'static) -> Self {
        Self { solve: Arc::new(solve), report: Arc::new(|_| {}), stop: CancellationToken::new() }
    }

    /// Tells `report` what is happening, a sentence at a time. A sentence may quote the page.
    pub fn reporting(self, report: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { report: Arc::new(report), ..self }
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
        let site = site.with(options)?;
        let opening = async {
            let mut tab = launch(options).await?;
            let found = Search::new(&mut tab, &site, *hints).open(options.timeout).await;
            Ok::<_, Error>((tab, found))
        };
        let (mut tab, found) = self.stop.run_until_cancelled(opening).await.ok_or(Fault::Interrupted)??;
        let outcome = match found {
            Ok(sighting) => Ok(self.play_from(&sighting, Table { tab: &mut tab, site: &site, options, hints }).await),
            Err(error) => Err(error),
        };
        tab.close().await;
        outcome
    }

    async fn play_from(&self, sighting: &Sighting, table: Table<'_>) -> Outcome {
        let mut job = sighting.reading.to_job();
        job.id = Some(table.site.to_string());
        let record = match Record::new(job.clone()) {
            Ok(record) => record,
            Err(error) => {
                let mut outcome = Outcome::invalid(job, error);
                (outcome.won, outcome.moves) = (Some(false), Some(Vec::new()));
                return outcome;
            }
        };
        let mut game = Match::new(self, table, sighting, record);
        let ending = self.stop.run_until_cancelled(game.play()).await.unwrap_or(Err(Fault::Interrupted));
        game.record.into_outcome(ending.map_err(|fault| fault.to_string()))
    }
}

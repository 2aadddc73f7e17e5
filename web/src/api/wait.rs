//! Waiting for outcomes during a request.

use std::time::Duration;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::Deserialize;

use super::app::App;
use super::json::Json;
use super::query::{Parsed, Time};
use crate::archive::{Entry, Stored};
use crate::jobs::Ticket;

const LONGEST_WAIT: Duration = Duration::from_secs(3600);

#[derive(Deserialize, JsonSchema)]
pub(super) struct WaitQuery {
    /// How long to wait for the outcome, such as `10s`. By default the answer comes at once.
    #[schemars(example = &"1s")]
    wait: Option<Parsed<Time>>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct AbandonQuery {
    /// Stops the search, as `POST /api/stop` does, once nobody has waited on the job or asked for it for this long.
    #[schemars(example = &"10s")]
    abandon_after: Option<Parsed<Time>>,
}

impl AbandonQuery {
    pub fn after(&self) -> Option<Duration> {
        self.abandon_after.map(|Parsed(Time(time))| time)
    }
}

impl WaitQuery {
    pub fn at_most(time: Duration) -> Self {
        Self { wait: Some(Parsed(Time(time))) }
    }

    pub fn is_given(&self) -> bool {
        self.wait.is_some()
    }

    /// The jobs, once all have outcomes, the wait is over, or the server is shutting down.
    pub async fn entries(&self, app: &App, mut tickets: Vec<Ticket>) -> Vec<Entry> {
        if let Some(Parsed(Time(wait))) = self.wait {
            let all = futures_util::future::join_all(tickets.iter_mut().map(Ticket::finished));
            app.draining.run_until_cancelled(tokio::time::timeout(wait.min(LONGEST_WAIT), all)).await;
        }
        let entry = |ticket: Ticket| {
            let Stored { key, mut entry } = ticket.stored;
            app.jobs.add_progress(key, &mut entry);
            entry
        };
        tickets.into_iter().map(entry).collect()
    }

    /// The same for one job, as an answer.
    pub async fn answer(&self, app: &App, ticket: Ticket) -> Response {
        let entries = self.entries(app, vec![ticket]).await;
        (status_of(&entries), Json(entries.first())).into_response()
    }
}

pub(super) fn status_of(entries: &[Entry]) -> StatusCode {
    if entries.iter().any(Entry::is_pending) { StatusCode::ACCEPTED } else { StatusCode::OK }
}

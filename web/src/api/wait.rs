//! Waiting for outcomes during a request.

use std::time::Duration;

use axum::response::Response;
use schemars::JsonSchema;
use serde::Deserialize;

use super::app::App;
use super::error::Problem;
use super::query::{Parsed, Time};
use super::replies;
use crate::jobs::Ticket;

const MAX_WAIT: Duration = Duration::from_secs(3600);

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

    /// Returns once all jobs have outcomes, the wait is over, or the server is shutting down.
    pub async fn for_all(&self, app: &App, tickets: &mut [Ticket]) {
        let Some(Parsed(Time(wait))) = self.wait else { return };
        let all = async {
            for ticket in tickets {
                ticket.finished().await;
            }
        };
        app.draining.run_until_cancelled(tokio::time::timeout(wait.min(MAX_WAIT), all)).await;
    }

    /// Waits for one job, and answers with it.
    pub async fn answer(&self, app: &App, ticket: Ticket) -> Result<Response, Problem> {
        let key = ticket.key;
        self.for_all(app, &mut [ticket]).await;
        replies::job(app, key).await
    }
}

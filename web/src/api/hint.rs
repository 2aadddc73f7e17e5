//! The best next moves. They are worked out here even when jobs go to the workers, and are not archived.

use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use floodq_common::{Board, Move};
use floodq_search::Solver;
use floodq_toolkit::{Detail, Hint, Position};
use schemars::JsonSchema;
use serde::Deserialize;

use super::app::App;
use super::error::Problem;
use super::json::Json;
use super::openapi::Api;
use super::query::{Parsed, Query, Time};
use super::upload::Upload;
use crate::jobs::StopOnDrop;

const DEFAULT_TIME: Duration = Duration::from_secs(5);

/// A game in progress.
#[derive(Default, Deserialize, JsonSchema)]
struct Game {
    #[serde(rename = "board")]
    _board: Board,
    /// The moves played so far.
    #[serde(default)]
    moves: Vec<Move>,
}

#[derive(Deserialize, JsonSchema)]
struct HintQuery {
    /// How long to search: 5s by default, and at most the server's limit.
    #[schemars(example = &"1s")]
    time_limit: Option<Parsed<Time>>,
    /// Stop at the first best move, which is much quicker under free rules.
    #[serde(default)]
    one: bool,
}

pub(super) fn describe(api: &mut Api) {
    api.post("/api/hint", "getHint", "Find the best next moves of a game", hint)
        .query::<HintQuery>()
        .upload::<Game>()
        .answers::<Hint>(200, "The best moves");
}

async fn hint(
    State(app): State<App>,
    Query(query): Query<HintQuery>,
    upload: Upload,
) -> Result<Json<serde_json::Value>, Problem> {
    let malformed = |error| Problem::malformed(format!("the game is malformed: {error}"));
    let game = if upload.is_job() { serde_json::from_slice(&upload.body).map_err(malformed)? } else { Game::default() };
    let position = Position::new(upload.first(&app).await?.job, game.moves)?;
    let stop = StopOnDrop::default();
    let solver = Solver::new()
        .time_limit(query.time_limit.map_or(DEFAULT_TIME, |Parsed(Time(time))| time).min(app.limits.time))
        .memory_limit(app.limits.memory_a_search())
        .stop_flag(stop.0.clone());
    let search = move || {
        let detail = if query.one { Detail::One } else { Detail::Best };
        Ok(serde_json::json!(floodq_toolkit::hint(&solver, &position, detail)?))
    };
    let answer = app.draining.run_until_cancelled(app.advisers.take(search)).await;
    answer
        .unwrap_or_else(|| Err(Problem::new(StatusCode::SERVICE_UNAVAILABLE, "the server is shutting down")))
        .map(Json)
}

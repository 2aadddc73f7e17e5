//! The best next moves. They are worked out here even when jobs go to the workers, and are not archived.

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use floodq_common::{Board, Move, Puzzle};
use floodq_search::Solver;
use floodq_search::advice::{self, AdviceError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::openapi::Api;
use super::query::{Parsed, Query, Time};
use super::upload::{Upload, playable};
use super::{App, Problem};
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

/// The best moves in a position.
#[derive(Serialize, JsonSchema)]
struct Hint {
    /// The moves still needed, by the best solution found.
    length: usize,
    /// No finish is shorter than this. If it equals `length`, the moves are proven best.
    lower_bound: usize,
    /// Moves that each begin a finish of `length` moves. There are none if the game is won.
    moves: Vec<Suggestion>,
    /// How many other moves were neither shown to be as good nor ruled out in time. Left out under `one`.
    #[serde(skip_serializing_if = "Option::is_none")]
    undecided: Option<usize>,
}

/// A move to play.
#[derive(Serialize, JsonSchema)]
struct Suggestion {
    #[serde(flatten)]
    step: Move,
    /// Why it is good, if a rule of thumb says so, such as `removes the last teal`.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

pub(super) fn describe(api: &mut Api) {
    api.post("/api/hint", "getHint", "Find the best next moves of a game", hint)
        .query::<HintQuery>()
        .upload::<Game>()
        .answers::<Hint>(200, "The best moves");
}

async fn hint(State(app): State<App>, Query(query): Query<HintQuery>, upload: Upload) -> Result<Json<Hint>, Problem> {
    let malformed = |error| Problem::malformed(format!("the game is malformed: {error}"));
    let game = if upload.is_job() { serde_json::from_slice(&upload.body).map_err(malformed)? } else { Game::default() };
    let (job, puzzle) = playable(upload.read(&app, 1).await?.into_first().0)?;
    let stop = StopOnDrop::default();
    let solver = Solver::new()
        .time_limit(query.time_limit.map_or(DEFAULT_TIME, |Parsed(Time(time))| time).min(app.limits.time))
        .memory_limit(app.limits.memory_a_search())
        .stop_flag(stop.0.clone());
    let search = move || {
        let hint = match query.one {
            true => first_best(&solver, &puzzle, &game.moves),
            false => every_best(&solver, &puzzle, &game.moves, &job.board),
        };
        hint.map_err(|error| match error {
            AdviceError::Illegal { .. } => Problem::unplayable(error),
            _ => Problem::new(StatusCode::INTERNAL_SERVER_ERROR, error),
        })
    };
    let answer = app.draining.run_until_cancelled(app.advisers.take(search)).await;
    answer
        .unwrap_or_else(|| Err(Problem::new(StatusCode::SERVICE_UNAVAILABLE, "the server is shutting down")))
        .map(Json)
}

fn first_best(solver: &Solver, puzzle: &Puzzle, played: &[Move]) -> Result<Hint, AdviceError> {
    let solution = solver.solve(&advice::position(puzzle, played)?)?;
    let moves = solution.moves.first().map(|&step| Suggestion { step, reason: None }).into_iter().collect();
    Ok(Hint { length: solution.moves.len(), lower_bound: solution.lower_bound, moves, undecided: None })
}

fn every_best(solver: &Solver, puzzle: &Puzzle, played: &[Move], board: &Board) -> Result<Hint, AdviceError> {
    let hint = advice::hint(solver, puzzle, played)?;
    let worded =
        |best: &advice::Suggestion| Suggestion { step: best.step, reason: best.reason.map(|why| why.describe(board)) };
    let moves = hint.moves.iter().map(worded).collect();
    Ok(Hint { length: hint.length, lower_bound: hint.lower_bound, moves, undecided: Some(hint.undecided) })
}

//! The toolkit's operations. They are worked out here even when jobs go to the workers, and are not archived.

use std::time::Duration;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use floodq_common::{Board, Job, Outcome};
use floodq_search::Solver;
use floodq_toolkit::{Caps, Hint, Layout, Operation, Reading, Request};
use serde_json::{Map, Value};

use super::app::App;
use super::error::Problem;
use super::json::Json;
use super::openapi::Api;
use super::options::{self, DescribedRecipe};
use super::query::{Parameters, Query};
use super::upload::Upload;
use crate::jobs::StopOnDrop;

const HINT_TIME: Duration = Duration::from_secs(5);
/// The most boards that one request may check or generate, and the most cells in all of them.
const MAX_BOARDS: usize = 10_000;
const MAX_CELLS: usize = 4 << 20;

const OPERATIONS: [(Operation, &str); 13] = [
    (Operation::Solve, "Solve a board now, without archiving it"),
    (Operation::Hint, "Find the best next moves of a game"),
    (Operation::Review, "Judge a game, move by move"),
    (Operation::Rate, "Count a board's shortest solutions, and model how hard it is"),
    (Operation::Check, "Check that the quota of each board can be met"),
    (Operation::Compare, "Compare algorithms on the same boards"),
    (Operation::Generate, "Make levels"),
    (Operation::Proof, "Get a proof that no solution is shorter"),
    (Operation::Verify, "Check a proof"),
    (Operation::Picture, "Draw a solution, or a board by itself"),
    (Operation::Read, "Read the board in a picture or a text, without solving it"),
    (Operation::Layout, "Get the outlines, neighbors and shades of a board's cells"),
    (Operation::Merge, "Combine the outcomes of one job"),
];

type Object = Map<String, Value>;

pub(super) fn describe(api: &mut Api) {
    for (operation, summary) in OPERATIONS {
        let handler = move |State(app): State<App>, Query(parameters): Parameters, Upload(body): Upload| async move {
            answer(&app, options::request(operation, &parameters)?, body).await
        };
        let route = api.post(&format!("/api/{operation}"), operation.name(), summary, handler);
        let route = match operation {
            Operation::Generate => route.query::<DescribedRecipe>().checks_own_parameters().upload::<Object>(),
            Operation::Verify | Operation::Merge => route.options(&operation.options()).upload::<Object>(),
            _ => route.options(&operation.options()).upload::<Job>(),
        };
        match operation {
            Operation::Solve | Operation::Merge => route.answers::<Outcome>(200, "The outcome"),
            Operation::Hint => route.answers_either::<Hint, Object>(200, "The best moves, or their scores"),
            Operation::Read => route.answers::<Reading>(200, "The board"),
            Operation::Layout => route.answers::<Layout>(200, "The layout"),
            Operation::Proof => route.answers_file(200, "The proof file", &["text/plain"]),
            Operation::Picture => route.answers_file(200, "The picture", &["image/svg+xml", "image/png"]),
            _ => route.answers::<Object>(200, "What the command prints with --json"),
        };
    }
    api.get("/api/generate", "generateBoard", "Make one random board, by default without solving it", deal)
        .query::<DescribedRecipe>()
        .checks_own_parameters()
        .answers::<Board>(200, "The board")
        .refuses(413, "The board would be too large")
        .refuses(422, "No such board can be made");
}

async fn answer(app: &App, request: Request, body: Bytes) -> Result<Response, Problem> {
    let answer = carry_out(app, request, move |request, solver| {
        request.answer(&body, solver).map_err(|error| Problem::of_body(error, &body))
    });
    answer.await.map(|answer| ([(header::CONTENT_TYPE, answer.media_type)], answer.bytes).into_response())
}

/// A board to play has no quota, which would give its optimum away, unless a parameter needs it solved.
async fn deal(State(app): State<App>, Query(parameters): Parameters) -> Result<Json<Board>, Problem> {
    let mut request = options::request(Operation::Generate, &parameters)?;
    if !parameters.iter().any(|(name, _)| ["optimum", "difficulty", "spare", "no_quota"].contains(&name.as_str())) {
        request.set("no_quota", "true").map_err(Problem::internal)?;
    }
    if request.recipe().map_err(Problem::wrong_parameter)?.count != 1 {
        return Err(Problem::wrong_parameter("count: GET gives one board, and POST gives several"));
    }
    let mut levels = carry_out(&app, request, |request, solver| Ok(request.generate(solver)?)).await?;
    Ok(Json(levels.swap_remove(0).board))
}

/// Does `work` within the server's limits. Its search stops when the caller goes away.
async fn carry_out<T: Send + 'static>(
    app: &App,
    mut request: Request,
    work: impl FnOnce(Request, &Solver) -> Result<T, Problem> + Send + 'static,
) -> Result<T, Problem> {
    let (time, memory) = (app.limits.time, app.limits.memory_per_search());
    request.caps = Caps { time, memory, threads: 1, boards: MAX_BOARDS, cells: MAX_CELLS };
    let default_time = if request.operation == Operation::Hint { HINT_TIME.min(time) } else { time };
    let stop = StopOnDrop::default();
    let solver = Solver::new().time_limit(default_time).memory_limit(memory).stop_flag(stop.0.clone());
    let limit = if request.operation.searches() { &app.tools } else { &app.readers };
    let answer = app.draining.run_until_cancelled(limit.take(move || work(request, &solver))).await;
    answer.unwrap_or_else(|| Err(Problem::new(StatusCode::SERVICE_UNAVAILABLE, "the server is shutting down")))
}

//! A random board to play.

use axum::extract::State;
use floodq_common::Board;
use floodq_toolkit::Deal;

use super::app::App;
use super::error::Problem;
use super::json::Json;
use super::openapi::Api;
use super::query::Query;

pub(super) fn describe(api: &mut Api) {
    api.get("/api/generate", "generateBoard", "Make a random board, without solving it", generate)
        .query::<Deal>()
        .answers::<Board>(200, "The board")
        .refuses(422, "No such board can be made")
        .refuses(429, "Too much work is waiting");
}

async fn generate(State(app): State<App>, Query(deal): Query<Deal>) -> Result<Json<Board>, Problem> {
    app.advisers.take(move || deal.board().map_err(Problem::unplayable)).await.map(Json)
}

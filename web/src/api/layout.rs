//! How a board looks, for the page to draw it.

use axum::extract::State;
use floodq_common::Board;
use floodq_toolkit::Layout;
use schemars::JsonSchema;
use serde::Deserialize;

use super::app::App;
use super::error::Problem;
use super::json::Json;
use super::openapi::Api;
use super::query::Query;
use super::upload::Upload;

/// A board to draw. It need not be playable.
#[derive(Deserialize, JsonSchema)]
struct Drawing {
    board: Board,
}

#[derive(Deserialize, JsonSchema)]
struct LayoutQuery {
    /// Whether to give the `shape`, as by default. It is large, and boards of one size and lattice share it.
    shape: Option<bool>,
}

pub(super) fn describe(api: &mut Api) {
    api.post("/api/layout", "getLayout", "Get the outlines, neighbors and shades of a board's cells", layout)
        .query::<LayoutQuery>()
        .upload::<Drawing>()
        .answers::<Layout>(200, "The layout");
}

async fn layout(
    State(app): State<App>,
    Query(query): Query<LayoutQuery>,
    upload: Upload,
) -> Result<Json<Layout>, Problem> {
    let board = if upload.is_job() {
        let malformed = |error| Problem::malformed(format!("the board is malformed: {error}"));
        serde_json::from_slice::<Drawing>(&upload.body).map_err(malformed)?.board
    } else {
        upload.first(&app).await?.job.board
    };
    let lay_out = move || floodq_toolkit::layout(&board, query.shape.unwrap_or(true)).map_err(Problem::unplayable);
    app.readers.take(lay_out).await.map(Json)
}

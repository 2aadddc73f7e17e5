//! Reading a board without solving it.

use axum::extract::State;
use floodq_toolkit::Reading;

use super::app::App;
use super::error::Problem;
use super::json::Json;
use super::openapi::Api;
use super::upload::Upload;

pub(super) fn describe(api: &mut Api) {
    api.post("/api/read", "readBoard", "Read the board in a picture or a text, without solving it", read)
        .upload::<floodq_common::Job>()
        .answers::<Reading>(200, "The board");
}

async fn read(State(app): State<App>, upload: Upload) -> Result<Json<Reading>, Problem> {
    upload.reading(&app).await.map(Json)
}

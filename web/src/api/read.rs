//! Reading a board without solving it.

use axum::Json;
use axum::extract::State;
use floodq_common::{Board, Cell};
use floodq_vision::Crop;
use schemars::JsonSchema;
use serde::Serialize;

use super::openapi::Api;
use super::upload::Upload;
use super::{App, Problem};

/// A board as it was read.
#[derive(Serialize, JsonSchema)]
struct Reading {
    board: Board,
    /// From 0 to 1. Text is always 1.
    confidence: f32,
    /// The cells that may have been misread.
    doubtful: Vec<Cell>,
    /// Every doubt, for people.
    warnings: Vec<String>,
    /// Where the board lies, if it came from a picture.
    #[serde(skip_serializing_if = "Option::is_none")]
    area: Option<Area>,
}

/// A rectangle, in pixels from the top left of a picture.
#[derive(Serialize, JsonSchema)]
struct Area {
    x: u32,
    y: u32,
    width: u32,
    height: u32,
}

pub(super) fn describe(api: &mut Api) {
    api.post("/api/read", "readBoard", "Read the board in a picture or a text, without solving it", read)
        .upload::<floodq_common::Job>()
        .answers::<Reading>(200, "The board");
}

async fn read(State(app): State<App>, upload: Upload) -> Result<Json<Reading>, Problem> {
    let (job, picture) = upload.read(&app, 2).await?.into_first();
    let bounds = picture.as_ref().map(|picture| picture.geometry.bounds());
    Ok(Json(Reading {
        board: job.board,
        warnings: job.warnings,
        confidence: picture.as_ref().map_or(1.0, |picture| picture.confidence),
        doubtful: picture.map(|picture| picture.doubtful).unwrap_or_default(),
        area: bounds.map(|Crop { x, y, width, height }| Area { x, y, width, height }),
    }))
}

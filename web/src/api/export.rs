//! Outcomes as a file: the very rows and lines that `floodq solve --csv` and `--json` print.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use floodq_render::lines::{CSV_HEADER, csv_row, json_line};
use futures_util::{StreamExt, stream};
use schemars::JsonSchema;
use serde::Deserialize;

use super::app::App;
use super::error::Problem;
use super::filter::FilterQuery;
use super::openapi::Api;
use super::query::Query;
use crate::archive::{ArchiveError, Cursor, Listed, Sort};

/// Jobs are fetched this many at a time, so that a slow download holds no transaction open.
const JOBS_A_CHUNK: usize = 500;
const BYTES_A_CHUNK: u32 = 4 << 20;
const CSV: &str = "text/csv";
const JSON_LINES: &str = "application/jsonl";

#[derive(Deserialize, JsonSchema)]
struct ExportQuery {
    /// The kind of file: `csv` by default.
    format: Option<ExportFormat>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum ExportFormat {
    /// One row an outcome. No cell is taken for a formula by a spreadsheet.
    Csv,
    /// One JSON outcome a line.
    Jsonl,
}

pub(super) fn describe(api: &mut Api) {
    api.get(
        "/api/export",
        "exportOutcomes",
        "Download outcomes as CSV or JSON Lines, a batch in its own order",
        export,
    )
    .query::<ExportQuery>()
    .query::<FilterQuery>()
    .answers_text(200, "The outcomes. A job that has none yet is left out.", &[CSV, JSON_LINES])
    .refuses(404, "There is no such batch");
}

async fn export(
    State(app): State<App>,
    Query(query): Query<ExportQuery>,
    Query(filter): Query<FilterQuery>,
) -> Result<Response, Problem> {
    let format = query.format.unwrap_or(ExportFormat::Csv);
    let (first_line, media_type, extension) = match format {
        ExportFormat::Csv => (CSV_HEADER, CSV, "csv"),
        ExportFormat::Jsonl => ("", JSON_LINES, "jsonl"),
    };
    let headers = [
        (header::CONTENT_TYPE, format!("{media_type}; charset=utf-8")),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{}.{extension}\"", file_stem(filter.batch()))),
    ];
    let default_sort = match filter.batch() {
        Some(batch) => app.require_batch(batch).await.map(|()| Sort::Index)?,
        None => Sort::Received,
    };
    let filter = filter.into_filter(default_sort)?;
    let places = app.jobs.read(move |archive| archive.places(&filter, None, usize::MAX)).await?;
    let chunks = stream::iter(chunks(places)).then(move |chunk| {
        let jobs = Arc::clone(&app.jobs);
        async move { jobs.read(move |archive| Ok(write(&archive.entries(&chunk)?, format))).await }
    });
    let body = stream::iter([Ok::<_, ArchiveError>(first_line.into())]).chain(chunks);
    Ok((headers, Body::from_stream(body)).into_response())
}

/// Splits `places` so that the archive gives each part whole.
fn chunks(places: Vec<(Cursor, u32)>) -> impl Iterator<Item = Vec<(Cursor, u32)>> {
    let mut places = places.into_iter();
    std::iter::from_fn(move || {
        let (mut chunk, mut bytes) = (Vec::new(), 0);
        while chunk.len() < JOBS_A_CHUNK
            && bytes < BYTES_A_CHUNK
            && let Some(place) = places.next()
        {
            bytes += place.1;
            chunk.push(place);
        }
        (!chunk.is_empty()).then_some(chunk)
    })
}

fn write(jobs: &[Listed], format: ExportFormat) -> Vec<u8> {
    let (mut rows, mut lines) = (String::new(), Vec::new());
    for outcome in jobs.iter().filter_map(|job| job.entry.outcome()) {
        match format {
            ExportFormat::Csv => csv_row(&mut rows, outcome),
            ExportFormat::Jsonl => json_line(&mut lines, &**outcome),
        }
    }
    if format == ExportFormat::Csv { rows.into_bytes() } else { lines }
}

/// The batch's name, as far as it is safe in a header and in a file's name.
fn file_stem(batch: Option<&str>) -> String {
    let safe = |letter: char| if letter.is_ascii_alphanumeric() || letter == '-' { letter } else { '_' };
    batch.map_or("floodq".into(), |batch| format!("floodq-{}", batch.chars().take(60).map(safe).collect::<String>()))
}

//! Outcomes as a file: the very rows and lines that `floodq solve --csv` and `--json` print.

use axum::body::Body;
use axum::extract::State;
use axum::http::{StatusCode, header};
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
use super::replies;
use crate::archive::{Entry, Key, Sort};

const CSV: &str = "text/csv";
const JSON_LINES: &str = "application/jsonl";

#[derive(Deserialize, JsonSchema)]
struct ExportQuery {
    /// The kind of file: `csv` by default.
    format: Option<ExportFormat>,
    /// Exports what is left of a batch, some of whose outcomes are gone.
    #[serde(default)]
    partial: bool,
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
    .answers_file(200, "The outcomes. A job that has none yet is left out.", &[CSV, JSON_LINES])
    .refuses(404, "There is no such batch")
    .refuses(410, "Some outcomes of the batch are gone");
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
    if let Some(name) = filter.batch() {
        let batch = app.require_batch(name).await?;
        if batch.gone > 0 && !query.partial {
            let cause = format!("{} of the batch's {} outcomes have expired", batch.gone, batch.total);
            return Err(Problem::new(StatusCode::GONE, cause + ": give partial=true for the rest"));
        }
    }
    let default_sort = if filter.batch().is_some() { Sort::Index } else { Sort::Received };
    let filter = filter.into_filter(default_sort)?;
    let mut share = app.memory.share();
    let places = app.jobs.read(move |archive| archive.list(&filter, None, usize::MAX)).await?;
    share.grow_to(size_of_val(&places[..]))?;
    let keys: Vec<Key> = places.into_iter().map(|place| place.key).collect();
    let rows = replies::pieces(app, keys, move |out, _, entry| write(out, &entry, format));
    let body = stream::iter([Ok(first_line.into())]).chain(rows).inspect(move |_| {
        let _held_until_the_end = &share;
    });
    Ok((headers, Body::from_stream(body)).into_response())
}

fn write(out: &mut Vec<u8>, entry: &Entry, format: ExportFormat) {
    let Some(outcome) = entry.outcome() else { return };
    match format {
        ExportFormat::Jsonl => json_line(out, outcome),
        ExportFormat::Csv => {
            let mut row = String::with_capacity(256);
            csv_row(&mut row, outcome);
            out.extend_from_slice(row.as_bytes());
        }
    }
}

/// The batch's name, as far as it is safe in a header and in a file's name.
fn file_stem(batch: Option<&str>) -> String {
    let safe = |letter: char| if letter.is_ascii_alphanumeric() || letter == '-' { letter } else { '_' };
    batch.map_or("floodq".into(), |batch| format!("floodq-{}", batch.chars().take(60).map(safe).collect::<String>()))
}

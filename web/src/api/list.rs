//! Many jobs at once: listing them, and cancelling a batch.

use std::str::FromStr;

use axum::Json;
use axum::extract::State;
use floodq_common::Status;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::app::App;
use super::error::Problem;
use super::openapi::Api;
use super::query::{Parsed, Query};
use crate::archive::{Filter, Listed, PENDING};

const DEFAULT_PAGE: usize = 50;
const LARGEST_PAGE: usize = 1000;

#[derive(Deserialize, JsonSchema)]
struct ListQuery {
    /// Only jobs of this batch.
    batch: Option<String>,
    /// Only jobs with this status.
    #[schemars(extend("enum" = Vec::from_iter(statuses())))]
    status: Option<String>,
    /// Only jobs received at this time or later: a date in UTC, or an RFC 3339 time.
    #[schemars(example = &"2026-09-17")]
    since: Option<Parsed<Moment>>,
    /// Only jobs received before this time.
    #[schemars(example = &"2036-09-17T08:00:00Z")]
    until: Option<Parsed<Moment>>,
    /// The most jobs in the page: 50 by default.
    #[schemars(range(min = 1, max = LARGEST_PAGE))]
    limit: Option<usize>,
    /// The `next` of the page before.
    cursor: Option<Parsed<i64>>,
}

/// Jobs, newest first.
#[derive(Serialize, JsonSchema)]
struct Page {
    jobs: Vec<Listed>,
    /// The `cursor` of the next page. The last page has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct BatchQuery {
    /// The batch to cancel.
    batch: String,
}

/// What cancelling a batch did.
#[derive(Serialize, JsonSchema)]
struct Cancelled {
    /// How many of its jobs were still pending.
    cancelled: usize,
}

struct Moment(Timestamp);

impl FromStr for Moment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let in_utc = |_| Offset::UTC.to_timestamp(text.parse::<DateTime>()?);
        let advice = "write a date such as 2026-09-17, or a time such as 2026-09-17T08:00:00Z (and + as %2B)";
        text.parse().or_else(in_utc).map(Self).map_err(|_| advice)
    }
}

fn statuses() -> impl Iterator<Item = &'static str> {
    Status::ALL.iter().map(|status| status.name()).chain([PENDING])
}

pub(super) fn describe(api: &mut Api) {
    api.get("/api/jobs", "listJobs", "List jobs, newest first", list)
        .query::<ListQuery>()
        .allows_unknown_parameters()
        .answers::<Page>(200, "One page");
    api.delete("/api/jobs", "cancelBatch", "Cancel the pending jobs of a batch", cancel)
        .query::<BatchQuery>()
        .allows_unknown_parameters()
        .answers::<Cancelled>(200, "How many were cancelled");
}

async fn list(State(app): State<App>, Query(query): Query<ListQuery>) -> Result<Json<Page>, Problem> {
    let known = |given: String| {
        let unknown = || Problem::malformed(format!("a status is one of {}", Vec::from_iter(statuses()).join(", ")));
        statuses().find(|&status| status == given).ok_or_else(unknown)
    };
    let filter = Filter {
        batch: query.batch,
        status: query.status.map(known).transpose()?,
        since: query.since.map(|Parsed(Moment(time))| time),
        until: query.until.map(|Parsed(Moment(time))| time),
        cursor: query.cursor.map(|Parsed(cursor)| cursor),
        limit: query.limit.unwrap_or(DEFAULT_PAGE),
    };
    if !(1..=LARGEST_PAGE).contains(&filter.limit) {
        return Err(Problem::malformed(format!("the limit of a page is from 1 to {LARGEST_PAGE}")));
    }
    let (jobs, next) = app.jobs.list(filter).await?;
    Ok(Json(Page { jobs, next: next.map(|cursor| cursor.to_string()) }))
}

async fn cancel(State(app): State<App>, Query(query): Query<BatchQuery>) -> Result<Json<Cancelled>, Problem> {
    Ok(Json(Cancelled { cancelled: app.jobs.cancel_batch(query.batch).await? }))
}

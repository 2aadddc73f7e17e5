//! The parameters that choose jobs, and their order.

use std::str::FromStr;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use schemars::JsonSchema;
use serde::Deserialize;

use super::error::Problem;
use super::query::Parsed;
use crate::archive::{Filter, Sort, State};

const DEFAULT_PAGE: usize = 50;
const MAX_PAGE: usize = 1000;

#[derive(Deserialize, JsonSchema)]
pub(super) struct FilterQuery {
    /// Only jobs of this batch.
    batch: Option<String>,
    /// Only jobs with this status, or with one of several separated by commas.
    #[schemars(pattern(format!("^({0})(,({0}))*$", State::NAMES.join("|"))))]
    status: Option<String>,
    /// Only jobs whose id, batch or board's name holds each of these words, in any case.
    search: Option<String>,
    /// Only jobs received at this time or later: a date in UTC, or an RFC 3339 time.
    #[schemars(example = &"2026-09-17")]
    since: Option<Parsed<Moment>>,
    /// Only jobs received before this time.
    #[schemars(example = &"2036-09-17T08:00:00Z")]
    until: Option<Parsed<Moment>>,
    /// The order: `received`, `seconds` and `length` put the largest first, and `index` the smallest.
    sort: Option<Sort>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct PageQuery {
    /// The most entries in the page: 50 by default.
    #[schemars(range(min = 1, max = MAX_PAGE))]
    limit: Option<usize>,
    /// The `next` of the page before.
    cursor: Option<String>,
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

impl FilterQuery {
    pub fn batch(&self) -> Option<&str> {
        self.batch.as_deref()
    }

    pub fn into_filter(self, default_sort: Sort) -> Result<Filter, Problem> {
        let known = |given: &str| {
            let unknown = || Problem::malformed(format!("a status is one of {}", State::NAMES.join(", ")));
            State::named(given).ok_or_else(unknown)
        };
        Ok(Filter {
            batch: self.batch,
            states: self.status.iter().flat_map(|given| given.split(',')).map(known).collect::<Result<_, _>>()?,
            search: self.search,
            since: self.since.map(|Parsed(Moment(time))| time),
            until: self.until.map(|Parsed(Moment(time))| time),
            sort: self.sort.unwrap_or(default_sort),
        })
    }
}

impl PageQuery {
    pub fn limit(&self) -> Result<usize, Problem> {
        let limit = Some(self.limit.unwrap_or(DEFAULT_PAGE)).filter(|limit| (1..=MAX_PAGE).contains(limit));
        limit.ok_or_else(|| Problem::malformed(format!("the limit of a page is from 1 to {MAX_PAGE}")))
    }

    pub fn cursor<T: FromStr>(&self) -> Result<Option<T>, Problem> {
        let cursor = self.cursor.as_deref().map(str::parse).transpose();
        cursor.map_err(|_| Problem::wrong_parameter("cursor: give the `next` of the page before"))
    }
}

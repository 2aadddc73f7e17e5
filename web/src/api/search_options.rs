//! The parameters that say how to search.

use std::time::Duration;

use floodq_common::{Algorithm, Job};
use schemars::JsonSchema;
use serde::Deserialize;

use super::query::{Parsed, Time};

/// Each of these overrides the job's own.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub(super) struct SearchQuery {
    /// How to search.
    algorithm: Option<Algorithm>,
    /// How long each board may take: at most the server's limit, which is also the default.
    #[schemars(example = &"1s")]
    time_limit: Option<Parsed<Time>>,
}

impl SearchQuery {
    pub fn apply(self, mut job: Job, most_time: Duration) -> Job {
        job.algorithm = self.algorithm.or(job.algorithm);
        let asked = self.time_limit.map(|Parsed(Time(time))| time).or(job.time_limit_ms.map(Duration::from_millis));
        if asked > Some(most_time) {
            let limit = humantime::format_duration(most_time);
            let warning = format!("the time limit was cut to {limit}, the most that this server allows");
            // A job that is tried again may have it already.
            job.warnings.retain(|earlier| *earlier != warning);
            job.warnings.push(warning);
        }
        job.time_limit_ms = asked.unwrap_or(most_time).min(most_time).as_millis().try_into().ok();
        job
    }
}

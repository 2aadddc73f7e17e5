//! Sending batches, and looking after them.

mod batch;
mod cancel;
mod dead;
mod event;
mod feed;
mod handle;
mod history;
mod lost_jobs;
mod outbox;
mod outcome_table;
mod reorder;
mod results;
mod retry;
mod since;
mod status;
mod submission;
mod submit;
mod submit_options;
mod trouble;

pub use cancel::Cancelled;
pub use dead::{DeadAction, DeadJob};
pub use event::{Event, Notice};
pub use handle::Client;
pub use outcome_table::Order;
pub use results::{Results, ResultsOptions};
pub use since::Since;
pub use status::QueueStatus;
pub use submission::Submission;
pub use submit_options::SubmitOptions;

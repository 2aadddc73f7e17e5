//! Sends jobs to floodq's workers through RabbitMQ, and collects their outcomes.
//!
//! ```no_run
//! use floodq_client::{Client, Event, SubmitOptions};
//! use floodq_common::{Board, Job};
//!
//! # async fn example() -> Result<(), floodq_client::Error> {
//! let client = Client::new("amqp://127.0.0.1:5672")?;
//! let jobs = [Ok(Job::new(Board::new(["aab", "cab", "ccb"])))];
//! let options = SubmitOptions { pack: true, ..SubmitOptions::default() };
//! let mut submission = client.submit(jobs.into_iter(), options).await?;
//! while let Some(event) = submission.next().await? {
//!     match event {
//!         Event::Outcome(outcome) => println!("{:?} moves", outcome.length),
//!         Event::Notice(notice) => eprintln!("{notice}"),
//!     }
//! }
//! submission.finish().await;
//! # Ok(())
//! # }
//! ```
//!
//! Every method of [`Client`] must run within a tokio runtime. `docs/internals/queue.md` explains the design.

mod batch;
mod cancel;
mod catalog;
mod client;
mod dead;
mod error;
mod event;
mod feed;
mod key_set;
mod members;
mod pace;
mod record;
mod results;
mod retry;
mod scan;
mod sender;
mod since;
mod status;
mod store;
mod submission;
mod submit;
mod submit_options;
mod trouble;

pub use cancel::Cancelled;
pub use client::Client;
pub use dead::{DeadAction, DeadJob};
pub use error::Error;
pub use event::{Event, Notice};
pub use results::{Results, ResultsOptions};
pub use since::Since;
pub use status::{BATCH_SLOTS, BatchStatus, QueueStatus, watch_status};
pub use store::Order;
pub use submission::Submission;
pub use submit_options::SubmitOptions;

//! How many jobs of each batch have an outcome, whoever sent them, and how many boards wait in packs.
//!
//! Both are counted from the streams. One worker follows them and saves its count every few seconds, so that anyone
//! else need only read what came after. The saved count is only a shortcut: without one the streams are read in full.

mod batch;
mod counts;
mod election;
mod job_set;
mod pack_sizes;
mod reader;

pub use batch::BatchStatus;
pub use counts::{BATCH_SLOTS, Report};
pub use election::count_when_elected;
pub(crate) use job_set::JobSet;
pub(crate) use reader::{TallyReader, load};

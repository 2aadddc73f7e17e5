//! A job's life: archived, put in the backlog, solved here or by the workers, and announced to those who wait.

mod backlog;
mod broker_batches;
mod local;
mod remote;
mod results;
mod searches;
mod service;
mod start;
mod upkeep;
mod waiters;

pub(crate) use searches::StopOnDrop;
pub(crate) use service::Jobs;
pub(crate) use start::start;
pub(crate) use waiters::Ticket;

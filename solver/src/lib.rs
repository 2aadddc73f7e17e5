//! Proves the shortest solution of Color Flood, Flood-It and Kami boards.
//!
//! This library is `floodq-search` under the name of the worker program. Without default features it has no async
//! runtime or broker client.

pub use floodq_levels as levels;
pub use floodq_search::*;

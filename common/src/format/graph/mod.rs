//! Boards that are graphs.

pub(super) mod fields;

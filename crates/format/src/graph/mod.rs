//! Boards that are graphs, in the formats of other tools.

mod builder;
pub(super) mod dot;
pub(super) mod edge_list;

pub(super) use builder::Builder;

//! Boards that are graphs, in the formats of other tools.

mod builder;
pub(super) mod dot;
mod dot_tokens;
pub(super) mod edge_list;

pub(super) use builder::Builder;

pub(crate) const DIRECTED: &str =
    "the graph is directed, and a flood runs both ways along an edge: write it undirected";

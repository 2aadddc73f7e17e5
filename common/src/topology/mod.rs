//! Which cells touch, and what outline each has. The region graph, the referee and every drawing ask here.

mod cell;
mod contacts;
mod graph;
mod lattice;
mod layout;
mod outlines;
mod polygon;
#[cfg(test)]
mod tests;

pub use cell::Cell;
pub use contacts::Topology;
pub use graph::GraphError;
pub use lattice::Lattice;
pub use outlines::Outlines;

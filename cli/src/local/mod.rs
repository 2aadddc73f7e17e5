//! Solving on this machine.

pub mod interrupt;
mod solve;

pub use solve::Solve;

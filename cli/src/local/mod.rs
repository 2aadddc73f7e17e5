//! Solving on this machine.

pub mod interrupt;
mod proofs;
mod solve;

pub use solve::Solve;

//! Boards and solutions for people and programs to read: as pictures in SVG and PNG, in words, and as lines of JSON or CSV.
//!
//! This crate serves floodq's own programs, and has no stable Rust API.

pub mod chart;
pub mod duel;
#[cfg(feature = "png")]
mod file;
mod frame;
#[cfg(feature = "png")]
mod glyphs;
pub mod lines;
#[cfg(feature = "png")]
mod palette;
mod panel;
mod picture;
#[cfg(feature = "png")]
mod png;
pub mod quota;
pub mod rgb;
pub mod steps;
mod svg;
#[cfg(test)]
mod tests;
pub mod words;

pub use panel::board;
pub use picture::Picture;
pub use steps::solution;

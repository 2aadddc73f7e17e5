//! Boards and solutions for people and programs to read: as pictures in SVG and PNG, in words, and as lines of JSON or CSV.
//!
//! This crate serves floodq's own programs, and has no stable Rust API.
#![doc(hidden)]

pub mod chart;
#[cfg(feature = "png")]
mod file;
mod frame;
pub mod lines;
mod panel;
mod picture;
#[cfg(feature = "png")]
mod png;
pub mod quota;
pub mod rgb;
pub mod steps;
mod svg;
pub mod words;

pub use panel::board;
pub use picture::Picture;
pub use steps::{choices, solution};

//! From the pixels of each cell to the board's colors and their names.

pub mod cell_color;
mod cluster;
mod contacts;
mod glare;
pub mod lab;
mod light;
pub mod names;
mod patterns;
mod rare;
mod shading;
pub mod sorting;
pub mod thresholds;

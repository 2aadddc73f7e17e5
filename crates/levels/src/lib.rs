//! Making levels and rating them, on top of [`Solver`](floodq_search::Solver). `docs/guide/levels.md` explains both.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use floodq_levels::{Recipe, Style, generate, rate};
//! use floodq_search::{Puzzle, Solver};
//!
//! let recipe = Recipe { style: Style::Shapes, optimum: Some("6".parse()?), ..Recipe::default() };
//! let mut made = Vec::new();
//! generate(&Solver::new(), &recipe, |level| ControlFlow::Continue(made.push(level)))?;
//!
//! let rating = rate(&Solver::new(), &Puzzle::new(&made[0].board)?, 0)?;
//! assert!(rating.length == 6 && rating.solutions >= 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(test)]
#[path = "../../search/src/advice/brute_force.rs"]
mod brute_force;
mod canvas;
mod count;
mod draws;
mod error;
mod filler;
mod fingerprint;
mod games;
mod generate;
mod geometry;
mod level;
mod noise;
mod pack;
mod palette;
mod players;
mod random;
mod rate;
mod recipe;
mod seed;
mod shape;
mod shapes;
mod size;
mod span;
mod steer;
mod symmetry;
#[cfg(test)]
mod tests;
mod trial;

pub use error::{Flaw, GenerateError};
pub use generate::generate;
pub use level::Level;
pub use rate::{RateOptions, Rating, rate, rate_with};
pub use recipe::{Recipe, Style, Symmetry};
pub use seed::parse_seed;
pub use size::{Size, Sizes};
pub use span::{Span, SyntaxError};

//! Making levels and rating them, on top of [`Solver`](floodq_search::Solver). `docs/guide/levels.md` explains both.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use floodq_levels::{self as levels, Recipe, Style};
//! use floodq_search::{Puzzle, Solver};
//!
//! let mut recipe = Recipe::default();
//! (recipe.style, recipe.optimum) = (Style::Shapes, Some("6".parse()?));
//! let mut made = Vec::new();
//! levels::generate(&Solver::new(), &recipe, |level| ControlFlow::Continue(made.push(level)))?;
//!
//! let rating = levels::rate(&Solver::new(), &Puzzle::new(&made[0].board)?, 0)?;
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
mod fingerprint;
mod games;
mod generate;
mod geometry;
mod level;
mod noise;
mod players;
mod random;
mod rate;
mod recipe;
mod shape;
mod shapes;
mod span;
mod steer;
mod symmetry;
#[cfg(test)]
mod tests;
mod trial;

pub use error::{Flaw, GenerateError};
pub use generate::generate;
pub use level::Level;
pub use rate::{Rating, rate};
pub use recipe::{Recipe, Size, Style, Symmetry};
pub use span::{Span, SyntaxError};

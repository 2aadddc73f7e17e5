//! The native part of the Python package. `python/floodq/_native.pyi` gives its types.

mod advice;
mod board;
mod client;
mod files;
mod game;
mod interrupt;
mod json;
mod levels;
mod moves;
mod options;
mod outcome;
mod solve;
mod source;
mod stream;
mod values;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        advice::{hint, hint_many, review},
        board::Board,
        client::Client,
        files::{picture, proof, verify},
        game::Game,
        levels::{check, compare, generate, rate},
        moves::Move,
        outcome::Outcome,
        solve::{read, read_many, solve, solve_many},
        stream::Outcomes,
    };

    #[pymodule_export]
    #[allow(non_upper_case_globals, reason = "Python gives the name")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}

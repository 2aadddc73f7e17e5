//! A program written against release 0.1.0. If it stops compiling, so do users' programs: mend the library, not this.
//!
//! The modules name every documented item once, a line each, and need only compile.

#![allow(dead_code, unused_imports, clippy::all, reason = "the modules exist to be type-checked")]

/// Compiles only if the type has the traits.
macro_rules! implements {
    ($type:ty: $($traits:tt)+) => {
        const _: fn() = || {
            fn check<T: $($traits)+>() {}
            check::<$type>();
        };
    };
}

#[rustfmt::skip]
mod browser;
#[rustfmt::skip]
mod format;
#[rustfmt::skip]
mod message;
mod paths;
#[rustfmt::skip]
mod puzzle;
#[rustfmt::skip]
mod solver;
#[rustfmt::skip]
mod vision;

use floodq_scraper::vision::{Hints, read};
use floodq_solver::{Puzzle, Solver, advice};

#[test]
fn release_program_reads_solves_and_reviews_a_picture() {
    let reading = read(include_bytes!("../board.png"), &Hints::default()).unwrap();
    let puzzle = Puzzle::new(&reading.board).unwrap();
    let solution = Solver::new().solve(&puzzle).unwrap();
    assert!(solution.is_optimal());
    assert_eq!(solution.moves.len(), 17);
    assert!(floodq_common::Game::after(&puzzle, &solution.moves).unwrap().is_won());
    assert_eq!(advice::hint(&Solver::new(), &puzzle, &solution.moves[..1]).unwrap().length, 16);
    assert!(advice::review(&Solver::new(), &puzzle, &solution.moves).unwrap().won);
}

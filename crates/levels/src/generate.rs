//! Makes the levels of a recipe.

use std::collections::HashSet;
use std::ops::ControlFlow;

use floodq_common::colors::shades;
use floodq_common::puzzle::RegionGraph;
use floodq_common::{Algorithm, Lattice, Puzzle, Swatch};
use rayon::prelude::*;

use super::canvas::Canvas;
use super::draws;
use super::error::{Flaw, GenerateError, Misses};
use super::fingerprint::fingerprint;
use super::level::Level;
use super::recipe::{Recipe, Style, Symmetry};
use super::steer::Steering;
use floodq_search::Solver;

/// After this many repeats in a row, a level pack has nearly all the levels that its recipe allows.
const MOST_REPEATS: u64 = 200;

/// Makes the levels of `recipe`, and hands each to `deliver` until that breaks.
///
/// The solver gives the threads, the stop flag and the limits. Its time limit is for each level. If there is an error,
/// the levels made until then have been delivered.
pub fn generate(
    solver: &Solver,
    recipe: &Recipe,
    mut deliver: impl FnMut(Level) -> ControlFlow<()> + Send,
) -> Result<(), GenerateError> {
    let (solver, canvas) = (&solver.clone().algorithm(Algorithm::Optimal), &Canvas::new(recipe)?);
    let mut deliver = |mut level: Level, number: u64| {
        level.board.name = Some(format!("seed {}, board {number}", recipe.seed));
        deliver(level)?;
        if number < recipe.count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    if recipe.pack {
        let mut levels = Vec::new();
        let result = make_pack(solver, recipe, canvas, &mut levels);
        levels.sort_by_key(|level| (level.difficulty.map(f64::to_bits), level.length));
        _ = levels.into_iter().zip(1..).try_for_each(|(level, number)| deliver(level, number));
        return result;
    }

    let mut made = 0;
    if can_be_drawn(recipe) {
        let misses = draws::draw(solver, recipe, canvas, |level| {
            made += 1;
            deliver(level, made)
        })?;
        match misses {
            None => return Ok(()),
            Some(misses) if recipe.optimum.is_none() => return Err(misses.give_up(recipe, made)),
            Some(_) => {}
        }
    }
    let steering = Steering::new(recipe, canvas)?;
    loop {
        for level in next_levels(solver, &steering, made, recipe.count - made) {
            let level = level?.map_err(|misses| misses.give_up(recipe, made))?;
            made += 1;
            if deliver(level, made).is_break() {
                return Ok(());
            }
        }
    }
}

/// Whether whole boards are drawn first, and steered only if none of those fits.
fn can_be_drawn(recipe: &Recipe) -> bool {
    let is_plain = recipe.style == Style::Noise && recipe.symmetry.is_none_or(|symmetry| symmetry == Symmetry::None);
    is_plain && recipe.lattice != Some(Lattice::Graph) && recipe.regions.is_none() && recipe.difficulty.is_none()
}

type Attempt = Result<Result<Level, Misses>, GenerateError>;

/// At most `wanted` levels from the number `first` on, one for each thread.
fn next_levels(solver: &Solver, steering: &Steering, first: u64, wanted: u64) -> Vec<Attempt> {
    let Some(pool) = solver.pool().filter(|_| wanted > 1) else { return vec![steering.level(solver, first)] };
    let count = wanted.min(pool.current_num_threads() as u64);
    let solver = solver.clone().threads(1).memory_limit(solver.limits().1 / count);
    pool.install(|| (first..first + count).into_par_iter().map(|number| steering.level(&solver, number)).collect())
}

fn make_pack(solver: &Solver, recipe: &Recipe, canvas: &Canvas, levels: &mut Vec<Level>) -> Result<(), GenerateError> {
    let steering = Steering::new(recipe, canvas)?;
    let (mut seen, mut repeats, mut number) = (HashSet::new(), Misses::default(), 0);
    while (levels.len() as u64) < recipe.count {
        for level in next_levels(solver, &steering, number, recipe.count - levels.len() as u64) {
            number += 1;
            let mut level = level?.map_err(|misses| misses.give_up(recipe, levels.len() as u64))?;
            let puzzle = Puzzle::new(&level.board).map_err(|error| GenerateError::Solver(error.to_string()))?;
            // An id has 12 digits, and those alone must differ.
            let id = format!("{:012x}", fingerprint(&RegionGraph::new(&puzzle)) >> 16);
            if !seen.insert(id.clone()) {
                repeats.add(Flaw::Repeated);
                if repeats.total() >= MOST_REPEATS.min(recipe.tries) {
                    return Err(repeats.give_up(recipe, levels.len() as u64));
                }
                continue;
            }
            for (&color, shade) in puzzle.colors().iter().zip(shades(&puzzle)) {
                level.board.palette.entry(color).or_insert_with(|| Swatch::new(None, Some(shade)));
            }
            (level.id, repeats) = (Some(id), Misses::default());
            levels.push(level);
        }
    }
    Ok(())
}

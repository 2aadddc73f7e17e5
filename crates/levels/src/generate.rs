//! Makes the levels of a recipe.

use std::ops::ControlFlow;

use floodq_common::{Algorithm, Lattice};
use floodq_search::Solver;

use crate::canvas::Canvas;
use crate::draws;
use crate::error::GenerateError;
use crate::level::Level;
use crate::pack::Pack;
use crate::recipe::{Recipe, Style, Symmetry};
use crate::steer::{Order, make_levels};

/// Makes the levels of `recipe`, and hands each to `deliver` until that breaks.
///
/// The solver gives the threads, the stop flag and the limits. Its time limit is for each level. If there is an error,
/// the levels made until then have been delivered.
pub fn generate(
    solver: &Solver,
    recipe: &Recipe,
    mut deliver: impl FnMut(Level) -> ControlFlow<()> + Send,
) -> Result<(), GenerateError> {
    let solver = &solver.clone().algorithm(Algorithm::Optimal);
    let canvas = &Canvas::new(recipe, 0)?;
    let last = Canvas::new(recipe, recipe.count - 1)?;
    let mut deliver = |mut level: Level, number: u64| {
        level.board.name = Some(format!("seed {}, board {number}", recipe.seed));
        deliver(level)?;
        if number < recipe.count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    if recipe.pack {
        let mut pack = Pack::new(recipe);
        let result = pack.fill(solver);
        _ = pack.into_levels().zip(1..).try_for_each(|(level, number)| deliver(level, number));
        return result;
    }

    let mut made = 0;
    if can_be_drawn(recipe) && canvas.size == last.size && canvas.colors == last.colors {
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
    let orders = (made..recipe.count).map(|place| Order::new(recipe, place));
    make_levels(solver, recipe, orders, |order, level| {
        Ok(deliver(level.map_err(|misses| misses.give_up(recipe, order.place))?, order.place + 1))
    })
}

/// Whether whole boards are drawn first, and steered only if none of those fits.
fn can_be_drawn(recipe: &Recipe) -> bool {
    let is_plain = recipe.style == Style::Noise && recipe.symmetry.is_none_or(|symmetry| symmetry == Symmetry::None);
    let is_steered = recipe.regions.is_some() || recipe.difficulty.is_some();
    is_plain && !is_steered && recipe.lattice != Some(Lattice::Graph) && !recipe.is_for_two()
}

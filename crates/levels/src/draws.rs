//! Noise by drawing whole boards, and keeping those that fit. A seed must give the same boards in every release.

use std::ops::ControlFlow;

use floodq_common::puzzle::RandomBoards;
use floodq_common::{Algorithm, Board, Job, Outcome, Puzzle, Start, Status};
use web_time::Instant;

use crate::canvas::Canvas;
use crate::error::{Flaw, GenerateError, Misses};
use crate::level::Level;
use crate::recipe::Recipe;
use floodq_search::Solver;

/// Hands fit boards to `deliver` until it breaks. Gives the misses instead if the tries or the time run out.
pub(crate) fn draw(
    solver: &Solver,
    recipe: &Recipe,
    canvas: &Canvas,
    mut deliver: impl FnMut(Level) -> ControlFlow<()> + Send,
) -> Result<Option<Misses>, GenerateError> {
    let boards = RandomBoards::new(canvas.size.rows, canvas.size.cols, canvas.colors.len(), recipe.seed);
    let boards = boards.map_err(|error| GenerateError::setting("size", error))?;
    let mut boards = boards.blanks(recipe.blanks).map(|board| canvas.board_of_rows(board.rows));

    let (mut misses, mut last_fit, (time_limit, _)) = (Misses::default(), Instant::now(), solver.limits());
    let mut take = |drawn: Result<Level, Flaw>| match drawn {
        _ if solver.is_stopped() => ControlFlow::Break(Err(GenerateError::Stopped)),
        Ok(level) => {
            misses = Misses::default();
            last_fit = Instant::now();
            deliver(level).map_break(|()| Ok(None))
        }
        Err(flaw) => {
            misses.add(flaw);
            match misses.total() >= recipe.tries || last_fit.elapsed() > time_limit {
                true => ControlFlow::Break(Ok(Some(std::mem::take(&mut misses)))),
                false => ControlFlow::Continue(()),
            }
        }
    };
    if recipe.no_quota {
        let check =
            |board| if Puzzle::new(&board).is_ok() { Ok(Level::unsolved(board)) } else { Err(Flaw::Unplayable) };
        return boards.try_for_each(|board| take(check(board))).break_value().unwrap_or(Ok(None));
    }

    // Where every playable board will do, drawing no more than needed leaves the threads free to help each other.
    let mut needed = recipe.optimum.map_or(recipe.count, |_| u64::MAX);
    let boards = boards.take_while(|board| {
        let is_needed = needed > 0;
        needed = needed.saturating_sub(Puzzle::new(board).is_ok().into());
        is_needed
    });
    let (stop, mut result) = (solver.child_stop_flag(), Err(GenerateError::Stopped));
    solver.clone().stop_flag(stop.clone()).run_all(boards.map(|board| job_unless_unfit(recipe, board)), |outcome| {
        let flow = match outcome.status {
            Status::Failed => ControlFlow::Break(Err(GenerateError::Solver(outcome.error.unwrap_or_default()))),
            _ => take(judge(recipe, outcome)),
        };
        flow.map_break(|ending| {
            result = ending;
            stop.stop();
        })
    });
    result
}

/// Spares a board its proof when quick bounds already show that it misses the optimum.
fn job_unless_unfit(recipe: &Recipe, board: Board) -> Result<Job, Box<Outcome>> {
    let Some(optimum) = recipe.optimum else { return Ok(Job::new(board)) };
    let quick = Solver::new().algorithm(Algorithm::Greedy).run(Job::new(board.clone()));
    let may_fit = quick.length >= Some(optimum.min) && !quick.lower_bound.is_some_and(|bound| optimum.is_below(bound));
    if may_fit { Ok(Job::new(board)) } else { Err(Box::new(quick)) }
}

fn judge(recipe: &Recipe, outcome: Outcome) -> Result<Level, Flaw> {
    let (Some(mut board), Some(moves), Some(lower_bound)) = (outcome.board, outcome.moves, outcome.lower_bound) else {
        return Err(Flaw::Unplayable);
    };
    // An outcome names the start that proved best, and the level must leave that choice to the player.
    if recipe.start == Some(Start::Best) && board.start.is_some() {
        board.set_start(Start::Best);
    }
    match recipe.optimum {
        Some(optimum) if optimum.is_below(lower_bound) => Err(Flaw::TooLong),
        Some(optimum) if moves.len() < optimum.min => Err(Flaw::TooShort),
        Some(_) if moves.len() > lower_bound => Err(Flaw::Unproven),
        _ => Ok(Level::solved(board, moves, lower_bound, recipe.spare)),
    }
}

//! `floodq solve --proof`: each answer with a file that proves its lower bound.

use std::fs::File;
use std::path::Path;

use anyhow::Context;
use floodq_common::{Job, Outcome, Puzzle, Rules};
use floodq_search::Solver;

/// Solves `job` and writes its proof to `path`. The answer is still wanted if there is no proof, so it comes either way.
pub fn solve_and_write(solver: &Solver, job: Job, path: &Path) -> (Outcome, anyhow::Result<()>) {
    let Ok(puzzle) = Puzzle::new(&job.board) else { return (solver.run(job), Ok(())) };
    if puzzle.rules() == Rules::Free {
        let refusal = anyhow::anyhow!("there is no proof file under free rules, so {} was not written", path.display());
        return (solver.run(job), Err(refusal));
    }
    let (outcome, sets) = solver.run_with_proof(job);
    let Some((moves, lower_bound)) = outcome.moves.as_ref().zip(outcome.lower_bound) else { return (outcome, Ok(())) };
    let written = File::create(path).and_then(|file| floodq_proof::write(file, &puzzle, moves, lower_bound, &sets));
    (outcome, written.with_context(|| format!("cannot write the proof to {}", path.display())))
}

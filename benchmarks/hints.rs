//! What all the best moves of a position cost on one thread: `cargo bench -p floodq-search --bench hints`.

use std::time::Instant;

use floodq_common::Rules;
use floodq_common::puzzle::RandomBoards;
use floodq_search::advice::{self, Detail, Notebook};
use floodq_search::{Puzzle, Solver};

const SEED: u64 = 2027;

fn puzzles(side: usize, rules: Rules, count: usize) -> Vec<Puzzle> {
    let boards = RandomBoards::new(side, side, 6, SEED).expect("the size is legal").rules(rules);
    boards.take(count).map(|board| Puzzle::new(&board).expect("a random board can be played")).collect()
}

/// The positions a second of whole games of best moves.
fn along_games(solver: &Solver, puzzles: &[Puzzle], keeps_notes: bool) -> Result<f64, advice::AdviceError> {
    let (began, mut positions) = (Instant::now(), 0);
    for puzzle in puzzles {
        let (mut notebook, mut played) = (Notebook::default(), Vec::new());
        while let Some(best) = notebook.hint(solver, puzzle, &played, Detail::Best)?.moves.first() {
            played.push(best.step);
            notebook = if keeps_notes { notebook } else { Notebook::default() };
        }
        positions += played.len();
    }
    Ok(positions as f64 / began.elapsed().as_secs_f64())
}

fn main() -> Result<(), advice::AdviceError> {
    let solver = Solver::new().threads(1);
    for (side, count) in [(14, 1000), (24, 20)] {
        let games = puzzles(side, Rules::Fixed, count);
        let (kept, afresh) = (along_games(&solver, &games, true)?, along_games(&solver, &games, false)?);
        println!("Games of {side}x{side}: {kept:.0} positions a second with a notebook, and {afresh:.0} without");
    }
    let free = puzzles(10, Rules::Free, 10);
    for detail in [Detail::One, Detail::Best] {
        let (began, mut moves) = (Instant::now(), 0);
        for puzzle in &free {
            moves += Notebook::default().hint(&solver, puzzle, &[], detail)?.moves.len();
        }
        let each = began.elapsed() / free.len() as u32;
        println!("Free rules, 10x10: {each:.1?} a board for {:.1} best moves", moves as f64 / free.len() as f64);
    }
    Ok(())
}

//! Doubts about a playable board whose settings look like a slip, whatever it was read from.

use std::time::Duration;

use floodq_common::{Board, Cure, Doubt, Lattice, Puzzle, Rules};
use floodq_search::Solver;

/// The time for each of the two searches that tell which game a level is from. Levels of this kind take microseconds.
const RULES_TIME: Duration = Duration::from_millis(250);

/// The rules allow a target that no cell has. It costs a move, so it counts as meant only if the palette gives its shade.
pub(crate) fn absent_target(board: &Board) -> Option<Doubt> {
    let target = board.target.filter(|&target| !board.rows.iter().any(|row| row.contains(target)))?;
    let message = format!("the target \"{}\" is not on the board, so it counts as a new color", board.label(target));
    Some(
        match board.palette.get(&target).is_some_and(|swatch| swatch.rgb.is_some()) || !is_near_a_color(board, target) {
            true => Doubt::note("absent_target", message),
            false => Doubt::blocking("absent_target", message)
                .with_cures("for one of the board's colors, give", [Cure::ask("target")]),
        },
    )
}

/// Whether the target may be another way to write one of the board's colors.
fn is_near_a_color(board: &Board, target: char) -> bool {
    let wanted = board.label(target).to_lowercase();
    let is_number = |label: &str| label.parse::<u32>().is_ok();
    let is_shade = wanted.starts_with('#') || wanted.contains('(');
    let Ok(puzzle) = Puzzle::new(board) else { return false };
    let labels =
        puzzle.colors().iter().filter(|&&color| color != target).map(|&color| board.label(color).to_lowercase());
    is_shade
        || labels.into_iter().any(|label| {
            let is_initial = label.starts_with(&wanted) || wanted.starts_with(&label);
            let is_misspelled = wanted.len() > 3 && strsim::damerau_levenshtein(&label, &wanted) <= 2;
            // A number among names may be a place in the palette.
            label == wanted
                || is_number(&label) != is_number(&wanted)
                || !is_number(&label) && (is_initial || is_misspelled)
        })
}

/// Games with a target and a move limit mostly have free rules. If only those can meet the limit, they were meant.
pub(crate) fn unstated_free_rules(board: &Board) -> Option<Doubt> {
    let is_unstated = board.rules.is_none() && board.start.is_none() && board.lattice != Some(Lattice::Triangles);
    let quota = board.quota.filter(|_| is_unstated && board.target.is_some())? as usize;
    let solve = |rules| {
        let puzzle = Puzzle::new(&Board { rules: Some(rules), ..board.clone() }).ok()?;
        Solver::new().time_limit(RULES_TIME).solve(&puzzle).ok()
    };
    if solve(Rules::Fixed)?.lower_bound <= quota || solve(Rules::Free)?.lower_bound > quota {
        return None;
    }
    let message =
        format!("the level names no rules, and fixed rules miss its limit of {quota}, which free rules may meet");
    Some(
        Doubt::blocking("unstated_rules", message)
            .with_cures("if a move may recolor any region, give", [Cure::set("rules", "free")]),
    )
}

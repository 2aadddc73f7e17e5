//! Advice against a brute force, and within its limits.

use floodq_common::puzzle::{RandomBoards, RegionGraph};
use floodq_common::{Board, Cell, Move, Puzzle, Rules, Swatch};

use super::brute_force::{BruteForce, puzzles};
use super::candidates::Candidates;
use super::searches::SEARCHES;
use super::*;
use crate::{Solver, StopFlag};

fn small_puzzles() -> impl Iterator<Item = Puzzle> {
    let free = puzzles(Rules::Free, &[(3, 3, 3, 0.15), (2, 4, 4, 0.2)], 10);
    puzzles(Rules::Fixed, &[(5, 4, 4, 0.05), (2, 2, 2, 0.0)], 15).into_iter().chain(free)
}

#[test]
fn hints_and_reviews_agree_with_brute_force_all_through_random_games() {
    let (mut random, solvers) = (fastrand::Rng::with_seed(3), [Solver::new(), Solver::new().threads(2)]);
    for (puzzle, solver) in small_puzzles().zip(solvers.iter().cycle()) {
        let mut brute = BruteForce::new(&puzzle);
        let (mut state, mut played, mut history) = (brute.first_state(), Vec::new(), Vec::new());
        for _ in 0..4 {
            let (optimum, moves) = (brute.optimum(&state), brute.moves(&state));
            let best = brute.best_moves(&state);
            let hint = hint(solver, &puzzle, &played).unwrap();
            assert_eq!(
                (hint.length, hint.lower_bound, hint.undecided),
                (optimum, optimum, 0),
                "{played:?} on {puzzle:?}"
            );
            assert_eq!(hint.moves.len(), best.len(), "{played:?} on {puzzle:?}");
            assert!(
                best.iter().all(|&step| hint.moves.iter().any(|found| found.step == step)),
                "{played:?} on {puzzle:?}"
            );

            if played.len() == 1 && optimum > 0 {
                let costs = Notebook::default().hint(solver, &puzzle, &played, Detail::Costs).unwrap().costs;
                assert_eq!(costs.len(), moves.len(), "{played:?} on {puzzle:?}");
                for MoveCost { step, cost } in costs {
                    assert_eq!(optimum + cost, 1 + brute.optimum(&brute.after(&state, step)), "{step:?} on {puzzle:?}");
                }
                let one = Notebook::default().hint(solver, &puzzle, &played, Detail::One).unwrap().moves;
                assert!(one.len() == 1 && best.contains(&one[0].step));
            }

            let Some(step) = random.choice(moves) else { break };
            state = brute.after(&state, step);
            played.push(step);
            history.push((optimum, brute.optimum(&state), best));
        }

        let review = review(solver, &puzzle, &played).unwrap();
        assert_eq!((review.length, review.finish.len()), (brute.optimum(&brute.first_state()), brute.optimum(&state)));
        assert_eq!((review.won, review.moves.len()), (brute.optimum(&state) == 0, played.len()));
        for (judgment, (before, after, best)) in review.moves.iter().zip(history) {
            assert_eq!((judgment.remaining, judgment.lost), (Some(after), Some(after + 1 - before)));
            let better_is_best = judgment.better.map(|better| best.contains(&better.step));
            assert_eq!(better_is_best, (after >= before && before > 0).then_some(true));
        }
    }
}

#[test]
fn a_notebook_changes_no_hint_whatever_positions_it_is_shown() {
    let (mut random, solver, mut notebook) = (fastrand::Rng::with_seed(5), Solver::new(), Notebook::default());
    for puzzle in puzzles(Rules::Fixed, &[(12, 12, 6, 0.0), (4, 4, 3, 0.1), (2, 2, 2, 0.0)], 5) {
        let mut played: Vec<Move> = Vec::new();
        for _ in 0..30 {
            // As it would come from a file: the colors are numbered anew, and those that are gone are unknown.
            let now = Puzzle::new(&position(&puzzle, &played).unwrap().to_board()).unwrap();
            let fresh = Notebook::default().hint(&solver, &now, &[], Detail::Costs).unwrap();
            assert_eq!(notebook.hint(&solver, &now, &[], Detail::Costs).unwrap(), fresh, "{played:?} on {puzzle:?}");
            match random.usize(..10) {
                0 => drop(played.pop()),
                1 => {}
                2..6 => played.extend(random.choice(&fresh.costs).map(|legal| legal.step)),
                _ => played.extend(random.choice(&fresh.moves).map(|best| best.step)),
            }
        }
    }
}

#[test]
fn a_notebook_tells_the_same_cells_apart_by_their_target_start_and_lattice() {
    let plain = Board::new(["abab", "baba", "abcb"]);
    let boards = [
        Board { target: Some('z'), ..plain.clone() },
        Board { start: Some(Cell::new(1, 2).into()), ..plain.clone() },
        Board { lattice: Some(floodq_common::Lattice::Hexagons), ..plain.clone() },
        Board { rules: Some(Rules::Free), ..plain.clone() },
    ];
    let (solver, mut notebook) = (Solver::new(), Notebook::default());
    for puzzle in boards.iter().flat_map(|board| [&plain, board]).map(|board| Puzzle::new(board).unwrap()) {
        assert_eq!(notebook.hint(&solver, &puzzle, &[], Detail::Best), hint(&solver, &puzzle, &[]));
    }
}

#[test]
fn moves_that_join_nothing_get_no_search_where_no_joining_move_is_best() {
    let mut spared = 0;
    for puzzle in puzzles(Rules::Free, &[(5, 5, 5, 0.05)], 3) {
        let (solver, graph) = (Solver::new(), RegionGraph::new(&puzzle));
        let optimum = |played: &[Move]| solver.solve(&position(&puzzle, played).unwrap()).unwrap().moves.len();
        let (mut candidates, length) = (Candidates::new(&puzzle, &graph), optimum(&[]));
        let mut legal = candidates.batch(&mut 0, usize::MAX);
        SEARCHES.set(0);
        let mut searches = Searches::new(&solver, &puzzle, &graph);
        let mut best = searches.keeping_optimum(&[], &mut candidates, length, std::time::Duration::MAX).unwrap();
        spared += legal.len() - SEARCHES.get();
        legal.retain(|&step| optimum(&[step]) < length);
        for moves in [&mut best, &mut legal] {
            moves.sort_by_key(|step| (step.cell(), step.color));
        }
        assert_eq!((best, candidates.count()), (legal, 0), "{puzzle:?}");
    }
    assert!(spared > 100, "{spared}");
}

fn reasons(rules: Rules, rows: &[&str]) -> Vec<String> {
    let mut board = Board::new(rows.iter().copied());
    board.rules = Some(rules);
    board.palette.insert('c', Swatch::new(Some("cyan".into()), None));
    let hint = hint(&Solver::new(), &Puzzle::new(&board).unwrap(), &[]).unwrap();
    let reason = |found: &Suggestion| found.reason.map(|reason| reason.describe(&board)).unwrap_or_default();
    hint.moves.iter().map(|found| format!("{}:{} {}", found.step.cell(), found.step.color, reason(found))).collect()
}

#[test]
fn the_pinwheel_has_two_first_moves_both_on_the_center() {
    let found = reasons(Rules::Free, &["aab", "bcb", "baa"]);
    assert_eq!(found, ["1,1:a removes the last cyan", "1,1:b removes the last cyan"]);
}

#[test]
fn a_reason_is_given_only_where_its_rule_holds() {
    assert_eq!(reasons(Rules::Fixed, &["acb"]), ["0,0:c removes the last cyan"]);
    assert_eq!(reasons(Rules::Fixed, &["acbc"]), ["0,0:c "]);
    assert_eq!(reasons(Rules::Free, &["cac"]), ["0,1:c wins"]);
    assert!(reasons(Rules::Free, &["acaca"]).contains(&"0,2:c joins all the cyan".into()));
}

#[test]
fn an_illegal_move_is_named() {
    let puzzle = Puzzle::new(&Board::new(["abc"])).unwrap();
    let moves = [Move::new(Cell::new(0, 0), 'b'), Move::new(Cell::new(0, 2), 'a')];
    let error = review(&Solver::new(), &puzzle, &moves).unwrap_err();
    assert_eq!(error.to_string(), "move 2 cannot be played: the cell at 0,2 is not in the start's region");
}

#[test]
fn without_time_nothing_is_called_proven() {
    let puzzle = Puzzle::new(&RandomBoards::new(40, 40, 6, 1).unwrap().next().unwrap()).unwrap();
    let stop = StopFlag::new();
    stop.stop();
    let solver = Solver::new().stop_flag(stop);
    let hint = hint(&solver, &puzzle, &[]).unwrap();
    assert!(!hint.is_optimal() && hint.moves.len() == 1);

    let review = review(&solver, &puzzle, &solver.solve(&puzzle).unwrap().moves).unwrap();
    assert!(review.won && review.lower_bound < review.length);
    assert!(review.moves.iter().all(|judgment| judgment.lost.is_none()));
}

#[test]
fn a_reason_respects_the_target() {
    let mut board = Board::new(["ab"]);
    board.target = Some('a');
    let hint = hint(&Solver::new(), &Puzzle::new(&board).unwrap(), &[]).unwrap();
    assert_eq!((hint.length, hint.moves[0].reason), (2, Some(Reason::RemovesColor('b'))));
}

#[test]
fn millions_of_candidates_are_counted_and_never_listed_at_once() {
    let board = RandomBoards::new(200, 200, 64, 1).unwrap().rules(Rules::Free).next().unwrap();
    let puzzle = Puzzle::new(&board).unwrap();
    let graph = RegionGraph::new(&puzzle);
    let mut next_region = 0;
    assert_eq!(Candidates::new(&puzzle, &graph).batch(&mut next_region, 100).len(), 2 * 63);
    assert_eq!(next_region, 2);

    let hint = hint(&Solver::new().time_limit(std::time::Duration::ZERO), &puzzle, &[]).unwrap();
    assert_eq!(hint.undecided, graph.region_count() * 63 - 1);
}

/// Boards of `side` by `side` cells whose games are long, or whose regions or pieces are many.
fn awkward_boards(side: usize) -> [Board; 5] {
    let board = |cell: &dyn Fn(usize, usize) -> Option<usize>| {
        let symbol = |color: usize| char::from(b'a' + color as u8);
        Board::new((0..side).map(|row| String::from_iter((0..side).map(|col| cell(row, col).map_or('.', symbol)))))
    };
    let corridor = |row: usize, col: usize| match row % 4 {
        0 | 2 => Some(col % 3),
        turn => (col == if turn == 1 { side - 1 } else { 0 }).then_some(3),
    };
    // Square rings, each joined to the next by one cell.
    let spiral = |row: usize, col: usize| {
        let ring = row.min(col).min(side - 1 - row).min(side - 1 - col);
        (ring.is_multiple_of(2) || (col == ring + 1 && row == ring)).then_some((row + col) % 5)
    };
    let comb = |row: usize, col: usize| (row == 0 || col.is_multiple_of(2)).then_some((row + col) % 3);
    let checkerboard = |row: usize, col: usize| Some((row + col) % 2);
    let pieces = |row: usize, col: usize| (row + col).is_multiple_of(2).then_some((row + 3 * col) % 13);
    [board(&corridor), board(&spiral), board(&comb), board(&checkerboard), board(&pieces)]
}

#[test]
fn no_search_begins_after_the_time_is_up() {
    let late = Solver::new().time_limit(std::time::Duration::ZERO);
    for (mut board, rules) in awkward_boards(48).into_iter().flat_map(|b| [(b.clone(), Rules::Fixed), (b, Rules::Free)])
    {
        board.rules = Some(rules);
        let Ok(puzzle) = Puzzle::new(&board) else { continue };
        let game = late.solve(&puzzle).unwrap().moves;
        SEARCHES.set(0);
        assert_eq!(hint(&late, &puzzle, &[]).unwrap().moves.len(), 1);
        assert_eq!(SEARCHES.replace(0), 1);
        // One for the last position and one for the first, however long the game.
        assert!(game.len() > 20 && review(&late, &puzzle, &game).unwrap().won);
        assert_eq!(SEARCHES.get(), 2);
    }
}

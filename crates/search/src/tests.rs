//! The solver, as a program that depends on this crate uses it.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use floodq_common::puzzle::RandomBoards;
use floodq_common::{Lattice, Start};

use crate::*;

fn boards(size: usize, colors: usize) -> RandomBoards {
    RandomBoards::new(size, size, colors, 2026).unwrap()
}

/// A search that does more work fails here. One that does less should lower the counts.
#[test]
fn the_states_expanded_on_fixed_sets_have_not_risen() {
    let sets = [
        (Algorithm::Optimal, Rules::Fixed, (10, 5, 200), (2650, 18_699)),
        (Algorithm::Optimal, Rules::Fixed, (14, 6, 50), (1001, 25_252)),
        (Algorithm::Optimal, Rules::Fixed, (12, 12, 20), (548, 67_722)),
        (Algorithm::Optimal, Rules::Fixed, (24, 6, 5), (165, 41_518)),
        (Algorithm::Ida, Rules::Fixed, (14, 6, 20), (394, 18_484)),
        (Algorithm::Astar, Rules::Fixed, (14, 6, 20), (394, 41_865)),
        (Algorithm::Optimal, Rules::Free, (8, 4, 20), (132, 2281)),
    ];
    let mut risen = Vec::new();
    for (algorithm, rules, (size, colors, count), (optimum, most_states)) in sets {
        let (solver, mut moves, mut states) = (Solver::new().algorithm(algorithm), 0, 0);
        for board in boards(size, colors).rules(rules).take(count) {
            let solution = solver.solve(&Puzzle::new(&board).unwrap()).unwrap();
            assert!(solution.is_optimal());
            (moves, states) = (moves + solution.moves.len(), states + solution.stats.expanded);
        }
        if moves != optimum || states > most_states {
            risen.push(format!("{algorithm}, {rules}, {size}x{size}, {colors} colors: {moves} moves, {states} states"));
        }
    }
    assert!(risen.is_empty(), "{risen:#?}");
}

#[test]
fn outcomes_come_in_the_order_of_their_jobs() {
    let jobs = boards(18, 6).take(1).chain(boards(4, 3).take(200)).zip(0..).map(|(board, index)| {
        let mut job = Job::new(board);
        job.index = Some(index);
        if index % 7 == 3 { Err(Box::new(Outcome::invalid(job, "unreadable"))) } else { Ok(job) }
    });
    let mut seen = Vec::new();
    Solver::new().threads(4).run_all(jobs, |outcome| {
        seen.push((outcome.index.unwrap(), outcome.status == Status::Invalid));
        ControlFlow::Continue(())
    });
    assert_eq!(seen, Vec::from_iter((0..201).map(|index| (index, index % 7 == 3))));
}

#[test]
fn an_endless_archive_ends_when_the_reader_has_seen_enough() {
    let (drawn, mut delivered) = (AtomicUsize::new(0), 0);
    let jobs = boards(3, 2).map(|board| Ok(Job::new(board))).inspect(|_| _ = drawn.fetch_add(1, Ordering::Relaxed));
    Solver::new().threads(3).run_all(jobs, |_| {
        delivered += 1;
        if delivered == 10 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert_eq!(delivered, 10);
    assert!(drawn.into_inner() < 5000);
}

#[test]
fn a_stopped_solver_still_answers_with_winning_moves() {
    let stop = StopFlag::new();
    stop.stop();
    for rules in [Rules::Fixed, Rules::Free] {
        let outcome = Solver::new().stop_flag(stop.clone()).run(Job::new(boards(30, 6).rules(rules).next().unwrap()));
        assert_eq!(outcome.status, Status::Bounded);
    }
}

#[test]
fn the_cache_knows_a_board_under_other_colors_but_not_from_another_start() {
    let solver = Solver::new().cache(Cache::new(1 << 20));
    let solve = |rows: [&str; 2], start| {
        let mut board = Board::new(rows);
        board.start = Some(Cell::new(0, start).into());
        let solution = solver.solve(&Puzzle::new(&board).unwrap()).unwrap();
        (solution.stats.cached, solution.moves.iter().map(|step| step.color).collect::<String>())
    };
    assert_eq!(solve(["abc", "abc"], 0), (false, "bc".into()));
    assert_eq!(solve(["zyx", "zyx"], 0), (true, "yx".into()));
    assert_eq!(solve(["abc", "abc"], 2), (false, "ba".into()));
}

#[test]
fn the_cache_tells_graphs_apart_whose_only_difference_is_a_far_neighbor() {
    let solver = Solver::new().cache(Cache::new(1 << 20));
    for pass in [false, true] {
        for far in (1..299).step_by(2) {
            let edges = (0..299).map(|node| [node, node + 1]).chain([[far - 1, 299]]).collect();
            let board = Board { lattice: Some(Lattice::Graph), edges, ..Board::new(["ab".repeat(150)]) };
            assert_eq!(solver.solve(&Puzzle::new(&board).unwrap()).unwrap().stats.cached, pass, "{far}");
        }
    }
}

#[test]
fn a_full_cache_forgets_boards_and_takes_new_ones() {
    let solver = Solver::new().cache(Cache::new(10_000));
    let puzzles: Vec<Puzzle> = boards(8, 4).take(100).map(|board| Puzzle::new(&board).unwrap()).collect();
    let is_cached = |puzzle| solver.solve(puzzle).unwrap().stats.cached;
    assert!(!puzzles.iter().any(is_cached));
    assert!(is_cached(&puzzles[99]));
    assert!(puzzles.iter().filter(|puzzle| is_cached(puzzle)).count() < 40);
}

#[test]
fn progress_only_improves_and_ends_with_the_answer() {
    for (rules, size) in [(Rules::Fixed, 20), (Rules::Free, 7)] {
        let (sender, receiver) = std::sync::mpsc::channel();
        let solver = Solver::new().on_progress(move |now| sender.send((now.length, now.lower_bound)).unwrap());
        let optimum =
            solver.solve(&Puzzle::new(&boards(size, 5).rules(rules).next().unwrap()).unwrap()).unwrap().lower_bound;
        let seen: Vec<_> = receiver.try_iter().collect();
        assert_eq!(seen.last(), Some(&(optimum, optimum)));
        assert!(seen.is_sorted_by(|before, after| before != after && before.0 >= after.0 && before.1 <= after.1));
        assert!(rules == Rules::Free || seen.len() > 2, "{seen:?}");
    }
}

#[test]
fn a_game_for_two_is_scored_and_never_played_as_solitaire() {
    let mut board = Board::new(["abcd", "cdab"]);
    board.rules = Some(Rules::TwoPlayer);
    let (solver, puzzle) = (Solver::new(), Puzzle::new(&board).unwrap());
    let outcome = solver.run(Job::new(board.clone()));
    let score = solver.with_duel_limits(|limits| floodq_duel::solve(&puzzle, limits)).unwrap().score;
    assert_eq!((outcome.status, outcome.score), (Status::Optimal, Some(score)));
    assert_eq!(solver.solve(&puzzle), Err(SolveError::TwoPlayers));
    assert_eq!(advice::hint(&solver, &puzzle, &[]), Err(SolveError::TwoPlayers.into()));
    assert_eq!(solver.run_with_proof(Job::new(board)).0.status, Status::Invalid);
}

#[test]
fn a_known_solution_is_the_first_upper_bound_if_it_wins() {
    for (rules, start) in [(Rules::Fixed, None), (Rules::Fixed, Some(Start::Best)), (Rules::Free, None)] {
        for mut board in boards(9, 5).rules(rules).take(5) {
            board.start = start;
            let best = Solver::new().run(Job::new(board.clone())).moves.unwrap();
            let greedy = Solver::new().algorithm(Algorithm::Greedy).run(Job::new(board.clone())).moves.unwrap();
            let with = |known: &[Move], time_limit_ms| {
                let mut job = Job::new(board.clone());
                job.known_moves = known.to_vec();
                job.time_limit_ms = time_limit_ms;
                job
            };
            assert_eq!(Solver::new().run(with(&best, Some(0))).length, Some(best.len()));
            for known in [&best[..], &greedy, &best[1..], &[Move::new(Cell::new(99, 0), '?')]] {
                let outcome = Solver::new().run(with(known, None));
                assert_eq!((outcome.status, outcome.length), (Status::Optimal, Some(best.len())));
            }
            if rules == Rules::Fixed {
                let (puzzle, mut file) = (Puzzle::new(&board).unwrap(), Vec::new());
                let (outcome, sets) = Solver::new().run_with_proof(with(&best, None));
                floodq_proof::write(&mut file, &puzzle, &outcome.moves.unwrap(), best.len(), &sets).unwrap();
                floodq_proof::verify(&file[..], None).unwrap();
            }
        }
    }
}

//! The engine against a brute force, at its limits, and on boards too large to prove.

mod brute_force;

use std::cell::Cell as Counter;
use std::time::Duration;

use floodq_common::puzzle::{RandomBoards, RegionGraph};
use floodq_common::{Board, Game, Lattice, Move, Puzzle, Rules, Swatch};

use self::brute_force::BruteForce;
use crate::position::Position;
use crate::{DuelError, Limits, hint, review, solve};

fn puzzle(rows: &[&str]) -> Puzzle {
    let mut board = Board::new(rows.iter().copied());
    board.rules = Some(Rules::TwoPlayer);
    Puzzle::new(&board).unwrap()
}

fn puzzles(lattice: Lattice, [rows, cols, colors]: [usize; 3], blanks: f64) -> impl Iterator<Item = Puzzle> {
    let boards = RandomBoards::new(rows, cols, colors, 7).unwrap().lattice(lattice).blanks(blanks);
    boards.rules(Rules::TwoPlayer).filter_map(|board| Puzzle::new(&board).ok())
}

fn in_turns(puzzle: &Puzzle, colors: &str) -> Vec<Move> {
    colors.chars().enumerate().map(|(turn, color)| Move::new(puzzle.mover(turn).unwrap(), color)).collect()
}

/// Runs `call` with limits that stop it at the given look at the clock, which makes a limit repeatable.
fn stopped_after<T>(looks: u32, call: impl FnOnce(Limits<'_>) -> T) -> T {
    let left = Counter::new(looks);
    let stop = || left.replace(left.get().saturating_sub(1)) == 0;
    call(Limits { time: Duration::MAX, stop: &stop, ..Limits::default() })
}

/// Checks the score, every move of the game and the score after each first move. Tells whether only a pass is best.
fn agrees_with_brute_force(puzzle: &Puzzle, limits: Limits<'_>) -> bool {
    let mut brute = BruteForce::new(puzzle);
    let solution = solve(puzzle, limits).unwrap();
    let score = brute.score(&[]);
    assert_eq!((solution.score, solution.score_bounds), (score, [score; 2]), "{:?}", puzzle.to_board());
    assert!((0..=solution.moves.len()).all(|turn| brute.score(&solution.moves[..turn]) == score));

    let mut needs_a_pass = false;
    for turn in 0..solution.moves.len().min(2) {
        let played = &solution.moves[..turn];
        let hint = hint(puzzle, played, limits).unwrap();
        assert_eq!((hint.player, hint.score_bounds, hint.moves[0].score), (turn, [score; 2], score));
        for scored in &hint.moves {
            assert_eq!(scored.score_bounds, [brute.score(&[played, &[scored.step]].concat()); 2]);
        }
        let captures = Vec::from_iter(hint.moves.iter().filter(|scored| scored.takes > 0));
        needs_a_pass |= !captures.is_empty() && captures.iter().all(|scored| scored.score != score);
    }
    needs_a_pass
}

#[test]
fn small_boards_agree_with_brute_force_on_every_lattice() {
    let mut needing_a_pass = 0;
    for &lattice in Lattice::ALL {
        for size in [[2, 3, 2], [3, 4, 3], [3, 4, 4], [4, 4, 4], [3, 4, 5], [3, 3, 6]] {
            for puzzle in puzzles(lattice, size, 0.08).take(12) {
                needing_a_pass += usize::from(agrees_with_brute_force(&puzzle, Limits::default()));
            }
        }
    }
    assert!(needing_a_pass > 0);
}

/// Standoffs are rare on random boards, so these are some that have one, each with every change of a single cell.
#[test]
fn boards_near_a_standoff_agree_with_brute_force() {
    let (mut standoffs, mut needing_a_pass) = (0, 0);
    for rows in ["daccd ccd.. dcab. bd.cb", "adbad .ab.c db.bb cca.c", "ecdb cbc. .d.c dcd.", "ddcba .bacb cbdd. acbda"]
    {
        for (place, color) in (0..rows.len()).flat_map(|place| ["a", "b", "c", "d"].map(|color| (place, color))) {
            let mut board = Board::new([&rows[..place], color, &rows[place + 1..]].concat().split(' '));
            board.rules = Some(Rules::TwoPlayer);
            let Ok(puzzle) = Puzzle::new(&board) else { continue };
            needing_a_pass += usize::from(agrees_with_brute_force(&puzzle, Limits::default()));
            let moves = solve(&puzzle, Limits::default()).unwrap().moves;
            standoffs += usize::from(!Game::after(&puzzle, &moves).unwrap().is_over());
        }
    }
    assert!(standoffs > 50 && needing_a_pass > 50, "{standoffs} {needing_a_pass}");
}

#[test]
fn a_table_of_one_bucket_gives_the_same_scores() {
    for puzzle in puzzles(Lattice::Squares, [4, 4, 5], 0.0).take(12) {
        agrees_with_brute_force(&puzzle, Limits { memory: 0, ..Limits::default() });
    }
}

#[test]
fn scores_are_the_same_on_a_mirrored_board_of_many_regions() {
    for size in [[9, 12, 4], [3, 70, 4]] {
        for puzzle in puzzles(Lattice::Squares, size, 0.0).take(2) {
            let mut mirrored = puzzle.to_board();
            mirrored.rows.reverse();
            mirrored.start = "top-left".parse().ok();
            mirrored.opponent = None;
            let solutions = [&puzzle, &Puzzle::new(&mirrored).unwrap()].map(|puzzle| solve(puzzle, Limits::default()));
            let [first, second] = solutions.map(Result::unwrap);
            assert!(first.stats.regions > 50 && first.is_optimal() && first.score_bounds == second.score_bounds);
        }
    }
}

#[test]
fn bounds_are_true_wherever_the_search_is_stopped() {
    let mut unproven = 0;
    for puzzle in puzzles(Lattice::Squares, [7, 7, 6], 0.0).take(4) {
        let exact = hint(&puzzle, &[], Limits::default()).unwrap();
        for looks in (0..1200).step_by(37) {
            let solution = stopped_after(looks, |limits| solve(&puzzle, limits)).unwrap();
            let [least, most] = solution.score_bounds;
            assert!((least..=most).contains(&exact.score) && (least..=most).contains(&solution.score));
            assert!(Game::after(&puzzle, &solution.moves).unwrap().is_over());
            unproven += usize::from(!solution.is_optimal());
            for scored in stopped_after(looks, |limits| hint(&puzzle, &[], limits)).unwrap().moves {
                let truth = exact.moves.iter().find(|truth| truth.step == scored.step).unwrap();
                assert!((scored.score_bounds[0]..=scored.score_bounds[1]).contains(&truth.score));
            }
        }
    }
    assert!(unproven > 10, "{unproven}");
}

#[test]
fn on_a_large_board_it_beats_a_greedy_player_from_either_corner() {
    let mut total = 0;
    for (puzzle, us) in puzzles(Lattice::Squares, [26, 26, 7], 0.0).take(4).zip([0, 1, 0, 1]) {
        let mut moves = Vec::new();
        loop {
            let looks = if moves.len() % 2 == us { 60 } else { 0 };
            let hint = stopped_after(looks, |limits| hint(&puzzle, &moves, limits)).unwrap();
            let Some(greedy) = hint.moves.iter().max_by_key(|scored| scored.takes) else { break };
            moves.push(if hint.player == us { hint.moves[0].step } else { greedy.step });
        }
        total += Game::after(&puzzle, &moves).unwrap().score().unwrap() * [1, -1][us];
    }
    assert!(total > 4 * 50, "{total}");
}

#[test]
fn a_huge_board_gets_a_whole_game_with_no_time_and_a_proof_if_its_moves_are_forced() {
    let no_time = Limits { time: Duration::ZERO, ..Limits::default() };
    let puzzle = puzzles(Lattice::Squares, [100, 100, 6], 0.0).next().unwrap();
    let solution = solve(&puzzle, no_time).unwrap();
    assert!(!solution.is_optimal() && Game::after(&puzzle, &solution.moves).unwrap().is_over());
    assert!(solve(&puzzles(Lattice::Squares, [100, 100, 3], 0.0).next().unwrap(), no_time).unwrap().is_optimal());
}

#[test]
fn a_review_finds_each_players_losses() {
    for puzzle in puzzles(Lattice::Squares, [4, 4, 5], 0.0).take(6) {
        let graph = RegionGraph::new(&puzzle);
        let mut position = Position::new(&puzzle, &graph).unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        let mut random_move = |_| {
            let color = random.choice(position.legal_colors().collect::<Vec<u8>>()).unwrap();
            position.play(color);
            puzzle.colors()[usize::from(color)]
        };
        let moves = in_turns(&puzzle, &(0..7).map(&mut random_move).collect::<String>());
        let review = review(&puzzle, &moves, Limits::default()).unwrap();
        let mut brute = BruteForce::new(&puzzle);
        assert_eq!(review.score, Some(brute.score(&[])));
        for (turn, judgment) in review.moves.iter().enumerate() {
            let (before, after) = (brute.score(&moves[..turn]), brute.score(&moves[..=turn]));
            assert_eq!((judgment.score, judgment.lost), (Some(after), Some(before.abs_diff(after))));
            let with_better = judgment.better.map(|better| brute.score(&[&moves[..turn], &[better]].concat()));
            assert_eq!(with_better, (before != after).then_some(before));
        }
    }
}

#[test]
fn a_color_that_only_the_palette_has_can_be_played() {
    let mut board = puzzle(&["abc"]).to_board();
    board.palette.insert('d', Swatch::default());
    let hint = hint(&Puzzle::new(&board).unwrap(), &[], Limits::default()).unwrap();
    assert_eq!(
        Vec::from_iter(hint.moves.iter().map(|scored| (scored.step.color, scored.score))),
        [('b', 1), ('d', -1)]
    );
}

#[test]
fn an_illegal_move_and_a_board_for_one_are_refused() {
    let puzzle = puzzle(&["abcd"]);
    let refusal = hint(&puzzle, &in_turns(&puzzle, "bb"), Limits::default()).unwrap_err();
    assert_eq!(refusal.to_string(), "move 2 cannot be played: 'b' is the color of one of the two territories");
    assert_eq!(solve(&Puzzle::new(&Board::new(["abcd"])).unwrap(), Limits::default()), Err(DuelError::OnePlayer));
}

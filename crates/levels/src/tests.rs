//! Counts against a brute force, and made levels against their recipes.

use std::collections::{BTreeSet, HashSet};
use std::ops::ControlFlow;
use std::time::Duration;

use floodq_common::puzzle::{RandomBoards, RegionGraph};
use floodq_common::{Board, Game, Lattice, Puzzle, Rules};
use serde_json::{Value, json};

use super::*;
use crate::brute_force::{BruteForce, State, puzzles};
use crate::fingerprint::fingerprint;
use floodq_search::{Solver, StopFlag};

/// The cells that a move recolors, and their new color.
type Change = (Vec<usize>, char);

fn shortest_solutions(brute: &mut BruteForce, state: &State) -> Vec<Vec<Change>> {
    let mut solutions = Vec::new();
    for step in brute.best_moves(state) {
        let after = brute.after(state, step);
        let (old, new) = (state.rows.concat(), after.rows.concat());
        let change = ((0..old.len()).filter(|&cell| old[cell] != new[cell]).collect(), step.color);
        solutions
            .extend(shortest_solutions(brute, &after).into_iter().map(|rest| [vec![change.clone()], rest].concat()));
    }
    if solutions.is_empty() { vec![Vec::new()] } else { solutions }
}

fn rating(board: &Board) -> Rating {
    rate(&Solver::new(), &Puzzle::new(board).unwrap(), 0).unwrap()
}

fn full_rating(puzzle: &Puzzle) -> Rating {
    rate_with(&Solver::new(), puzzle, RateOptions { seed: 0, count_time: Duration::MAX }).unwrap()
}

fn try_levels(solver: &Solver, recipe: Value) -> Result<Vec<Level>, GenerateError> {
    let mut levels = Vec::new();
    generate(solver, &serde_json::from_value(recipe).unwrap(), |level| {
        levels.push(level);
        ControlFlow::Continue(())
    })?;
    Ok(levels)
}

/// The levels, each checked against a fresh search.
fn levels(recipe: Value) -> Vec<Level> {
    let levels = try_levels(&Solver::new(), recipe.clone()).unwrap_or_else(|error| panic!("{recipe}: {error}"));
    for level in &levels {
        let puzzle = Puzzle::new(&level.board).unwrap();
        let optimum = Solver::new().solve(&puzzle).unwrap().lower_bound;
        assert_eq!((level.board.quota, level.moves.len()), (Some(optimum as u32), optimum), "{recipe}");
        assert_eq!(Game::is_won_by(&puzzle, &level.moves), Ok(true), "{recipe}");
    }
    levels
}

fn lengths(levels: &[Level]) -> Vec<usize> {
    levels.iter().map(|level| level.moves.len()).collect()
}

#[test]
fn counts_agree_with_brute_force() {
    let (fixed, free) = ([(4, 5, 4, 0.05), (2, 2, 2, 0.0)], [(3, 3, 3, 0.15), (1, 7, 3, 0.1)]);
    let mut with_several = 0;
    for puzzle in puzzles(Rules::Fixed, &fixed, 10).into_iter().chain(puzzles(Rules::Free, &free, 5)) {
        let mut brute = BruteForce::new(&puzzle);
        let first = brute.first_state();
        let mut solutions = shortest_solutions(&mut brute, &first);
        if puzzle.rules() == Rules::Free {
            solutions.iter_mut().for_each(|solution| solution.sort());
        }
        let (expected, rating) = (BTreeSet::from_iter(solutions).len() as u64, full_rating(&puzzle));
        assert_eq!((rating.solutions, rating.solutions_exact), (expected, true), "{puzzle:?}");
        with_several += usize::from(expected > 3);
    }
    assert!(with_several > 30);
}

/// A board whose start touches one cell of each of `colors` colors.
fn comb(colors: usize) -> Board {
    Board::new(["a".repeat(colors), ('一'..).take(colors).collect()])
}

#[test]
fn finishing_moves_are_counted_in_every_order() {
    let rating = rating(&comb(8));
    assert_eq!((rating.length, rating.solutions, rating.solutions_exact), (8, 40_320, true));
    assert_eq!((rating.difficulty, rating.stars), (Some(0.179), Some([8, 9, 10])));
}

#[test]
fn a_count_that_a_limit_ends_says_so() {
    let short = rate(&Solver::new().memory_limit(400_000), &Puzzle::new(&comb(12)).unwrap(), 0).unwrap();
    assert!(!short.solutions_exact && (2..479_001_600).contains(&short.solutions), "{short:?}");
    let hard = Puzzle::new(&RandomBoards::new(40, 40, 6, 1).unwrap().next().unwrap()).unwrap();
    let late = rate(&Solver::new().time_limit(Duration::ZERO), &hard, 0).unwrap();
    assert!(late.lower_bound < late.length && !late.solutions_exact && late.difficulty.is_none());
}

#[test]
fn boards_of_one_length_differ_in_difficulty() {
    // Both take 5 moves. The stripes leave no choice.
    let [plain, tempting] = [["ababab"; 3], ["baba", "cbab", "babc"]].map(|rows| rating(&Board::new(rows)));
    assert!(
        plain.length == tempting.length && plain.difficulty < Some(0.12) && tempting.difficulty > Some(0.15),
        "{plain:?} {tempting:?}"
    );
}

#[test]
fn shapes_have_the_optimum_regions_and_symmetry_asked_for() {
    type Image = fn(&[Vec<char>], usize, usize) -> char;
    let cases: [(&str, &str, &str, Image); 5] = [
        ("triangles", "29x10", "mirror", |rows, row, col| rows[row][9 - col]),
        ("triangles", "29x10", "turn", |rows, row, col| rows[28 - row][9 - col]),
        ("hexagons", "13x12", "flip", |rows, row, col| rows[12 - row][col]),
        ("squares", "10x16", "both", |rows, row, col| rows[9 - row][col]),
        ("squares", "14x14", "quarter-turn", |rows, row, col| rows[col][13 - row]),
    ];
    for (lattice, size, symmetry, image) in cases {
        let recipe = json!({"style": "shapes", "rules": "free", "lattice": lattice, "size": size, "symmetry": symmetry,
            "optimum": "4..5", "regions": [12, 20], "count": 2});
        for level in levels(recipe) {
            let puzzle = Puzzle::new(&level.board).unwrap();
            let rows: Vec<Vec<char>> = level.board.rows.iter().map(|row| row.chars().collect()).collect();
            assert!(puzzle.topology().cells().all(|cell| rows[cell.row][cell.col] == image(&rows, cell.row, cell.col)));
            assert!((4..=5).contains(&level.moves.len()) && puzzle.colors().len() == 4, "{level:?}");
            assert!((12..=20).contains(&RegionGraph::new(&puzzle).region_count()), "{level:?}");
        }
    }
}

#[test]
fn a_level_too_short_for_all_its_colors_keeps_the_target() {
    let recipe = json!({"style": "shapes", "size": 10, "rules": "free", "target": "sky", "optimum": 1});
    assert_eq!(levels(recipe)[0].moves[0].color, 'd');
}

#[test]
fn noise_is_steered_far_from_its_usual_length() {
    for optimum in [7, 19] {
        let recipe = json!({"size": 10, "colors": 5, "optimum": optimum, "tries": 2000, "count": 2});
        assert_eq!(lengths(&levels(recipe)), [optimum; 2]);
    }
}

#[test]
fn every_lattice_takes_a_target_and_the_best_start() {
    for &lattice in Lattice::ALL {
        for (rules, start, style) in
            [("fixed", Some("best"), "noise"), ("free", None, "noise"), ("fixed", None, "shapes")]
        {
            if lattice == Lattice::Graph && style == "shapes" {
                continue;
            }
            let size = if style == "shapes" { 10 } else { 5 };
            let recipe = json!({"lattice": lattice, "rules": rules, "start": start, "style": style, "size": size,
                "colors": 4, "target": "b", "optimum": 5});
            let level = &levels(recipe)[0];
            let best_start = level.board.has_best_start();
            let Board { lattice: made, target, .. } = level.board;
            assert_eq!((made, target, best_start, level.length), (Some(lattice), Some('b'), start.is_some(), Some(5)));
        }
    }
}

#[test]
fn a_pack_rises_in_difficulty_and_is_the_same_on_any_threads() {
    let recipe = json!({"style": "shapes", "size": 10, "rules": "free", "optimum": [3, 5], "count": 6, "pack": true});
    let pack = levels(recipe.clone());
    assert_eq!(pack, try_levels(&Solver::new().threads(3), recipe).unwrap());
    assert!(pack.is_sorted_by_key(|level| level.difficulty));
    assert_eq!(BTreeSet::from_iter(lengths(&pack)), BTreeSet::from([3, 4, 5]));
    let rating = rating(&pack[5].board);
    assert_eq!((pack[5].difficulty, pack[5].stars), (rating.difficulty, rating.stars));
}

#[test]
fn size_colors_length_and_difficulty_grow_through_a_pack() {
    let recipe =
        json!({"style": "shapes", "size": "8..12", "colors": "3..5", "optimum": "4..8", "count": 15, "pack": true});
    let pack = levels(recipe);
    assert_eq!(lengths(&pack), (4..=8).flat_map(|length| [length; 3]).collect::<Vec<_>>());
    assert!(pack.is_sorted_by_key(|level| level.difficulty));
    let stages = Vec::from_iter(pack.iter().map(|level| (level.board.rows.len(), level.board.palette.len())));
    assert!(stages.is_sorted() && stages[0] == (8, 3) && stages[14] == (12, 5), "{stages:?}");
    assert!(lengths(&levels(json!({"size": 8, "count": 12, "pack": true}))).is_sorted());
}

#[test]
fn a_bullseye_of_two_moves_is_easier_than_any_level_of_eight() {
    let mut bullseye = Board::new(["aaaaa", "abbba", "abcba", "abbba", "aaaaa"]);
    bullseye.rules = Some(Rules::Free);
    let easy = rating(&bullseye).difficulty.unwrap();
    for level in levels(json!({"style": "shapes", "optimum": 8, "count": 4, "pack": true})) {
        assert!(level.difficulty.unwrap() > 2.0 * easy, "{easy} {level:?}");
    }
}

#[test]
fn the_default_count_is_never_too_high_and_is_exact_when_it_says_so() {
    let mut exact = 0;
    let sizes = [(8, Rules::Fixed), (12, Rules::Fixed), (4, Rules::Free)];
    for board in
        sizes.into_iter().flat_map(|(side, rules)| RandomBoards::new(side, side, 5, 3).unwrap().rules(rules).take(8))
    {
        let (quick, full) = (rating(&board), full_rating(&Puzzle::new(&board).unwrap()));
        assert!(full.solutions_exact && (1..=full.solutions).contains(&quick.solutions));
        assert!(!quick.solutions_exact || quick == full);
        exact += usize::from(quick.solutions_exact);
    }
    assert!((8..24).contains(&exact), "{exact}");
}

#[test]
fn a_date_is_a_seed_and_a_maker_chooses_the_palette() {
    let recipe = |seed: Value| json!({"size": 5, "seed": seed, "palette": "teal,#123456,sea=#5bbfba", "target": "sea"});
    let level = &levels(recipe(json!("2028-02-29")))[0];
    assert_eq!(level, &levels(recipe(json!(20280229)))[0]);
    assert_eq!((level.board.target, level.board.palette.len()), (Some('c'), 3));
    assert_eq!(json!(level.board.palette[&'b']), json!({"rgb": "#123456"}));
    assert!(["2027-02-29", "2027-13-01", "01-02-2027", "-1", ""].iter().all(|text| parse_seed(text).is_err()));
}

#[test]
fn a_recipe_is_read_as_it_was_written() {
    let recipe =
        json!({"size": "6x8..9x12", "colors": "3..", "start": "center", "optimum": 5, "difficulty": [0.1, 0.5]});
    let recipe: Recipe = serde_json::from_value(recipe).unwrap();
    assert_eq!(serde_json::from_value::<Recipe>(json!(recipe)).unwrap(), recipe);
}

#[test]
fn a_board_for_two_is_dealt_as_in_filler() {
    for level in try_levels(&Solver::new(), json!({"rules": "two-player", "count": 50})).unwrap() {
        let puzzle = Puzzle::new(&level.board).unwrap();
        assert_eq!((puzzle.rows(), puzzle.cols(), puzzle.colors().len(), puzzle.quota()), (7, 8, 6, None));
        assert_eq!(RegionGraph::new(&puzzle).region_count(), 56);
        assert_ne!(puzzle.color_at(puzzle.start().unwrap()), puzzle.color_at(puzzle.opponent().unwrap()));
    }
}

#[test]
fn a_pack_has_no_two_levels_alike() {
    // Up to mirroring and renaming, three cells of two colors are `aaa`, `aab` or `aba`.
    let recipe = |count| json!({"size": [1, 3], "colors": 2, "count": count, "pack": true});
    assert_eq!(HashSet::<_>::from_iter(levels(recipe(3)).into_iter().map(|level| level.id.unwrap())).len(), 3);
    assert!(matches!(try_levels(&Solver::new(), recipe(4)), Err(GenerateError::GaveUp { flaw: Flaw::Repeated, .. })));

    let of = |rows: [&str; 3]| fingerprint(&RegionGraph::new(&Puzzle::new(&Board::new(rows)).unwrap()));
    assert_eq!(of(["abc", "cab", "dda"]), of(["4z1", "41y", "1yz"]));
    assert_ne!(of(["abc", "cab", "dda"]), of(["abc", "cab", "ddc"]));
}

#[test]
fn a_difficulty_is_met() {
    for (min, max) in [(0.0, 0.25), (0.55, 1.0)] {
        let level = &levels(json!({"size": 7, "colors": 4, "difficulty": [min, max]}))[0];
        assert!((min..=max).contains(&rating(&level.board).difficulty.unwrap()));
    }
}

#[test]
fn a_recipe_that_cannot_work_names_its_setting() {
    for (recipe, start) in [
        (json!({"style": "shapes", "colors": 9}), "colors: "),
        (json!({"style": "shapes", "lattice": "graph"}), "style: "),
        (json!({"symmetry": "quarter-turn", "size": "29x10", "lattice": "triangles"}), "symmetry: "),
        (json!({"difficulty": "0.5..2"}), "difficulty: "),
        (json!({"difficulty": "NaN.."}), "difficulty: "),
        (json!({"target": "z"}), "target: "),
        (json!({"palette": "red,nonsense"}), "palette: \"nonsense\" is no color"),
        (json!({"palette": ["#f00", "x=#ff0000"]}), "palette: \"x=#ff0000\" has the name or the shade"),
        (json!({"palette": "red,blue", "colors": "2..3", "count": 2}), "palette: it has fewer"),
        (json!({"rules": "two-player", "optimum": 5}), "optimum: this does not apply"),
        (json!({"rules": "two-player", "size": 5, "start": "center"}), "start: both players"),
        (json!({"size": 0}), "size: "),
        (json!({"start": [14, 0]}), "start: "),
        (json!({"size": 2, "regions": 5}), "no 2x2 board"),
    ] {
        let error = try_levels(&Solver::new(), recipe).unwrap_err().to_string();
        assert!(error.starts_with(start), "{error}");
    }
    assert!(["7..4", "", "..", "a..b", "-1"].iter().all(|text| text.parse::<Span<usize>>().is_err()));
}

#[test]
fn the_stop_flag_ends_every_way_of_making_levels() {
    let stop = StopFlag::new();
    stop.stop();
    for recipe in [json!({}), json!({"no_quota": true}), json!({"style": "shapes"}), json!({"pack": true})] {
        assert_eq!(try_levels(&Solver::new().stop_flag(stop.clone()), recipe), Err(GenerateError::Stopped));
    }
}

//! `floodq play` against games of every make. Each page reports the moves that it took.

use floodq_common::{Board, Cell, Game, Lattice, Outcome, Puzzle, Rules, Status};
use floodq_solver::Solver;
use floodq_tests::{Process, Program, Signal, wait_until};

use super::{GameServer, ROWS, Sandbox, board, pattern};

/// Four by four, in three colors, for games in which each move is slow.
const SMALL: &str = "abca/acbb/bbac/cacc";

fn start(sandbox: &Sandbox, url: &str, options: &[&str]) -> Process {
    Process::spawn(sandbox.around(Program::Cli.command()).args(["play", "--json", url]).args(options))
}

/// The outcome, once it has been checked against the exit status and the page's own account.
fn play(query: &str, options: &[&str]) -> (Outcome, String) {
    let (server, sandbox) = (GameServer::new(), Sandbox::new());
    let run = start(&sandbox, &server.url(query), options);
    let [outcome] = &run.outcomes()[..] else { panic!("not one outcome: {}", run.stdout()) };
    assert_eq!(run.wait().code(), Some(if outcome.won.unwrap() { 0 } else { 1 }));
    assert_eq!(outcome.won, Some(server.played().ends_with('!')), "{outcome:?}");
    let puzzle = Puzzle::new(outcome.board.as_ref().unwrap()).unwrap();
    assert_eq!(outcome.won, Some(Game::after(&puzzle, outcome.moves.as_ref().unwrap()).unwrap().is_won()));
    sandbox.assert_nothing_is_left();
    (outcome.clone(), server.played().replace('!', ""))
}

fn optimum(board: &Board) -> usize {
    let solution = Solver::new().solve(&Puzzle::new(board).unwrap()).unwrap();
    assert!(solution.is_optimal());
    solution.moves.len()
}

fn assert_wins_optimally(query: &str, options: &[&str], board: &Board) {
    let (outcome, played) = play(query, options);
    assert_eq!((outcome.won, outcome.status), (Some(true), Status::Optimal), "{outcome:?}");
    assert_eq!(pattern(outcome.board.as_ref().unwrap()), pattern(board));
    assert_eq!((outcome.length, played.len()), (Some(optimum(board)), optimum(board)));
}

#[test]
fn a_table_with_buttons_that_ignores_a_click_and_deals_again_after_its_alert() {
    assert_wins_optimally("draw=table&ignore=3&end=alert&gate=Avaa", &["--click", "#gate"], &board(ROWS));
}

#[test]
fn a_canvas_that_draws_its_own_palette_and_ignores_the_first_click() {
    assert_wins_optimally("draw=canvas&input=drawn&ignore=1&end=veil&dialog=OK", &[], &board(ROWS));
}

#[test]
fn an_svg_with_cell_clicks_and_slow_fades() {
    assert_wins_optimally(&format!("rows={SMALL}&side=90&draw=svg&input=cells&fade=1200"), &[], &board(SMALL));
}

#[test]
fn a_canvas_with_cell_clicks_and_slow_fades() {
    assert_wins_optimally(&format!("rows={SMALL}&side=90&draw=canvas&input=cells&fade=900"), &[], &board(SMALL));
}

#[test]
fn a_tinted_flood_with_worded_buttons_out_of_view() {
    assert_wins_optimally(&format!("rows={SMALL}&input=words&gap=900&tint&gate=Play"), &[], &board(SMALL));
}

#[test]
fn a_board_that_is_pushed_down_just_before_the_end() {
    assert_wins_optimally("draw=canvas&push=57", &[], &board(ROWS));
}

#[test]
fn a_flood_that_is_read_as_a_color_of_its_own_claims_no_button() {
    let rows = "aacdab/aadbcd/bdacba/acbdaa/dbcabd/cabbca";
    let (outcome, played) = play(&format!("rows={rows}&pale"), &["--colors", "5"]);
    assert_eq!((outcome.won, played.len()), (Some(true), optimum(&board(rows))), "{outcome:?}");
}

#[test]
fn a_brush_under_free_rules() {
    let mut free = board(SMALL);
    free.rules = Some(Rules::Free);
    assert_wins_optimally(&format!("rows={SMALL}&input=brush&end=cover"), &["--rules", "free"], &free);
}

#[test]
fn a_move_that_the_page_takes_as_another_is_recorded_as_that() {
    let (outcome, played) = play("swap=2", &[]);
    assert_eq!((outcome.won, outcome.length), (Some(true), Some(played.len())));
    assert_eq!(outcome.lower_bound, Some(optimum(&board(ROWS))));
    assert!(outcome.warnings[0].starts_with("the page took move 2 as"), "{outcome:?}");
}

#[test]
fn a_board_that_changes_against_the_rules_is_read_again() {
    let (outcome, played) = play("redeal=2&draw=svg", &[]);
    assert_eq!((outcome.status, outcome.length), (Status::Optimal, Some(played.len() - 2)));
    assert!(outcome.warnings[0].contains("changed against the rules at move 2"), "{outcome:?}");
}

#[test]
fn a_faulty_flood_is_played_for_as_long_as_it_gains_ground() {
    let (outcome, _) = play("spill=8", &[]);
    assert!(outcome.won == Some(true) && outcome.warnings.len() > 6, "{outcome:?}");
    let (outcome, played) = play(&format!("rows={SMALL}&churn"), &[]);
    assert_eq!((outcome.won, played.len()), (Some(false), 6));
    assert!(outcome.error.unwrap().starts_with("the page keeps breaking the rules"));
}

#[test]
fn the_start_is_learned_from_the_first_move() {
    let (outcome, _) = play("start=35", &[]);
    assert_eq!((outcome.won, outcome.board.unwrap().start_cell()), (Some(true), Some(Cell::new(5, 5))));
}

#[test]
fn a_lost_game_is_no_win() {
    let (outcome, played) = play("limit=2", &[]);
    assert_eq!((outcome.won, outcome.status, played.len()), (Some(false), Status::Failed, 2));
    assert!(outcome.error.as_ref().unwrap().contains("Out of moves"), "{outcome:?}");
}

#[test]
fn a_game_that_cannot_be_won_within_its_limit_is_begun_only_on_request() {
    let (outcome, played) = play("limit=2&counter", &[]);
    let refusal = format!("the board takes {} moves, and the game allows 2", optimum(&board(ROWS)));
    assert!(outcome.error.as_ref().unwrap().starts_with(&refusal), "{outcome:?}");
    assert_eq!((outcome.board.unwrap().quota, played.len()), (Some(2), 0));
    assert_eq!(play("limit=2&counter", &["--ignore-quota"]).1.len(), 2);
}

#[test]
fn hexagons_that_must_end_in_a_color_that_no_cell_has() {
    let mut hexagons = board(ROWS);
    (hexagons.lattice, hexagons.target) = (Some(Lattice::Hexagons), Some('e'));
    assert_wins_optimally("draw=hexagons&side=56&target=e", &["--target", "#8a3fb0"], &hexagons);
}

#[test]
fn a_board_in_doubt_is_played_only_on_request() {
    let (outcome, played) = play("draw=canvas&boxed", &[]);
    assert_eq!((outcome.status, played.as_str()), (Status::Invalid, ""));
    assert!(outcome.error.as_ref().unwrap().ends_with("give --accept-doubts"), "{outcome:?}");
    let (outcome, _) = play(&format!("rows={SMALL}&draw=canvas&boxed"), &["--accept-doubts"]);
    assert!(outcome.won == Some(true) && !outcome.assumed.is_empty(), "{outcome:?}");
    assert!(outcome.doubts.iter().any(|doubt| doubt.kind == "clipped" && doubt.blocking), "{outcome:?}");
}

#[test]
fn a_game_for_two_is_refused() {
    let (server, sandbox) = (GameServer::new(), Sandbox::new());
    let outcome = start(&sandbox, &server.url(""), &["--rules", "two-player"]).outcomes().remove(0);
    assert_eq!((outcome.status, server.played().as_str()), (Status::Invalid, ""));
    assert!(outcome.error.unwrap().starts_with("this is a game for two"));
}

#[test]
fn a_page_that_takes_no_clicks_is_no_win() {
    let (outcome, _) = play("input=none", &[]);
    assert_eq!((outcome.won, outcome.moves), (Some(false), Some(Vec::new())));
    assert!(outcome.error.unwrap().starts_with("could not play move 1"));
}

#[test]
fn an_interrupt_prints_the_moves_so_far_and_a_kill_still_ends_the_browser() {
    for signal in [Signal::SIGINT, Signal::SIGKILL] {
        let (server, sandbox) = (GameServer::new(), Sandbox::new());
        let run = start(&sandbox, &server.url("fade=4000"), &[]);
        wait_until("a move", || !server.played().is_empty());
        run.signal(signal);
        let errors: Vec<_> = run.outcomes().into_iter().map(|outcome| (outcome.won, outcome.error.unwrap())).collect();
        assert_eq!(errors, Vec::from_iter((signal == Signal::SIGINT).then(|| (Some(false), "interrupted".into()))));
        sandbox.assert_nothing_is_left();
    }
}

//! The page, in Chromium.

use floodq_common::format;
use floodq_solver::Solver;
use floodq_tests::wait_until;

use super::browser::Tab;
use super::pictures::{self, pattern};
use super::*;

const PHONE: u32 = 390;
const DESKTOP: u32 = 1280;

fn shown_board(tab: &Tab) -> Board {
    format::parse(&tab.text("#board-text")).unwrap()
}

fn optimum(board: &Board) -> usize {
    Solver::new().solve(&Puzzle::new(board).unwrap()).unwrap().moves.len()
}

fn colors_left(tab: &Tab) -> usize {
    Puzzle::new(&shown_board(tab)).unwrap().colors().len()
}

/// Uploads a picture, and checks the reading beside it.
fn upload(tab: &Tab, (truth, picture): (Board, Vec<u8>)) -> Board {
    tab.choose_file(&picture);
    tab.wait_to_see("#picture");
    let board = shown_board(tab);
    assert_eq!((pattern(&board.rows), board.lattice), (pattern(&truth.rows), truth.lattice));
    board
}

fn differences(before: &Board, after: &Board) -> Vec<(usize, usize)> {
    let cells = (0..before.rows.len()).flat_map(|row| (0..before.rows[row].len()).map(move |col| (row, col)));
    cells.filter(|&(row, col)| before.rows[row].as_bytes()[col] != after.rows[row].as_bytes()[col]).collect()
}

fn solve_and_step_to_the_end(tab: &Tab) -> usize {
    let length = optimum(&shown_board(tab));
    tab.click("#edit-solve");
    tab.wait_for_text("#verdict", "Proven optimal");
    assert_eq!(tab.text("#length"), length.to_string());
    for _ in 0..length {
        assert!(colors_left(tab) > 1);
        tab.click("#next");
    }
    assert_eq!(colors_left(tab), 1);
    tab.assert_sound();
    length
}

#[test]
fn color_flood_on_a_phone() {
    let server = Server::start(&[]);
    let tab = Tab::open(&server.url, PHONE);
    let read = upload(&tab, pictures::color_flood());
    tab.click_at("#board", 0.75, 0.25);
    tab.click("#tools :nth-child(3)");
    tab.click_at("#board", 0.45, 0.55);
    let corrected = shown_board(&tab);
    assert_eq!((differences(&read, &corrected), corrected.start), (vec![(2, 7)], Some([5, 4].into())));
    tab.assert_sound();
    let length = solve_and_step_to_the_end(&tab);

    tab.visit(tab.run("document.querySelector('#challenge').href").as_str().unwrap());
    tab.wait_to_see("#show-par");
    assert_eq!(shown_board(&tab), corrected);
    assert!(!tab.shows("#moves") && !tab.shows("#par") && !tab.shows(".hinted"));
    tab.click("#colors [aria-disabled=false]");
    assert_ne!(shown_board(&tab), corrected);
    tab.click("#undo");
    assert_eq!(shown_board(&tab), corrected);
    for _ in 0..length {
        tab.click("#hint");
        tab.click(".hinted");
    }
    tab.wait_for_text("#play-advice", &format!("Perfect! Flooded in {length} moves, with {length} hints"));

    tab.click("#to-start");
    tab.choose_file(&pictures::smudged());
    tab.wait_for_text("#edit-advice", "Check the 1 cell");
    tab.click("#brushes button");
    tab.click_at("#board", 0.65, 0.45);
    tab.click("#tools button");
    tab.wait_for_text("#edit-advice", "Does it match");
    tab.assert_sound();
}

#[test]
fn kami_on_a_desktop() {
    let server = Server::start(&[]);
    let tab = Tab::open(&server.url, DESKTOP);
    let read = upload(&tab, pictures::kami());
    // Near the tip of a triangle, where a square of the same size would be another cell's.
    tab.click_at("#board", 0.48, 6.4 / 28.0);
    assert_eq!(differences(&read, &shown_board(&tab)), [(7, 4)]);
    let length = solve_and_step_to_the_end(&tab);

    tab.click("#tab-play");
    tab.click("#symbols");
    assert_eq!(tab.text("#colors button"), "●");
    tab.run("document.querySelector('#board').focus()");
    for _ in 0..length {
        tab.press(&["h"]);
        tab.wait_to_see(".hinted");
        tab.press(&["Enter"]);
    }
    tab.wait_for_text("#play-advice", "Perfect!");
    tab.assert_sound();
}

#[test]
fn text_examples_and_results_behind_a_token() {
    let server = Server::start(&["--token", "secret"]);
    let markup = "<img src=x><b>bold</b>";
    let board = json!({"rows": ["ab", "ba"], "name": markup, "palette": {"b": {"name": markup, "rgb": "url(x)"}}});
    let job = json!({"id": "a/b #1", "board": board}).to_string();
    winning(&server.request("POST", "/api/jobs?wait=2m", &[("Authorization", "Bearer secret")], job));

    let tab = Tab::open(&format!("{}/#/results", server.url), PHONE);
    tab.wait_to_see("#token");
    tab.press(&["s", "e", "c", "r", "e", "t", "Enter"]);
    tab.wait_for_text("#result-cards strong", markup);
    tab.click("#result-cards a");
    tab.wait_for_text("#step", &format!("Move 1 of 2: {markup}"));
    assert_eq!(tab.text("#board-name"), markup);
    assert_eq!(tab.run("document.querySelectorAll('main img, main b').length"), 0);
    tab.press(&["End", "ArrowLeft"]);
    assert_eq!(shown_board(&tab).rows, ["bb", "ba"]);

    let paste = |text: &str| {
        let fill = format!("const clipboardData = new DataTransfer(); clipboardData.setData('text/plain', {text:?})");
        tab.run(&format!("{{ {fill}; document.dispatchEvent(new ClipboardEvent('paste', {{clipboardData}})) }}"))
    };
    paste("abc\nab\nabc");
    tab.wait_for_text("#notice", "row 1 has 2 cells");
    paste("🟥🟦\n🟦🟩");
    tab.wait_to_see("#edit");
    tab.visit(tab.run("location.href").as_str().unwrap());
    tab.wait_to_see("#edit");
    assert_eq!(shown_board(&tab).rows, ["🟥🟦", "🟦🟩"]);

    tab.click("#to-start");
    tab.choose_file(&pictures::no_board());
    tab.wait_for_text("#reread-cause", "No board was found");
    tab.click("#reread-dialog [formnovalidate]");
    for example in 1..=tab.run("document.querySelectorAll('#examples li').length").as_u64().unwrap() {
        tab.click(&format!("#examples li:nth-child({example}) button"));
        tab.click("#show-par");
        tab.wait_to_see("#par.proven");
        assert_eq!(tab.text("#par"), format!("Optimum: {}", optimum(&shown_board(&tab))));
        tab.click("#to-start");
    }
    tab.click("#random-form button");
    assert_eq!(shown_board(&tab).rows.len(), 10);
    tab.assert_sound();
}

#[test]
fn a_search_that_ends_early_shows_its_gap_or_its_cancel() {
    let server = Server::start(&["--time-limit", "10m"]);
    let bounded = winning(&server.post("/api/jobs?wait=2m&time_limit=50ms", hard_job("hard")));
    let tab = Tab::open(&format!("{}/#/jobs/hard", server.url), DESKTOP);
    tab.wait_for_text("#verdict", &format!("At most {} from", bounded.length.unwrap() - bounded.lower_bound.unwrap()));
    tab.click("#last");
    assert_eq!(colors_left(&tab), 1);
    tab.click("#longer");
    wait_until("the new job's address", || tab.run("location.hash") != "#/jobs/hard");
    tab.click("#cancel");
    tab.wait_for_text("#unsolved-cause", "cancelled");
    assert_eq!(server.listed("status=cancelled").len(), 1);
    tab.assert_sound();
}

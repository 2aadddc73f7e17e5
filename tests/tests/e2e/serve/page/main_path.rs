//! From a screenshot or an example to a solution and a game.

use floodq_common::Game;
use floodq_tests::Vhost;

use super::super::worker;
use super::firefox::Firefox;
use super::pictures::pattern;
use super::tab::Driver;
use super::*;

fn is_won(tab: &Tab<impl Driver>) -> bool {
    Game::after(&Puzzle::new(&tab.board()).unwrap(), &[]).unwrap().is_won()
}

/// Uploads a picture, which goes straight to its answer, and then opens Edit.
fn upload(tab: &Tab<impl Driver>, (truth, picture): (Board, Vec<u8>)) -> Board {
    tab.choose_file(&picture);
    tab.wait_to_see("#verdict");
    tab.click("#tab-edit");
    let board = tab.board();
    assert_eq!((pattern(&board.rows), board.lattice_or_default()), (pattern(&truth.rows), truth.lattice_or_default()));
    board
}

fn differences(before: &Board, after: &Board) -> Vec<(usize, usize)> {
    let cells = (0..before.rows.len()).flat_map(|row| (0..before.rows[row].len()).map(move |col| (row, col)));
    cells.filter(|&(row, col)| before.rows[row].as_bytes()[col] != after.rows[row].as_bytes()[col]).collect()
}

fn solve_and_step_to_the_end(tab: &Tab<impl Driver>) -> usize {
    let length = optimum(&tab.board());
    tab.click("#tab-solution");
    tab.wait_for_text("#verdict", "Proven optimal");
    assert_eq!(tab.text("#length"), length.to_string());
    tab.click("#last");
    assert!(is_won(tab));
    tab.click("#previous");
    assert!(!is_won(tab));
    tab.click("#next");
    assert!(is_won(tab));
    length
}

fn color_flood(tab: &Tab<impl Driver>) {
    let read = upload(tab, pictures::color_flood());
    let brush = read.palette.keys().position(|&color| !read.rows[2][7..].starts_with(color)).unwrap();
    tab.click(&format!("#brushes button:nth-child({})", brush + 1));
    tab.click_at("#board", 0.75, 0.25);
    tab.click("#more-tools [name=start]");
    tab.click_at("#board", 0.45, 0.55);
    let corrected = tab.board();
    assert_eq!((differences(&read, &corrected), corrected.start_cell()), (vec![(2, 7)], Some([5, 4].into())));
    let length = solve_and_step_to_the_end(tab);

    tab.visit(&tab.copied_by("#challenge"));
    tab.wait_to_see("#show-par");
    assert_eq!(tab.board(), corrected);
    assert!(!tab.shows("#moves") && !tab.shows("#par") && !tab.shows(".hinted"));
    tab.click("#colors [aria-disabled=false]");
    tab.reload();
    assert_ne!(tab.board(), corrected);
    tab.click("#undo");
    assert_eq!(tab.board(), corrected);
    for _ in 0..length {
        tab.click("#hint");
        tab.click(".hinted");
    }
    tab.wait_for_text("#play-advice", &format!("Flooded in {length} moves, with {length} hints: the fewest"));
    tab.click("#to-results");
    tab.wait_for_text("#result-cards .badge", &format!("{length} moves"));
}

#[test]
fn color_flood_on_a_phone() {
    on_both_pages(PHONE, |tab, _| color_flood(tab));
}

#[test]
fn color_flood_in_firefox() {
    let (server, files, firefox) = (Server::start(&[]), FileServer::new(&*STATIC_PAGE), Firefox::start());
    for url in [format!("{}/", server.url), files.url("")] {
        let tab = Tab::open(&firefox, &url);
        color_flood(&tab);
        tab.assert_sound();
    }
}

#[test]
fn color_flood_and_a_longer_search_on_the_workers() {
    let vhost = Vhost::new();
    let (server, _worker) = (Server::start(&["--amqp-url", &vhost.url()]), worker(&vhost));
    let tab = Tab::open(Chromium::start(PHONE), &format!("{}/", server.url));
    color_flood(&tab);
    searches::cancel_keeps_the_answer(&tab);
    results::batch_is_cancelled_and_retried(&tab);
    tab.assert_sound();
}

#[test]
fn kami_on_a_desktop() {
    on_both_pages(DESKTOP, |tab, _| {
        let read = upload(tab, pictures::kami());
        let brush = read.palette.keys().position(|&color| !read.rows[7][4..].starts_with(color)).unwrap();
        tab.click(&format!("#brushes button:nth-child({})", brush + 1));
        // Near the tip of a triangle, where a square of the same size would be another cell's.
        tab.click_at("#board", 0.48, 6.4 / 28.0);
        assert_eq!(differences(&read, &tab.board()), [(7, 4)]);
        let length = solve_and_step_to_the_end(tab);

        tab.click("#tab-play");
        tab.click("#symbols");
        assert_eq!(tab.text("#colors button"), "●");
        tab.run("document.querySelector('#board').focus()");
        for _ in 0..length {
            tab.driver.press(&["h"]);
            tab.wait_to_see(".hinted");
            tab.driver.press(&["Enter"]);
        }
        tab.wait_for_text("#play-advice", "the fewest possible");
    });
}

/// The examples hold every lattice, a target and a best start. The referee judges the page's own flooding.
#[test]
fn every_example_is_solved_and_every_lattice_is_dealt() {
    on_both_pages(DESKTOP, |tab, _| {
        tab.wait_to_see("#examples canvas");
        let mut boards = Vec::new();
        for example in 1..=tab.count("#examples li") {
            tab.click(&format!("#examples li:nth-child({example}) a"));
            boards.push(tab.board());
            if !tab.shows("#duel-colors") {
                solve_and_step_to_the_end(tab);
            }
            tab.click("#to-start");
        }
        assert!(boards.iter().any(|board| board.target.is_some()) && boards.iter().any(|board| board.has_best_start()));
        assert!(boards.iter().any(|board| !board.edges.is_empty()));

        tab.click("#random-options summary");
        tab.wait_to_see("#random-lattice:has(option)");
        tab.fill("#random-lattice", "hexagon-columns");
        tab.fill("#random-size", "6");
        tab.click("#random-form button");
        let dealt = tab.board();
        assert_eq!((dealt.rows.len(), dealt.lattice), (6, Some("hexagon-columns".parse().unwrap())));
        solve_and_step_to_the_end(tab);
    });
}

#[test]
fn targets_graphs_and_best_starts_are_edited_and_played() {
    on_both_pages(DESKTOP, |tab, _| {
        tab.begin("abc", "edit");
        tab.click("#settings summary");
        tab.fill("#target", "a");
        tab.click("#tab-play");
        tab.play("bc");
        assert!(tab.text("#play-advice").contains("Fill the board with a"));
        tab.play("a");
        tab.wait_for_text("#play-advice", "Perfect! Flooded in 3 moves");

        tab.begin("start: best\naba", "play");
        tab.click("#board");
        tab.play("a");
        tab.wait_for_text("#play-advice", "Perfect! Flooded in 1 move");

        tab.begin("lattice: graph\nedges: 0-1 1-2\naba", "edit");
        tab.click("#more-tools [name=link]");
        tab.run("document.querySelector('#board').focus()");
        while !tab.text("#spoken").starts_with("node 0") {
            tab.driver.press(&["ArrowRight"]);
        }
        tab.driver.press(&["Enter", "ArrowLeft", "Enter"]);
        assert_eq!(tab.board().edges.len(), 3);
        wait_until("the new layout", || {
            tab.click("#tab-play");
            tab.shows("#colors")
        });
        tab.play("b");
        tab.wait_for_text("#play-advice", "Perfect! Flooded in 1 move");
    });
}

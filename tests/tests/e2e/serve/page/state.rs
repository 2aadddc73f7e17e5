//! Nothing of the user's is lost.

use super::*;

#[test]
fn each_tab_survives_a_reload() {
    on_both_pages(PHONE, |tab, _| {
        tab.choose_file(&pictures::smudged());
        let read = tab.board();
        let brush = read.palette.keys().position(|&color| !read.rows[9].ends_with(color)).unwrap();
        tab.click(&format!("#brushes button:nth-child({})", brush + 1));
        tab.click_at("#board", 0.95, 0.95);
        let edited = tab.board();
        tab.click("#tab-play");
        tab.click("#colors [aria-disabled=false]");
        let played = tab.board();
        tab.reload();
        assert_eq!((tab.board(), tab.text("#play-count")), (played.clone(), "1".into()));

        tab.click("#tab-solution");
        let mut confirmed = 0;
        while tab.shows("#blocked") {
            tab.click_button("#doubts", "It is right");
            confirmed += 1;
        }
        (0..3).for_each(|_| tab.click("#next"));
        tab.reload();
        tab.wait_for_text("#step", "Move 5 of");

        tab.click("#tab-edit");
        tab.reload();
        tab.wait_to_see("#blend");
        (0..=confirmed).for_each(|_| tab.click("#edit-undo"));
        assert!(tab.text("#doubts").contains("1 cell with a question mark"));
        assert_eq!(tab.board().rows, read.rows);
        tab.click("#edit-redo");
        assert_eq!(tab.board(), edited);
        tab.click("#tab-play");
        assert_eq!(tab.board(), played, "undoing an edit and redoing it keeps the game");
    });
}

#[test]
fn boards_keep_apart_in_tabs_and_history() {
    on_both_pages(PHONE, |tab, _| {
        tab.begin("abc\ncab", "play");
        tab.play("b");
        let first = tab.address();
        let other = Tab::open(tab.driver.another_tab(), &tab.home);
        other.begin("xy\nyx", "solution");
        tab.driver.bring_to_front();
        tab.reload();
        tab.wait_for_rows(&["bbc", "cab"]);

        // Two tabs on one board share its game.
        other.driver.bring_to_front();
        other.visit(&first);
        other.play("c");
        tab.driver.bring_to_front();
        tab.wait_for_rows(&["ccc", "cab"]);

        tab.begin("pq\nqp", "solution");
        tab.run("history.go(-2)");
        tab.wait_for_rows(&["ccc", "cab"]);

        tab.paste("xyz\nzyx", &[]);
        tab.wait_for_text("#notice", "A new board is ready");
        tab.wait_for_rows(&["ccc", "cab"]);
        tab.click_button("#notice", "Open it");
        tab.wait_for_rows(&["xyz", "zyx"]);

        // The user moves on before the picture has been read.
        tab.run(
            "File.prototype.arrayBuffer = async function () {
                delete File.prototype.arrayBuffer;
                await new Promise((resume) => { addEventListener('hashchange', resume); history.back() });
                return new Blob([this]).arrayBuffer() }, 0",
        );
        tab.paste("", &pictures::color_flood().1);
        tab.wait_for_text("#notice", "A new board is ready");
        tab.wait_for_rows(&["ccc", "cab"]);

        tab.click("#to-start");
        wait_until("all five boards", || tab.count("#own-boards li") == 5);
        tab.click("#own-boards .remove");
        wait_until("one to go", || tab.count("#own-boards li") == 4);
        tab.click_button("#notice", "Undo");
        wait_until("it to come back", || tab.count("#own-boards li") == 5);
        tab.click("#own-boards a");
        tab.click("#tab-edit");
        tab.wait_to_see("#blend");
    });
}

#[test]
fn a_link_opens_where_the_board_has_never_been() {
    let (server, files) = (Server::start(&[]), FileServer::new(&*STATIC_PAGE));
    let tab = Tab::open(Chromium::start(PHONE), &format!("{}/", server.url));
    tab.begin("🟥🟦\n🟦🟩", "play");
    wait_until("the address to hold the board", || tab.address().contains("?board="));
    let (own, shared) = (tab.address(), tab.copied_by("#play-share"));
    for link in [&own, &shared] {
        tab.visit(&link.replace(&tab.home, &files.url("")));
        tab.wait_for_rows(&["🟥🟦", "🟦🟩"]);
        assert!(tab.shows("#show-par") && !tab.shows("#par"));
    }
    tab.visit(&shared[..shared.len() - 9]);
    tab.wait_for_text("#unopened-cause", "link is damaged");
}

#[test]
fn a_jobs_link_opens_and_its_names_stay_text() {
    let server = Server::start(&[]);
    let markup = "<img src=x><b>bold</b>";
    let board = json!({"rows": ["ab", "ba"], "name": markup, "palette": {"b": {"name": markup, "rgb": "url(x)"}}});
    server.post("/api/jobs?wait=2m", json!({"id": "a/b #1", "board": board}).to_string());
    let tab = Tab::open(Chromium::start(PHONE), &format!("{}/#/jobs/a%2Fb%20%231", server.url));
    tab.wait_for_text("#step", &format!("Move 1 of 2: {markup}"));
    assert_eq!((tab.text("#board-name"), tab.count("main img, main b")), (markup.into(), 0));
    tab.visit(&format!("{}#/play/a%2Fb%20%231", tab.home));
    tab.wait_for_rows(&["ab", "ba"]);
    assert!(tab.shows("#show-par") && !tab.shows("#par") && !tab.shows("#moves"));
}

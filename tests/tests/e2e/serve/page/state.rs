//! Nothing of the user's is lost.

use super::*;

#[test]
fn each_tab_survives_a_reload() {
    on_both_pages(PHONE, |tab, _| {
        tab.choose_file(&pictures::smudged());
        let read = tab.board();
        tab.click_at("#board", 0.95, 0.95);
        let edited = tab.board();
        tab.click("#tab-play");
        tab.click("#colors [aria-disabled=false]");
        let played = tab.board();
        tab.reload();
        assert_eq!((tab.board(), tab.text("#play-count")), (played.clone(), "1".into()));

        tab.click("#tab-solution");
        (0..3).for_each(|_| tab.click("#next"));
        tab.reload();
        tab.wait_for_text("#step", "Move 4 of");

        tab.click("#tab-edit");
        tab.reload();
        tab.wait_to_see("#picture");
        assert!(tab.text("#doubts").contains("doubtful") && tab.text("#edit-advice").contains("Check the 1 cell"));
        tab.click("#edit-undo");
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
        other.begin("xy\nyx", "edit");
        tab.driver.bring_to_front();
        tab.reload();
        tab.wait_for_rows(&["bbc", "cab"]);

        // Two tabs on one board share its game.
        other.driver.bring_to_front();
        other.visit(&first);
        other.play("c");
        tab.driver.bring_to_front();
        tab.wait_for_rows(&["ccc", "cab"]);

        tab.begin("pq\nqp", "play");
        tab.run("history.go(-2)");
        tab.wait_for_rows(&["ccc", "cab"]);

        tab.paste("hello", &[]);
        tab.wait_for_text("#notice", "A new board is ready");
        tab.wait_for_rows(&["ccc", "cab"]);
        tab.click_button("#notice", "Open it");
        tab.wait_for_rows(&["hello"]);

        // The user moves on before the picture has been read.
        tab.run(
            "File.prototype.arrayBuffer = async function () {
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
        tab.wait_to_see("#picture");
    });
}

#[test]
fn a_link_opens_where_the_board_has_never_been() {
    let (server, files) = (Server::start(&[]), FileServer::new(&*STATIC_PAGE));
    let tab = Tab::open(Chromium::start(PHONE), &format!("{}/", server.url));
    tab.begin("🟥🟦\n🟦🟩", "play");
    wait_until("the address to hold the board", || tab.address().contains("?board="));
    let (own, shared) = (tab.address(), tab.copied_link("#play-share"));
    for link in [&own, &shared] {
        tab.visit(&link.replace(&tab.home, &files.url("")));
        tab.wait_for_rows(&["🟥🟦", "🟦🟩"]);
        assert!(tab.shows("#show-par") && !tab.shows("#par"));
    }
    tab.visit(&shared[..shared.len() - 9]);
    tab.wait_for_text("#unopened-cause", "link is damaged");
}

#[test]
fn the_first_releases_board_settings_and_links_still_open() {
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

    // As the first release wrote them.
    let stored = r##"{"rows":["abc","cab"],"rules":"fixed","start":[1,2],"palette":{"a":{"rgb":"#43b8b0"}}}"##;
    tab.run(&format!("Object.assign(localStorage, {{'floodq.board': {stored:?}, 'floodq.theme': 'dark'}}), 0"));
    for _ in 0..2 {
        tab.visit(&format!("{}#/board/play", tab.home));
        tab.wait_for_rows(&["abc", "cab"]);
        assert!(tab.shows("#colors") && tab.shows("[data-theme=dark]"));
        assert_eq!(tab.board().start_cell(), Some([1, 2].into()));
    }
}

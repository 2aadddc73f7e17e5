//! The page claims no more than is known.

use super::*;

#[test]
fn a_blocking_doubt_stops_the_answer_until_that_very_doubt_is_settled() {
    on_both_pages(PHONE, |tab, server| {
        let doubt =
            |kind: &str, message: &str| json!({"kind": kind, "message": message, "cures": [], "blocking": true});
        let read = json!({
            "board": {"rows": ["abc", "cab"]}, "doubtful": [[0, 2]], "assumed": ["rules"],
            "doubts": [doubt("cells", "the cell at 0,2 is doubtful"), doubt("covered", "something covers the board")],
        });
        tab.open_link(&read, "solution");
        tab.wait_for_text("#doubts", "1 cell with a question mark");
        tab.click_button("#doubts", "Check the board");
        tab.click_at("#board", 0.85, 0.25);
        tab.wait_for_text("#doubts", "Something covers the board");
        tab.click("#tab-play");
        assert!(tab.shows("#hint[aria-disabled=true]") && !tab.shows("#show-par"));
        tab.click("#tab-solution");
        assert!(tab.shows("#blocked") && !tab.shows("#verdict") && !tab.shows("#searching"));
        assert!(server.is_none_or(|server| server.listed("").is_empty()));

        tab.click_button("#doubts", "It is right");
        tab.wait_for_text("#verdict", "Optimal if read right");
        let own = tab.address();
        tab.visit(&tab.copied_by("#share"));
        tab.wait_for_text("#verdict", "Optimal if read right");
        assert!(tab.text("#doubts").contains("This assumes") && tab.text("#more-doubts").contains("Something covers"));
        tab.click("#as-text summary");
        let saved: floodq_common::Job = serde_json::from_str(&tab.saved_by("#save-json")).unwrap();
        assert!(saved.blocking_doubt().is_some() && saved.assumed.len() == 1);
        let text = tab.saved_by("#save-text");
        assert!(text.contains("doubt: covered \"something covers the board\"\nassumed: rules\n"), "{text}");
        assert!(floodq_format::parse(&text).is_err(), "the doubt still blocks");
        tab.click("#to-results");
        tab.wait_for_text("#result-cards .badge", "moves if read right");
        tab.click("#result-cards a");
        tab.wait_for_text("#verdict", "Optimal if read right");
        assert!(tab.text("#doubts").contains("This assumes"));

        tab.visit(&own);
        tab.click("#tab-edit");
        tab.click("#edit-undo");
        tab.click("#tab-solution");
        assert!(tab.shows("#blocked") && !tab.shows("#verdict"));
    });
}

#[test]
fn a_doubted_picture_opens_under_its_reading() {
    on_both_pages(PHONE, |tab, _| {
        tab.choose_file(&pictures::smudged());
        tab.wait_to_see("#edit");
        let shown = || tab.run("document.querySelector('#board').toDataURL()");
        let reading = shown();
        tab.fill("#blend", "100");
        assert_ne!(shown(), reading);
        assert!(!tab.text("#doubts").contains("4,6") && !tab.text(".details").contains("give colors"));
        assert!(tab.text("#board-name").starts_with("Screenshot of"));
    });
}

#[test]
fn todays_puzzle_comes_first_keeps_its_address_and_hides_its_answer() {
    let folder = tempfile::tempdir().unwrap();
    let (file, next) = (folder.path().join("daily.txt"), folder.path().join("next"));
    std::fs::write(&file, "abc\ncab").unwrap();
    let server = Server::start(&["--source", &format!("daily={}", file.display()), "--every", "1s"]);
    wait_until("the first board", || server.listed("status=optimal").len() == 1);
    let tab = Tab::open(Chromium::start(PHONE), &format!("{}/", server.url));
    tab.wait_for_text("#today", "puzzle: daily");
    assert!(tab.text("#today").contains(tab.run("new Date().getDate() + ''").as_str().unwrap()));
    tab.click("#to-results");
    tab.wait_for_text("#result-cards .badge", "proven");
    assert!(!tab.text("#result-cards").contains("move") && tab.shows("#result-cards a[href^='#/play/']"));

    tab.visit(&format!("{}/sources/daily", server.url));
    tab.play("b");
    tab.wait_for_rows(&["bbc", "cab"]);
    assert_eq!(tab.address(), format!("{}/#/source/daily", server.url));
    std::fs::write(&next, "cba\nbac").unwrap();
    std::fs::rename(next, file).unwrap();
    wait_until("the second board", || server.listed("").len() == 2);
    tab.reload();
    tab.wait_for_rows(&["cba", "bac"]);
    assert!(!tab.shows("#par"));
}

#[test]
fn a_game_is_judged_by_its_quota_its_hints_and_what_is_proven() {
    on_both_pages(PHONE, |tab, _| {
        tab.begin("quota: 2\nabc", "play");
        tab.click("#hint");
        tab.click(".hinted");
        tab.click("#restart");
        tab.click("#undo");
        assert_eq!(tab.text("#play-count"), "1", "undo takes back a restart");
        tab.play("ac");
        tab.wait_for_text("#play-advice.lost", "Over the limit: that took 3 moves, with 1 hint, and the game allows 2");
        tab.click("#restart");
        tab.play("bc");
        tab.wait_for_text("#play-advice.won", "Flooded in 2 moves, with 1 hint: the fewest possible");
    });
}

#[test]
fn unproven_and_cancelled_jobs_are_played_truly() {
    let server = Server::start(&["--threads", "1", "--time-limit", "300ms"]);
    let tab = Tab::open(Chromium::start(PHONE), &format!("{}/", server.url));
    tab.begin(&hard_board().rows.join("\n"), "play");
    tab.click("#hint");
    tab.wait_for_text("#play-advice", "not proven best");

    // The one thread is busy, so the small job is still waiting when it is cancelled.
    let server = Server::start(&["--threads", "1"]);
    server.post("/api/jobs", json!({"id": "busy", "board": hard_board()}).to_string());
    server.post("/api/jobs", json!({"id": "small", "board": {"rows": ["abc"]}}).to_string());
    tab.visit(&format!("{}/#/jobs/small", server.url));
    tab.wait_for_text("#searching", "Waiting for a solver");
    for id in ["small", "busy"] {
        assert_eq!(server.delete(&format!("/api/jobs/{id}")).json()["status"], "cancelled");
    }
    tab.wait_for_text("#unsolved-cause", "cancelled");
    tab.visit(&format!("{}/#/play/small", server.url));
    tab.play("bc");
    tab.wait_for_text("#par", "Optimum: 2");
    tab.wait_for_text("#play-advice", "Perfect!");
}

#[test]
fn the_token_can_be_mistyped_put_off_and_linked() {
    let token = "50%41&b";
    let server = Server::start(&["--token", token]);
    let tab = Tab::open(Chromium::start(PHONE), &format!("{}/#/results", server.url));
    tab.wait_to_see("#token");
    tab.driver.press(&["n", "o", "Enter"]);
    tab.wait_for_text("#token-cause", "That token is wrong");
    tab.click_button("#token-dialog", "Close");
    tab.click("#enter-token");
    tab.fill("#token", token);
    tab.click_button("#token-dialog", "Continue");
    tab.wait_to_see("#no-results");
    assert!(!tab.shows("#token-needed"));

    tab.visit(&format!("{}#token=wrong", tab.home));
    tab.wait_for_text("#notice", "The token in that link is wrong");
    tab.wait_to_see("#examples canvas");
    for written in [token, "50%2541%26b"] {
        tab.run("localStorage.clear()");
        tab.visit(&format!("{}#token={written}", tab.home));
        tab.wait_to_see("#examples canvas");
        assert_eq!(tab.address(), format!("{}#/", tab.home));
    }
}

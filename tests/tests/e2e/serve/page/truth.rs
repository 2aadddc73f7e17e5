//! The page claims no more than is known.

use super::*;

#[test]
fn a_doubt_stays_beside_the_answer_until_it_is_settled() {
    on_both_pages(PHONE, |tab, _| {
        tab.choose_file(&pictures::smudged());
        let top = |selector: &str| tab.run(&format!("document.querySelector('{selector}').offsetTop")).as_f64();
        assert!(top("#doubts") < top("#edit-solve"));
        tab.click("#edit-solve");
        tab.wait_for_text("#verdict", "Optimal if read right");
        assert!(tab.text("#doubts").contains("doubtful") && !tab.text("#doubts").contains("--"));
        let (own, link) = (tab.address(), tab.copied_link("#share"));
        tab.visit(&link);
        tab.wait_for_text("#verdict", "Optimal if read right");
        while tab.shows("#doubts li") {
            tab.click_button("#doubts", "It is right");
        }
        tab.wait_for_text("#verdict", "Proven optimal");

        tab.visit(&own);
        tab.click_button("#doubts", "Check the board");
        tab.click("#brushes button");
        tab.click_at("#board", 0.65, 0.45);
        assert!(!tab.text("#doubts").contains("doubtful"));
    });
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
        tab.wait_for_text("#play-advice.won", "Perfect! Flooded in 2 moves, with 1 hint");
    });
}

#[test]
fn unproven_and_cancelled_jobs_are_played_truly() {
    let server = Server::start(&["--threads", "1", "--time-limit", "300ms"]);
    let tab = Tab::open(Chromium::start(PHONE), &format!("{}/", server.url));
    tab.begin(&hard_board().rows.join("\n"), "play");
    tab.click("#hint");
    tab.wait_for_text("#play-advice", "not proven best");

    let version = json!({
        "board": {}, "game": {"moves": vec![0; 20], "hints": 0},
        "answer": {"status": "bounded", "moves": vec![0; 25], "lower_bound": 18},
    });
    let verdict = tab.run(&format!("import('./page/js/workspace/verdict.js').then((m) => m.gameVerdict({version}))"));
    assert_eq!(verdict, "Flooded in 20 moves: 5 fewer than the best that the solver found!");

    // The one thread is busy, so the small job is still waiting when it is cancelled.
    let server = Server::start(&["--threads", "1"]);
    server.post("/api/jobs", json!({"id": "busy", "board": hard_board()}).to_string());
    server.post("/api/jobs", json!({"id": "small", "board": {"rows": ["abc"]}}).to_string());
    for id in ["small", "busy"] {
        assert_eq!(server.delete(&format!("/api/jobs/{id}")).json()["status"], "cancelled");
    }
    tab.visit(&format!("{}/#/jobs/small", server.url));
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

//! Searches that are long, cancelled, left or cut off.

use floodq_tests::Process;

use super::*;

pub fn cancel_keeps_the_answer(tab: &Tab<Chromium>) {
    tab.begin(&hard_board().rows.join("\n"), "solution");
    tab.wait_for_text("#verdict", "At most");
    let length = || tab.text("#length").parse::<usize>().unwrap();
    let first = length();
    for button in [None, Some("#longer")] {
        if let Some(button) = button {
            tab.click(button);
        }
        tab.wait_to_see("#searching");
        assert!(tab.shows("#moves") && tab.text("#proof").contains("The optimum lies between"));
        tab.click("#cancel");
        tab.wait_to_see("#longer");
        assert!(length() <= first && !tab.shows("#unsolved"));
    }
    tab.click("#last");
    tab.reload();
    tab.wait_for_text("#step", "Flooded in");
    assert_eq!(Puzzle::new(&tab.board()).unwrap().colors().len(), 1);
}

#[test]
fn a_cancel_keeps_the_answer_and_leaving_ends_the_search() {
    on_both_pages(DESKTOP, |tab, server| {
        cancel_keeps_the_answer(tab);
        let hard = tab.address();
        tab.click("#longer");
        tab.wait_to_see("#searching");
        // The server has one thread, and the longer search would hold it for ten minutes.
        tab.begin("ab\nba", "solution");
        tab.wait_for_text("#verdict", "Proven optimal");
        tab.click("#rename");
        tab.fill("#value", "Checks");
        tab.click_button("#value-dialog", "OK");
        wait_until("the new name", || {
            tab.click("#to-start");
            tab.click("#to-results");
            tab.wait_to_see("#result-cards canvas");
            tab.text("#result-cards").contains("Checks")
        });
        wait_until("two jobs", || tab.count("#result-cards li") == 2);
        assert!(server.is_some() || !tab.text("#result-cards").contains("searching"));
        tab.visit(&hard);
        tab.wait_for_text("#searching", "Searching for fewer");
        tab.click("#cancel");
        tab.wait_to_see("#longer");
    });
}

#[test]
fn a_longer_search_improves_the_job_in_its_batch() {
    let server = Server::start(&[]);
    let job = json!({"id": "hard", "batch": "week", "index": 3, "board": hard_board(), "algorithm": "optimal"});
    let before = server.post("/api/jobs?wait=2m&time_limit=1ms", job.to_string()).json();
    let tab = Tab::open(Chromium::start(DESKTOP), &format!("{}/#/jobs/hard", server.url));
    tab.click("#longer");
    wait_until("the bounds to close", || !tab.text("#proof").contains(&format!(" and {}.", before["length"])));
    tab.click("#cancel");
    tab.wait_to_see("#longer");
    let after = server.get("/api/jobs/hard").json();
    assert!(after["length"].as_u64() < before["length"].as_u64());
    assert_eq!((tab.text("#length"), &after["index"]), (after["length"].to_string(), &json!(3)));
    assert_eq!((server.listed(""), server.listed("batch=week")), (vec!["hard".into()], vec!["hard".into()]));
}

#[test]
fn a_win_while_the_server_is_away_is_archived_when_it_returns() {
    let (folder, address) = (tempfile::tempdir().unwrap(), format!("127.0.0.1:{}", floodq_tests::free_port()));
    let start = || {
        let process = Process::spawn(super::super::serve(&folder).args(["--no-token", "--listen", &address]));
        process.wait_for("the address", || process.stdout().ends_with("/\n").then_some(()));
        process
    };
    let server = start();
    let tab = Tab::open(Chromium::start(PHONE), &format!("http://{address}/"));
    tab.begin("abc", "play");
    server.kill();
    tab.click("#show-par");
    tab.wait_for_text("#par", "out of reach");
    tab.play("bc");
    let _server = start();
    tab.wait_for_text("#play-advice", "Perfect!");
    tab.click("#to-results");
    tab.wait_for_text("#result-cards", "2 moves");
}

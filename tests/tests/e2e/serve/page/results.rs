//! The list of results, and its batches.

use super::*;

/// Solves the boards of a text as a batch.
fn submit(tab: &Tab<Chromium>, boards: impl Iterator<Item = (String, Board)>) {
    let text = |(name, board): (String, Board)| format!("name: {name}\n{}\n\n", board.rows.join("\n"));
    tab.begin(&String::from_iter(boards.map(text)), "solution");
    tab.click_button("#doubts", "Solve them all");
}

pub fn batch_is_cancelled_and_retried(tab: &Tab<Chromium>) {
    // The hard boards keep every thread busy, so the batch is still pending when it is cancelled.
    submit(tab, (0..3).map(|seed| (format!("hard {seed}"), random_board(37, 10, seed + 2))));
    tab.wait_for_text("#batches", "3 pending");
    tab.click("#batches [name=cancel]");
    tab.wait_to_lose("#batches [name=cancel]");
    assert!(tab.text("#result-cards").contains("cancelled") && !tab.text("#batches").contains("3 of 3 done"));
    tab.click("#batches [name=retry]");
    tab.wait_for_text("#batches", "3 pending");
    tab.click("#batches [name=cancel]");
    tab.wait_to_lose("#batches [name=cancel]");
}

#[test]
fn batches_are_followed_filtered_sorted_and_exported() {
    on_both_pages(PHONE, |tab, _| {
        batch_is_cancelled_and_retried(tab);
        let name = |index: u64| format!("seed 4, a rather long title, board {index}");
        submit(tab, (0..30).map(|index| (name(index), random_board(5, 3, index))));
        tab.wait_for_text("#batches", "30 proven");
        wait_until("the cards to refresh", || tab.count("#result-cards .proven") == 24);
        let is_cut = "[...document.querySelectorAll('#result-cards strong')].some((name) =>
            name.scrollWidth > name.clientWidth || name.scrollHeight > name.clientHeight + 1)";
        assert_eq!((tab.text("#result-cards strong"), tab.run(is_cut)), (name(0), false.into()));

        let csv = tab.saved_by("#batches [name=csv]");
        assert!(csv.starts_with("index,id,name,status") && csv.matches(",optimal,").count() == 30, "{csv}");

        tab.click("#more");
        let last = "#result-cards li:nth-child(28) a";
        tab.point_in(last, 0.5, 0.5);
        let (address, scroll) = (tab.address(), tab.run("scrollY"));
        tab.click(last);
        tab.wait_for_text("#board-name", &name(27));
        tab.run("history.back()");
        wait_until("the same place", || tab.count("#result-cards li") == 30 && tab.run("scrollY") == scroll);
        assert_eq!(tab.address(), address);

        tab.click("#all-batches");
        wait_until("both batches", || tab.count("#batches li") == 2);
        tab.fill("#filter-sort", "seconds");
        tab.fill("#filter-status", "optimal");
        tab.fill("#filter-search", "TITLE, BOARD rather");
        tab.reload();
        wait_until("the filters", || {
            tab.count("#result-cards .proven") == 24 && tab.value("#filter-sort") == "seconds"
        });
        let times = "import('./page/js/backend/index.js').then(({backend}) => backend.list({sort: 'seconds', status: 'optimal', limit: '24'}))
            .then(({jobs}) => jobs.map((job) => [job.stats.seconds, job.board.name]))";
        let times: Vec<(f64, String)> = serde_json::from_value(tab.run(times)).unwrap();
        assert!(times.is_sorted_by(|a, b| a.0 >= b.0) && tab.text("#result-cards strong") == times[0].1);

        tab.click("#hide-optimum");
        wait_until("no optimum", || !tab.text("#result-cards").contains("move"));
        tab.click("#result-cards a");
        tab.wait_to_see("#show-par");
        tab.run("history.back()");
        tab.fill("#filter-search", "no such board");
        tab.wait_to_see("#no-match");
    });
}

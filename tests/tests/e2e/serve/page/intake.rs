//! Getting a board in, and correcting it.

use super::pictures::pattern;
use super::tab::Driver;
use super::*;

#[test]
fn text_wins_over_its_picture_and_errors_offer_their_cures() {
    on_both_pages(DESKTOP, |tab, _| {
        tab.paste("a\tb\tc\r\nc\ta\tb\r\n", &pictures::no_board());
        tab.wait_for_rows(&["abc", "cab"]);
        tab.paste("screenshot", &pictures::color_flood().1);
        tab.wait_for_text("#board-name", "Screenshot of");
        // floodq's own reader knows no AVIF.
        tab.paste("", include_bytes!("board.avif"));
        tab.wait_for_text("#board-facts", "8 × 8 · 4 colors");
        let corners = ["abcdabca", "bcdabdac"].map(String::from);
        let rows = tab.board().rows;
        assert_eq!(pattern(&[rows[0].clone(), rows[7].clone()]), pattern(&corners));

        tab.paste("abc\nab\nabc", &[]);
        tab.wait_for_text("#notice", "has 2 cells");
        tab.paste("a.b\na.b", &[]);
        tab.wait_for_text("#notice", "cannot flood");
        assert!(!tab.text("#notice").contains("--"));
        tab.click_button("#notice", "Play any region");
        tab.wait_for_rows(&["a.b", "a.b"]);
    });
}

#[test]
fn the_user_marks_the_corners_of_a_picture() {
    on_both_pages(PHONE, |tab, _| {
        let (truth, picture) = pictures::color_flood();
        tab.choose_file(&picture);
        tab.click("#tab-edit");
        tab.click("#reread");
        // The board is 360 pixels a side at 20,90 in a picture of 400 by 560. This marks its upper half.
        for (corner, across) in [(3, 380.0), (4, 20.0)] {
            let from = tab.point_in(&format!("#corners button:nth-of-type({corner})"), 0.5, 0.5);
            tab.driver.drag(from, tab.point_in("#corners-picture", across / 400.0, 270.0 / 560.0));
        }
        tab.fill("#reread-rows", "5");
        tab.fill("#reread-cols", "10");
        tab.click_button("#reread-dialog", "Read again");
        tab.wait_for_text("#board-facts", "5 × 10");
        assert_eq!(pattern(&tab.board().rows), pattern(&truth.rows[..5]));
        tab.click("#edit-undo");
        tab.wait_for_text("#board-facts", "10 × 10");

        tab.choose_file(&pictures::no_board());
        tab.wait_for_text("#reread-cause", "No board was found");
        assert_eq!([tab.value("#reread-rows"), tab.value("#reread-cols")], ["", ""]);
    });
}

#[test]
fn rows_colors_blanks_and_the_start_are_edited() {
    on_both_pages(PHONE, |tab, _| {
        tab.begin("start: 1,1\nabc\ncab\nbca", "edit");
        tab.fill("#rules", "free");
        tab.fill("#rules", "fixed");
        assert_eq!(tab.board().start_cell(), Some([1, 1].into()));

        tab.click("#settings summary");
        tab.click("[aria-label='Add a row at the top']");
        tab.wait_for_rows(&["abc", "abc", "cab", "bca"]);
        tab.click("[aria-label='Remove a column at the right']");
        tab.wait_for_rows(&["ab", "ab", "ca", "bc"]);
        assert_eq!(tab.board().start_cell(), Some([2, 1].into()));

        tab.click("#brushes .blank");
        tab.click("#tools [name=merge]");
        tab.click_at("#board", 0.25, 0.1);
        tab.wait_for_rows(&[".b", ".b", "c.", "bc"]);
        tab.wait_for_text("#doubts .problem", "is a blank cell");
        tab.click("#edit-undo");
        tab.wait_to_lose("#doubts .problem");

        tab.click("[aria-label='Add a color']");
        let name = tab.run("document.querySelector('#brushes [aria-pressed=true]').title");
        let name = name.as_str().unwrap();
        assert!(name.len() > 2, "{name:?} is no color's name");
        tab.click_at("#board", 0.25, 0.1);
        tab.click("#tab-play");
        tab.wait_to_see(&format!("#colors [title={name}]"));
    });
}

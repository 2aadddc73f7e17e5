//! Small screens.

use super::*;

/// Each with the size of its text.
const SCREENS: [([u32; 2], &str); 5] =
    [(PHONE, "100%"), ([390, 664], "100%"), ([320, 568], "100%"), ([320, 700], "150%"), ([740, 360], "100%")];

/// On every screen, without scrolling.
#[track_caller]
fn assert_in_view(tab: &Tab<Chromium>, selectors: &[&str]) {
    selectors.iter().for_each(|selector| tab.wait_to_see(selector));
    for (size, text) in SCREENS {
        tab.driver.resize(size);
        tab.run(&format!("document.documentElement.style.fontSize = {text:?}; scrollTo(0, 0)"));
        for selector in ["#board", "#dark"].iter().chain(selectors) {
            let is_in_view = format!(
                "{{ const {{top, left, bottom, right}} = document.querySelector({selector:?}).getBoundingClientRect();
                    top > -1 && left > -1 && bottom < innerHeight + 1 && right < innerWidth + 1 }}"
            );
            // A message slides in, and the board takes its size a frame after the window does.
            wait_until(&format!("{selector} at {size:?} with text at {text}"), || tab.run(&is_in_view) == true);
        }
        assert_eq!(tab.run("document.querySelector('#dark').offsetTop < 30"), true, "the header is one line");
        tab.assert_sound();
    }
    tab.driver.resize(PHONE);
}

#[test]
fn what_the_user_needs_next_is_in_view() {
    on_both_pages(PHONE, |tab, _| {
        tab.choose_file(&pictures::kami().1);
        assert_in_view(tab, &["#verdict", "#step", "#next"]);
        assert!(tab.run("document.querySelector('#board').clientWidth").as_u64() > Some(330));
        tab.click("#tab-edit");
        assert_in_view(tab, &["#blend", "#brushes", "#tools", "#edit-undo"]);
        tab.click("#tab-play");
        tab.click("#hint");
        assert_in_view(tab, &["#colors .hinted", "#undo", "#hint", "#play-advice"]);
        tab.begin("rules: free\na\nb\na\na\na\na", "play");
        tab.click_at("#board", 0.5, 0.25);
        assert_in_view(tab, &["#play-advice.won", "#next-board"]);
        tab.begin("rules: two-player\ncdb\nacd\ndba\nacd", "solution");
        assert_in_view(tab, &["#duel-colors .hinted", "#duel-advice"]);

        tab.choose_file(&pictures::smudged());
        assert_in_view(tab, &["#doubts li"]);
        tab.driver.resize([320, 568]);
        tab.click("#settings summary");
        tab.click("#reread");
        tab.wait_to_see("#corners");
        let overflows =
            "{ const dialog = document.querySelector('#reread-dialog'); dialog.scrollWidth > dialog.clientWidth }";
        assert_eq!(tab.run(overflows), false);
        tab.click_button("#reread-dialog", "Close");
        for (link, content) in [("#to-results", "#result-cards canvas"), ("#to-start", "#own-boards canvas")] {
            tab.click(link);
            tab.wait_to_see(content);
            tab.assert_sound();
        }
        let top = |selector: &str| tab.run(&format!("document.querySelector('{selector}').offsetTop")).as_u64();
        assert!(top("#text").max(top("#random-form")) < top("#examples"));
        tab.driver.resize(PHONE);
    });
}

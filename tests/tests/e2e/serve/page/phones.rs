//! Small screens.

use super::*;

/// Each with the size of its text.
const SCREENS: [([u32; 2], &str); 4] =
    [(PHONE, "100%"), ([320, 568], "100%"), ([320, 640], "150%"), ([740, 360], "100%")];

fn is_in_view(tab: &Tab<Chromium>, selector: &str) -> bool {
    tab.run(&format!(
        "{{ const {{top, left, bottom, right}} = document.querySelector({selector:?}).getBoundingClientRect();
            top > -1 && left > -1 && bottom < innerHeight + 1 && right < innerWidth + 1 }}"
    )) == true
}

#[test]
fn everything_fits_and_the_board_shows_with_its_controls() {
    on_both_pages(PHONE, |tab, _| {
        tab.choose_file(&pictures::kami().1);
        let kami = tab.address();
        tab.click("#tab-solution");
        tab.wait_to_see("#next");
        assert!(tab.run("document.querySelector('#board').clientWidth").as_u64() > Some(350));
        tab.click("#tab-play");
        tab.run("scrollTo(0, 9999)");
        tab.click("#hint");
        tab.wait_to_see("#colors .hinted");
        assert!(is_in_view(tab, "#board"), "a hint brings the board back into view");
        for (size, text) in SCREENS {
            eprintln!("At {size:?} with text at {text}");
            tab.driver.resize(size);
            tab.run(&format!("document.documentElement.style.fontSize = {text:?}"));
            for (mode, controls) in [("play", "#colors"), ("solution", "#next"), ("edit", "#brushes")] {
                tab.click(&format!("#tab-{mode}"));
                assert!(is_in_view(tab, "#board") && is_in_view(tab, controls), "{mode}");
                tab.assert_sound();
            }
            tab.run("document.querySelector('#settings').open = true");
            tab.click("#reread");
            tab.wait_to_see("#corners");
            let overflows =
                "{ const dialog = document.querySelector('#reread-dialog'); dialog.scrollWidth > dialog.clientWidth }";
            assert_eq!(tab.run(overflows), false);
            tab.assert_sound();
            tab.click_button("#reread-dialog", "Close");
            for (link, content) in [("#to-results", "#result-cards canvas"), ("#to-start", "#own-boards canvas")] {
                tab.click(link);
                tab.wait_to_see(content);
                tab.assert_sound();
            }
            tab.run(&format!("location.assign({kami:?})"));
        }
        tab.driver.resize(PHONE);
    });
}

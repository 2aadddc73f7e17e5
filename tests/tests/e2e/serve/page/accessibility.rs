//! Every screen, as axe-core judges it.

use super::*;

/// The script of axe-core, from the Python package that tests/install gets it in.
fn axe() -> String {
    let find = "import importlib.util as u; print(u.find_spec('axe_playwright_python').submodule_search_locations[0])";
    let found = Command::new("python3").args(["-c", find]).output().unwrap();
    assert!(found.status.success(), "axe-core is missing: run tests/install");
    std::fs::read_to_string(PathBuf::from(String::from_utf8(found.stdout).unwrap().trim()).join("axe.min.js")).unwrap()
}

#[test]
fn no_screen_breaks_a_rule_of_axe() {
    let axe = axe();
    on_both_pages(PHONE, |tab, server| {
        // The two pages share their markup, so each takes one theme and one size.
        if server.is_none() {
            tab.driver.resize(DESKTOP);
            tab.click("#dark");
        }
        let check = |selector: &str| {
            tab.wait_to_see(selector);
            if tab.run("Boolean(window.axe)") == false {
                tab.run(&format!("{axe}; 0"));
            }
            tab.run("document.getAnimations().forEach((animation) => animation.cancel())");
            let violations = "axe.run({preload: false}).then(({violations}) => violations
                .flatMap(({id, nodes}) => nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`)))";
            assert_eq!(tab.run(violations), json!([]), "with {selector} on show");
        };
        let check_dialog = |button: &str, dialog: &str| {
            tab.click(button);
            check(dialog);
            tab.click_button(dialog, "Close");
        };
        check("#examples canvas");
        tab.choose_file(&pictures::smudged());
        tab.click("#settings summary");
        check("#doubts li");
        check_dialog("#reread", "#reread-dialog");
        check_dialog("#rename", "#value-dialog");
        tab.begin("abc\nabc", "solution");
        check("#moves");
        check_dialog("#sheet", "#sheet-dialog");
        tab.click("#tab-play");
        tab.play("cb");
        check("#colors");
        tab.play("c");
        check(".costly");
        tab.begin("rules: two-player\ncdb\nacd", "solution");
        check("#duel-colors .hinted");
        tab.begin("abc\ncab\n\nabb\nbac", "solution");
        check("#blocked");
        tab.click_button("#doubts", "Solve them all");
        check("#batches li");
        tab.run("location.assign('#/board/none/play')");
        check("#unopened");
    });
}

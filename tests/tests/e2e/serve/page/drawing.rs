//! Drawing a level.

use super::tab::Driver;
use super::*;

/// Draws around these points, which are in columns and rows of a Kami 2 board, with one finger.
fn lasso(tab: &Tab<Chromium>, corners: &[[f64; 2]]) {
    let path = corners.iter().map(|[col, row]| tab.point_in("#board", col / 10.0, row / 28.0));
    tab.driver.touch(&Vec::from_iter(path));
}

/// Its center and its reach.
type Hexagon = ([f64; 2], f64);

/// The hexagon that reaches so many triangles from a corner of the lattice.
fn hexagon([col, row]: [f64; 2], reach: f64) -> [[f64; 2]; 6] {
    [[0, -2], [1, -1], [1, 1], [0, 2], [-1, 1], [-1, -1]]
        .map(|[across, down]| [col + f64::from(across) * reach, row + f64::from(down) * reach])
}

/// The example Lanterns has 13 regions in four colors, as a Kami 2 level of middling size does.
#[test]
fn a_kami_level_is_drawn_in_under_30_gestures() {
    on_both_pages(PHONE, |tab, _| {
        tab.click("#examples a[href='#/example/4']");
        let truth = tab.board();
        tab.click("#to-start");
        tab.run("window.gestures = 0; addEventListener('pointerup', () => gestures++, {capture: true})");
        tab.click("#presets a[href$=kami-2]");
        tab.click("#tools [name=lasso]");
        // From the outer rings inward, with each ring's place among the brushes.
        let rings: [(usize, &[Hexagon]); 8] = [
            (4, &[([3.0, 6.0], 3.0)]),
            (3, &[([7.0, 14.0], 3.0), ([3.0, 6.0], 2.0)]),
            (2, &[([3.0, 22.0], 3.0), ([7.0, 14.0], 2.0), ([3.0, 6.0], 1.0)]),
            (4, &[([3.0, 22.0], 2.0), ([7.0, 14.0], 1.0)]),
            (3, &[([3.0, 22.0], 1.0)]),
            (2, &[([8.0, 3.0], 1.0)]),
            (4, &[([8.0, 25.0], 1.0)]),
            (3, &[([1.0, 14.0], 1.0)]),
        ];
        for (color, hexagons) in rings {
            tab.click(&format!("#brushes button:nth-child({color})"));
            for &(center, reach) in hexagons {
                // A little short of the border, which may be the edge of the board.
                lasso(tab, &hexagon(center, reach * 0.98));
            }
        }
        assert_eq!(tab.board().rows, truth.rows);
        assert!(tab.run("gestures").as_u64().unwrap() < 30);

        let length = optimum(&truth);
        tab.wait_for_text("#edit-optimum", &format!("Optimum: {length} moves"));
        tab.click("#use-optimum");
        tab.click("#rename");
        tab.fill("#value", "Lamps & co");
        tab.click_button("#value-dialog", "OK");
        tab.wait_for_text("#board-name", "Lamps & co");
        tab.click("#tab-solution");
        tab.click("#last");
        let drawn = tab.opening();
        tab.click("#as-text summary");
        let saved = floodq_format::parse(&tab.saved_by("#save-text")).unwrap();
        assert_eq!((saved.name.as_deref(), saved.quota), (Some("Lamps & co"), Some(length as u32)));
        assert_eq!((&saved.rows, saved.label('b'), &saved), (&truth.rows, "coral".into(), &drawn));
        assert_eq!(floodq_format::parse(&tab.copied_by("#copy-text")).unwrap(), saved);
    });
}

#[test]
fn strokes_fills_and_merges_are_undone_by_keyboard_and_work_when_zoomed() {
    on_both_pages(DESKTOP, |tab, _| {
        tab.begin("aaaa\naaaa\naaaa\naabc", "edit");
        tab.driver.drag(tab.point_in("#board", 0.1, 0.35), tab.point_in("#board", 0.9, 0.4));
        tab.wait_for_rows(&["aaaa", "bbbb", "aaaa", "aabc"]);
        tab.driver.press(&["3", "f"]);
        tab.click_at("#board", 0.1, 0.1);
        tab.wait_for_rows(&["cccc", "bbbb", "aaaa", "aabc"]);
        tab.driver.press(&["1", "m"]);
        tab.click_at("#board", 0.1, 0.35);
        tab.wait_for_rows(&["cccc", "aaaa", "aaaa", "aaac"]);
        tab.driver.press(&["Control+z", "Control+z", "Control+z"]);
        tab.wait_for_rows(&["aaaa", "aaaa", "aaaa", "aabc"]);
        tab.driver.press(&["Control+y"]);
        tab.wait_for_rows(&["aaaa", "bbbb", "aaaa", "aabc"]);
        assert_eq!(tab.text("#axes"), "01230123");

        let width = || tab.run("document.querySelector('#board').clientWidth").as_f64().unwrap();
        let whole = width();
        tab.driver.press(&["3", "p", "+"]);
        assert!(width() > 1.9 * whole);
        tab.run("document.querySelector('#board-frame').scrollTo(0, 0)");
        tab.click_at("#board-frame", 0.1, 0.1);
        tab.wait_for_rows(&["caaa", "bbbb", "aaaa", "aabc"]);

        for (preset, facts) in [("kami", "16 × 10"), ("flood-it", "14 × 14"), ("filler", "two players")] {
            tab.visit(&format!("{}#/draw/{preset}", tab.home));
            tab.wait_for_text("#board-facts", facts);
            assert!(!tab.shows("#doubts li"));
        }
    });
}

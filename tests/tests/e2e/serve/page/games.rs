//! Studying one's own game, and the game for two.

use floodq_common::{Game, Move};

use super::*;

#[test]
fn a_game_is_marked_finished_and_shared() {
    on_both_pages(PHONE, |tab, _| {
        tab.begin("name: Steps\nabc\nabc", "play");
        tab.play("cb");
        assert_eq!(tab.text("#spoken"), "Played b. The region holds 4 of 6 cells.");
        assert!(!tab.shows(".costly"));
        tab.click("#mark-moves");
        tab.wait_for_text("#own-moves li:first-child.costly", "+1");
        assert_eq!(tab.count("#own-moves .costly"), 1);
        tab.click("#undo");
        tab.wait_for_text("#play-advice", "Move 1 lost 1 move. Best was b");
        tab.click("#redo");

        tab.click("#from-here");
        tab.wait_for_text("#verdict", "Best from here");
        tab.wait_for_rows(&["bbc", "bbc"]);
        assert_eq!([tab.text("#length"), tab.text("#step")], ["3", "Move 3 of 3: c"]);
        tab.wait_for_text("#proof", "From the start it takes 2");
        tab.click("#origin");
        tab.wait_for_text("#step", "Move 1 of 2: b");

        tab.click("#tab-play");
        tab.play("c");
        tab.wait_for_text("#play-advice", "after a look at the solution: 1 more than the optimum");
        tab.wait_for_text("#review-summary", "1 costly move");
        let result = tab.copied_by("#share-result");
        let (told, link) = result.rsplit_once('\n').unwrap();
        assert_eq!(told, "Steps: flooded in 3 moves, after a look at the solution.\n🟥🟩🟩");
        assert!(link.contains("#/open/play?"));
        tab.click("#next-board");
        tab.wait_for_text("#board-name", "Random board");
        assert_eq!(tab.text("#play-count"), "0");
    });
}

#[test]
fn the_move_is_pinned_and_the_solution_is_saved_as_one_picture() {
    on_both_pages(PHONE, |tab, _| {
        tab.begin("rules: free\ncolor: a #ffcc00\ncolor: b #0044ff\nbaaa\naaaa\naaaa\naaa.", "solution");
        tab.wait_for_text("#verdict", "Proven optimal");
        // The share of a cell's pixels that have a shade, or that are clear.
        let share = |[col, row]: [u8; 2], test: &str| {
            let script = format!(
                "{{ const board = document.querySelector('#board'), side = board.width / 4;
                    const {{data}} = board.getContext('2d').getImageData({col} * side, {row} * side, side, side);
                    const pixels = [...new Uint32Array(data.buffer)];
                    pixels.filter((pixel) => {test}).length / pixels.length }}"
            );
            tab.run(&script).as_f64().unwrap()
        };
        let (yellow, blue) = ("pixel === 0xff00ccff", "pixel === 0xffff4400");
        let is_bright = [share([0, 0], blue) > 0.4, share([3, 0], yellow) > 0.4];
        assert!(is_bright[0] != is_bright[1], "all but the region to tap is dimmed");
        assert!((0.5..0.99).contains(&share([3, 3], "pixel === 0")), "a blank is hatched");

        tab.click("#board");
        assert!(tab.text("#step").starts_with("Move 1 of 1"), "a stray tap changes nothing");
        tab.click("#sheet");
        assert!(tab.saved_by("#save-sheet").contains("PNG"));
        assert_eq!(tab.run("createImageBitmap(window.saved).then(({width}) => width)"), 1440);
    });
}

/// Plays the color that the page advises, or else the first legal one, and gives its character.
fn take_turn(tab: &Tab<Chromium>, selector: &str) -> char {
    tab.wait_to_see(selector);
    let color = tab.run(&format!("document.querySelector({selector:?}).name"));
    tab.click(selector);
    color.as_str().unwrap().chars().next().unwrap()
}

#[test]
fn two_players_are_advised_and_floodq_plays_its_best() {
    on_both_pages(PHONE, |tab, _| {
        let text = "rules: two-player\ncdabd\nbacdc\ndcbab\nabdca";
        let puzzle = Puzzle::new(&floodq_format::parse(text).unwrap()).unwrap();
        tab.begin(text, "solution");
        tab.wait_for_text("#duel-advice", "With best play");
        let promise = tab.text("#duel-advice").split_once("With best play ").unwrap().1.to_owned();
        let lead = || ["#duel-mine", "#duel-theirs"].map(|id| tab.text(id).parse::<usize>().unwrap());

        // The other player takes the first legal color, and the referee judges the game.
        let mut moves = Vec::new();
        while !tab.shows("#duel-next") {
            let color = take_turn(tab, ["#duel-colors .hinted", "#duel-colors [aria-disabled=false]"][moves.len() % 2]);
            moves.push(Move::new(puzzle.mover(moves.len()).unwrap(), color));
        }
        let game = Game::after(&puzzle, &moves).unwrap();
        assert!(game.is_over());
        assert_eq!(lead(), game.cells().unwrap());

        // With hints against floodq, both play their best, and the game ends as was promised.
        tab.click("#duel-restart");
        tab.click("#tab-play");
        loop {
            wait_until("my turn", || tab.shows("#duel-next") || tab.text("#duel-advice").starts_with("Your turn"));
            if tab.shows("#duel-next") {
                break;
            }
            tab.click("#duel-hint");
            take_turn(tab, "#duel-colors .hinted");
        }
        assert_eq!(tab.text("#duel-advice"), format!("The game is over: {promise}"));
    });
}

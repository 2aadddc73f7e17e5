//! What games do to some of their cells: obstacles, highlights, text, and uneven widths.

use floodq_common::{Assumption, Cure, Puzzle, Rules};
use floodq_vision::Hints;
use image::{RgbImage, imageops};

use crate::paint::kami::{self, Screen};
use crate::paint::page::{self, BLACK, WHITE};
use crate::paint::squares::Style;
use crate::paint::{Canvas, Rect, Shot, mix};
use crate::{comparison, is_right, picture, read, read_surely};

fn vivid(seed: u64, rows: usize, cols: usize) -> Style {
    let colors = vec![[220.0, 50.0, 60.0], [60.0, 120.0, 230.0], [245.0, 220.0, 70.0], [60.0, 180.0, 100.0]];
    Style { colors, ..Style::plain(seed, rows, cols, 4) }
}

/// A board with a few gray cells, one of them at the top left.
fn with_obstacles(are_marked: bool) -> Shot {
    let mut shot = Style { gap: 3.0, ..vivid(1, 8, 10) }.draw();
    for (row, col) in [(0, 0), (2, 3), (2, 4), (5, 7), (6, 1)] {
        let place = Rect::new(shot.board.x + 30.0 * col as f32, shot.board.y + 30.0 * row as f32, 30.0, 30.0);
        let is_cross = |x: f32, y: f32| are_marked && (x - y).abs().min((x + y - 1.0).abs()) < 0.1;
        shot.canvas.shade(place.grown(-1.5), 0.0, |x, y| if is_cross(x, y) { [35.0; 3] } else { [70.0; 3] });
        shot.cells[row][col] = None;
    }
    shot
}

#[test]
fn marked_obstacles_are_blank() {
    let shot = with_obstacles(true);
    let reading = read(&shot.canvas).unwrap();
    assert!(is_right(&reading, &shot) && Puzzle::new(&reading.board).is_ok());
    assert_eq!(reading.doubts[0].cures.clone(), vec![Cure::set("colors", 5)]);
    for (colors, blanks) in [(4, 5), (5, 0)] {
        let mut hints = Hints::default();
        hints.colors = Some(colors);
        let reading = picture(&shot.canvas).read(&hints).unwrap();
        assert_eq!((reading.board.rows.concat().matches('.').count(), reading.doubts.len()), (blanks, 0));
    }
}

#[test]
fn plain_obstacles_are_warned_of_until_they_are_made_blank() {
    let shot = with_obstacles(false);
    let mut reading = read(&shot.canvas).unwrap();
    let color = reading.doubts[0].cures.iter().find(|cure| cure.option == "blank").unwrap().value.clone().unwrap();
    reading.make_blank(&color).unwrap();
    assert!(is_right(&reading, &shot) && reading.doubts.is_empty() && reading.confidence >= 0.8);
    assert!(Puzzle::new(&reading.board).is_ok());
}

#[test]
fn edge_rows_are_kept_when_highlighted_or_under_text() {
    for seed in 0..4 {
        let mut shot = Style { pitch: [44.0; 2], ..vivid(seed, 7, 8) }.draw();
        let (top, before) = (Rect { height: 44.0, ..shot.board }, shot.canvas.clone());
        if seed % 2 == 0 {
            shot.canvas.paint(top, |x, y| {
                Some(mix(
                    before.0.get_pixel(x as u32, y as u32).0.map(f32::from),
                    WHITE,
                    0.2 * (1.0 - (y - top.y) / 44.0),
                ))
            });
        } else {
            let line = Rect::new(top.x + 60.0, top.y + 6.0, 230.0, 14.0);
            page::text(&mut shot.canvas, &mut fastrand::Rng::with_seed(seed), line, BLACK);
        }
        let reading = read(&shot.canvas).unwrap();
        assert!(is_right(&reading, &shot), "seed {seed}: {}", comparison(&reading, &shot));
    }
}

#[test]
fn rows_may_differ_in_height() {
    let shot = Style { margins: [0.0; 4], ..Style::plain(2, 12, 12, 6) }.draw();
    let heights = [22, 22, 21, 22, 18, 17, 17, 18, 17, 22, 21, 22];
    let rows: Vec<u32> = (0..12).flat_map(|row| vec![30 * row + 15; heights[row as usize]]).collect();
    let image = RgbImage::from_fn(240, rows.len() as u32, |x, y| *shot.canvas.0.get_pixel(x * 3 / 2, rows[y as usize]));
    assert!(is_right(&read(&Canvas(image)).unwrap(), &shot));
}

#[test]
fn kami_2_on_the_tallest_phones() {
    for (seed, cropped) in [(1, 0.76), (2, 0.85)] {
        let shot = kami::triangles(seed, 600.0, Screen::Tall { cropped });
        let reading = read(&shot.canvas).unwrap();
        assert!(is_right(&reading, &shot), "{cropped}");
        assert!(reading.geometry.center(floodq_common::Cell::new(2, 0)).x > 1.0, "a click must land on the screen");
    }
}

#[test]
fn upright_kami_1_has_free_rules() {
    let shot = kami::squares(1, 800.0);
    let cells = (0..16).map(|col| shot.cells.iter().rev().map(|row| row[col]).collect()).collect();
    let reading = read_surely(&Shot { canvas: Canvas(imageops::rotate90(&shot.canvas.0)), cells, ..shot });
    assert_eq!((reading.board.rules, reading.assumed), (Some(Rules::Free), vec![]));
}

#[test]
fn other_rules_are_a_guess_until_they_are_given() {
    let shot = vivid(1, 8, 8).draw();
    assert_eq!(read_surely(&shot).assumed, [Assumption::Rules, Assumption::Start]);
    let mut hints = Hints::default();
    hints.rules = Some(Rules::Free);
    let reading = picture(&shot.canvas).read(&hints).unwrap();
    assert_eq!((reading.board.rules, reading.assumed), (Some(Rules::Free), vec![]));
}

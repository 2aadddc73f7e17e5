use floodq_common::{Cell, Lattice, Rules};
use floodq_vision::{self as vision, Hints, Reading, VisionError};

use crate::paint::kami::{self, Screen};
use crate::paint::squares::{Finish, Style};
use crate::paint::{Shot, page};
use crate::{comparison, is_blocked, is_right, picture, read, read_surely};

/// The seeds of a sweep. `FLOODQ_VISION_SEEDS=1000..2000` tries others.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("FLOODQ_VISION_SEEDS") else { return 0..count };
    let (first, end) = range.split_once("..").expect("FLOODQ_VISION_SEEDS is FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

/// No picture may be answered wrongly, and `least_right` of them must be read exactly.
pub fn sweep(name: &str, count: u64, least_right: f32, attempt: impl Fn(u64) -> (Shot, Result<Reading, VisionError>)) {
    let (mut sure, mut unsure, mut warned, mut refused, mut silent) = (0, 0, vec![], vec![], vec![]);
    for seed in seeds(count) {
        let (shot, reading) = attempt(seed);
        if let Some(reading) = reading.as_ref().ok().filter(|reading| !is_right(reading, &shot) || is_blocked(reading))
        {
            println!("{name}, seed {seed}: {}", comparison(reading, &shot));
        }
        match reading.map(|reading| (is_right(&reading, &shot), !is_blocked(&reading))) {
            Ok((true, true)) => sure += 1,
            Ok((true, false)) => unsure += 1,
            Ok((false, false)) => warned.push(seed),
            Ok((false, true)) => silent.push(seed),
            Err(_) => refused.push(seed),
        }
    }
    println!(
        "{name}: {sure} right, {unsure} right but warned, wrong but warned {warned:?}, refused {refused:?}, silent {silent:?}"
    );
    let all = seeds(count).count() as f32;
    assert!(silent.is_empty(), "answered wrongly: seeds {silent:?}");
    assert!((sure + unsure) as f32 >= least_right * all && unsure as f32 <= 0.2 * all);
}

pub fn as_drawn(shot: Shot) -> (Shot, Result<Reading, VisionError>) {
    let reading = read(&shot.canvas);
    (shot, reading)
}

/// Scaled to 60% or 150%, and saved as a JPEG of quality 70.
fn degraded(shot: Shot, seed: u64) -> (Shot, Result<Reading, VisionError>) {
    let file = shot.canvas.scaled(if seed.is_multiple_of(3) { 1.5 } else { 0.6 }).jpeg(70);
    (shot, vision::read(&file, &Hints::default()))
}

fn kami_2(seed: u64) -> Shot {
    let screens = [Screen::Short, Screen::Tall { cropped: (seed % 5) as f32 * 0.12 }, Screen::Tablet, Screen::Short];
    kami::triangles(seed, 480.0 + (seed % 7) as f32 * 30.0, screens[seed as usize % 4])
}

#[test]
fn squares_in_any_style() {
    sweep("squares", 60, 0.95, |seed| as_drawn(Style::random(seed).draw()));
}

#[test]
fn squares_scaled_and_compressed() {
    sweep("degraded squares", 12, 0.9, |seed| degraded(Style::random(seed).draw(), seed));
}

#[test]
fn kami_2_on_any_screen() {
    sweep("Kami 2", 10, 0.9, |seed| as_drawn(kami_2(seed)));
}

#[test]
fn kami_2_scaled_and_compressed() {
    sweep("degraded Kami 2", 4, 0.75, |seed| degraded(kami_2(seed), seed));
}

#[test]
fn kami_1_under_uneven_light() {
    sweep("Kami 1", 10, 0.9, |seed| as_drawn(kami::squares(seed, 600.0 + (seed % 7) as f32 * 70.0)));
}

#[test]
fn pages_without_a_board_are_refused() {
    let taken: Vec<_> =
        seeds(8).filter(|&seed| read(&page::without_board(seed)) != Err(VisionError::NoBoard)).collect();
    println!("no board: taken for boards {taken:?}");
    assert!(taken.is_empty());
}

#[test]
fn the_shape_implies_the_rules() {
    let assumed = |shot: Shot| {
        let board = read_surely(&shot).board;
        (board.lattice.unwrap(), board.rules.unwrap())
    };
    assert_eq!(assumed(kami_2(0)), (Lattice::Triangles, Rules::Free));
    assert_eq!(assumed(kami::squares(1, 800.0)), (Lattice::Squares, Rules::Free));
    assert_eq!(assumed(Style::plain(1, 16, 10, 5).draw()), (Lattice::Squares, Rules::Fixed));
}

#[test]
fn boards_from_tiny_to_huge() {
    for seed in 0..6 {
        read_surely(&Style { pitch: [90.0; 2], ..Style::plain(seed, 4, 4, 4) }.draw());
    }
    read_surely(&Style { pitch: [6.0; 2], ..Style::plain(1, 100, 100, 6) }.draw());
    read_surely(&Style::plain(2, 14, 14, 2).draw());
    assert_eq!(read_surely(&Style::plain(3, 20, 20, 20).draw()).board.palette.len(), 20);
}

#[test]
fn glossy_beads_are_cells() {
    let colors = vec![[230.0, 70.0, 60.0], [240.0, 200.0, 20.0], [40.0, 200.0, 110.0], [50.0, 150.0, 220.0]];
    let beads =
        Style { colors, finish: Finish::Glossy, pitch: [46.0; 2], gap: 3.0, radius: 23.0, ..Style::plain(1, 9, 9, 4) };
    let shot = beads.draw();
    assert!(is_right(&read(&shot.canvas).unwrap(), &shot));
}

#[test]
fn cells_may_have_the_color_of_the_page() {
    for seed in 0..4 {
        let mut style = Style::plain(seed, 12, 12, 5);
        style.colors[4] = style.page;
        read_surely(&style.draw());
    }
}

#[test]
fn every_center_lies_in_its_cell() {
    let shot = Style { gap: 6.0, ..Style::plain(5, 8, 11, 5) }.draw();
    let geometry = read_surely(&shot).geometry;
    let center = geometry.center(Cell::new(7, 10));
    assert!(
        (center.x - shot.board.x - 315.0).abs() < 2.0 && (center.y - shot.board.y - 225.0).abs() < 2.0,
        "{center:?}"
    );
    assert!(geometry.bounds().width.abs_diff(330) <= 2);
}

#[test]
fn a_second_look_follows_a_game_to_one_color() {
    let style = Style { finish: Finish::Shaded, gap: 2.0, ..Style::plain(7, 9, 9, 4) };
    let first = style.draw();
    let reading = read_surely(&first);
    let start = reading.board.rows[0].chars().next();
    let won = Style { colors: vec![style.colors[first.cells[0][0].unwrap()]], ..style };
    let mut last = won.draw();
    assert_eq!(reading.look_again(&picture(&last.canvas)), [start; 81]);
    last.canvas.fill(last.board, 0.0, page::WHITE);
    assert_eq!(reading.look_again(&picture(&last.canvas)), [None; 81]);
}

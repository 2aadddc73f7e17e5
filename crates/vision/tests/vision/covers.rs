//! A board that is partly hidden, or nearly finished, is read right or not answered.

use fastrand::Rng;

use crate::paint::kami::{self, Screen};
use crate::paint::page::{self, BLACK, WHITE};
use crate::paint::shapes::Hexagons;
use crate::paint::squares::{Buttons, Style};
use crate::paint::{Rect, Shot, between, chance, mix};
use crate::styles::seeds;
use crate::{comparison, is_blocked, is_right, read};

fn never_wrong(count: u64, draw: impl Fn(u64, &mut Rng) -> Shot) {
    let is_answered_wrongly = |&seed: &u64| {
        let shot = draw(seed, &mut Rng::with_seed(seed ^ 0x5eed));
        let wrong = read(&shot.canvas).ok().filter(|reading| !is_blocked(reading) && !is_right(reading, &shot));
        wrong.inspect(|reading| println!("seed {seed}: {}", comparison(reading, &shot))).is_some()
    };
    assert_eq!(seeds(count).filter(is_answered_wrongly).collect::<Vec<_>>(), [0; 0]);
}

/// Small pictures, since a board in doubt goes through every reader.
fn any_board(seed: u64, random: &mut Rng) -> Shot {
    match seed % 6 {
        0 => kami::triangles(
            seed,
            240.0,
            if seed.is_multiple_of(12) { Screen::Short } else { Screen::Tall { cropped: 0.1 } },
        ),
        1 if seed % 12 == 1 => Hexagons::random(seed / 12).draw(),
        1 => kami::squares(seed, 400.0),
        _ => {
            let (side, style) = (random.usize(6..=14), Style::random(seed));
            let (pitch, margins) = ([260.0 / side as f32; 2], [20.0, 50.0, 20.0, 60.0]);
            Style { rows: side, cols: side, pitch, margins, gap: style.gap.min(2.0), frame: None, ..style }.draw()
        }
    }
}

/// A rounded panel, mostly with a line of text.
fn panel(shot: &mut Shot, random: &mut Rng, place: Rect) {
    // One in the page's own color, with its edge on a border between rows, leaves a true picture of a smaller board.
    let page = f32::from(shot.canvas.0.get_pixel(0, 0).0[1]);
    let colors = [WHITE, [225.0; 3], [50.0; 3], BLACK].into_iter().filter(|color| (color[1] - page).abs() > 15.0);
    let color = random.choice(colors.collect::<Vec<_>>()).unwrap();
    shot.canvas.fill(place, between(random, 0.0, 12.0), color);
    if chance(random, 0.7) {
        let line = Rect::new(place.x + 10.0, place.y + place.height / 2.0 - 5.0, place.width - 20.0, 10.0);
        page::text(&mut shot.canvas, random, line, page::ink(color));
    }
}

#[test]
fn under_a_dialog() {
    never_wrong(18, |seed, random| {
        let mut shot = any_board(seed, random);
        let Rect { x, y, width, height } = shot.board;
        let [left, top, wide, high] =
            [(0.05, 0.4), (0.05, 0.6), (0.3, 0.6), (0.1, 0.35)].map(|(low, high)| between(random, low, high));
        panel(&mut shot, random, Rect::new(x + left * width, y + top * height, wide * width, high * height));
        shot
    });
}

#[test]
fn under_a_banner() {
    never_wrong(18, |seed, random| {
        let mut shot = any_board(seed, random);
        let (area, depth) = (shot.canvas.area(), between(random, 0.03, 0.25) * shot.board.height);
        let top = if random.bool() { shot.board.y - 15.0 } else { shot.board.y + shot.board.height - depth };
        panel(&mut shot, random, Rect::new(6.0, top.max(0.0), area.width - 12.0, depth + 15.0));
        shot
    });
}

#[test]
fn under_a_finger() {
    never_wrong(24, |seed, random| {
        let mut shot = any_board(seed, random);
        let Rect { x, y, width, height } = shot.board;
        let (x, y, radius) = (x + width * random.f32(), y + height * random.f32(), between(random, 8.0, 36.0));
        let marks = [(WHITE, 0.5), ([128.0; 3], 0.6), (BLACK, 0.35), ([224.0, 172.0, 140.0], 1.0)];
        let ((color, opacity), before) = (random.choice(marks).unwrap(), shot.canvas.clone());
        shot.canvas.paint(before.area(), |right, down| {
            let under = before.0.get_pixel(right as u32, down as u32).0.map(f32::from);
            ((right - x).hypot(down - y) < radius).then(|| mix(under, color, opacity))
        });
        shot
    });
}

#[test]
fn nearly_finished() {
    never_wrong(24, |seed, random| {
        let (side, played) = (random.usize(6..=12), between(random, 0.75, 0.97));
        let buttons = if random.bool() { Buttons::Round } else { Buttons::None };
        let margins = [random.choice([0.0, 20.0]).unwrap(); 4];
        Style { played, buttons, margins, pitch: [22.0; 2], ..Style::plain(seed, side, side, random.usize(4..=6)) }
            .draw()
    });
}

#[test]
fn a_banner_is_more_than_some_doubtful_cells() {
    let mut shot = kami::triangles(1, 400.0, Screen::Short);
    shot.canvas.fill(Rect::new(10.0, 10.0, 380.0, 70.0), 12.0, [240.0; 3]);
    assert!(crate::kinds(&read(&shot.canvas).unwrap()).contains(&"covered"));
}

//! What cannot be read surely is warned of, and a hint settles it.

use floodq_common::Cell;
use floodq_common::Cure;
use floodq_vision::{BadHint, Crop, Hints, Reading, Size, VisionError};
use image::imageops;

use crate::paint::page::{BLACK, WHITE};
use crate::paint::squares::Style;
use crate::paint::{Canvas, Rect, Shot, mix};
use crate::{is_right, picture, read};

fn read_with(shot: &Shot, set: impl FnOnce(&mut Hints)) -> Result<Reading, VisionError> {
    let mut hints = Hints::default();
    set(&mut hints);
    picture(&shot.canvas).read(&hints)
}

#[track_caller]
fn assert_warns(reading: &Reading, text: &str) {
    assert!(reading.doubts.iter().any(|warning| warning.message.contains(text)), "{:?}", reading.doubts);
    assert!(reading.confidence < 0.8);
    assert_eq!(reading.to_job().doubts, reading.doubts);
}

#[test]
fn a_highlighted_cell_is_read_and_named() {
    let style = Style::plain(1, 10, 10, 4);
    let mut shot = style.draw();
    let dimmed = mix(style.colors[shot.cells[2][3].unwrap()], BLACK, 0.2);
    shot.canvas.fill(Rect::new(shot.board.x + 90.0, shot.board.y + 60.0, 30.0, 30.0), 0.0, dimmed);
    let reading = read(&shot.canvas).unwrap();
    assert!(is_right(&reading, &shot));
    assert_eq!(reading.doubtful, [Cell::new(2, 3)]);
    assert_warns(&reading, "the cell at 2,3");

    let overlay = reading.overlay(&picture(&shot.canvas));
    let near_corner = |cell: Cell| {
        let center = reading.geometry.center(cell);
        overlay.pixel(center.x as u32 + 9, center.y as u32 + 9)
    };
    assert_eq!(near_corner(Cell::new(2, 3)), Some([255, 0, 0]));
    assert_ne!(near_corner(Cell::new(5, 5)), Some([255, 0, 0]));
}

#[test]
fn a_covered_board_is_never_read_surely() {
    for seed in 0..16 {
        let mut shot = Style::plain(seed, 12, 12, 5).draw();
        let random = &mut fastrand::Rng::with_seed(seed);
        let [x, y, width, height] = [10..150, 10..150, 50..400, 40..180].map(|range| random.u32(range) as f32);
        shot.canvas.fill(
            Rect::new(shot.board.x + x, shot.board.y + y, width, height),
            6.0,
            [WHITE, [225.0; 3]][seed as usize % 2],
        );
        assert!(!read(&shot.canvas).is_ok_and(|reading| reading.doubts.is_empty()), "seed {seed}");
    }
}

#[test]
fn an_edge_row_that_is_partly_covered_is_never_dropped_in_silence() {
    for seed in 0..40 {
        let mut shot = Style { margins: [70.0; 4], ..Style::plain(seed, 14, 14, 6) }.draw();
        let random = &mut fastrand::Rng::with_seed(seed);
        let (width, depth) = (random.u32(60..340) as f32, random.u32(20..32) as f32);
        let x = shot.board.x + if seed % 2 == 0 { -10.0 } else { 430.0 - width };
        shot.canvas.fill(Rect::new(x, shot.board.y - 20.0, width, 20.0 + depth), 4.0, [45.0; 3]);
        if let Ok(reading) = read(&shot.canvas) {
            assert!(is_right(&reading, &shot) || !reading.doubts.is_empty(), "seed {seed}");
        }
    }
}

#[test]
fn block_letters_are_no_board() {
    for stroke in [24.0, 28.0, 33.0] {
        let mut canvas = Canvas::new(700.0, 900.0, WHITE);
        let (yellow, blue) = ([223.0, 193.0, 33.0], [58.0, 110.0, 170.0]);
        canvas.fill(Rect::new(40.0, 200.0, 20.0 * stroke, 6.0 * stroke), 0.0, yellow);
        // Rings whose strokes, holes and spaces all differ a little in width.
        for left in [0.0, 4.0, 8.0].map(|strokes| 150.0 + strokes * stroke) {
            canvas.fill(Rect::new(left, 200.0 + stroke, 3.2 * stroke, 4.0 * stroke), 0.0, blue);
            canvas.fill(Rect::new(left + 1.15 * stroke, 200.0 + 2.0 * stroke, 0.9 * stroke, 2.0 * stroke), 0.0, yellow);
        }
        assert!(!read(&canvas).is_ok_and(|reading| reading.doubts.is_empty()), "stroke {stroke}");
    }
}

#[test]
fn a_board_cut_off_by_the_picture_is_warned_of() {
    let shot = Style::plain(2, 12, 12, 5).draw();
    for visible in [0.15, 0.3, 0.5, 0.7] {
        let height = shot.board.y + 30.0 * (9.0 + visible);
        let cut = Canvas(imageops::crop_imm(&shot.canvas.0, 0, 0, 999, height as u32).to_image());
        assert_warns(&read(&cut).unwrap(), "go on past its bottom edge");
    }
}

#[test]
fn a_second_board_is_named_by_its_crop() {
    let mut shot = Style { margins: [20.0, 20.0, 400.0, 20.0], ..Style::plain(3, 12, 12, 5) }.draw();
    let second = Style { margins: [0.0; 4], pitch: [27.0; 2], ..Style::plain(4, 10, 10, 4) }.draw();
    imageops::replace(&mut shot.canvas.0, &second.canvas.0, 450, 50);
    let reading = read(&shot.canvas).unwrap();
    assert!(is_right(&reading, &shot));
    assert_warns(&reading, "a second board");
    assert_eq!(reading.doubts[0].cures.clone(), vec![Cure::set("crop", Crop::new(450, 50, 270, 270))]);

    let reading = read_with(&shot, |hints| hints.crop = Some(Crop::new(450, 50, 270, 270))).unwrap();
    assert!(is_right(&reading, &second) && reading.doubts.is_empty());
    assert_eq!(reading.geometry.bounds(), Crop::new(450, 50, 270, 270));
}

#[test]
fn a_palette_between_bars_is_no_second_board() {
    let style = Style { margins: [20.0, 20.0, 20.0, 320.0], pitch: [40.0; 2], ..Style::plain(3, 6, 6, 6) };
    let mut shot = style.draw();
    for (row, bar) in [(0.0, [60.0; 3]), (2.0, [150.0; 3]), (3.0, [30.0; 3])] {
        shot.canvas.fill(Rect::new(8.0, 380.0 + 44.0 * row, 264.0, 44.0), 0.0, bar);
    }
    for (col, &color) in style.colors.iter().enumerate() {
        shot.canvas.fill(Rect::new(8.0 + 44.0 * col as f32, 424.0, 44.0, 44.0), 0.0, color);
    }
    let reading = read(&shot.canvas).unwrap();
    assert!(is_right(&reading, &shot) && reading.doubts.is_empty(), "{:?}", reading.doubts);
}

#[test]
fn the_number_of_colors_settles_close_ones() {
    let colors = vec![[200.0, 60.0, 60.0], [200.0, 60.0, 71.0], [40.0, 90.0, 200.0], [240.0, 220.0, 80.0]];
    let shot = Style { colors, ..Style::plain(5, 12, 12, 4) }.draw();
    let reading = read(&shot.canvas).unwrap();
    assert_warns(&reading, "much alike");
    assert_eq!(
        (reading.doubts[0].kind.as_str(), reading.doubts[0].cures.clone()),
        ("close_colors", vec![Cure::set("colors", 3)])
    );
    let as_four = read_with(&shot, |hints| hints.colors = Some(4)).unwrap();
    assert!(is_right(&as_four, &shot) && as_four.doubts.is_empty());
    assert_eq!(read_with(&shot, |hints| hints.colors = Some(3)).unwrap().board.palette.len(), 3);
}

#[test]
fn a_size_and_a_crop_read_any_board() {
    let shot = Style::plain(6, 1, 7, 3).draw();
    assert_eq!(read(&shot.canvas), Err(VisionError::NoBoard));
    let crop = Crop::new(shot.board.x as u32, shot.board.y as u32, 210, 30);
    let reading = read_with(&shot, |hints| (hints.size, hints.crop) = (Some(Size::new(1, 7)), Some(crop)));
    assert!(is_right(&reading.unwrap(), &shot));
}

#[test]
fn a_size_that_the_picture_contradicts_is_warned_of() {
    let shot = Style::plain(7, 12, 12, 5).draw();
    let sized = |side| read_with(&shot, |hints| hints.size = Some(Size::new(side, side))).unwrap();
    assert!(is_right(&sized(12), &shot) && sized(12).doubts.is_empty());
    assert_warns(&sized(10), "looks like 12x12");
}

#[test]
fn impossible_hints_are_errors() {
    let shot = Style::plain(8, 6, 6, 4).draw();
    assert_eq!(read_with(&shot, |hints| hints.colors = Some(0)), Err(BadHint::Colors.into()));
    assert_eq!(read_with(&shot, |hints| hints.size = Some(Size::new(0, 4))), Err(BadHint::Size.into()));
    let outside = read_with(&shot, |hints| hints.crop = Some(Crop::new(5000, 0, u32::MAX, 10)));
    assert!(matches!(outside, Err(VisionError::CropOutside { .. })));
}

#[test]
fn a_named_color_becomes_blank() {
    let colors = vec![[220.0, 40.0, 40.0], [40.0, 90.0, 230.0], [250.0, 225.0, 40.0], [30.0, 160.0, 60.0]];
    let mut shot = Style { colors, ..Style::plain(9, 8, 8, 4) }.draw();
    let first = read(&shot.canvas).unwrap();
    shot.cells.iter_mut().flatten().for_each(|cell| *cell = cell.filter(|&color| color != 1));
    for name in ["b", "Blue", "#2a5ae0"] {
        let mut reading = first.clone();
        reading.make_blank(name).unwrap();
        assert!(is_right(&reading, &shot) && reading.board.palette.len() == 3, "{name}");
    }
    let unknown = first.clone().make_blank("#000").unwrap_err().to_string();
    assert!(unknown.contains("no color \"#000\"") && unknown.contains("yellow"), "{unknown}");
}

#[test]
fn a_cure_asks_only_for_what_is_not_given() {
    let mut hints = Hints::default();
    assert_eq!(VisionError::NoBoard.to_doubt(&hints).cures, [Cure::ask("crop"), Cure::ask("size")]);
    hints.crop = Some(Crop::new(0, 0, 9, 9));
    assert_eq!(VisionError::NoBoard.to_doubt(&hints).cures, [Cure::ask("size")]);
    hints.size = Some(Size::new(3, 3));
    assert_eq!(VisionError::NoBoard.to_doubt(&hints).cures, []);
}

#[test]
fn a_crop_and_a_size_are_read_exactly_whatever_else_fits() {
    let shot = Style::plain(10, 12, 12, 5).draw();
    let whole = Crop::new(shot.board.x as u32, shot.board.y as u32, 360, 360);
    for (crop, side, fits) in
        [(whole, 12, true), (whole, 9, false), (Crop { width: 150, height: 150, ..whole }, 5, true)]
    {
        let size = Size::new(side, side);
        let reading = read_with(&shot, |hints| (hints.size, hints.crop) = (Some(size), Some(crop))).unwrap();
        assert_eq!((reading.geometry.size(), reading.geometry.bounds()), (size, crop));
        assert_eq!(reading.doubts.is_empty(), fits, "{side}: {:?}", reading.doubts);
    }
}

#[test]
fn a_size_alone_never_takes_in_the_page() {
    let shot = Style::plain(11, 10, 10, 5).draw();
    for side in [11, 12] {
        let reading = read_with(&shot, |hints| hints.size = Some(Size::new(side, side)));
        assert_eq!(reading.map(|reading| reading.geometry.bounds()), Err(VisionError::NoBoard), "{side}");
    }
}

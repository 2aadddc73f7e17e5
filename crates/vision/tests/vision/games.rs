//! What a picture tells of its game: the colors, the rules, the start and the target.

use fastrand::Rng;
use floodq_common::{Assumption, Cell, Cure, Puzzle, Rules};
use floodq_vision::{Hints, Reading, VisionError};
use image::{Pixel, imageops};

use crate::paint::page::{self, BLACK, WHITE};
use crate::paint::squares::{Buttons, Finish, Style};
use crate::paint::{Canvas, Color, Rect, Shot, kami, mix};
use crate::styles::{as_drawn, seeds, sweep};
use crate::{is_blocked, kinds, picture, read, read_surely};

const FILLER: [Color; 6] = [
    [230.0, 70.0, 90.0],
    [172.0, 212.0, 100.0],
    [250.0, 225.0, 80.0],
    [88.0, 166.0, 240.0],
    [106.0, 78.0, 160.0],
    [66.0; 3],
];

fn style(rows: usize, cols: usize, colors: usize) -> Style {
    Style { colors: FILLER[..colors].into(), ..Style::plain(1, rows, cols, colors) }
}

/// Rows for [`Style::draw_rows`], dealt at random but for the cells that `set` gives.
fn dealt(style: &Style, set: impl Fn(usize, usize) -> Option<char>) -> Vec<String> {
    let random = &mut Rng::with_seed(style.seed);
    let mut cell = |row, col| set(row, col).unwrap_or_else(|| random.digit(style.colors.len() as u32));
    (0..style.rows).map(|row| (0..style.cols).map(|col| cell(row, col)).collect()).collect()
}

fn place(shot: &Shot, row: usize, col: usize) -> Rect {
    Rect::new(shot.board.x + 30.0 * col as f32, shot.board.y + 30.0 * row as f32, 30.0, 30.0)
}

fn read_with(shot: &Shot, set: impl FnOnce(&mut Hints)) -> Reading {
    let mut hints = Hints::default();
    set(&mut hints);
    picture(&shot.canvas).read(&hints).unwrap()
}

#[test]
fn a_flood_gives_the_start() {
    let style = style(12, 12, 6);
    for (row, col) in [(0, 0), (11, 0), (0, 11), (11, 11), (6, 6)] {
        let rows =
            dealt(&style, |y, x| (y.abs_diff(row) + x.abs_diff(col) < if row == 6 { 4 } else { 7 }).then_some('0'));
        let reading = read_surely(&style.draw_rows(&rows));
        assert_eq!(reading.board.start_cell().unwrap_or_default(), Cell::new(row, col));
        assert_eq!((reading.board.rules, reading.assumed), (Some(Rules::Fixed), vec![Assumption::Rules]));
    }
}

#[test]
fn chance_gives_no_start() {
    for seed in seeds(40) {
        let (side, colors) = (5 + seed as usize % 10, 3 + seed as usize % 4);
        let style = Style { pitch: [16.0; 2], margins: [9.0; 4], ..Style::plain(seed, side, side, colors) };
        let reading = read_surely(&style.draw());
        assert_eq!((reading.board.rules, reading.board.start), (Some(Rules::Fixed), None), "seed {seed}");
    }
}

#[test]
fn a_vast_flood_among_clumps_is_not_played_from_the_top_left() {
    for seed in seeds(6) {
        let style = Style { seed, pitch: [12.0; 2], ..style(40, 40, 6) };
        let random = &mut Rng::with_seed(seed);
        let sites = Vec::from_iter((0..160).map(|site| (random.usize(..40), random.usize(..40), site % 6)));
        let rows = dealt(&style, |row, col| {
            let nearest = sites.iter().min_by_key(|site| site.0.abs_diff(row).pow(2) + site.1.abs_diff(col).pow(2))?;
            char::from_digit(if row + col > 44 { 0 } else { nearest.2 }, 10)
        });
        let reading = read(&style.draw_rows(&rows).canvas).unwrap();
        assert!(is_blocked(&reading) || reading.board.start_cell() == Some(Cell::new(39, 39)), "seed {seed}");
    }
}

#[test]
fn a_marked_cell_gives_the_start() {
    let style = Style { finish: Finish::Marked, ..style(9, 9, 5) };
    let marked =
        |at| read(&style.draw_rows(&dealt(&style, |row, col| ((row, col) == at).then_some('b'))).canvas).unwrap();
    let center = marked((4, 4));
    assert_eq!((center.board.start_cell(), kinds(&center)), (Some(Cell::new(4, 4)), vec![]));
    // Elsewhere it may be a cursor.
    assert_eq!(marked((2, 6)).doubts[0].cures, [Cure::set("start", "2,6")]);
}

#[test]
fn two_floods_are_two_players() {
    let style = style(14, 14, 6);
    let with_floods = |flip: fn(usize) -> usize| {
        let flood =
            |row, col| [(0..7, '0'), (20..27, '1')].into_iter().find(|(sums, _)| sums.contains(&(flip(row) + col)));
        style.draw_rows(&dealt(&style, |row, col| flood(row, col).map(|flood| flood.1)))
    };
    assert_eq!(read_surely(&with_floods(|row| 13 - row)).board.rules, Some(Rules::TwoPlayer));

    let other_corners = with_floods(|row| row);
    assert_eq!(read(&other_corners.canvas).unwrap().doubts[0].cures, [Cure::set("rules", "two-player")]);
    let board = read_with(&other_corners, |hints| hints.rules = Some(Rules::TwoPlayer)).board;
    assert_eq!((board.start_cell(), board.opponent), (Some(Cell::new(0, 0)), Some(Cell::new(13, 13).into())));
}

#[test]
fn filler_is_for_two_and_its_lit_cell_is_no_seventh_color() {
    for own in 0..6 {
        let cell = |row: usize, col: usize| char::from(b'0' + ((own + row * row + 2 * row + col) % 6) as u8);
        let rows: Vec<String> = (0..7).map(|row| (0..8).map(|col| cell(row, col)).collect()).collect();
        let mut shot = Style { page: [220.0; 3], ..style(7, 8, 6) }.draw_rows(&rows);
        let color = FILLER[shot.cells[6][0].unwrap()];
        let lit = if own % 2 == 0 { color.map(|value| (1.35 * value).min(255.0)) } else { mix(color, WHITE, 0.4) };
        shot.canvas.fill(place(&shot, 6, 0), 0.0, lit);
        let reading = read_surely(&shot);
        assert_eq!((reading.board.rules, reading.board.start, reading.assumed), (Some(Rules::TwoPlayer), None, vec![]));
        let names: Vec<_> = reading.board.palette.values().filter_map(|swatch| swatch.name.as_deref()).collect();
        assert!(["red", "green", "yellow", "blue", "purple", "black"].iter().all(|name| names.contains(name)));
        assert!(Puzzle::new(&reading.board).is_ok());
    }
}

#[test]
fn overflowing_palette_is_free_and_its_frame_gives_the_target() {
    let style = Style { page: [18.0; 3], gap: 4.0, radius: 6.0, ..style(8, 10, 4) };
    let rows = dealt(&style, |row, col| char::from_digit((row / 3 + col / 3) as u32 % 4, 10));
    let mut shot = style.draw_rows(&rows);
    assert_eq!(kinds(&read(&shot.canvas).unwrap()), ["target"]);

    let (outer, inner) = (shot.board.grown(9.0), shot.board.grown(6.0));
    let is_inside =
        |x, y| (inner.x..inner.x + inner.width).contains(&x) && (inner.y..inner.y + inner.height).contains(&y);
    shot.canvas.paint(outer, |x, y| (!is_inside(x, y)).then(|| mix(FILLER[2], BLACK, 0.3)));
    let board = read_surely(&shot).board;
    assert_eq!((board.rules, board.target), (Some(Rules::Free), board.rows[0].chars().nth(6)));
}

#[test]
fn the_palette_tells_a_rare_color_from_a_highlight() {
    let style = Style { buttons: Buttons::Round, ..style(12, 12, 5) };
    let mut rows: Vec<_> = dealt(&style, |_, _| None).iter().map(|row| row.replace('4', "1")).collect();
    rows[5].replace_range(5..6, "4");
    let mut shot = style.draw_rows(&rows);
    shot.canvas.fill(place(&shot, 2, 3), 0.0, mix(FILLER[shot.cells[2][3].unwrap()], BLACK, 0.2));
    read_surely(&shot);
    assert_eq!(kinds(&read(&Style { buttons: Buttons::None, ..style }.draw_rows(&rows).canvas).unwrap()), ["cells"]);
}

#[test]
fn the_number_of_colors_is_met_or_doubted() {
    for finish in [Finish::Flat, Finish::Grainy] {
        let reading = read_with(&Style { finish, ..style(10, 10, 4) }.draw(), |hints| hints.colors = Some(6));
        assert_eq!((kinds(&reading), is_blocked(&reading)), (vec!["other_count"], true));
    }
}

#[test]
fn cream_and_brown_paper_stay_apart() {
    sweep("cream and brown", 6, 0.8, |seed| {
        let cream = [226.0, 208.0, 170.0];
        let papers = vec![cream, mix(cream, BLACK, 0.25 + 0.05 * (seed % 6) as f32), [205.0, 50.0, 55.0]];
        as_drawn(kami::squares_of(seed, 480.0, |_| papers))
    });
}

#[test]
fn white_paper_with_a_smoother_cell_is_no_blank() {
    for seed in seeds(6) {
        let papers = vec![[232.0, 230.0, 214.0], [165.0, 55.0, 75.0], [55.0, 130.0, 150.0]];
        let mut shot = kami::triangles_of(seed, 480.0, kami::Screen::Short, |_| (papers, false));
        // Here the paper has the very color of the backdrop.
        let places = [(24, 4), (25, 5), (23, 4), (19, 2), (3, 5)];
        let Some((row, col)) = places.into_iter().find(|&(row, col)| shot.cells[row][col] == Some(0)) else { continue };
        let center = read_surely(&shot).geometry.center(Cell::new(row, col));
        let (left, top) = (center.x as u32 - 9, center.y as u32 - 9);
        let plain = imageops::blur(&*imageops::crop_imm(&shot.canvas.0, left, top, 18, 18), 4.0);
        for (x, y, smooth) in plain.enumerate_pixels() {
            shot.canvas.0.get_pixel_mut(left + x, top + y).apply2(smooth, |own, smooth| own.midpoint(smooth));
        }
        read_surely(&shot);
    }
}

#[test]
fn checks_and_symbols_tell_colors_apart() {
    let mut checked =
        Style { colors: vec![BLACK, [70.0; 3], [185.0; 3], [70.0; 3]], gap: 2.0, ..style(10, 10, 4) }.draw();
    for (row, col) in
        (0..100).map(|index| (index / 10, index % 10)).filter(|&(row, col)| checked.cells[row][col] == Some(3))
    {
        let check = |x: f32, y: f32| [[70.0; 3], [185.0; 3]][((4.0 * x) as usize + (4.0 * y) as usize) % 2];
        checked.canvas.shade(place(&checked, row, col).grown(-1.0), 0.0, check);
    }
    read_surely(&checked);

    let colors = vec![FILLER[0], FILLER[2], FILLER[3], FILLER[0]];
    read_surely(&Style { colors, finish: Finish::Symbols, gap: 2.0, ..style(10, 10, 4) }.draw());
}

#[test]
fn a_puzzle_with_clues_on_its_cells_is_not_answered() {
    let with_clues = |style: Style| {
        let (mut shot, random) = (style.draw(), &mut Rng::with_seed(2));
        for (row, col) in (0..style.rows * style.cols).step_by(3).map(|index| (index / style.cols, index % style.cols))
        {
            let (ink, Rect { x, y, .. }) =
                (page::ink(style.colors[shot.cells[row][col].unwrap()]), place(&shot, row, col));
            shot.canvas.fill(Rect::new(x + 9.0 + 3.0 * random.u8(..4) as f32, y + 8.0, 3.0, 14.0), 0.0, ink);
            shot.canvas.fill(Rect::new(x + 9.0, y + 8.0 + 4.0 * random.u8(..4) as f32, 12.0, 3.0), 0.0, ink);
        }
        read(&shot.canvas)
    };
    let mosaic =
        Style { colors: vec![[20.0; 3], [235.0; 3], [140.0, 200.0, 195.0]], page: [190.0; 3], ..style(8, 8, 3) };
    assert_eq!(with_clues(mosaic), Err(VisionError::NoBoard));
    assert!(is_blocked(&with_clues(style(9, 9, 5)).unwrap()));
}

#[test]
fn a_large_triangle_of_triangles_is_not_answered_as_kami_2() {
    for side in [26.0, 34.0] {
        let mut canvas = Canvas::new(480.0, 620.0, WHITE);
        canvas.paint(canvas.area(), |x, y| {
            let (across, down) = ((x - 30.0) / (0.866 * side), (y - 30.0) / side);
            let lines = [across, down - across / 2.0, down + across / 2.0].map(|at| at.floor() as i32);
            let color = Rng::with_seed((lines[0] * 1600 + lines[1] * 40 + lines[2]) as u64).usize(..4);
            (lines[0] >= 0 && lines[1] >= 0 && lines[2] < 15).then(|| FILLER[color])
        });
        assert!(read(&canvas).ok().is_none_or(|reading| is_blocked(&reading)), "{side}");
    }
}

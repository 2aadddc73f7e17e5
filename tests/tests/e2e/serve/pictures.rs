//! A screenshot of each game, drawn from a known board.

use std::io::Cursor;

use floodq_common::puzzle::RandomBoards;
use floodq_common::{Board, Lattice};
use image::{ImageFormat, Rgb, RgbImage};

const SHADES: [[u8; 3]; 5] = [[91, 191, 186], [201, 187, 222], [190, 60, 70], [236, 176, 97], [50, 70, 110]];
const PAPER: [u8; 3] = [250, 250, 248];

fn png(width: u32, height: u32, shade: impl Fn(f32, f32) -> [u8; 3]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let picture = RgbImage::from_fn(width, height, |x, y| Rgb(shade(x as f32 + 0.5, y as f32 + 0.5)));
    picture.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn shade_at(board: &Board, row: f32, col: f32) -> Option<[u8; 3]> {
    let color = board.rows.get(row as usize)?.as_bytes().get(col as usize).filter(|_| row >= 0.0 && col >= 0.0)?;
    Some(SHADES[usize::from(color - b'a')])
}

pub fn color_flood() -> (Board, Vec<u8>) {
    let board = RandomBoards::new(10, 10, 5, 3).unwrap().next().unwrap();
    let picture = png(400, 560, |x, y| shade_at(&board, (y - 90.0) / 36.0, (x - 20.0) / 36.0).unwrap_or(PAPER));
    (board, picture)
}

/// Color Flood, with the cell at 4,6 in a shade that no other has.
pub fn smudged() -> Vec<u8> {
    let mut picture = image::load_from_memory(&color_flood().1).unwrap().into_rgb8();
    image::imageops::replace(
        &mut picture,
        &RgbImage::from_pixel(36, 36, Rgb([120, 140, 90])),
        20 + 6 * 36,
        90 + 4 * 36,
    );
    png(picture.width(), picture.height(), |x, y| picture[(x as u32, y as u32)].0)
}

pub fn kami() -> (Board, Vec<u8>) {
    let color = |row: usize, col: usize| match (row + 2 * col) / 7 % 2 {
        _ if (10..18).contains(&row) && (3..7).contains(&col) => 'd',
        0 if row > 20 => 'e',
        0 => 'a',
        _ => 'c',
    };
    let mut board = Board::new((0..29).map(|row| (0..10).map(|col| color(row, col)).collect::<String>()));
    board.lattice = Some(Lattice::Triangles);
    let picture = png(450, 800, |x, y| {
        let (across, down) = (x / 45.0, y / (45.0 / 3_f32.sqrt()));
        let points_right = (down as usize + across as usize).is_multiple_of(2);
        let reach = if points_right { 1.0 - across.fract() } else { across.fract() };
        match down < 28.0 {
            true => shade_at(&board, down.floor() + f32::from(down.fract() > reach), across).unwrap(),
            false if x < 170.0 => PAPER,
            false => SHADES[[0, 2, 3, 4][(x as usize - 170) / 70]],
        }
    });
    (board, picture)
}

pub fn no_board() -> Vec<u8> {
    png(200, 200, |_, _| PAPER)
}

/// The rows with colors numbered as they first appear, which is the same for any right reading.
pub fn pattern(rows: &[String]) -> Vec<Vec<usize>> {
    let all = rows.concat();
    rows.iter().map(|row| row.chars().map(|color| all.find(color).unwrap()).collect()).collect()
}

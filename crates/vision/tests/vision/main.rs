//! Draws boards in many styles, and reads them back.

mod covers;
mod details;
mod doubts;
mod files;
mod games;
mod paint;
mod shapes;
mod styles;

use std::collections::HashMap;
use std::hash::Hash;

use floodq_vision::{Hints, Picture, Reading, VisionError};

use crate::paint::{Canvas, Shot};

fn picture(canvas: &Canvas) -> Picture {
    Picture::from_rgb(canvas.0.width(), canvas.0.height(), canvas.0.to_vec()).unwrap()
}

fn read(canvas: &Canvas) -> Result<Reading, VisionError> {
    picture(canvas).read(&Hints::default())
}

/// Rows whose colors are numbered as they first appear.
fn renumbered<T: Eq + Hash>(rows: impl Iterator<Item = Vec<Option<T>>>) -> Vec<Vec<Option<usize>>> {
    let mut numbers = HashMap::new();
    let mut number = |color: T| {
        let next = numbers.len();
        *numbers.entry(color).or_insert(next)
    };
    rows.map(|row| row.into_iter().map(|cell| cell.map(&mut number)).collect()).collect()
}

/// Whether the reading splits the cells into the same colors and blanks as the shot.
fn is_right(reading: &Reading, shot: &Shot) -> bool {
    let cells = |row: &String| row.chars().map(|cell| Some(cell).filter(|&cell| cell != '.')).collect();
    renumbered(reading.board.rows.iter().map(cells)) == renumbered(shot.cells.iter().cloned())
}

/// The warnings, the rows that were read, and the true rows.
fn comparison(reading: &Reading, shot: &Shot) -> String {
    let symbol = |cell: &Option<usize>| cell.map_or('.', |color| char::from(b'A' + color as u8));
    let truth: Vec<String> = shot.cells.iter().map(|row| row.iter().map(symbol).collect()).collect();
    format!("{:?}\n{}\n{}", reading.doubts, reading.board.rows.join(" "), truth.join(" "))
}

#[track_caller]
fn read_surely(shot: &Shot) -> Reading {
    let reading = read(&shot.canvas).unwrap();
    assert!(is_right(&reading, shot), "misread as {:#?}", reading.board.rows);
    assert_eq!(reading.doubts, []);
    assert!(reading.confidence >= 0.8);
    reading
}

fn is_blocked(reading: &Reading) -> bool {
    reading.doubts.iter().any(|doubt| doubt.blocking)
}

fn kinds(reading: &Reading) -> Vec<&str> {
    reading.doubts.iter().map(|doubt| doubt.kind.as_str()).collect()
}

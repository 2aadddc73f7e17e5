//! Draws a reading on its picture, so that a person can check it at a glance.

use std::collections::HashSet;

use floodq_common::Cell;

use crate::picture::Picture;
use crate::point::{self, Point};
use crate::reading::Reading;

const BLACK: [u8; 3] = [0; 3];
const WHITE: [u8; 3] = [255; 3];
const RED: [u8; 3] = [255, 0, 0];

impl Reading {
    /// The picture that was read, with each cell outlined and dotted in the color seen. Doubtful cells are crossed.
    pub fn overlay(&self, picture: &Picture) -> Picture {
        let geometry = &self.geometry;
        let mut image = picture.clone();
        let frame = geometry.corners().points();
        for (index, pixel) in (0..).zip(image.pixels_mut()) {
            let (x, y) = (index % picture.width(), index / picture.width());
            let at = Point::new(x as f32 + 0.5, y as f32 + 0.5);
            if point::sides(&frame).any(|side| point::side_of(side, at) < 0.0) {
                *pixel = pixel.map(|value| value / 3);
            }
        }
        let outline = |cell: Cell| match self.board.outlines.get(cell.col) {
            Some(corners) => corners.iter().map(|&[x, y]| Point::new(x as f32, y as f32)).collect(),
            None => geometry.outline(cell),
        };
        let unit = geometry.cell_width();
        let pen = (unit / 50.0).max(0.5);
        for cell in geometry.cells() {
            point::sides(&outline(cell)).for_each(|(from, to)| line(&mut image, from, to, pen, BLACK));
        }
        let doubtful: HashSet<_> = self.doubtful.iter().collect();
        for (cell, symbol) in geometry.cells().zip(self.board.rows.iter().flat_map(|row| row.chars())) {
            let center = geometry.center(cell);
            if doubtful.contains(&cell) {
                for (radius, color) in [(pen * 4.0, WHITE), (pen * 2.0, RED)] {
                    for corner in outline(cell) {
                        line(&mut image, center, center.toward(corner, 0.85), radius, color);
                    }
                }
            }
            if let Some(shade) = self.board.palette.get(&symbol).and_then(|swatch| swatch.shade()) {
                let rim = if shade.iter().map(|&value| u32::from(value)).sum::<u32>() > 300 { BLACK } else { WHITE };
                disk(&mut image, center, unit * 0.2 + pen * 2.0, rim);
                disk(&mut image, center, unit * 0.2, shade);
            }
        }
        image
    }
}

fn line(image: &mut Picture, from: Point, to: Point, radius: f32, color: [u8; 3]) {
    let steps = ((to.x - from.x).hypot(to.y - from.y) / radius).ceil().max(1.0);
    for step in 0..=steps as u32 {
        disk(image, from.toward(to, step as f32 / steps), radius + 0.1, color);
    }
}

fn disk(image: &mut Picture, center: Point, radius: f32, color: [u8; 3]) {
    let span = |middle: f32, size: u32| (middle - radius) as u32..((middle + radius).ceil() as u32).min(size);
    for y in span(center.y, image.height()) {
        for x in span(center.x, image.width()) {
            if (x as f32 + 0.5 - center.x).hypot(y as f32 + 0.5 - center.y) <= radius {
                let index = (y * image.width() + x) as usize;
                image.pixels_mut()[index] = color;
            }
        }
    }
}

//! Reads a plain grid of squares.

use floodq_common::Lattice;
use floodq_common::limits::MAX_COLORS;

use super::sample::{self, Shade};
use super::{Geometry, Hints, Picture, Point, Reading, Size, VisionError};

pub fn read(picture: &Picture, hints: &Hints) -> Result<Reading, VisionError> {
    hints.check()?;
    let area = picture.clip(hints.crop)?;
    let pixel = |x: u32, y: u32| picture.pixel(area.x + x, area.y + y).unwrap_or_default();
    let (left, width, cols) = lines(area.width, area.height, pixel).ok_or(VisionError::NoBoard)?;
    let (top, height, rows) = lines(area.height, area.width, |y, x| pixel(x, y)).ok_or(VisionError::NoBoard)?;
    let size = hints.size.unwrap_or(Size::new(rows, cols));
    let geometry = Geometry {
        lattice: Lattice::Squares,
        size,
        origin: Point::new(area.x as f32 + left, area.y as f32 + top),
        pitch: Point::new(width / size.cols as f32, height / size.rows as f32),
        fill: Point::new(0.6, 0.6),
    };
    let (mut cells, mut colors) = (Vec::new(), Vec::<(Shade, f32)>::new());
    for cell in geometry.cells() {
        let shade = Shade::of(&sample::cell_pixels(picture, &geometry, cell)).ok_or(VisionError::NoBoard)?;
        cells.push(colors.iter().position(|(known, _)| known.distance(shade) < 8.0).or(Some(colors.len())));
        if cells.last() == Some(&Some(colors.len())) {
            colors.push((shade, 0.0));
        }
        if colors.len() > MAX_COLORS {
            return Err(VisionError::NoBoard);
        }
    }
    Ok(Reading::new(geometry, &cells, &colors))
}

/// The start, length and steps of the longest run of evenly spaced edges.
fn lines(length: u32, breadth: u32, pixel: impl Fn(u32, u32) -> [u8; 3]) -> Option<(f32, f32, usize)> {
    let differs = |at: u32, across: u32| (0..3).any(|c| pixel(at, across)[c].abs_diff(pixel(at - 1, across)[c]) > 16);
    let counts: Vec<_> = (1..length).map(|at| (0..breadth).filter(|&across| differs(at, across)).count()).collect();
    let strong = counts.iter().max()? / 5;
    let edges: Vec<_> = (1..length).filter(|&at| counts[at as usize - 1] > strong).map(|at| at as f32).collect();
    let edges = [&[0.0], &edges[..edges.len().min(400)], &[length as f32]].concat();
    let mut best: Option<(f32, f32, usize)> = None;
    for (index, &first) in edges.iter().enumerate() {
        for &second in edges[index..].iter().filter(|&&second| second >= first + 12.0) {
            let (mut last, mut steps) = (second, 1);
            let miss = |edge: f32, last: f32, steps: usize| (edge - last - (last - first) / steps as f32).abs();
            while let Some(&next) = edges.iter().find(|&&edge| miss(edge, last, steps) <= 1.5) {
                (last, steps) = (next, steps + 1);
            }
            if steps >= 3 && best.is_none_or(|best| steps > best.2) {
                best = Some((first, last - first, steps));
            }
        }
    }
    best
}

//! Reads the moves that are left from the counter under a Kami 2 board.
//!
//! The game has one typeface and two places for the number, so each digit is compared with a few strokes. Other games
//! have any typeface, and count up or down, so their limits are not read: a wrong quota is worse than none.

use super::thresholds::{COUNTER_CONTRAST, DIGIT_ERROR, DIGIT_LEAD, MIN_DIGIT_PIXELS};
use crate::grid::Grid;
use crate::hints::Crop;
use crate::picture::Picture;
use crate::point::{self, Point};
use crate::stats;

/// The center of the counter in tenths of the screen's width, from its left and from the board's bottom. The buttons
/// stand in one row or in two.
const PLACES: [Point; 2] = [Point::new(1.5, 0.8), Point::new(2.25, 2.25)];
/// Half the width and height of what is searched, in the same unit. It stays inside the button's lines.
const REACH: Point = Point::new(0.42, 0.45);

/// The height of a digit, and half the width of its stroke, in the units of [`STROKES`].
const HEIGHT: f32 = 26.0;
const PEN: f32 = 1.5;
/// For each digit, the path of a pen that draws it, from the middle of its top.
#[rustfmt::skip]
const STROKES: [&[(i8, i8)]; 10] = [
    &[(0, 1), (5, 3), (8, 9), (8, 17), (5, 23), (0, 25), (-5, 23), (-8, 17), (-8, 9), (-5, 3), (0, 1)],
    &[(-3, 5), (2, 1), (2, 25)],
    &[(-7, 6), (-4, 2), (0, 1), (5, 2), (7, 7), (4, 14), (-7, 25), (8, 25)],
    &[(-6, 4), (-2, 1), (3, 1), (6, 6), (4, 11), (-2, 13), (4, 14), (7, 18), (5, 23), (0, 25), (-5, 24), (-7, 22)],
    &[(5, 25), (5, 1), (-9, 19), (10, 19)],
    &[(5, 1), (-6, 1), (-6, 11), (1, 11), (6, 14), (7, 18), (5, 23), (0, 25), (-5, 24), (-7, 22)],
    &[(4, 1), (-2, 4), (-6, 10), (-7, 16), (-5, 23), (0, 25), (5, 23), (8, 18), (6, 13), (0, 11), (-6, 13)],
    &[(-8, 1), (8, 1), (-3, 25)],
    &[(0, 13), (-5, 11), (-7, 7), (-5, 3), (0, 1), (5, 3), (7, 7), (5, 11), (0, 13), (-6, 16), (-7, 20), (-5, 24),
      (0, 25), (5, 24), (7, 20), (6, 16), (0, 13)],
    &[(-4, 25), (2, 22), (6, 16), (7, 10), (5, 3), (0, 1), (-5, 3), (-8, 8), (-6, 13), (0, 15), (6, 13)],
];

/// The number under the board on `grid`, if every digit of it is plain.
pub fn moves_left(picture: &Picture, grid: &Grid) -> Option<u32> {
    let [left, right] = grid.visible_span();
    let unit = (right - left) / 10.0;
    let at = |place: Point, side: f32| {
        Point::new(left + unit * (place.x + side * REACH.x), grid.end().y + unit * (place.y + side * REACH.y))
    };
    PLACES.into_iter().find_map(|place| number_in(picture, Crop::around([at(place, -1.0), at(place, 1.0)])))
}

/// The light digits on a dark ground that `area` holds, with nothing else.
fn number_in(picture: &Picture, area: Crop) -> Option<u32> {
    // A large picture is sampled, which bounds the work.
    let step = (area.height as usize / 64).max(1);
    let column =
        |x: u32| (area.y..area.y + area.height).step_by(step).map(move |y| Some(picture.pixel(x, y)?[1])).collect();
    let columns: Vec<Vec<u8>> = (area.x..area.x + area.width).step_by(step).map(column).collect::<Option<_>>()?;
    let ground = stats::median(columns.iter().flatten().map(|&light| f32::from(light)));
    let contrast = f32::from(*columns.iter().flatten().max()?) - ground;
    let ink_of = |(x, column): (usize, &Vec<u8>)| {
        let rows = (0..column.len()).filter(|&y| f32::from(column[y]) > ground + 0.4 * contrast);
        rows.map(|y| Point::new(x as f32, y as f32)).collect()
    };
    let ink: Vec<Vec<Point>> = columns.iter().enumerate().map(ink_of).collect();
    let glyphs: Vec<_> = ink.split(Vec::is_empty).filter(|glyph| !glyph.is_empty()).map(<[_]>::concat).collect();
    // A number is in the middle of its button. Otherwise a digit of it may be hidden.
    let [start, end] = point::extremes(glyphs.iter().flatten().copied());
    let is_centered = (start.x + end.x - columns.len() as f32).abs() < 0.2 * columns.len() as f32;
    if contrast < COUNTER_CONTRAST || glyphs.len() > 2 || !is_centered {
        return None;
    }
    glyphs.iter().try_fold(0, |number, glyph| Some(10 * number + digit(glyph)?)).filter(|&number| number > 0)
}

/// The digit whose strokes are nearest to `ink` by the Hausdorff distance.
fn digit(ink: &[Point]) -> Option<u32> {
    let [start, end] = point::extremes(ink.iter().copied());
    let height = Some(end.y - start.y + 1.0).filter(|&height| height >= MIN_DIGIT_PIXELS)?;
    let scaled = |at: &Point| {
        Point::new((at.x - start.x.midpoint(end.x)) * HEIGHT / height, (at.y - start.y + 0.5) * HEIGHT / height)
    };
    let ink: Vec<_> = ink.iter().map(scaled).collect();
    let farthest = |from: &[Point], to: &[Point]| {
        let squared = |one: &Point, other: &Point| (one.x - other.x).powi(2) + (one.y - other.y).powi(2);
        from.iter()
            .map(|one| to.iter().map(|other| squared(one, other)).fold(f32::MAX, f32::min))
            .fold(0.0, f32::max)
            .sqrt()
    };
    let error = |digit: u32| {
        let path = path(STROKES[digit as usize]);
        (digit, (farthest(&ink, &path) - PEN).max(farthest(&path, &ink)))
    };
    let mut errors: Vec<_> = (0..10).map(error).collect();
    errors.sort_by(|one, other| one.1.total_cmp(&other.1));
    (errors[0].1 < DIGIT_ERROR && errors[1].1 > DIGIT_LEAD * errors[0].1).then_some(errors[0].0)
}

/// Points about one unit apart along some strokes.
fn path(corners: &[(i8, i8)]) -> Vec<Point> {
    let along = |pair: &[(i8, i8)]| {
        let [from, to] = [pair[0], pair[1]].map(|(x, y)| Point::new(f32::from(x), f32::from(y)));
        let steps = from.distance(to).ceil();
        (0..=steps as u8).map(move |step| from.toward(to, f32::from(step) / steps))
    };
    corners.windows(2).flat_map(along).collect()
}

#[cfg(test)]
mod tests {
    use floodq_common::Lattice;

    use super::*;
    use crate::hints::Size;

    /// What is read of a bar 500 pixels wide, whose counter is drawn by these paths from these places.
    fn read(glyphs: &[(f32, &[(i8, i8)])]) -> Option<u32> {
        let placed = |&(left, corners): &(f32, _)| {
            path(corners).into_iter().map(move |at| Point::new(left + 0.8 * at.x, 130.0 + 0.8 * at.y))
        };
        let ink: Vec<_> = glyphs.iter().flat_map(placed).collect();
        let is_ink = |x: u32, y: u32| y > 120 && ink.iter().any(|at| at.distance(Point::new(x as f32, y as f32)) < 1.3);
        let picture = Picture::from_fn(160, 180, |x, y| [if is_ink(x, y) { 240 } else { 30 }; 3]);
        moves_left(&picture, &Grid::filling(Crop::new(0, 0, 500, 100), Lattice::Triangles, Size::new(29, 10)))
    }

    #[test]
    fn whole_numbers_are_read_and_nothing_else() {
        for (digit, strokes) in (0..).zip(STROKES) {
            assert_eq!(read(&[(67.0, STROKES[1]), (80.0, strokes)]), Some(10 + digit));
        }
        assert_eq!(read(&[(75.0, STROKES[7])]), Some(7));
        assert_eq!(read(&[(84.0, STROKES[7])]), None);
        assert_eq!(read(&[(75.0, &[(-8, 1), (8, 25), (0, 13), (8, 1), (-8, 25)])]), None);
        assert_eq!(read(&[]), None);
    }
}

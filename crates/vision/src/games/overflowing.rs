//! Overflowing Palette: free rules on 8 rows of 10 tiles, in a frame that has the target's color.

use floodq_common::Lattice;

use super::thresholds::{DARK_BACKDROP, FRAME_CHROMA, FRAME_HUE, FRAME_HUE_LEAD, FRAME_SHARE};
use crate::candidate::Candidate;
use crate::colors::lab;
use crate::hints::Size;
use crate::picture::Picture;
use crate::point::Point;
use crate::sampler::Sampler;
use crate::stats;

pub const SIZE: Size = Size::new(8, 10);
/// The places that are looked at along each side, and across the frame at each.
const STEPS: u8 = 30;

/// Whether the board has the game's size, and the dark backdrop shows where its tiles' round corners meet.
pub fn has_its_look(picture: &Picture, candidate: &Candidate) -> bool {
    let grid = &candidate.grid;
    let crossings = grid.cells().filter(|cell| cell.row > 0 && cell.col > 0);
    let pixels = || picture.pixels_at(crossings.map(|cell| grid.at(cell.col as f32, cell.row as f32)));
    grid.size == SIZE
        && grid.lattice == Lattice::Squares
        && stats::median(pixels().into_iter().map(|pixel| lab::from_bytes(pixel).l)) < DARK_BACKDROP
}

/// The one color of the board whose hue runs around it.
pub fn target(picture: &Picture, candidate: &Candidate) -> Option<usize> {
    let (rows, cols) = (SIZE.rows as f32, SIZE.cols as f32);
    let sampler = Sampler::new(picture, &candidate.grid);
    let hue_of = |at: Point| {
        let shade = lab::from_bytes(sampler.pixel_at(candidate.grid.at(at.x, at.y))?);
        let degrees = |color: usize| {
            let own = candidate.colors[color].shade.median;
            let cosine = (own.a * shade.a + own.b * shade.b) / (own.chroma().max(FRAME_CHROMA) * shade.chroma());
            cosine.min(1.0).acos().to_degrees()
        };
        let mut colors = 0..candidate.colors.len();
        let color = stats::best(colors.clone(), |&color| -degrees(color))?;
        let leads = colors.all(|other| other == color || degrees(other) > FRAME_HUE_LEAD * degrees(color));
        (leads && degrees(color) < FRAME_HUE && shade.chroma() > FRAME_CHROMA && shade.l > DARK_BACKDROP)
            .then_some(color)
    };
    // Each takes a share of the way along a side, and a distance from the board in cells.
    let sides: [&dyn Fn(f32, f32) -> Point; 4] = [
        &|along, out| Point::new(along * cols, -out),
        &|along, out| Point::new(along * cols, rows + out),
        &|along, out| Point::new(-out, along * rows),
        &|along, out| Point::new(cols + out, along * rows),
    ];
    let shares = || (1..=STEPS).map(|step| f32::from(step) / f32::from(STEPS + 1));
    let is_frame = |&color: &usize| {
        let shows = |side: &dyn Fn(f32, f32) -> Point| {
            // A frame ends, and a page of that color does not.
            let is_framed = |along: f32| {
                hue_of(side(along, 0.9)).is_none()
                    && shares().any(|out| hue_of(side(along, 0.06 + 0.4 * out)) == Some(color))
            };
            stats::share(shares(), is_framed)
        };
        sides.iter().filter(|&&side| shows(side) > FRAME_SHARE).count() >= 3
    };
    match (0..candidate.colors.len()).filter(is_frame).collect::<Vec<_>>()[..] {
        [color] => Some(color),
        _ => None,
    }
}

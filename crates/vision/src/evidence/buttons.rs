//! Finds the palette: the group of buttons beside a board that have its colors.

use super::thresholds::{
    BUTTON_DISTANCE, BUTTON_RANGE, BUTTON_SAMPLES, BUTTON_SIZES, BUTTON_STEP, MAX_BUTTON_STRETCH, MIN_BUTTON_CELLS,
    MIN_BUTTON_FILL, MIN_BUTTON_SAMPLES, MIN_BUTTONS, PAPER_BUTTON_DISTANCE,
};
use crate::candidate::Candidate;
use crate::colors::cell_color::CellColor;
use crate::colors::lab::{self, Lab, contrast};
use crate::picture::Picture;
use crate::point::{self, Point};
use crate::stats;

/// So many blobs are compared at most, which bounds the work on a busy page.
const MAX_BLOBS: usize = 300;

/// The shades of the buttons, among which may be some that play no color. It is empty if no palette was seen.
#[derive(Default)]
pub struct Palette {
    pub shades: Vec<Lab>,
    /// The farthest that a button is from the color that it plays.
    tolerance: f32,
}

/// A patch of one color that could be a button. Lengths are in samples.
struct Blob {
    center: Point,
    size: f32,
    shade: Lab,
}

impl Palette {
    pub fn find(picture: &Picture, candidate: &Candidate) -> Self {
        let blobs = blobs(picture, candidate);
        let are_neighbors = |one: &Blob, other: &Blob| {
            let (small, large) = (one.size.min(other.size), one.size.max(other.size));
            large < BUTTON_SIZES * small && one.center.distance(other.center) < BUTTON_SIZES * large
        };
        let groups = stats::connected_groups(vec![true; blobs.len()], |one| {
            let blobs = &blobs;
            (0..blobs.len()).filter(move |&other| are_neighbors(&blobs[one], &blobs[other]))
        });
        let tolerance = if candidate.is_paper { PAPER_BUTTON_DISTANCE } else { BUTTON_DISTANCE };
        let palette_of = |group: Vec<usize>| {
            let mut shades: Vec<Lab> = Vec::new();
            for shade in group.iter().map(|&blob| blobs[blob].shade) {
                if shades.iter().all(|known| known.distance(shade) > BUTTON_DISTANCE / 3.0) {
                    shades.push(shade);
                }
            }
            // Another board has each color again and again.
            (group.len() <= 2 * shades.len()).then_some(Self { shades, tolerance })
        };
        let matches = |palette: &Self| palette.buttons(candidate).into_iter().flatten().count();
        let best = stats::best(groups.into_iter().filter_map(palette_of), |palette| matches(palette) as f32);
        best.filter(|best| matches(best) >= MIN_BUTTONS.max(candidate.colors.len() / 2 + 1)).unwrap_or_default()
    }

    /// The button that is nearest to `shade`, if it is near enough to play it.
    pub fn button_of(&self, shade: Lab) -> Option<usize> {
        let nearest = stats::best(0..self.shades.len(), |&button| -self.shades[button].distance(shade));
        nearest.filter(|&button| self.shades[button].distance(shade) < self.tolerance)
    }

    /// The button of each of the board's colors. Of two colors that want one button, the nearer gets it.
    pub fn buttons(&self, candidate: &Candidate) -> Vec<Option<usize>> {
        let shades: Vec<_> = candidate.colors.iter().map(|color| color.shade.median).collect();
        let button = |&shade: &Lab| {
            let button = self.button_of(shade)?;
            let distance = |shade: Lab| self.shades[button].distance(shade);
            let mut rivals = shades.iter().filter(|&&other| self.button_of(other) == Some(button));
            rivals.all(|&other| distance(other) >= distance(shade)).then_some(button)
        };
        shades.iter().map(button).collect()
    }

    /// The shades of the buttons that play none of the board's colors.
    pub fn unused(&self, candidate: &Candidate) -> Vec<Lab> {
        let used = self.buttons(candidate);
        (0..self.shades.len())
            .filter(|&button| !used.contains(&Some(button)))
            .map(|button| self.shades[button])
            .collect()
    }
}

fn blobs(picture: &Picture, candidate: &Candidate) -> Vec<Blob> {
    let step = (picture.whole().pixels() / BUTTON_SAMPLES).sqrt().max(1.0);
    let [width, height] = [picture.width(), picture.height()].map(|length| (length as f32 / step) as usize);
    let place = |index: usize| Point::new((index % width) as f32, (index / width) as f32);
    let board = candidate.grid.bounds();
    let sample = |index: usize| {
        let at = Point::new((place(index).x + 0.5) * step, (place(index).y + 0.5) * step);
        picture.pixel_at(at).filter(|_| !board.holds(at))
    };
    let mut unseen: Vec<_> = (0..width * height).map(sample).collect();
    let min_side = MIN_BUTTON_SAMPLES.max(MIN_BUTTON_CELLS * candidate.grid.cell_width() / step);
    let (mut blobs, mut members, mut pixels) = (Vec::new(), Vec::new(), Vec::new());
    for first in 0..unseen.len() {
        let Some(seed) = unseen[first].take() else { continue };
        members.clear();
        members.push(first);
        pixels.clear();
        pixels.push(seed);
        let mut done = 0;
        while let Some(&index) = members.get(done) {
            let own = pixels[done].map(f32::from);
            let is_alike = |pixel: &mut [u8; 3]| {
                let pixel = pixel.map(f32::from);
                contrast(pixel, own) <= BUTTON_STEP && contrast(pixel, seed.map(f32::from)) <= BUTTON_RANGE
            };
            for next in stats::pixel_neighbors(index, width, unseen.len()) {
                if let Some(pixel) = unseen[next].take_if(is_alike) {
                    members.push(next);
                    pixels.push(pixel);
                }
            }
            done += 1;
        }
        let [start, end] = point::extremes(members.iter().map(|&index| place(index)));
        let (wide, high) = (end.x - start.x + 1.0, end.y - start.y + 1.0);
        let is_button = wide.min(high) >= min_side
            && wide.max(high) <= MAX_BUTTON_STRETCH * wide.min(high)
            && wide.max(high) <= width.min(height) as f32 / 2.0
            && members.len() as f32 >= MIN_BUTTON_FILL * wide * high;
        if is_button && blobs.len() < MAX_BLOBS {
            let shade = CellColor::of(&pixels).map_or(lab::from_bytes(seed), |color| color.median);
            blobs.push(Blob { center: start.toward(end, 0.5), size: (wide * high).sqrt(), shade });
        }
    }
    blobs
}

//! Looks just outside a board for signs that it goes on there.

use floodq_common::Cell;

use super::block::Side;
use super::complete::border;
use super::thresholds::{JUST_OUTSIDE, OPEN_SIDE, RUNS_ON, SAME};
use crate::candidate::Candidate;
use crate::colors::lab::{Rgb, contrast};
use crate::flaw::Flaw;
use crate::hints::Crop;
use crate::picture::Picture;
use crate::stats;

/// The sides where most of the cells run on outward with no edge. A flooded region or the page lies there.
pub fn open_sides(picture: &Picture, candidate: &Candidate) -> Vec<&'static str> {
    let around = Surroundings { picture, area: picture.whole(), candidate };
    let open_share = |side: Side| stats::share(border(&candidate.grid, side), |cell| around.runs_on(cell, side, 1.0));
    Side::ALL.into_iter().filter(|&side| open_share(side) > OPEN_SIDE).map(Side::name).collect()
}

/// The flaws that a tooltip or a label over the board's edge leaves. What the user cropped away does not count.
pub fn signs_of_cover(picture: &Picture, area: Crop, candidate: &Candidate) -> Vec<Flaw> {
    let around = Surroundings { picture, area, candidate };
    let hidden = Side::ALL.into_iter().filter(|&side| around.shows_cells_past(side));
    let is_covered = Side::ALL.into_iter().any(|side| around.has_color_from_outside(side));
    hidden.map(|side| Flaw::GoesOn(side.name())).chain(is_covered.then_some(Flaw::Covered)).collect()
}

struct Surroundings<'a> {
    picture: &'a Picture,
    area: Crop,
    candidate: &'a Candidate,
}

impl Surroundings<'_> {
    /// The pixel that lies `out` cells past the center of `cell` toward `side`, and `aside` cells along that side.
    fn pixel(&self, cell: Cell, side: Side, out: f32, aside: f32) -> Option<Rgb> {
        let (grid, [x, y]) = (&self.candidate.grid, side.axis.arrange(side.sign as f32 * out, aside));
        let point = grid.center(cell).plus(x * grid.pitch.x, y * grid.pitch.y);
        Some(self.picture.pixel_at(point).filter(|_| self.area.holds(point))?.map(f32::from))
    }

    /// Whether the color of `cell` goes on past the board toward `side`.
    fn runs_on(&self, cell: Cell, side: Side, out: f32) -> bool {
        let at = |out: f32| self.pixel(cell, side, out, 0.0);
        at(0.0).zip(at(out)).is_some_and(|(own, beyond)| contrast(own, beyond) <= RUNS_ON)
    }

    /// Whether several of the board's colors touch it from outside, as the rest of a partly covered line does.
    fn shows_cells_past(&self, side: Side) -> bool {
        let colors = self.candidate.rgb_colors();
        let color_past = |cell: Cell| {
            let pixels = [-0.25, 0.25].map(|aside| self.pixel(cell, side, JUST_OUTSIDE, aside));
            let is_shown = |&color: &Rgb| pixels.iter().all(|pixel| pixel.is_some_and(|it| contrast(it, color) < SAME));
            colors.iter().position(is_shown)
        };
        let mut runs: Vec<_> = border(&self.candidate.grid, side).filter_map(color_past).collect();
        runs.dedup();
        // A palette shows each color once, and perhaps one of them again as the page around it.
        let times_shown = |color: usize| runs.iter().filter(|&&run| run == color).count();
        let may_be_palette = runs.len() > 2 && (0..colors.len()).filter(|&color| times_shown(color) != 1).count() <= 1;
        runs.len() >= 2 && !may_be_palette
    }

    /// Whether some color is found only along `side`, and goes on past it.
    fn has_color_from_outside(&self, side: Side) -> bool {
        let line: Vec<_> = border(&self.candidate.grid, side).collect();
        (0..self.candidate.colors.len()).any(|color| {
            let cells = || self.candidate.colored_cells().filter(|&(_, own)| own == color).map(|(cell, _)| cell);
            cells().all(|cell| line.contains(&cell)) && cells().any(|cell| self.runs_on(cell, side, JUST_OUTSIDE))
        })
    }
}

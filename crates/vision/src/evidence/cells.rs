//! Takes a second look at single cells: to doubt those that are partly hidden, and to settle those that are plain.

use floodq_common::Cell;

use super::buttons::Palette;
use super::thresholds::{
    HIDDEN_SHARE, LOOK_REACH, LOOK_STEPS, MAX_HIGHLIGHT, MAX_RIVAL_SHARE, MIN_INKED_PITCH, MIN_OWN_SHARE, POINTER,
    SHOWS,
};
use crate::candidate::Candidate;
use crate::colors::cell_color;
use crate::colors::lab::{self, Rgb, contrast};
use crate::picture::Picture;
use crate::sampler::Sampler;
use crate::stats;

/// The pixels of one cell.
struct Look {
    pixels: Vec<Rgb>,
    median: Rgb,
}

impl Look {
    fn at(sampler: Sampler, candidate: &Candidate, cell: Cell) -> Self {
        let pixels = sampler.pixels_at(candidate.grid.points_in(cell, LOOK_REACH, LOOK_STEPS));
        let (_, median) = cell_color::summarize(&pixels).unwrap_or_default();
        Self { pixels: pixels.into_iter().map(|pixel| pixel.map(f32::from)).collect(), median }
    }

    /// The share of the cell that is plainly unlike the most of it.
    fn unlike_share(&self) -> f32 {
        stats::share(&self.pixels, |&pixel| contrast(pixel, self.median) > 1.5 * SHOWS)
    }
}

/// The cells, blank or not, that are cut in two by something that the others of their color do not have.
pub fn partly_hidden(picture: &Picture, candidate: &Candidate) -> Vec<Cell> {
    let grid = &candidate.grid;
    if grid.cell_width() < MIN_INKED_PITCH {
        return Vec::new();
    }
    let sampler = Sampler::new(picture, grid);
    let shares: Vec<_> = grid.cells().map(|cell| Look::at(sampler, candidate, cell).unlike_share()).collect();
    let usual_share = |color: Option<usize>| {
        let own: Vec<_> = (0..shares.len()).filter(|&cell| candidate.cells[cell] == color).collect();
        stats::median(own.into_iter().map(|cell| shares[cell]))
    };
    let usual: Vec<_> = (0..candidate.colors.len()).map(|color| usual_share(Some(color))).collect();
    let is_hidden = |&cell: &Cell| match candidate.cells[grid.index(cell)] {
        Some(color) => shares[grid.index(cell)] > usual[color] + HIDDEN_SHARE,
        // Around hexagons lies the page, which may show anything. Kami's backdrop is smooth.
        None => candidate.is_paper && shares[grid.index(cell)] > HIDDEN_SHARE,
    };
    grid.cells().filter(is_hidden).filter(|&cell| !grid.is_cut(cell)).collect()
}

/// The doubtful cells that plainly have the color that they were read as.
pub fn settled(picture: &Picture, candidate: &Candidate, palette: &Palette) -> Vec<Cell> {
    let (grid, shades, buttons) = (&candidate.grid, candidate.rgb_colors(), palette.buttons(candidate));
    let sampler = Sampler::new(picture, grid);
    // A color that lies in one piece may be a dialog or a finger.
    let mut sure_regions = vec![0; shades.len()];
    for region in candidate.regions() {
        if region.iter().any(|&index| !candidate.doubtful.contains(&grid.cell(index))) {
            sure_regions[candidate.cells[region[0]].unwrap_or(0)] += 1;
        }
    }
    let is_in_play =
        |color: usize| buttons[color].is_some() || sure_regions[color] >= if candidate.is_paper { 1 } else { 2 };

    let is_settled = |&cell: &Cell| {
        let Some(own) = candidate.cells[grid.index(cell)].filter(|&own| is_in_play(own)) else { return false };
        let look = Look::at(sampler, candidate, cell);
        // Under uneven light, the sure cells beside this one show what each color looks like here.
        let sure_neighbors = grid.neighbors(cell).filter(|next| !candidate.doubtful.contains(next));
        let nearby = sure_neighbors
            .filter_map(|next| Some((candidate.cells[grid.index(next)]?, Look::at(sampler, candidate, next).median)));
        let models: Vec<_> = shades.iter().copied().enumerate().chain(nearby).collect();
        let shown_by = |pixel: Rgb| {
            let nearest = stats::best(&models, |model| -contrast(model.1, pixel));
            nearest.filter(|model| contrast(model.1, pixel) < SHOWS).map(|model| model.0)
        };
        let shown: Vec<_> = look.pixels.iter().map(|&pixel| shown_by(pixel)).collect();
        let share = |color: usize| stats::share(&shown, |&shown| shown == Some(color));
        let has_rival = (0..shades.len()).any(|color| color != own && share(color) > MAX_RIVAL_SHARE);

        // A highlight is known for one by the pointer that causes it, or by a palette that lacks its shade.
        let is_white = |pixel: Rgb| pixel.into_iter().all(|value| value > POINTER);
        let closely = picture.pixels_at(grid.points_in(cell, 0.86, 3 * LOOK_STEPS));
        let white_share = stats::share(closely, |pixel| is_white(pixel.map(f32::from)));
        let has_pointer = white_share > 0.0 && white_share < HIDDEN_SHARE;
        let lacks_button = buttons[own].is_some() && palette.button_of(lab::from_rgb(look.median)).is_none();
        let is_highlighted = (has_pointer || lacks_button) && base_of(look.median, &shades) == Some(own);
        !has_rival && (share(own) >= MIN_OWN_SHARE || is_highlighted)
    };
    candidate.doubtful.iter().copied().filter(is_settled).collect()
}

/// The one of `colors` that becomes `shade` when a game lights it up or dims it, if only one does.
fn base_of(shade: Rgb, colors: &[Rgb]) -> Option<usize> {
    let mut errors: Vec<_> =
        colors.iter().map(|&base| lab::tint_error(shade, base, MAX_HIGHLIGHT)).enumerate().collect();
    errors.sort_by(|one, other| one.1.total_cmp(&other.1));
    let (best, error) = *errors.first()?;
    (error < SHOWS / 2.0 && errors.get(1).is_none_or(|second| second.1 > 2.0 * error + 4.0)).then_some(best)
}

//! Tells obstacles and holes from playable colors.

use floodq_common::{Cell, Lattice};

use super::buttons::Palette;
use super::thresholds::{MARKED, MARKED_ALONE, SAME, SCARCE};
use crate::candidate::Candidate;
use crate::colors::lab::{self, Rgb, contrast};
use crate::flaw::Flaw;
use crate::picture::Picture;
use crate::stats;

/// Samples along each side of a cell.
const STEPS: usize = 10;

/// Makes the color that plainly is an obstacle blank, or adds a flaw for one that may be.
///
/// `count` is the number of playable colors, if the user gave it.
pub fn settle(picture: &Picture, candidate: &mut Candidate, palette: &Palette, count: Option<usize>) {
    let colors = candidate.colors.len();
    if candidate.is_paper || candidate.vivid_colors() < 2 || colors < 3 || count.is_some_and(|count| count >= colors) {
        return;
    }
    let mut cells = vec![Vec::new(); colors];
    candidate.colored_cells().for_each(|(cell, color)| cells[color].push(cell));
    let shades = candidate.rgb_colors();
    let grays: Vec<_> = candidate.colors.iter().map(|color| lab::is_gray(color.shade.median)).collect();
    let patterns: Vec<_> = cells.iter().map(|cells| pattern(picture, candidate, cells)).collect();
    let (gap, buttons) = (gap_color(picture, candidate), palette.buttons(candidate));
    let first = candidate.colored_cells().next().map(|(_, color)| color);

    for color in (0..colors).filter(|&color| buttons[color].is_none()) {
        let others = || (0..colors).filter(move |&other| other != color);
        let is_only_gray = grays[color] && others().all(|other| !grays[other]);
        // Games also mark the cells that have been flooded, which include the first.
        let is_marked = (is_only_gray || (first != Some(color) && others().all(|other| patterns[other] < MARKED)))
            && cells[color].len() >= 2
            && patterns[color] > MARKED
            && others().all(|other| cells[other].len() < 3 || patterns[color] > MARKED_ALONE * patterns[other]);
        let is_hole = gap.is_some_and(|gap| contrast(gap, shades[color]) < SAME / 2.0);
        let is_scarce = others().all(|other| (cells[color].len() as f32) < SCARCE * cells[other].len() as f32);
        let lacks_button = others().all(|other| buttons[other].is_some());
        let is_likely = is_marked || is_hole || (is_only_gray && (is_scarce || lacks_button));
        let is_plain = (is_marked && is_only_gray) || (is_likely && count.is_some());
        if is_plain && candidate.is_connected_without(color) {
            candidate.make_blank(color);
            candidate.flaws.extend((count.is_none() && !lacks_button).then_some(Flaw::Obstacles(cells[color].len())));
            return;
        }
        candidate.flaws.extend(is_likely.then_some(Flaw::MayBeObstacle(color)));
    }
}

/// How strong the pattern is that the cells have in common. What differs from cell to cell cancels out.
fn pattern(picture: &Picture, candidate: &Candidate, cells: &[Cell]) -> f32 {
    let relative = |&cell: &Cell| {
        let pixels = picture.pixels_at(candidate.grid.points_in(cell, 0.6, STEPS));
        let lights: Vec<f32> = pixels.iter().map(|pixel| pixel.iter().map(|&value| f32::from(value)).sum()).collect();
        let usual = stats::median(lights.iter().copied());
        lights.into_iter().map(|light| (light - usual) / (usual + 90.0)).collect::<Vec<_>>()
    };
    let cells: Vec<_> = cells.iter().take(30).map(relative).collect();
    let places = cells.iter().map(Vec::len).min().unwrap_or(0);
    let common = |place: usize| stats::median(cells.iter().map(|cell| cell[place])).abs();
    (0..places).map(common).sum::<f32>() / places.max(1) as f32
}

/// The color between the cells, if wide gaps show the page there.
fn gap_color(picture: &Picture, candidate: &Candidate) -> Option<Rgb> {
    let grid = &candidate.grid;
    let has_gaps = grid.lattice == Lattice::Squares && (1.0 - grid.fill.x) * grid.pitch.x >= 2.0;
    let corners = grid.cells().filter(|cell| cell.row > 0 && cell.col > 0).take(200);
    let pixels = picture.pixels_at(corners.map(|cell| grid.at(cell.col as f32, cell.row as f32)));
    let color = [0, 1, 2].map(|channel| stats::median(pixels.iter().map(|pixel| f32::from(pixel[channel]))));
    (has_gaps && stats::share(&pixels, |pixel| contrast(pixel.map(f32::from), color) < SAME) > 0.8).then_some(color)
}

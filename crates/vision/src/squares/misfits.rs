//! Finds cells that do not look like the others of their color.
//!
//! Whatever a game draws on a cell, it draws the same on every cell of that color. A lattice that is too coarse, or
//! out of step, makes cells whose rims belong to their neighbors.

use floodq_common::Cell;

use super::thresholds::{COVERED, OFF, PATCH, WRONG_PATCHES};
use crate::candidate::Candidate;
use crate::colors::lab::{self, Rgb, contrast};
use crate::stats;
use crate::work_image::WorkImage;

/// The outer patches of a cell that is cut into four by four. The middle is left out, since marks come and go there.
const RIM: [[u8; 2]; 12] =
    [[0, 0], [1, 0], [2, 0], [3, 0], [0, 1], [3, 1], [0, 2], [3, 2], [0, 3], [1, 3], [2, 3], [3, 3]];

type Patches = [Option<Rgb>; RIM.len()];

pub fn find(image: &WorkImage, candidate: &Candidate) -> Vec<Cell> {
    let grid = image.to_work_image(candidate.grid);
    let patches = |cell: Cell| -> Patches {
        let span = |step: u8, fill: f32| [-2.0, -1.0].map(|edge| 0.5 + (f32::from(step) + edge) * PATCH * fill);
        RIM.map(|[x, y]| {
            let (x, y) = (span(x, grid.fill.x), span(y, grid.fill.y));
            let [from, to] = [0, 1].map(|end| grid.at(cell.col as f32 + x[end], cell.row as f32 + y[end]));
            image.mean([[from.x, to.x], [from.y, to.y]])
        })
    };
    let labeled = grid.cells().zip(&candidate.cells).filter_map(|(cell, label)| Some((cell, (*label)?)));
    let cells: Vec<_> = labeled.map(|(cell, label)| (cell, label, patches(cell))).collect();
    let template = |color: usize| -> [Rgb; RIM.len()] {
        let members: Vec<_> = cells.iter().filter(|cell| cell.1 == color).map(|cell| &cell.2).take(200).collect();
        let middle =
            |patch: usize, channel: usize| stats::median(members.iter().filter_map(|all| Some(all[patch]?[channel])));
        std::array::from_fn(|patch| [0, 1, 2].map(|channel| middle(patch, channel)))
    };
    let mut templates: Vec<_> = (0..candidate.colors.len()).map(template).collect();
    // A rare color would be its own template, so it borrows the shading of the commonest.
    let count = |color: usize| cells.iter().filter(|cell| cell.1 == color).count();
    let shade = |color: usize| lab::to_rgb(candidate.colors[color].shade.mean);
    let common = stats::best(0..templates.len(), |&color| count(color) as f32).unwrap_or(0);
    for rare in (0..templates.len()).filter(|&color| count(color) <= 2 && color != common) {
        let (own, usual) = (shade(rare), shade(common));
        templates[rare] =
            templates[common].map(|patch| [0, 1, 2].map(|channel| patch[channel] - usual[channel] + own[channel]));
    }
    let is_misfit = |(_, label, patches): &&(Cell, usize, Patches)| {
        let is_wrong = |&patch: &usize| {
            let off = |template: &[Rgb; RIM.len()]| patches[patch].map_or(0.0, |seen| contrast(seen, template[patch]));
            let own = off(&templates[*label]);
            own > COVERED || (own > OFF && templates.iter().any(|other| off(other) < 0.5 * own))
        };
        (0..RIM.len()).filter(is_wrong).count() >= WRONG_PATCHES
    };
    cells.iter().filter(is_misfit).map(|cell| cell.0).collect()
}

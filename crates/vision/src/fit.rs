//! The check that stands behind every reader: a reading must explain its pixels.
//!
//! The board is drawn back, each cell in its color, and compared with the picture. Where the picture shows another of
//! the board's colors, the cells are not where the reading has them. Where those colors go on outside the board, the
//! reading has only a part of it.

use floodq_common::Lattice;

use crate::candidate::Candidate;
use crate::colors::lab::{Rgb, contrast};
use crate::flaw::Flaw;
use crate::picture::Picture;
use crate::point::Point;
use crate::sampler::Sampler;
use crate::stats;
use crate::thresholds::{DOUBTED, DRAWN_ON, GOES_ON, MATCH, NEARER, REFUSED};

/// So many cells are enough to judge a board by.
const MAX_CELLS: usize = 400;
/// Samples along each side of a cell.
const STEPS: usize = 8;

/// The candidate with a flaw if it fits badly, or `None` if it does not fit at all.
pub fn check(picture: &Picture, mut candidate: Candidate) -> Option<Candidate> {
    let misfit = misfit(picture, &candidate);
    candidate.flaws.extend((misfit > DOUBTED).then_some(Flaw::Misfit));
    candidate.misfit = misfit;
    // With other flaws too, it is more likely a drawing that happens to have a grid.
    (misfit <= DOUBTED || (misfit <= REFUSED && candidate.flaws.len() <= 2)).then_some(candidate)
}

/// The share of the board's pixels that show another of its colors than their cell's.
pub fn misfit(picture: &Picture, candidate: &Candidate) -> f32 {
    let (grid, colors) = (&candidate.grid, candidate.rgb_colors());
    // The outermost pixel and a half of a cell is blurred with its neighbor.
    let reach = (1.0 - 3.0 / grid.pitch.x.min(grid.pitch.y)).clamp(0.3, 0.9);
    let sampler = Sampler::new(picture, grid);
    let mut by_color = vec![Vec::new(); colors.len()];
    for (cell, own) in candidate.colored_cells().step_by(candidate.cells.len().div_ceil(MAX_CELLS)) {
        let points = grid.points_in(cell, reach, STEPS);
        let pixels: Vec<_> = points.into_iter().map(|point| Some(sampler.pixel_at(point)?.map(f32::from))).collect();
        // Under uneven light, a cell's own median is a better model of it than its color is.
        let median = [0, 1, 2].map(|channel| stats::median(pixels.iter().flatten().map(|pixel| pixel[channel])));
        let wrong_color = |pixel: &Option<Rgb>| {
            let off = contrast((*pixel)?, colors[own]).min(contrast((*pixel)?, median));
            let (other, distance) = nearest(&colors, (*pixel)?).filter(|_| off > MATCH)?;
            (other != own && distance < NEARER * off).then_some(other)
        };
        by_color[own].push(pixels.iter().map(wrong_color).collect::<Vec<_>>());
    }
    let (mut wrong, mut all) = (0, 0);
    for cells in by_color {
        for place in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let mut counts = vec![0; colors.len()];
            cells.iter().filter_map(|cell| *cell.get(place)?).for_each(|color| counts[color] += 1);
            let is_drawn_on = |count: usize| {
                grid.lattice != Lattice::Triangles && count >= 3 && count as f32 > DRAWN_ON * cells.len() as f32
            };
            wrong += counts.into_iter().filter(|&count| !is_drawn_on(count)).sum::<usize>();
        }
        all += cells.iter().map(Vec::len).sum::<usize>();
    }
    wrong as f32 / all.max(1) as f32
}

/// The sides past which the picture goes on in the board's colors.
pub fn continuing_sides(picture: &Picture, candidate: &Candidate) -> Vec<&'static str> {
    let (grid, colors) = (&candidate.grid, candidate.rgb_colors());
    let ([left, right], top, bottom) = (grid.visible_span(), grid.origin.y, grid.end().y);
    let width = grid.cell_area().sqrt();
    let goes_on = |from: Point, to: Point| {
        let count = (4.0 * from.distance(to) / width) as usize;
        let color_at = |step: usize| {
            let pixel = picture.pixel_at(from.toward(to, (step as f32 + 0.5) / count as f32))?;
            nearest(&colors, pixel.map(f32::from)).filter(|&(_, distance)| distance < MATCH).map(|(color, _)| color)
        };
        let seen: Vec<_> = (0..count).map(color_at).collect();
        let mut runs: Vec<_> = seen.windows(2).filter(|pair| pair[0] == pair[1]).filter_map(|pair| pair[0]).collect();
        runs.dedup();
        // A palette shows each color once, perhaps on a page of one of them. A board has several again and again.
        let recurring = (0..colors.len()).filter(|color| runs.iter().filter(|&run| run == color).count() >= 2);
        stats::share(&seen, Option::is_some) > GOES_ON && recurring.count() >= 2
    };
    let sides = [
        ("top", (left, top), (right, top), (0.0, -1.0)),
        ("bottom", (left, bottom), (right, bottom), (0.0, 1.0)),
        ("left", (left, top), (left, bottom), (-1.0, 0.0)),
        ("right", (right, top), (right, bottom), (1.0, 0.0)),
    ];
    let continuing = sides.into_iter().filter(|&(_, from, to, (x, y))| {
        let moved = |at: (f32, f32), cells: f32| Point::new(at.0, at.1).plus(x * cells * width, y * cells * width);
        [0.25, 0.5].into_iter().any(|cells| goes_on(moved(from, cells), moved(to, cells)))
    });
    continuing.map(|side| side.0).collect()
}

fn nearest(colors: &[Rgb], pixel: Rgb) -> Option<(usize, f32)> {
    stats::best(colors.iter().map(|&color| contrast(color, pixel)).enumerate(), |&(_, distance)| -distance)
}

//! Finds a board of squares.
//!
//! Evenly spaced edges suggest many lattices. Each is laid over the picture, and its best block of cells is read.
//! The reading that explains the most wins.

mod beyond;
mod block;
mod choose;
mod complete;
mod extent;
mod lines;
mod misfits;
mod pairs;
mod plausible;
mod scan;
mod sized;
mod spacing;
mod thresholds;
mod uneven;

pub use self::beyond::open_sides;
use self::choose::Proposal;
use self::lines::LineSeries;
use self::scan::Scan;
use self::thresholds::{
    CELLS_PER_PIXEL, FINE_PITCH, MANY_CORNERS, PLAIN_PIXELS, SEARCH_PIXELS, SMOOTH_SHARE, SMOOTH_STEP,
};
use crate::candidate::Candidate;
use crate::colors::lab::contrast;
use crate::games::KAMI_1;
use crate::grid::Grid;
use crate::hints::{Crop, Hints};
use crate::periodic::{self, Repeats};
use crate::picture::Picture;
use crate::point::Point;
use crate::stats;
use crate::work_image::WorkImage;

/// A clear board of large cells on a page with no grain. Most screenshots have one, and a coarse search finds it.
pub fn find_plain(picture: &Picture, area: Crop, hints: &Hints) -> Option<Candidate> {
    let is_smooth = |index: u32| {
        let [x, y] = [index % 32, index / 32].map(|step| (step as f32 + 0.5) / 32.0);
        let at = Point::new(area.x as f32 + x * area.width as f32, area.y as f32 + y * area.height as f32);
        let pixels = picture.pixel_at(at).zip(picture.pixel_at(at.plus(2.0, 1.0)));
        pixels.is_some_and(|(one, other)| contrast(one.map(f32::from), other.map(f32::from)) <= SMOOTH_STEP)
    };
    if stats::share(0..32 * 32, is_smooth) < SMOOTH_SHARE {
        return None;
    }
    let image = WorkImage::within(picture, area, PLAIN_PIXELS);
    let is_plain = |candidate: &Candidate| {
        candidate.is_clear()
            && candidate.doubt_count() == 0
            && candidate.corners() >= MANY_CORNERS
            && candidate.grid.cell_width() >= FINE_PITCH * image.reduction as f32
            && !KAMI_1.contains(&candidate.grid.size)
    };
    search(picture, &image, hints, Pitches::Coarse).filter(is_plain)
}

#[derive(Clone, Copy, PartialEq)]
enum Pitches {
    Coarse,
    All,
}

pub fn find(picture: &Picture, area: Crop, hints: &Hints) -> Option<Candidate> {
    let [coarse, fine] = SEARCH_PIXELS.map(|pixels| WorkImage::reduction_to(area, pixels));
    let image = WorkImage::new(picture, area, coarse);
    let first = search(picture, &image, hints, Pitches::All);
    // Even a board whose cells are too small to see has four edges.
    let has_lines = || lines::places(&image).iter().all(|places| places.len() >= 4);
    let is_clear = |candidate: &Candidate| candidate.doubt_count() == 0 || candidate.grid.pitch.x > 8.0 * coarse as f32;
    if fine == coarse || first.as_ref().is_some_and(is_clear) || !has_lines() {
        first
    } else {
        search(picture, &WorkImage::new(picture, area, fine), hints, Pitches::All).or(first)
    }
}

/// Boards that have no straight, evenly spaced edges to go by: beads, textured tiles, and cells of uneven width.
pub fn second_opinions(picture: &Picture, image: &WorkImage, repeats: &Repeats, hints: &Hints) -> Vec<Candidate> {
    let inside_gaps = |grid: Grid| Grid { fill: Point::new(0.85, 0.85), ..grid };
    let grids = periodic::squares(image, repeats).into_iter().map(inside_gaps).chain(uneven::find(image));
    grids
        .filter(plausible::shape)
        .filter_map(|grid| choose::read_grid(picture, image, image.to_picture(grid), hints))
        .map(|candidate| choose::completed(picture, image, candidate, hints))
        .collect()
}

fn search(picture: &Picture, image: &WorkImage, hints: &Hints, pitches: Pitches) -> Option<Candidate> {
    let mut allowance = (CELLS_PER_PIXEL * image.pixels.len() as f32) as usize + 50_000;
    let mut scan = |series: [LineSeries; 2]| {
        let spacings = spacing::align(image, series);
        allowance = allowance.checked_sub(spacings[0].count * spacings[1].count)?;
        Some(Scan::new(image, spacings))
    };
    let is_fine = |series: &[LineSeries; 2]| series.iter().any(|series| series.pitch < FINE_PITCH);
    let (fine, coarse): (Vec<_>, Vec<_>) = pairs::of(&lines::find(image)).into_iter().partition(is_fine);
    let mut scans: Vec<_> = coarse.into_iter().filter_map(&mut scan).collect();
    let first = search_scans(picture, image, &scans, hints);
    if fine.is_empty()
        || pitches == Pitches::Coarse
        || first.as_ref().is_some_and(|candidate| candidate.flaws.is_empty() && candidate.corners() >= MANY_CORNERS)
    {
        return first;
    }
    scans.extend(fine.into_iter().filter_map(scan));
    search_scans(picture, image, &scans, hints)
}

fn search_scans(picture: &Picture, image: &WorkImage, scans: &[Scan], hints: &Hints) -> Option<Candidate> {
    let mut proposals = Vec::new();
    for scan in scans {
        for block in extent::boards(scan) {
            let grid = scan.grid(block);
            proposals.push(Proposal {
                scan,
                block,
                grid,
                estimate: choose::explained(extent::borders(scan, block) as f32, &grid),
            });
        }
    }
    proposals.retain(|proposal| proposal.estimate > 0.0 && plausible::shape(&proposal.grid));
    proposals.sort_by(|one, other| other.estimate.total_cmp(&one.estimate));

    let unaided = choose::choose(picture, image, &proposals, hints);
    match hints.size {
        Some(size) => sized::find(picture, image, &proposals, unaided, size, hints),
        None => unaided,
    }
}

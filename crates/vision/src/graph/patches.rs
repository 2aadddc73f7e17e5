//! Cuts a picture into patches of one flat color.

use super::thresholds::{FLAT, LINE_LENGTH, LINE_THICKNESS, SAME, SMALLEST_PATCH, SURROUNDS};
use crate::colors::lab::{Rgb, contrast};
use crate::point::{self, Point};
use crate::work_image::WorkImage;
use crate::{stats, work};

pub struct Patch {
    /// Indexes into the image's pixels, in order.
    pub pixels: Vec<usize>,
    pub color: Rgb,
    /// The point that is farthest from its edge, and how far that is.
    pub center: Point,
    pub depth: f32,
    /// The corners of the box around it.
    pub extremes: [Point; 2],
}

/// The patches that may be cells, and those that are the page, a panel or a net of lines.
pub fn find(image: &WorkImage) -> (Vec<Patch>, Vec<Patch>) {
    let all = flat_patches(image);
    let usual_depth = stats::median(all.iter().map(|patch| patch.depth));
    let usual_area = stats::median(all.iter().map(|patch| patch.pixels.len() as f32));
    let centers: Vec<_> = all.iter().step_by(all.len().div_ceil(200).max(1)).map(|patch| patch.center).collect();
    let is_cell = |patch: &Patch| {
        let ([start, end], area) = (patch.extremes, patch.pixels.len() as f32);
        let is_inside = |at: &Point| (start.x..end.x).contains(&at.x) && (start.y..end.y).contains(&at.y);
        let is_line = area > LINE_LENGTH * patch.depth.powi(2) && patch.depth < LINE_THICKNESS * usual_depth;
        let sides_reached = [start.x, start.y, image.width as f32 - end.x, image.height as f32 - end.y]
            .into_iter()
            .filter(|&margin| margin < 3.0)
            .count();
        !is_line && !(area > usual_area && (sides_reached >= 3 || stats::share(&centers, is_inside) > SURROUNDS))
    };
    let (mut cells, backgrounds): (Vec<_>, Vec<_>) = all.into_iter().partition(is_cell);
    // Where lines cross, or vary in width, bits of them are flat. No patch of any size has their color.
    let is_thin = |patch: &Patch| patch.depth < LINE_THICKNESS * LINE_THICKNESS * usual_depth;
    let colors: Vec<_> = cells.iter().filter(|patch| !is_thin(patch)).map(|patch| patch.color).take(500).collect();
    cells.retain(|patch| !is_thin(patch) || colors.iter().any(|&color| contrast(color, patch.color) < SAME));
    (cells, backgrounds)
}

fn flat_patches(image: &WorkImage) -> Vec<Patch> {
    let (width, height) = (image.width, image.height);
    if width.min(height) < 3 {
        return Vec::new();
    }
    work::count(8 * width * height);
    let mut edges = vec![false; width * height];
    for index in 0..edges.len() {
        let next = [
            (index % width + 1 < width).then_some(index + 1),
            Some(index + width).filter(|&next| next < width * height),
        ];
        for next in next.into_iter().flatten() {
            if (0..3).any(|channel| image.pixels[index][channel].abs_diff(image.pixels[next][channel]) > FLAT) {
                edges[index] = true;
                edges[next] = true;
            }
        }
    }
    let depths = distances_to(&edges, width);
    let flat = edges.into_iter().map(|is_edge| !is_edge).collect();
    let members = stats::connected_groups(flat, |index| stats::pixel_neighbors(index, width, width * height));

    let place = |index: usize| Point::new((index % width) as f32 + 0.5, (index / width) as f32 + 0.5);
    let depth = |&index: &usize| {
        let (x, y) = (index % width, index / width);
        usize::from(depths[index]).min((x + 1).min(y + 1)).min((width - x).min(height - y)) as f32
    };
    let patch = |mut pixels: Vec<usize>| {
        pixels.sort_unstable();
        let deepest = stats::best(pixels.iter().copied(), depth)?;
        let some = || pixels.iter().step_by(pixels.len().div_ceil(100)).map(|&index| image.pixels[index]);
        Some(Patch {
            color: [0, 1, 2].map(|channel| stats::median(some().map(|pixel| f32::from(pixel[channel])))),
            center: place(deepest),
            depth: depth(&deepest),
            extremes: point::extremes(pixels.iter().map(|&index| place(index))),
            pixels,
        })
    };
    members.into_iter().filter(|pixels| pixels.len() >= SMALLEST_PATCH).filter_map(patch).collect()
}

/// The distance transform: how many steps along rows and columns lead from each pixel to an edge.
fn distances_to(edges: &[bool], width: usize) -> Vec<u8> {
    let mut distances: Vec<_> = edges.iter().map(|&is_edge| if is_edge { 0 } else { u8::MAX }).collect();
    for index in (0..edges.len()).chain((0..edges.len()).rev()) {
        let nearest =
            stats::pixel_neighbors(index, width, edges.len()).map(|next| distances[next].saturating_add(1)).min();
        distances[index] = distances[index].min(nearest.unwrap_or(0));
    }
    distances
}

//! Reads any board of flat colors as a graph: a node for each patch, and an edge where two patches touch.

mod outline;
mod patches;
mod territories;
mod thresholds;

use floodq_common::Lattice;

use self::patches::Patch;
use self::territories::{Contact, Territories};
use self::thresholds::{
    MAX_COLORS, MAX_OF_ONE_COLOR, MAX_UNCLEAR, MIN_COVER, MIN_EVEN, MIN_FILL, MIN_FLAT, MIN_NEIGHBORS, MIN_PATCHES,
    PATCHES_PER_COLOR, SAME, SEARCH_PIXELS,
};
use crate::candidate::{Candidate, PatchGraph};
use crate::colors::lab::{Rgb, contrast};
use crate::colors::sorting::{self, Samples};
use crate::colors::thresholds::DISTINCT;
use crate::flaw::Flaw;
use crate::grid::Grid;
use crate::hints::{Crop, Hints, Size};
use crate::limits::MAX_PATCHES;
use crate::picture::Picture;
use crate::point::{self, Point};
use crate::stats;
use crate::work_image::WorkImage;

pub fn find(picture: &Picture, area: Crop, hints: &Hints) -> Option<Candidate> {
    let image = WorkImage::within(picture, area, SEARCH_PIXELS);
    let (mut patches, backgrounds) = patches::find(&image);
    let is_asked = hints.lattice == Some(Lattice::Graph);
    let fewest = if is_asked { 2 } else { MIN_PATCHES };
    if !(fewest..=2 * MAX_PATCHES).contains(&patches.len()) {
        return None;
    }
    // A patch of the page's color is a hole, unless the color is common enough to be in play.
    let has_color = |patch: &Patch, of: &Patch| contrast(patch.color, of.color) < SAME;
    let all = patches.len();
    for background in &backgrounds {
        let count = patches.iter().filter(|patch| has_color(patch, background)).count();
        let is_net = background.depth < stats::median(patches.iter().map(|patch| patch.depth));
        patches.retain(|patch| !has_color(patch, background) || (!is_net && count * 20 >= all));
    }
    let joined = |patches: &[Patch]| {
        let territories = Territories::new(&image, patches);
        let contacts = territories.contacts(patches);
        let nodes = largest_board(patches, &contacts).filter(|nodes| (fewest..=MAX_PATCHES).contains(&nodes.len()))?;
        Some((territories, contacts, nodes))
    };
    let mut board = joined(&patches)?;
    if let Some(backdrop) = backdrop(&board.2.iter().map(|&node| &patches[node]).collect::<Vec<_>>()) {
        patches.retain(|patch| contrast(patch.color, backdrop) >= SAME);
        board = joined(&patches)?;
    }
    let (territories, contacts, nodes) = board;
    let mut node_of = vec![None; patches.len()];
    nodes.iter().enumerate().for_each(|(node, &patch)| node_of[patch] = Some(node));
    let pairs = |test: fn(&Contact) -> bool| -> Vec<[usize; 2]> {
        let pair = |contact: &Contact| Some([node_of[contact.patches[0]]?, node_of[contact.patches[1]]?]);
        contacts.iter().filter(|contact| test(contact)).filter_map(pair).collect()
    };

    let corners = point::extremes(nodes.iter().flat_map(|&patch| patches[patch].extremes));
    let bounds = Crop::around(corners.map(|corner| image.point_in_picture(corner)));
    let across = |at: f32, from: f32, to: f32| 2.0 * (at - from) / (to - from).max(1.0) - 1.0;
    let place =
        |at: Point| Point::new(across(at.x, corners[0].x, corners[1].x), across(at.y, corners[0].y, corners[1].y));
    let some_pixels = |patch: &Patch| {
        patch.pixels.iter().step_by(patch.pixels.len().div_ceil(200)).map(|&index| image.pixels[index]).collect()
    };
    let samples = Samples {
        pixels: nodes.iter().map(|&patch| some_pixels(&patches[patch])).collect(),
        places: nodes.iter().map(|&patch| place(patches[patch].center)).collect(),
        pairs: pairs(|contact| contact.is_touching),
        is_paper: false,
    };
    let grid = Grid::filling(bounds, Lattice::Graph, Size::new(1, nodes.len()));
    let sorting = sorting::sort(&samples, hints.colors)?;
    let mut candidate = Candidate::sorted(grid, &grid.cells().collect::<Vec<_>>(), sorting, false);

    let is_board = |index: usize| territories.owner(index).is_some_and(|patch| node_of[patch].is_some());
    let filled = (0..image.pixels.len()).filter(|&index| is_board(index)).count() * image.reduction.pow(2);
    let colors = candidate.colors.len();
    let flat = nodes.iter().map(|&patch| patches[patch].pixels.len()).sum::<usize>() * image.reduction.pow(2);
    let areas = || nodes.iter().map(|&patch| patches[patch].pixels.len() as f32);
    let unclear = pairs(|contact| contact.is_unclear);
    let is_plausible = (3..=MAX_COLORS).contains(&colors)
        && candidate.vivid_colors() >= 2
        && nodes.len() as f32 >= PATCHES_PER_COLOR * colors as f32
        && 2.0 * samples.pairs.len() as f32 >= MIN_NEIGHBORS * nodes.len() as f32
        && filled as f32 >= MIN_FILL * bounds.pixels()
        && flat as f32 >= MIN_FLAT * filled as f32
        && unclear.len() as f32 <= MAX_UNCLEAR * samples.pairs.len() as f32
        && stats::median(areas())
            >= MIN_EVEN * (areas().sum::<f32>() - areas().fold(0.0, f32::max)) / nodes.len() as f32
        && areas().fold(0.0, f32::max) < 0.85 * areas().sum::<f32>()
        && (0..colors).all(|color| stats::share(&candidate.cells, |&own| own == Some(color)) < MAX_OF_ONE_COLOR)
        && candidate.separation >= DISTINCT
        && bounds.pixels() >= MIN_COVER * area.pixels()
        && candidate.doubtful.len() * 10 <= nodes.len();
    if !is_plausible && !is_asked {
        return None;
    }

    candidate.flaws = vec![Flaw::Graph];
    let in_picture = |points: Vec<Point>| points.into_iter().map(|at| image.point_in_picture(at)).collect();
    let outlines: Vec<Vec<Point>> =
        nodes.iter().map(|&patch| in_picture(territories.outline(patch, &patches[patch]))).collect();
    if !is_asked && is_rectilinear(&outlines) {
        return None;
    }
    candidate.graph = Some(PatchGraph {
        outlines,
        centers: in_picture(nodes.iter().map(|&patch| patches[patch].center).collect()),
        radius: nodes.iter().map(|&patch| patches[patch].depth).fold(f32::MAX, f32::min) * image.reduction as f32 / 2.0,
        edges: samples.pairs,
    });
    Some(candidate)
}

/// A color that lies only along the board's box: the backdrop, between the tips of diamonds.
fn backdrop(patches: &[&Patch]) -> Option<Rgb> {
    let [start, end] = point::extremes(patches.iter().flat_map(|patch| patch.extremes));
    let reach = 2.0 * stats::median(patches.iter().map(|patch| patch.depth));
    let is_on_rim = |patch: &&Patch| {
        let [from, to] = patch.extremes;
        (from.x - start.x).min(from.y - start.y).min(end.x - to.x).min(end.y - to.y) <= reach
    };
    let (rim, inner): (Vec<_>, Vec<_>) = patches.iter().copied().partition(is_on_rim);
    let count = |among: &[&Patch], color: Rgb| among.iter().filter(|patch| contrast(patch.color, color) < SAME).count();
    let is_backdrop = |&color: &Rgb| count(&rim, color) >= MIN_PATCHES && count(&inner, color) == 0;
    rim.iter().map(|patch| patch.color).find(is_backdrop).filter(|_| inner.len() > rim.len())
}

/// The largest group of patches that touch. The one nearest to its top left comes first, and the rest in reading order.
fn largest_board(patches: &[Patch], contacts: &[Contact]) -> Option<Vec<usize>> {
    let mut neighbors = vec![Vec::new(); patches.len()];
    for &Contact { patches: [one, other], .. } in contacts.iter().filter(|contact| contact.is_touching) {
        neighbors[one].push(other);
        neighbors[other].push(one);
    }
    let groups = stats::connected_groups(vec![true; patches.len()], |patch| neighbors[patch].iter().copied());
    let mut board = groups.into_iter().max_by_key(Vec::len)?;
    board.sort_unstable();
    let [corner, _] = point::extremes(board.iter().map(|&patch| patches[patch].extremes[0]));
    let first = stats::best(0..board.len(), |&node| {
        let patch = &patches[board[node]];
        -(patch.extremes[0].distance(corner) + 0.1 * patch.center.distance(corner))
    })?;
    board[..=first].rotate_right(1);
    Some(board)
}

/// Whether nearly all sides are level or upright. Then these are squares, which their own reader found fault with.
fn is_rectilinear(outlines: &[Vec<Point>]) -> bool {
    let sides = || outlines.iter().flat_map(|outline| point::sides(outline));
    let length = |(from, to): (Point, Point)| from.distance(to);
    let is_straight =
        |&(from, to): &(Point, Point)| (from.x - to.x).abs().min((from.y - to.y).abs()) < 0.2 * from.distance(to);
    sides().filter(is_straight).map(length).sum::<f32>() > 0.8 * sides().map(length).sum::<f32>()
}

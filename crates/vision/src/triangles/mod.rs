//! Finds and reads a Kami 2 board.

mod blanks;
mod screen;
mod slants;
mod slivers;
mod swatches;
mod thresholds;

use floodq_common::{Cell, Lattice};

use self::slants::{SLOPE, SlantedEdges, SlantedLines};
use self::thresholds::{EDGE, FOLDED_BEYOND, KAMI_2, MAX_SWATCHES, MIN_OUTLINE, MIN_SEEN_SIDES, OVERHANG, SEEN};
use crate::candidate::Candidate;
use crate::colors::lab::contrast;
use crate::colors::thresholds::{DISTINCT, EVEN_LIGHT};
use crate::flaw::Flaw;
use crate::grid::Grid;
use crate::hints::{Crop, Hints, Size};
use crate::picture::Picture;
use crate::point::Point;
use crate::work_image::{Axis, WorkImage};
use crate::{fit, stats};

/// The side between two triangles, as the lattice has it.
struct Side {
    middle: Point,
    rises: bool,
    prominence: f32,
}

pub fn find(picture: &Picture, image: &WorkImage, hints: &Hints) -> Option<Candidate> {
    let size = Some(hints.size.unwrap_or(KAMI_2)).filter(|size| size.rows >= 3)?;
    let edges = SlantedEdges::new(image);
    let lines = edges.lines((size.rows - 1) as f32 / 2.0, (size.cols as f32 - 2.0 * OVERHANG.x).max(1.0))?;
    let lattice = cover(image, lines);
    let sides = sides(&edges, &lattice);
    let seen = |board: &Grid| sides.iter().filter(|side| side.prominence > SEEN && board.holds(side.middle)).count();
    let edges_weight = size.cols as f32;
    let board =
        stats::best(places(image, &lattice, size), |board| seen(board) as f32 + edges_weight * outline(image, board))?;
    let has_family = |rises: bool| {
        let family = || sides.iter().filter(|side| side.rises == rises && board.holds(side.middle));
        let against = stats::share(family(), |side| side.prominence < -SEEN);
        stats::share(family(), |side| side.prominence > SEEN) > MIN_SEEN_SIDES + 4.0 * against
    };
    if !has_family(true) || !has_family(false) {
        return None;
    }

    let board = Grid { hidden: screen::hidden_columns(image, &board), ..board };
    let mut candidate = read(picture, image.area, image.to_picture(board), hints.colors)?;
    let swatches = swatches::count(image, &board).filter(|_| hints.colors.is_none());
    if swatches != Some(candidate.colors.len()) {
        blanks::drop_backdrop(picture, &mut candidate);
    }
    if let Some(swatches) = swatches {
        let mut counted = candidate.clone();
        slivers::leave_out(&mut counted);
        counted.sort_into(picture, swatches);
        slivers::fill_in(picture, &mut counted);
        // A color that has been played away stays in the palette.
        if swatches == candidate.colors.len() || counted.separation >= DISTINCT {
            candidate = counted;
        } else {
            candidate.flaws.push(Flaw::Palette(swatches));
        }
    }
    // Hexagons are made of such triangles too, and any part of a large board of them would pass.
    let mut continuing = fit::continuing_sides(picture, &candidate);
    let beyond = [("top", 0.0, -2.0), ("bottom", 0.0, 2.0), ("left", -1.0, 0.0), ("right", 1.0, 0.0)];
    for (name, cols, rows) in beyond {
        let moved = Grid { origin: board.at(cols, rows), ..board };
        let strip = sides.iter().filter(|side| moved.holds(side.middle) && !board.holds(side.middle));
        let is_folded =
            strip.clone().count() >= size.cols && stats::share(strip, |side| side.prominence > SEEN) > FOLDED_BEYOND;
        continuing.extend((is_folded && !continuing.contains(&name)).then_some(name));
    }
    // Any other drawing of triangles fits the lattice too, but does not end where the game's board does.
    let is_drawn = candidate.colors.iter().all(|color| color.spread < EVEN_LIGHT);
    if is_drawn && hints.size.is_none() && outline(image, &board) < MIN_OUTLINE && !has_palette(image, &candidate) {
        candidate.flaws.push(Flaw::NoOutline);
    }
    let is_kami = continuing.len() < 2
        && (2..=MAX_SWATCHES).contains(&candidate.colors.len())
        && candidate.doubtful.len() * 10 <= candidate.cells.len();
    candidate.flaws.extend(continuing.into_iter().map(Flaw::GoesOn));
    fit::check(picture, is_kami.then_some(candidate)?)
}

/// Reads the cells of `grid` that are paper, on a screen that fills `area`.
pub fn read(picture: &Picture, area: Crop, grid: Grid, colors: Option<usize>) -> Option<Candidate> {
    let mut papers = blanks::find(picture, area, &grid);
    papers.cells.retain(|&cell| !slivers::is_sliver(&grid, cell));
    let mut candidate = Candidate::of_cells(picture, grid, &papers.cells, colors, true)?;
    candidate.doubtful.extend(papers.doubtful);
    slivers::fill_in(picture, &mut candidate);
    Some(candidate)
}

/// Whether the game's bar of buttons and swatches lies under the board.
pub fn has_palette(image: &WorkImage, candidate: &Candidate) -> bool {
    swatches::count(image, &image.to_work_image(candidate.grid)).is_some()
}

/// The lattice of `lines` over the whole image, as one large board.
fn cover(image: &WorkImage, SlantedLines { side, offsets }: SlantedLines) -> Grid {
    let pitch = Point::new(side / (2.0 * SLOPE), side / 2.0);
    let x = ((offsets[0] - offsets[1]) / (2.0 * SLOPE)).rem_euclid(pitch.x) - pitch.x;
    // A board's top left corner is halfway between two crossings.
    let y = (offsets[0] - SLOPE * x + pitch.y).rem_euclid(side) - side;
    let size =
        Size::new((image.length(Axis::Y) / pitch.y) as usize + 5, (image.length(Axis::X) / pitch.x) as usize + 2);
    Grid::new(Lattice::Triangles, size, Point::new(x, y), pitch)
}

/// The lower side of every triangle of `lattice`.
fn sides(edges: &SlantedEdges, lattice: &Grid) -> Vec<Side> {
    let side = |cell: Cell| {
        let corners = lattice.whole_outline(cell);
        let prominence = edges.prominence(corners[1], corners[2], lattice.pitch.y / 2.0);
        Side { middle: corners[1].toward(corners[2], 0.5), rises: lattice.lattice.touches_left(cell), prominence }
    };
    lattice.cells().filter(|cell| cell.row + 1 < lattice.size.rows).map(side).collect()
}

/// Every place in `lattice` where a board of `size` is in view.
fn places(image: &WorkImage, lattice: &Grid, size: Size) -> impl Iterator<Item = Grid> {
    let corners = lattice.cells().filter(|&cell| lattice.lattice.touches_left(cell));
    let boards =
        corners.map(move |cell| Grid { size, origin: lattice.at(cell.col as f32, cell.row as f32), ..*lattice });
    boards.filter(|board| {
        let (start, end, slack) = (board.at(OVERHANG.x, OVERHANG.y), board.end(), board.pitch);
        start.x.min(start.y) >= 0.0
            && end.x - OVERHANG.x * slack.x <= image.length(Axis::X)
            && end.y - OVERHANG.y * slack.y <= image.length(Axis::Y)
    })
}

/// How many of the board's four edges show, in part or whole. The edge of the picture counts as one.
fn outline(image: &WorkImage, board: &Grid) -> f32 {
    let (start, end) = (board.origin, board.end());
    let edge = |axis: Axis, at: f32, from: f32, to: f32| {
        stats::share(0..20, |step| {
            let strip = [step, step + 1].map(|step| from + (to - from) * step as f32 / 20.0);
            let color = |span| image.mean(axis.arrange(span, strip));
            color([at - 4.0, at - 2.0])
                .zip(color([at + 2.0, at + 4.0]))
                .is_none_or(|(one, other)| contrast(one, other) > EDGE)
        })
    };
    // Upright lines run all through the board, so those at its sides say less.
    edge(Axis::Y, start.y, start.x, end.x)
        + edge(Axis::Y, end.y, start.x, end.x)
        + (edge(Axis::X, start.x, start.y, end.y) + edge(Axis::X, end.x, start.y, end.y)) / 2.0
}

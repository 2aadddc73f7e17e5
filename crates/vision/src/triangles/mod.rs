//! Finds and reads a Kami 2 board.

mod blanks;
mod slants;
mod swatches;
mod thresholds;

use floodq_common::{Cell, Lattice};

use self::slants::{SLOPE, SlantedEdges, SlantedLines};
use self::thresholds::{KAMI_2, OVERHANG, SEARCH_PIXELS, SEEN};
use crate::candidate::Candidate;
use crate::colors::lab::contrast;
use crate::colors::thresholds::DISTINCT;
use crate::flaw::Flaw;
use crate::grid::Grid;
use crate::hints::{Crop, Hints, Size};
use crate::picture::Picture;
use crate::point::Point;
use crate::stats;
use crate::work_image::{Axis, WorkImage};

/// The side between two triangles, as the lattice has it.
struct Side {
    middle: Point,
    rises: bool,
    prominence: f32,
}

pub fn find(picture: &Picture, area: Crop, hints: &Hints) -> Option<Candidate> {
    let size = Some(hints.size.unwrap_or(KAMI_2)).filter(|size| size.rows >= 3)?;
    let image = WorkImage::new(picture, area, WorkImage::reduction_to(area, SEARCH_PIXELS));
    let edges = SlantedEdges::new(&image);
    let lines = edges.lines((size.rows - 1) as f32 / 2.0)?;
    let lattice = cover(&image, lines);
    let sides = sides(&edges, &lattice);
    let seen = |board: &Grid| sides.iter().filter(|side| side.prominence > SEEN && board.holds(side.middle)).count();
    let edges_weight = size.cols as f32;
    let board = stats::best(places(&image, &lattice, size), |board| {
        seen(board) as f32 + edges_weight * outline(&image, board)
    })?;
    let has_family = |rises: bool| {
        let family = || sides.iter().filter(|side| side.rises == rises && board.holds(side.middle));
        let against = stats::share(family(), |side| side.prominence < -SEEN);
        stats::share(family(), |side| side.prominence > SEEN) > 0.1 + 4.0 * against
    };
    if !has_family(true) || !has_family(false) {
        return None;
    }

    let mut candidate = read(picture, area, image.to_picture(board), hints.colors, swatches::count(&image, &board))?;
    let beyond = [("top", 0.0, -2.0), ("bottom", 0.0, 2.0), ("left", -1.0, 0.0), ("right", 1.0, 0.0)];
    for (name, cols, rows) in beyond {
        let moved = Grid { origin: board.at(cols, rows), ..board };
        let strip = sides.iter().filter(|side| moved.holds(side.middle) && !board.holds(side.middle));
        if strip.clone().count() >= size.cols && stats::share(strip, |side| side.prominence > SEEN) > 0.4 {
            candidate.flaws.push(Flaw::GoesOn(name));
        }
    }
    (candidate.colors.len() > 1 && candidate.doubtful.len() * 10 <= candidate.cells.len()).then_some(candidate)
}

/// Reads the cells, and checks the number of colors against the game's palette.
fn read(
    picture: &Picture,
    area: Crop,
    grid: Grid,
    colors: Option<usize>,
    swatches: Option<usize>,
) -> Option<Candidate> {
    let papers = blanks::find(picture, area, &grid);
    let look = |colors| Candidate::of_cells(picture, grid, &papers.cells, colors);
    let mut candidate = look(colors)?;
    if let Some(swatches) = swatches.filter(|_| colors.is_none()) {
        let counted = look(Some(swatches))?;
        // A color that has been played away stays in the palette.
        if swatches == candidate.colors.len() || counted.separation >= DISTINCT {
            candidate = counted;
        } else {
            candidate.flaws.push(Flaw::Palette(swatches));
        }
    }
    candidate.doubtful.extend(papers.doubtful);
    Some(candidate)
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
                .is_none_or(|(one, other)| contrast(one, other) > 12.0)
        })
    };
    // Upright lines run all through the board, so those at its sides say less.
    edge(Axis::Y, start.y, start.x, end.x)
        + edge(Axis::Y, end.y, start.x, end.x)
        + (edge(Axis::X, start.x, start.y, end.y) + edge(Axis::X, end.x, start.y, end.y)) / 2.0
}

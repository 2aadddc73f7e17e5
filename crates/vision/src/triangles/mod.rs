//! Finds and reads a Kami 2 board.

mod blanks;
mod creases;
mod swatches;

use floodq_common::{Cell, Lattice};

use self::creases::{Creases, SLOPE, Weave};
use super::cluster::DISTINCT;
use super::color::contrast;
use super::doubt::Doubt;
use super::plane::{Axis, Plane};
use super::sight::Sight;
use super::{Crop, Geometry, Hints, Picture, Point, Size, stats};

const KAMI_2: Size = Size::new(29, 10);
/// Folds in the paper still show at this many pixels.
const PLANE_PIXELS: f32 = 1e6;
/// How much of the outer columns a tall phone may crop, and of the outer rows a user.
const OVERHANG: Point = Point::new(0.75, 0.4);
/// A side this prominent is really there.
const SEEN: f32 = 0.25;

/// The side between two triangles, as the lattice has it.
struct Side {
    middle: Point,
    rises: bool,
    prominence: f32,
}

pub fn find(picture: &Picture, area: Crop, hints: &Hints) -> Option<Sight> {
    let size = Some(hints.size.unwrap_or(KAMI_2)).filter(|size| size.rows >= 3)?;
    let plane = Plane::new(picture, area, Plane::reduction_to(area, PLANE_PIXELS));
    let creases = Creases::new(&plane);
    let weave = creases.weave((size.rows - 1) as f32 / 2.0)?;
    let lattice = cover(&plane, weave);
    let sides = sides(&creases, &lattice);
    let seen =
        |board: &Geometry| sides.iter().filter(|side| side.prominence > SEEN && board.holds(side.middle)).count();
    let edges_weight = size.cols as f32;
    let board = stats::best(places(&plane, &lattice, size), |board| {
        seen(board) as f32 + edges_weight * outline(&plane, board)
    })?;
    let is_woven = |rises: bool| {
        let family = || sides.iter().filter(|side| side.rises == rises && board.holds(side.middle));
        let against = stats::share(family(), |side| side.prominence < -SEEN);
        stats::share(family(), |side| side.prominence > SEEN) > 0.1 + 4.0 * against
    };
    if !is_woven(true) || !is_woven(false) {
        return None;
    }

    let mut sight = read(picture, area, plane.to_picture(board), hints.colors, swatches::count(&plane, &board))?;
    let beyond = [("top", 0.0, -2.0), ("bottom", 0.0, 2.0), ("left", -1.0, 0.0), ("right", 1.0, 0.0)];
    for (name, cols, rows) in beyond {
        let moved = Geometry { origin: board.at(cols, rows), ..board };
        let strip = sides.iter().filter(|side| moved.holds(side.middle) && !board.holds(side.middle));
        if strip.clone().count() >= size.cols && stats::share(strip, |side| side.prominence > SEEN) > 0.4 {
            sight.doubts.push(Doubt::GoesOn(name));
        }
    }
    (sight.colors.len() > 1 && sight.doubtful.len() * 10 <= sight.cells.len()).then_some(sight)
}

/// Reads the cells, and checks the number of colors against the game's palette.
fn read(
    picture: &Picture,
    area: Crop,
    geometry: Geometry,
    colors: Option<usize>,
    swatches: Option<usize>,
) -> Option<Sight> {
    let papers = blanks::find(picture, area, &geometry);
    let look = |colors| Sight::of_cells(picture, geometry, &papers.cells, colors);
    let mut sight = look(colors)?;
    if let Some(swatches) = swatches.filter(|_| colors.is_none()) {
        let told = look(Some(swatches))?;
        // A color that has been played away stays in the palette.
        if swatches == sight.colors.len() || told.separation >= DISTINCT {
            sight = told;
        } else {
            sight.doubts.push(Doubt::Palette(swatches));
        }
    }
    sight.doubtful.extend(papers.doubtful);
    Some(sight)
}

/// The lattice of `weave` over the whole plane, as one large board.
fn cover(plane: &Plane, Weave { side, offsets }: Weave) -> Geometry {
    let pitch = Point::new(side / (2.0 * SLOPE), side / 2.0);
    let x = ((offsets[0] - offsets[1]) / (2.0 * SLOPE)).rem_euclid(pitch.x) - pitch.x;
    // A board's top left corner is halfway between two crossings.
    let y = (offsets[0] - SLOPE * x + pitch.y).rem_euclid(side) - side;
    let size =
        Size::new((plane.length(Axis::Y) / pitch.y) as usize + 5, (plane.length(Axis::X) / pitch.x) as usize + 2);
    Geometry { lattice: Lattice::Triangles, size, origin: Point::new(x, y), pitch, fill: Point::new(1.0, 1.0) }
}

/// The lower side of every triangle of `lattice`.
fn sides(creases: &Creases, lattice: &Geometry) -> Vec<Side> {
    let side = |cell: Cell| {
        let corners = lattice.outline(cell);
        let prominence = creases.prominence(corners[1], corners[2], lattice.pitch.y / 2.0);
        Side { middle: corners[1].toward(corners[2], 0.5), rises: lattice.lattice.touches_left(cell), prominence }
    };
    lattice.cells().filter(|cell| cell.row + 1 < lattice.size.rows).map(side).collect()
}

/// Every place in `lattice` where a board of `size` is in view.
fn places(plane: &Plane, lattice: &Geometry, size: Size) -> impl Iterator<Item = Geometry> {
    let corners = lattice.cells().filter(|&cell| lattice.lattice.touches_left(cell));
    let boards =
        corners.map(move |cell| Geometry { size, origin: lattice.at(cell.col as f32, cell.row as f32), ..*lattice });
    boards.filter(|board| {
        let (start, end, slack) = (board.at(OVERHANG.x, OVERHANG.y), board.end(), board.pitch);
        start.x.min(start.y) >= 0.0
            && end.x - OVERHANG.x * slack.x <= plane.length(Axis::X)
            && end.y - OVERHANG.y * slack.y <= plane.length(Axis::Y)
    })
}

/// How many of the board's four edges show, in part or whole. The edge of the picture counts as one.
fn outline(plane: &Plane, board: &Geometry) -> f32 {
    let (start, end) = (board.origin, board.end());
    let edge = |axis: Axis, at: f32, from: f32, to: f32| {
        stats::share(0..20, |step| {
            let lane = [step, step + 1].map(|step| from + (to - from) * step as f32 / 20.0);
            let color = |span| plane.mean(axis.arrange(span, lane));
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

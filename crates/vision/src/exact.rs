//! Reads the grid that the user gave, by its place and its size.

use floodq_common::Lattice;

use crate::candidate::Candidate;
use crate::flaw::Flaw;
use crate::grid::Grid;
use crate::hints::{Crop, Hints, Size};
use crate::picture::Picture;
use crate::point::Point;
use crate::thresholds::{DOUBTED, FILL, SLACK};
use crate::{fit, stats, triangles};

/// The board of `size` that fills `area`. `found` is what the readers made of that area.
pub fn read(picture: &Picture, area: Crop, size: Size, hints: &Hints, found: Option<Candidate>) -> Option<Candidate> {
    // A reader also knows the gaps, the blanks and the game.
    let other = match found {
        Some(mut found) if found.has_size(size) && fills(&found, area) => {
            found.flaws.retain(|flaw| !flaw.is_about_size());
            return Some(found);
        }
        other => other,
    };
    let lattices = [Lattice::Squares, Lattice::Triangles, Lattice::Hexagons, Lattice::HexagonColumns];
    let allowed = lattices.into_iter().filter(|&lattice| hints.allows(lattice));
    let candidates = allowed.flat_map(|lattice| ways_to_read(picture, area, lattice, size, hints));
    let judged = candidates.map(|candidate| (fit::misfit(picture, &candidate), candidate));
    // Squares are the likeliest, so another shape must fit well where they plainly do not.
    let (misfit, mut candidate) = stats::best(judged, |&(misfit, ref candidate)| match candidate.grid.lattice {
        Lattice::Squares => -misfit.min(0.15),
        _ => -4.0 * misfit - DOUBTED,
    })?;
    if misfit > DOUBTED {
        let elsewhere = other.filter(|other| other.has_size(size) && hints.corners.is_none());
        candidate.flaws.push(elsewhere.map_or(Flaw::Misfit, |other| Flaw::OtherPlace(other.grid.bounds())));
    }
    Some(candidate)
}

fn fills(found: &Candidate, area: Crop) -> bool {
    let [start, _, end, _] = area.corners();
    let pitch = found.grid.pitch;
    let is_near = |one: Point, other: Point| {
        (one.x - other.x).abs() < SLACK * pitch.x && (one.y - other.y).abs() < SLACK * pitch.y.max(0.8 * pitch.x)
    };
    [[found.grid.origin, found.grid.end()], found.extremes()]
        .into_iter()
        .any(|[from, to]| is_near(from, start) && is_near(to, end))
}

fn ways_to_read(picture: &Picture, area: Crop, lattice: Lattice, size: Size, hints: &Hints) -> Vec<Candidate> {
    let grid = Grid { fill: Point::new(FILL, FILL), ..Grid::filling(area, lattice, size) };
    let whole = || Candidate::of(picture, grid, hints.colors);
    // Where the first row of hexagons is the shifted one, a blank stands before it and after the next.
    let shifted = |grid: Grid| {
        let wider = Grid { size: Size::new(grid.size.rows, grid.size.cols + 1), origin: grid.at(-0.5, 0.0), ..grid };
        let cells = wider.cells().filter(move |cell| cell.col != if cell.row % 2 == 0 { 0 } else { grid.size.cols });
        (wider, cells)
    };
    let ways = match lattice {
        Lattice::Triangles if size.rows < 2 => [None, None],
        Lattice::Triangles => [triangles::read(picture, area, grid, hints.colors), None],
        Lattice::Hexagons if size.rows > 1 => {
            let (grid, cells) = shifted(grid);
            [whole(), Candidate::of_cells(picture, grid, &cells.collect::<Vec<_>>(), hints.colors, false)]
        }
        Lattice::HexagonColumns if size.cols > 1 => {
            let (grid, cells) = shifted(grid.transposed());
            let cells: Vec<_> = cells.map(|cell| floodq_common::Cell::new(cell.col, cell.row)).collect();
            [whole(), Candidate::of_cells(picture, grid.transposed(), &cells, hints.colors, false)]
        }
        _ => [whole(), None],
    };
    ways.into_iter().flatten().collect()
}

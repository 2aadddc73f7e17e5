//! Reads a board of hexagons, with their points up or their tops flat.

use floodq_common::limits::MAX_CELLS;
use floodq_common::{Cell, Lattice};

use crate::candidate::Candidate;
use crate::flaw::Flaw;
use crate::grid::Grid;
use crate::hints::{Hints, Size};
use crate::periodic::{self, Repeats};
use crate::picture::Picture;
use crate::thresholds::{CELLS_PER_COLOR, FEW_HEXAGONS, MAX_COLORS, PLAIN_RIM};
use crate::work_image::WorkImage;
use crate::{fit, stats};

/// The boards of `lattice`, which is one of the two of hexagons. For flat tops, `image` is transposed.
pub fn find(
    picture: &Picture,
    image: &WorkImage,
    repeats: &Repeats,
    lattice: Lattice,
    hints: &Hints,
) -> Vec<Candidate> {
    let turned = |cell: Cell| if lattice == Lattice::Hexagons { cell } else { Cell::new(cell.col, cell.row) };
    let look = |(grid, cells): &(Grid, Vec<Cell>)| {
        let grid = if lattice == Lattice::Hexagons { *grid } else { grid.transposed() };
        let cells: Vec<_> = cells.iter().map(|&cell| turned(cell)).collect();
        Candidate::of_cells(picture, image.to_picture(grid), &cells, hints.colors, false)
    };
    let read = |mut board: (Grid, Vec<Cell>)| {
        let mut candidate = look(&board)?;
        if let Some(page) = page_cells(&candidate) {
            board.1.retain(|&cell| !page[candidate.grid.index(turned(cell))]);
            board = periodic::around(board.0, &board.1)?;
            candidate = look(&board)?;
        }
        let is_regular = is_regular(&board.1);
        if !is_plausible(&candidate, is_regular) {
            return None;
        }
        let mut unfinished = [fit::continuing_sides(picture, &candidate), candidate.cut_sides(image.area)].concat();
        unfinished.sort_unstable();
        unfinished.dedup();
        candidate.flaws.extend(unfinished.into_iter().map(Flaw::GoesOn).chain((!is_regular).then_some(Flaw::Ragged)));
        if board.1.len() <= FEW_HEXAGONS && 3 * candidate.regions().len() < board.1.len() {
            candidate.flaws.push(Flaw::FewRegions);
        }
        fit::check(picture, candidate)
    };
    let boards = periodic::hexagons(image, repeats).into_iter();
    boards.filter(|(_, cells)| cells.len() <= MAX_CELLS).filter_map(read).collect()
}

/// If one color has most of the rim, it is the page. These are its cells that can be reached from there.
fn page_cells(candidate: &Candidate) -> Option<Vec<bool>> {
    let grid = &candidate.grid;
    let colored_neighbors =
        |cell: Cell| grid.neighbors(cell).filter(|&next| candidate.cells[grid.index(next)].is_some()).count();
    let rim: Vec<_> = candidate.colored_cells().filter(|&(cell, _)| colored_neighbors(cell) < 6).collect();
    let color = (0..candidate.colors.len()).find(|&color| stats::share(&rim, |cell| cell.1 == color) > PLAIN_RIM)?;
    let members = candidate.cells.iter().map(|&own| own == Some(color)).collect();
    let mut page = vec![false; candidate.cells.len()];
    for region in stats::connected_groups(members, |index| candidate.neighbors(index)) {
        let is_outer = rim.iter().any(|&(cell, own)| own == color && region.contains(&grid.index(cell)));
        region.into_iter().for_each(|index| page[index] = is_outer);
    }
    Some(page)
}

/// Any pattern repeats somehow, so a board of irregular shape must be beyond doubt in every other way.
fn is_plausible(candidate: &Candidate, is_regular: bool) -> bool {
    let (Size { rows, cols }, cells) = (candidate.grid.size, candidate.colored_cells().count());
    let is_sure = 2 * cells > rows * cols
        && candidate.flaws.is_empty()
        && candidate.doubtful.len() * 30 <= cells
        && candidate.colors.len() <= MAX_COLORS;
    rows.min(cols) >= 3
        && candidate.vivid_colors() >= 2
        && cells >= CELLS_PER_COLOR * candidate.colors.len()
        && candidate.doubtful.len() * 8 <= cells
        && (is_regular || is_sure)
}

/// Whether cells in rows of hexagons form a rectangle, a rhombus, a triangle or a hexagon, with no holes.
fn is_regular(cells: &[Cell]) -> bool {
    let rows: Vec<_> = cells.chunk_by(|one, other| one.row == other.row).collect();
    let is_even_edge = |end: fn(&[Cell]) -> Cell| {
        let half_steps: Vec<_> =
            rows.iter().map(|row| end(row)).map(|cell| (2 * cell.col + cell.row % 2) as isize).collect();
        let steps: Vec<_> = half_steps.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let turns = steps.windows(2).filter(|pair| pair[0] != pair[1]).count();
        steps.iter().all(|step| step.abs() == 1) && (turns <= 1 || turns + 1 == steps.len())
    };
    rows.iter().all(|row| row[row.len() - 1].col + 1 - row[0].col == row.len())
        && is_even_edge(|row| row[0])
        && is_even_edge(|row| row[row.len() - 1])
}

//! The region graph: all that an engine sees of a board.

use super::checked::NO_COLOR;
use crate::Puzzle;
use crate::topology::Cell;

const NO_REGION: u32 = u32::MAX;

/// A board's regions (connected cells of one color) and which of them touch.
///
/// Regions are numbered by their first cell, row by row. Colors are positions in [`Puzzle::colors`].
#[derive(Clone, Debug)]
pub struct RegionGraph {
    color_count: usize,
    target: Option<u8>,
    colors: Vec<u8>,
    sizes: Vec<u32>,
    anchors: Vec<u32>,
    /// Region `r` has `neighbors[offsets[r]..offsets[r + 1]]`.
    offsets: Vec<u32>,
    neighbors: Vec<u32>,
    region_of_cell: Vec<u32>,
    cols: usize,
}

impl RegionGraph {
    /// Contracts the cells of `puzzle` into regions, in time linear in the cells.
    pub fn new(puzzle: &Puzzle) -> Self {
        let (cells, cols) = (&puzzle.cells, puzzle.cols());
        let mut region_of_cell: Vec<u32> = (0..cells.len() as u32).collect();
        // Each contact is written to both lists and counted in one, because a branch on colors is a coin toss.
        let room = puzzle.topology().max_contacts();
        let (mut bonds, mut borders) = (vec![[0; 2]; room], vec![[0; 2]; room]);
        let (mut bond_count, mut border_count) = (0, 0);
        puzzle.topology().for_each_contact(|a, b| {
            let (contact, is_bond) = ([a as u32, b as u32], cells[a] == cells[b]);
            bonds[bond_count] = contact;
            borders[border_count] = contact;
            bond_count += usize::from(is_bond);
            border_count += usize::from(!is_bond & (cells[a].max(cells[b]) != NO_COLOR));
        });
        borders.truncate(border_count);
        bonds[..bond_count].iter().for_each(|&[a, b]| unite(&mut region_of_cell, a as usize, b as usize));

        let (mut anchors, mut sizes, mut count) = (vec![0; cells.len()], vec![0; cells.len()], 0);
        for (index, &color) in cells.iter().enumerate() {
            if color == NO_COLOR {
                region_of_cell[index] = NO_REGION;
                continue;
            }
            // A cell points to an earlier one of its region, which this loop has already numbered, or to itself.
            let earlier = std::mem::replace(&mut region_of_cell[index], count as u32) as usize;
            region_of_cell[index] = region_of_cell[earlier];
            sizes[region_of_cell[index] as usize] += 1;
            anchors[count] = index as u32;
            count += usize::from(earlier == index);
        }
        anchors.truncate(count);
        sizes.truncate(count);
        let colors: Vec<u8> = anchors.iter().map(|&anchor| cells[anchor as usize]).collect();

        borders.iter_mut().flatten().for_each(|end| *end = region_of_cell[*end as usize]);
        let (offsets, neighbors) = adjacency(colors.len(), &borders);
        let (color_count, target) = (puzzle.colors().len(), puzzle.target);
        Self { color_count, target, colors, sizes, anchors, offsets, neighbors, region_of_cell, cols }
    }

    /// The number of regions, which is at least 1.
    #[inline]
    pub fn region_count(&self) -> usize {
        self.colors.len()
    }

    /// The number of pairs of regions that touch.
    #[inline]
    pub fn edge_count(&self) -> usize {
        self.neighbors.len() / 2
    }

    /// The number of colors that a move may use. In a game under way, some may have no region left.
    #[inline]
    pub fn color_count(&self) -> usize {
        self.color_count
    }

    /// The color that the board must end in, if one is asked for. No region need have it.
    #[inline]
    pub fn target(&self) -> Option<u8> {
        self.target
    }

    /// The color of each region.
    #[inline]
    pub fn colors(&self) -> &[u8] {
        &self.colors
    }

    /// The number of cells in each region.
    #[inline]
    pub fn sizes(&self) -> &[u32] {
        &self.sizes
    }

    /// The regions that touch `region`, each once.
    #[inline]
    pub fn neighbors(&self, region: usize) -> &[u32] {
        &self.neighbors[self.offsets[region] as usize..self.offsets[region + 1] as usize]
    }

    /// The first cell of `region`.
    pub fn anchor(&self, region: usize) -> Cell {
        let index = self.anchors[region] as usize;
        Cell::new(index / self.cols, index % self.cols)
    }

    /// The region that holds `cell`, unless it is blank or outside the board.
    pub fn region_at(&self, cell: Cell) -> Option<usize> {
        let row = self.region_of_cell.chunks(self.cols).nth(cell.row)?;
        row.get(cell.col).filter(|&&region| region != NO_REGION).map(|&region| region as usize)
    }

    /// The graph of these `regions` alone, numbered by their place in the list. It finds no region by its cell.
    ///
    /// The list must be sorted, and must hold every neighbor of its regions.
    pub fn piece(&self, regions: &[u32]) -> Self {
        let (mut offsets, mut neighbors) = (vec![0], Vec::new());
        for &region in regions {
            let place = |neighbor: &u32| regions.partition_point(|region| region < neighbor) as u32;
            neighbors.extend(self.neighbors(region as usize).iter().map(place));
            offsets.push(neighbors.len() as u32);
        }
        let pick = |values: &[u32]| regions.iter().map(|&region| values[region as usize]).collect();
        let colors = regions.iter().map(|&region| self.colors[region as usize]).collect();
        let (sizes, anchors) = (pick(&self.sizes), pick(&self.anchors));
        Self { colors, sizes, anchors, offsets, neighbors, region_of_cell: Vec::new(), ..*self }
    }
}

/// Union-find in which every cell points to itself or to an earlier cell.
fn unite(earlier: &mut [u32], a: usize, b: usize) {
    let [a, b] = [a, b].map(|mut cell| {
        while earlier[cell] as usize != cell {
            earlier[cell] = earlier[earlier[cell] as usize];
            cell = earlier[cell] as usize;
        }
        cell
    });
    earlier[a.max(b)] = a.min(b) as u32;
}

/// Offsets and neighbor lists, without repeats, of the graph with these edges.
fn adjacency(regions: usize, edges: &[[u32; 2]]) -> (Vec<u32>, Vec<u32>) {
    let mut offsets = vec![0u32; regions + 1];
    edges.iter().flatten().for_each(|&end| offsets[end as usize] += 1);
    (0..regions).for_each(|region| offsets[region + 1] += offsets[region]);
    let mut neighbors = vec![0; 2 * edges.len()];
    for &[a, b] in edges.iter().rev() {
        for (from, to) in [(a, b), (b, a)] {
            offsets[from as usize] -= 1;
            neighbors[offsets[from as usize] as usize] = to;
        }
    }

    let (mut listed_by, mut kept) = (vec![NO_REGION; regions], 0);
    for region in 0..regions {
        let listed = std::mem::replace(&mut offsets[region], kept as u32)..offsets[region + 1];
        for slot in listed {
            let neighbor = neighbors[slot as usize];
            neighbors[kept] = neighbor;
            kept += usize::from(std::mem::replace(&mut listed_by[neighbor as usize], region as u32) != region as u32);
        }
    }
    offsets[regions] = kept as u32;
    neighbors.truncate(kept);
    (offsets, neighbors)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::puzzle::RandomBoards;
    use crate::{Game, Lattice, Rules};

    #[test]
    fn regions_and_edges_are_those_that_the_referee_sees() {
        for &lattice in Lattice::ALL {
            let boards = RandomBoards::new(8, 9, 3, 5).unwrap().rules(Rules::Free).lattice(lattice).blanks(0.15);
            for board in boards.take(100) {
                let puzzle = Puzzle::new(&board).unwrap();
                let (graph, mut game) = (RegionGraph::new(&puzzle), Game::new(&puzzle));
                for region in 0..graph.region_count() {
                    let cells = game.region(graph.anchor(region));
                    assert_eq!((cells[0], cells.len()), (graph.anchor(region), graph.sizes()[region] as usize));
                    assert!(cells.iter().all(|&cell| graph.region_at(cell) == Some(region)));
                    let around = cells.iter().flat_map(|&cell| puzzle.neighbors(cell));
                    let mut expected: BTreeSet<usize> = around.filter_map(|cell| graph.region_at(cell)).collect();
                    expected.remove(&region);
                    let mut listed: Vec<usize> = graph.neighbors(region).iter().map(|&r| r as usize).collect();
                    listed.sort_unstable();
                    assert_eq!(listed, Vec::from_iter(expected));
                }
                let colored = board.rows.concat().matches(|cell| cell != '.').count();
                assert_eq!(graph.sizes().iter().sum::<u32>() as usize, colored);
            }
        }
    }
}

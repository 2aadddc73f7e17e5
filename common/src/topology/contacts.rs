//! Which cells of one board touch.

use std::sync::Arc;

use super::graph::{Graph, GraphError, Polygon};
use super::{Cell, Lattice};
use crate::Board;

/// A lattice of a given size, or a graph.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Topology {
    lattice: Lattice,
    rows: usize,
    cols: usize,
    /// Shared, since every position of a game has a copy.
    pub(super) graph: Option<Arc<Graph>>,
}

impl Topology {
    pub(crate) fn new(
        lattice: Lattice,
        [rows, cols]: [usize; 2],
        edges: &[[usize; 2]],
        names: &[String],
        outlines: &[Polygon],
    ) -> Result<Self, GraphError> {
        let graph = match lattice {
            Lattice::Graph if rows > 1 => return Err(GraphError::SeveralRows { rows }),
            Lattice::Graph => Some(Arc::new(Graph::new(cols, edges, names, outlines)?)),
            _ if edges.is_empty() && names.is_empty() && outlines.is_empty() => None,
            _ => return Err(GraphError::NotAGraph { lattice }),
        };
        Ok(Self { lattice, rows, cols, graph })
    }

    /// The lattice.
    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    #[inline]
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let cols = self.cols;
        (0..self.rows).flat_map(move |row| (0..cols).map(move |col| Cell::new(row, col)))
    }

    /// The place of `cell` in [`cells`](Self::cells), unless it is outside the board.
    #[inline]
    pub fn index(&self, cell: Cell) -> Option<usize> {
        (cell.row < self.rows && cell.col < self.cols).then(|| cell.row * self.cols + cell.col)
    }

    /// The cell at this place in [`cells`](Self::cells).
    #[inline]
    pub fn cell(&self, index: usize) -> Cell {
        Cell::new(index / self.cols, index % self.cols)
    }

    /// The cells that touch `cell`, each once.
    pub fn neighbors(&self, cell: Cell) -> impl Iterator<Item = Cell> + use<> {
        let graph = self.graph.clone().filter(|_| self.index(cell).is_some());
        let by_edge = (0..).map_while(move |place| Some(*graph.as_ref()?.neighbors(cell.col).get(place)?));
        self.lattice.neighbors(cell, self.rows, self.cols).chain(by_edge.map(|node| Cell::new(0, node as usize)))
    }

    /// Visits the places of each pair of touching cells once, the earlier cell first.
    #[inline]
    pub(crate) fn for_each_contact(&self, mut visit: impl FnMut(usize, usize)) {
        let cols = self.cols;
        for row in 0..self.rows {
            for col in 0..cols {
                let index = row * cols + col;
                // Most boards are small and square, and there this loop rivals the search.
                if self.lattice == Lattice::Squares {
                    if row > 0 {
                        visit(index - cols, index);
                    }
                    if col > 0 {
                        visit(index - 1, index);
                    }
                } else {
                    let around = self.neighbors(Cell::new(row, col)).map(|next| next.row * cols + next.col);
                    around.filter(|&next| next < index).for_each(|next| visit(next, index));
                }
            }
        }
    }

    /// No fewer than the pairs of cells that touch.
    pub(crate) fn max_contacts(&self) -> usize {
        let on_lattice = self.rows * self.cols * self.lattice.steps(Cell::default()).len().div_ceil(2);
        self.graph.as_ref().map_or(on_lattice, |graph| graph.edges.len())
    }

    /// Whether a board without blanks is sure to be one piece. A single row of triangles is not.
    pub(crate) fn is_always_connected(&self) -> bool {
        !matches!(self.lattice, Lattice::Triangles | Lattice::Graph)
    }

    /// The names of a graph's nodes, if they have any.
    pub(crate) fn names(&self) -> &[String] {
        self.graph.as_ref().map_or(&[], |graph| &graph.names)
    }

    pub(crate) fn node_named(&self, name: &str) -> Option<Cell> {
        self.graph.as_ref()?.node_named(name).map(|node| Cell::new(0, node))
    }

    /// Gives `board` the edges, names and outlines that the topology was made from.
    pub(crate) fn write_graph(&self, board: &mut Board) {
        if let Some(graph) = &self.graph {
            board.edges.clone_from(&graph.edges);
            board.nodes.clone_from(&graph.names);
            board.outlines.clone_from(&graph.outlines);
        }
    }
}

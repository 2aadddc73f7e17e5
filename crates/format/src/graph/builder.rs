//! Collects named nodes, their colors and their edges into a board.

use std::collections::HashMap;

use crate::error::{not_utf8, quote};
use crate::labels;
use floodq_common::limits::{MAX_CELLS, MAX_EDGES};
use floodq_common::{Board, Lattice};

#[derive(Debug, Default)]
pub(crate) struct Builder {
    columns: HashMap<String, usize>,
    names: Vec<String>,
    colors: Vec<Option<String>>,
    edges: Vec<[usize; 2]>,
}

impl Builder {
    /// The column of the node called `name`, which is added if it is new.
    pub fn node(&mut self, name: &str) -> Result<usize, String> {
        if let Some(&column) = self.columns.get(name) {
            return Ok(column);
        }
        if self.names.len() == MAX_CELLS {
            return Err(format!("the graph has more than {MAX_CELLS} nodes, which is the limit"));
        }
        // Two names that could not be decoded may look the same.
        if name.contains(char::REPLACEMENT_CHARACTER) {
            return Err(not_utf8());
        }
        self.columns.insert(name.to_owned(), self.names.len());
        self.names.push(name.to_owned());
        self.colors.push(None);
        Ok(self.names.len() - 1)
    }

    fn has_node(&self, name: &str) -> bool {
        self.columns.contains_key(name)
    }

    pub fn set_color(&mut self, column: usize, color: &str) {
        self.colors[column] = Some(color.to_owned());
    }

    /// Adds a node that must be new.
    pub fn add_node(&mut self, name: &str, color: &str) -> Result<(), String> {
        if self.has_node(name) {
            return Err(format!("two nodes are named {}", quote(name)));
        }
        self.node(name).map(|column| self.set_color(column, color))
    }

    /// Joins two nodes that have been added.
    pub fn add_edge(&mut self, from: &str, to: &str) -> Result<(), String> {
        let column = |name: &str| {
            let unknown =
                || format!("the edge from {} to {} names {}, which is not a node", quote(from), quote(to), quote(name));
            self.columns.get(name).copied().ok_or_else(unknown)
        };
        self.join(column(from)?, column(to)?)
    }

    /// Joins the nodes in two columns.
    pub fn join(&mut self, from: usize, to: usize) -> Result<(), String> {
        if self.edges.len() == MAX_EDGES {
            return Err(format!("the graph has more than {MAX_EDGES} edges, which is the limit"));
        }
        self.edges.push([from, to]);
        Ok(())
    }

    pub fn into_board(self) -> Result<Board, String> {
        let mut colors = Vec::with_capacity(self.names.len());
        for (name, color) in self.names.iter().zip(&self.colors) {
            colors.push(color.as_deref().ok_or_else(|| format!("the node {} has no color", quote(name)))?);
        }
        let board = labels::board(&colors, colors.len()).map_err(|error| error.to_string())?;
        Ok(Board { lattice: Some(Lattice::Graph), edges: self.edges, nodes: self.names, ..board })
    }
}

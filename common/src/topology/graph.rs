//! A board's own graph, checked.

use super::Lattice;
use crate::limits::{MAX_CORNERS, MAX_EDGES, MAX_LABEL_BYTES};
use crate::printable::Printable;

/// Corners as `[x, y]`.
pub(super) type Polygon = Vec<[i32; 2]>;

/// Why a board's edges, node names or outlines do not make a graph.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum GraphError {
    #[error("only a graph has edges, nodes and outlines, and the lattice is {lattice}")]
    #[non_exhaustive]
    NotAGraph { lattice: Lattice },
    #[error("a graph is one row of nodes, and this board has {rows} rows")]
    #[non_exhaustive]
    SeveralRows { rows: usize },
    #[error("the graph has {edges} edges, and the limit is {MAX_EDGES}")]
    #[non_exhaustive]
    TooManyEdges { edges: usize },
    #[error("the edge {}-{} leaves the graph, whose nodes are 0 to {}", edge[0], edge[1], nodes - 1)]
    #[non_exhaustive]
    EdgeOutside { edge: [usize; 2], nodes: usize },
    #[error("the edge {0}-{0} joins a node to itself", Printable(node))]
    #[non_exhaustive]
    Loop { node: String },
    #[error("the graph has {nodes} nodes, and {given} {what}")]
    #[non_exhaustive]
    WrongCount { nodes: usize, given: usize, what: &'static str },
    #[error("the name of node {node} is empty, or longer than the limit of {MAX_LABEL_BYTES} bytes")]
    #[non_exhaustive]
    BadName { node: usize },
    #[error("two nodes are named \"{}\"", Printable(name))]
    #[non_exhaustive]
    SameName { name: String },
    #[error("the outline of node {node} has fewer than 3 corners")]
    #[non_exhaustive]
    BadOutline { node: usize },
    #[error("the outlines have more than {MAX_CORNERS} corners in all, which is the limit")]
    TooManyCorners,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Graph {
    /// As they were listed, repeats included.
    pub edges: Vec<[usize; 2]>,
    pub names: Vec<String>,
    pub outlines: Vec<Polygon>,
    /// Node `n` has `neighbors[offsets[n]..offsets[n + 1]]`.
    offsets: Vec<u32>,
    neighbors: Vec<u32>,
    /// The nodes in the order of their names.
    by_name: Vec<u32>,
}

impl Graph {
    pub fn new(nodes: usize, edges: &[[usize; 2]], names: &[String], outlines: &[Polygon]) -> Result<Self, GraphError> {
        for (given, what) in [(names.len(), "names"), (outlines.len(), "outlines")] {
            if given != 0 && given != nodes {
                return Err(GraphError::WrongCount { nodes, given, what });
            }
        }
        let by_name = sort_names(names)?;
        check_edges(nodes, edges, names)?;
        check_outlines(outlines)?;

        let both_ways = edges.iter().flat_map(|&[a, b]| [[a as u32, b as u32], [b as u32, a as u32]]);
        let mut arcs: Vec<[u32; 2]> = both_ways.collect();
        arcs.sort_unstable();
        arcs.dedup();
        let offsets = (0..=nodes as u32).map(|node| arcs.partition_point(|arc| arc[0] < node) as u32).collect();
        let neighbors = arcs.iter().map(|arc| arc[1]).collect();
        Ok(Self { edges: edges.into(), names: names.into(), outlines: outlines.into(), offsets, neighbors, by_name })
    }

    pub fn node_count(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn neighbors(&self, node: usize) -> &[u32] {
        &self.neighbors[self.offsets[node] as usize..self.offsets[node + 1] as usize]
    }

    pub fn node_named(&self, name: &str) -> Option<usize> {
        let place = self.by_name.binary_search_by_key(&name, |&node| &self.names[node as usize]).ok()?;
        Some(self.by_name[place] as usize)
    }
}

fn check_edges(nodes: usize, edges: &[[usize; 2]], names: &[String]) -> Result<(), GraphError> {
    if edges.len() > MAX_EDGES {
        return Err(GraphError::TooManyEdges { edges: edges.len() });
    }
    edges.iter().try_for_each(|&edge| match edge {
        [a, b] if a.max(b) >= nodes => Err(GraphError::EdgeOutside { edge, nodes }),
        // It would change nothing, so it is most likely a slip for an edge that would.
        [a, b] if a == b => Err(GraphError::Loop { node: names.get(a).cloned().unwrap_or_else(|| a.to_string()) }),
        _ => Ok(()),
    })
}

fn check_outlines(outlines: &[Polygon]) -> Result<(), GraphError> {
    if outlines.iter().map(Vec::len).sum::<usize>() > MAX_CORNERS {
        return Err(GraphError::TooManyCorners);
    }
    outlines.iter().position(|corners| corners.len() < 3).map_or(Ok(()), |node| Err(GraphError::BadOutline { node }))
}

fn sort_names(names: &[String]) -> Result<Vec<u32>, GraphError> {
    if let Some(node) = names.iter().position(|name| !(1..=MAX_LABEL_BYTES).contains(&name.len())) {
        return Err(GraphError::BadName { node });
    }
    let name = |node: u32| &names[node as usize];
    let mut nodes: Vec<u32> = (0..names.len() as u32).collect();
    nodes.sort_unstable_by_key(|&node| name(node));
    match nodes.windows(2).find(|pair| name(pair[0]) == name(pair[1])) {
        Some(pair) => Err(GraphError::SameName { name: name(pair[0]).clone() }),
        None => Ok(nodes),
    }
}

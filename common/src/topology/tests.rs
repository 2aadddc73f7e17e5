use std::collections::BTreeSet;

use super::*;
use crate::puzzle::RandomBoards;
use crate::{Board, Puzzle, Rules};

fn lattice(lattice: Lattice, rows: usize, cols: usize) -> Topology {
    Topology::new(lattice, [rows, cols], &[], &[], &[]).unwrap()
}

fn around(topology: &Topology, row: usize, col: usize) -> Vec<[usize; 2]> {
    topology.neighbors(Cell::new(row, col)).map(Into::into).collect::<BTreeSet<_>>().into_iter().collect()
}

fn graph(row: &str, edges: &[[usize; 2]]) -> Board {
    Board { edges: edges.into(), lattice: Some(Lattice::Graph), rules: Some(Rules::Free), ..Board::new([row]) }
}

#[test]
fn cells_touch_as_the_manual_says() {
    let hexagons = lattice(Lattice::Hexagons, 4, 4);
    assert_eq!(around(&hexagons, 2, 1), [[1, 0], [1, 1], [2, 0], [2, 2], [3, 0], [3, 1]]);
    assert_eq!(around(&hexagons, 1, 1), [[0, 1], [0, 2], [1, 0], [1, 2], [2, 1], [2, 2]]);
    assert_eq!(around(&lattice(Lattice::HexagonColumns, 4, 4), 0, 1), [[0, 0], [0, 2], [1, 0], [1, 1], [1, 2]]);
    assert_eq!(around(&lattice(Lattice::Diagonals, 4, 4), 0, 0), [[0, 1], [1, 0], [1, 1]]);
    assert_eq!(around(&lattice(Lattice::Torus, 3, 4), 0, 0), [[0, 1], [0, 3], [1, 0], [2, 0]]);
}

#[test]
fn contacts_are_mutual_and_listed_once_on_boards_of_every_size() {
    for &kind in Lattice::ALL {
        for (rows, cols) in (1..5).flat_map(|rows| (1..5).map(move |cols| (rows, cols))) {
            let board = RandomBoards::new(rows, cols, 2, 1).unwrap().lattice(kind).rules(Rules::Free).next().unwrap();
            let topology = Puzzle::new(&board).unwrap().topology().clone();
            let mut both_ways = Vec::new();
            topology.for_each_contact(|a, b| {
                both_ways.extend([[a, b], [b, a]].map(|ends| ends.map(|at| topology.cell(at))))
            });
            assert!(both_ways.len() <= 2 * topology.max_contacts());
            both_ways.sort_unstable();
            let listed = topology.cells().flat_map(|cell| topology.neighbors(cell).map(move |next| [cell, next]));
            assert_eq!(both_ways, Vec::from_iter(listed.collect::<BTreeSet<_>>()), "{kind} {rows}x{cols}");
        }
    }
}

#[test]
fn cells_that_touch_share_a_side_and_the_board_holds_them() {
    for kind in [Lattice::Squares, Lattice::Triangles, Lattice::Hexagons, Lattice::HexagonColumns] {
        let topology = lattice(kind, 7, 6);
        let outlines = topology.outlines();
        for (a, b) in topology.cells().flat_map(|a| topology.cells().map(move |b| (a, b))).filter(|(a, b)| a != b) {
            let shared = outlines.corners(a).into_iter().filter(|corner| outlines.corners(b).contains(corner));
            assert_eq!(shared.count() == 2, topology.neighbors(a).any(|next| next == b), "{kind}: {a} and {b}");
        }
        let bounds = polygon::bounds(topology.cells().flat_map(|cell| outlines.polygon(cell)));
        assert_eq!(bounds, [[0.0; 2], [outlines.width, outlines.height]]);
    }
}

#[test]
fn laid_out_nodes_never_overlap() {
    let star = |nodes: usize| Vec::from_iter((1..nodes).map(|leaf| [0, leaf]));
    let clique = Vec::from_iter((0..30).flat_map(|a| (0..a).map(move |b| [a, b])));
    for (nodes, edges) in [(1, vec![]), (20, vec![]), (60, star(60)), (30, clique), (450, star(440))] {
        let puzzle = Puzzle::new(&graph(&"a".repeat(nodes), &edges)).unwrap();
        let outlines = puzzle.topology().outlines();
        let centers = Vec::from_iter(puzzle.topology().cells().map(|cell| outlines.center(cell)));
        for (place, a) in centers.iter().enumerate() {
            assert!(centers[..place].iter().all(|b| (a[0] - b[0]).hypot(a[1] - b[1]) > 1.0));
        }
        assert_eq!(outlines.links().len(), edges.len());
    }
}

#[test]
fn the_center_of_a_ring_is_not_in_its_hole() {
    let square = |from, to| vec![[from, from], [to, from], [to, to], [from, to]];
    let board = Board { outlines: vec![square(20, 80), square(0, 100)], ..graph("ab", &[[0, 1]]) };
    let outlines = Puzzle::new(&board).unwrap().topology().outlines();
    let center = outlines.center(Cell::new(0, 1)).map(|place| place / outlines.width);
    assert!(center.iter().any(|place| !(0.2..=0.8).contains(place)), "{center:?}");
    assert_eq!(outlines.drawing_order(), [Cell::new(0, 1), Cell::new(0, 0)]);
}

#[test]
fn a_bad_graph_is_refused_with_its_cause() {
    let named =
        |names: &[&str], edge| Board { nodes: names.iter().map(|&name| name.into()).collect(), ..graph("ab", &[edge]) };
    for (board, cause) in [
        (graph("ab", &[[0, 1], [1, 2]]), "the edge 1-2 leaves the graph, whose nodes are 0 to 1"),
        (named(&["x", "y"], [1, 1]), "the edge y-y joins a node to itself"),
        (named(&["x", "x"], [0, 1]), "two nodes are named \"x\""),
        (named(&["x", "y", "z"], [0, 1]), "the graph has 2 nodes, and 3 names"),
        (
            Board { rows: vec!["a".into(); 2], ..graph("", &[]) },
            "a graph is one row of nodes, and this board has 2 rows",
        ),
        (
            Board { lattice: Some(Lattice::Torus), ..graph("ab", &[[0, 1]]) },
            "only a graph has edges, nodes and outlines, and the lattice is torus",
        ),
    ] {
        assert_eq!(Puzzle::new(&board).unwrap_err().to_string(), cause);
    }
    assert_eq!(Puzzle::new(&named(&["y", "x"], [0, 1])).unwrap().node_named("x"), Some(Cell::new(0, 1)));
}

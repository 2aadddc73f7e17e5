//! Graphs, in the board format and in those of other tools.

use super::errors::assert_refused;
use super::*;
use crate::{parse, to_native, write};
use floodq_common::{Cell, Rules};

/// The path a - b - c, in red, blue and red.
const PATHS: &[&str] = &[
    "edges: 0-1\n1-2\nnodes: a b c\ncolor: r red\ncolor: u blue\nrur",
    r#"{"rows": ["rur"], "edges": [[0, 1], [1, 2]], "nodes": ["a", "b", "c"], "palette": {"r": {"name": "red"}, "u": {"name": "blue"}}}"#,
    r#"{"directed": false, "multigraph": false, "graph": {}, "nodes": [{"color": "red", "id": "a"}, {"color": "blue", "id": "b"},
        {"color": "red", "id": "c"}], "edges": [{"source": "a", "target": "b"}, {"source": "b", "target": "c", "weight": 2}]}"#,
    r#"{"nodes": [{"name": "a", "color": "red"}, {"name": "b", "color": "blue"}, {"name": "c", "color": "red"}],
        "links": [{"source": 0, "target": 1}, {"source": 1, "target": 2}]}"#,
    "{'nodes': {'a': 'red', 'b': 'blue', 'c': 'red'}, 'edges': [('a', 'b'), ('b', 'c')]}",
    "graph {\n  node [color=red]; // all but b\n  a -- b -- \"c\" [color=green]\n  b [color=\"blue\"]\n}",
    "a red\nb blue\nc red\na b\nb c",
    "a -- b\nb -- c\n\na: red\nb: blue\nc: red",
];

#[test]
fn every_format_gives_the_same_graph() {
    for text in PATHS {
        let Job { board, warnings, .. } = one(text);
        let colors: Vec<String> = board.rows[0].chars().map(|cell| board.label(cell)).collect();
        assert_eq!((colors.join(" "), board.nodes.join(" ")), ("red blue red".into(), "a b c".into()), "{text}");
        assert_eq!((board.edges, warnings), (vec![[0, 1], [1, 2]], Vec::new()), "{text}");
    }
    assert_eq!(shapes(PATHS.join("\n\n")), ["1x3"; PATHS.len()]);
}

#[test]
fn a_counted_list_numbers_its_nodes_from_0_or_1() {
    for (text, first) in [
        ("3 2 2 2\n7\n8\n7\n1 2\n2 3", "1"),
        ("3 2 2 1\n7 8 7\n0 1\n1 2", "0"),
        ("3 2 2 2\n1 7\n2 8\n3 7\n1 2\n2 3", "1"),
    ] {
        let board = one(text).board;
        assert_eq!((board.rows[0].as_str(), board.nodes[0].as_str()), ("787", first), "{text}");
        assert_eq!((board.edges.clone(), board.start_cell()), (vec![[0, 1], [1, 2]], Some(Cell::new(0, 1))), "{text}");
    }
}

#[test]
fn our_own_dot_keeps_its_colors_and_settings() {
    let dot = |settings: &str, rim: &str| {
        let nodes = format!(
            "r0 [label=\"teal\\n0,0\", fillcolor=\"#010203\"];\nr1 [label=\"\\\"\\n0,1\", fillcolor=\"#ffffff\"{rim}];"
        );
        one(format!(
            "graph \"Day 3: a=b\" {{\noverlap=false;\n{settings}\nnode [style=filled];\n{nodes}\nr0 -- r1;\n}}"
        ))
        .board
    };
    let board = dot("quota=3; target=\"teal\";", ", peripheries=2");
    assert_eq!((board.rows[0].as_str(), board.palette[&'t'].shade()), ("t\"", Some([1, 2, 3])));
    assert_eq!(
        (board.start_cell(), board.rules, board.quota, board.target),
        (Some(Cell::new(0, 1)), None, Some(3), Some('t'))
    );
    assert_eq!(verdicts("graph { doubt=\"is it red?\"; a [color=red] }"), ["stated"]);
    assert_eq!(dot("", "").rules, Some(Rules::Free));
    assert_eq!(dot("start=\"best\";", "").rules_or_default(), Rules::Fixed);
}

#[test]
fn a_bad_edge_or_node_is_named() {
    for (text, expected) in [
        ("edges: 0-1 1-x\nab", "f:1: \"1-x\" is not an edge"),
        ("edges: 0-1 1-2\nab", "f:1: the edge 1-2 leaves the graph"),
        (
            "a red\nb blue\nc red\na b\nb c\nb a\nc z",
            "f:7: the edge from \"c\" to \"z\" names \"z\", which is not a node",
        ),
        ("3 3\n7 8 7\n0 1\n1 2", "f:1: this line announces 3 edges, and the list has 2"),
        ("3 2\n7 8 7\n0 1\n1 2\n0 2", "f:1: this line announces 2 edges, and the list has more"),
        ("graph { a [color=red]; a -- b }", "f:1: the node \"b\" has no color"),
        ("graph {\na -- b", "f:1: the graph that opens here is never closed"),
        (r#"{"nodes": [{"id": 1, "color": 1}, {"id": 1, "color": 2}], "links": []}"#, "f:1: two nodes are named \"1\""),
        (r#"{"nodes": [{"id": 1}], "links": []}"#, "f:1: the node \"1\" has no \"color\""),
    ] {
        assert_refused(text, expected);
    }
}

#[test]
fn a_directed_graph_is_refused() {
    for text in [
        "DiGraph { a [color=red]; b [color=tan]; a -> b }",
        "graph { a [color=red]; b [color=tan]; a -- b [dir=forward] }",
        r#"{"directed": true, "nodes": [{"id": 1, "color": 1}], "links": []}"#,
        "a -> b\nb -> c\n\na: red\nb: blue\nc: red",
    ] {
        assert_refused(text, "f:1: the graph is directed");
    }
}

/// The expected colors and edges are those of `dot -Tjson`.
#[test]
fn dot_is_read_as_graphviz_reads_it() {
    for (body, colors, edges) in [
        ("a, c [color=red]; b [color=tan]; a -- b, c", "a=red c=red b=tan", "a-b a-c"),
        ("NODE [color=red] a Node [color=tan] b a -- b EDGE [color=blue]", "a=red b=tan", "a-b"),
        ("node [color=red]; a:n -- b:p:sw [color=blue]; b [color=tan, label=<<b>x}</b>>]", "a=red b=tan", "a-b"),
        (
            "node [color=red]; {a b} -- subgraph s { node [color=tan]; c -- d }; d -- e",
            "a=red b=red c=tan d=tan e=red",
            "c-d a-c a-d b-c b-d d-e",
        ),
        ("node [color=red]; a; { node [color=tan]; a -- b } [color=blue]", "a=red b=tan", "a-b"),
        (
            "\"no\\\nde\" [color=\"r\" + \"ed\"] /* b\n} */ -1.5 [color=tan]; \"node\" -- -1.5",
            "node=red -1.5=tan",
            "node--1.5",
        ),
        (
            "start=random7; target=_blank; subgraph { rules=free } a [color=red]; b [color=tan]; a -- b",
            "a=red b=tan",
            "a-b",
        ),
    ] {
        let Job { board, doubts, .. } = one(format!("Strict GRAPH g {{\n{body}\n}}"));
        let nodes =
            board.nodes.iter().zip(board.rows[0].chars()).map(|(name, color)| format!("{name}={}", board.label(color)));
        let found = board.edges.iter().map(|&[from, to]| format!("{}-{}", board.nodes[from], board.nodes[to]));
        assert_eq!([Vec::from_iter(nodes).join(" "), Vec::from_iter(found).join(" ")], [colors, edges], "{body}");
        assert_eq!((board.rules, board.start, board.target, doubts), (None, None, None, Vec::new()), "{body}");
    }
    for body in ["a [color=red] 1b", "a [color]", "a -> b", "subgraph s { a } subgraph s { b }", "a [color=#ff0000]\n"]
    {
        assert_eq!(verdicts(format!("graph {{ {body} }}"))[0][..2], *"f:", "{body}");
    }
}

#[test]
fn names_outlines_and_a_start_read_back() {
    let mut board =
        parse("rules: fixed\nedges: 0-1 1-2\nnodes: \"best\" \"a \\\"b\\\" #c\" \"0,0\"\nstart: 0,0\naba").unwrap();
    assert_eq!((board.nodes[1].as_str(), board.start_cell()), ("a \"b\" #c", Some(Cell::new(0, 2))));
    board.outlines = vec![vec![[0, 0], [-4, 0], [2, 3]]; 3];
    for start in ["0,0", "best"] {
        board.set_start(start.parse().unwrap());
        assert_eq!(parse(&to_native(&board)).unwrap(), board);
    }
}

#[test]
fn a_format_that_has_no_header_refuses_the_new_settings() {
    for (header, what) in [("target: a", "a target"), ("start: best", "the best start"), ("lattice: torus", "torus")] {
        for format in [Format::Lines, Format::Tatham] {
            let refusal = write(&parse(&format!("{header}\nab\nba")).unwrap(), format).unwrap_err().to_string();
            assert!(refusal.contains(what), "{refusal}");
        }
    }
}

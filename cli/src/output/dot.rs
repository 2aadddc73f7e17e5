//! The region graph, for Graphviz.

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Printable, Puzzle, shades};

use super::drawing::{hex, ink};
use super::words;

/// The region graph of `puzzle` in the DOT language. A node shows its color and first cell, and the start's has two rims.
pub fn dot(puzzle: &Puzzle) -> String {
    let (graph, board, shades) = (RegionGraph::new(puzzle), puzzle.to_board(), shades(puzzle));
    let start = puzzle.start().and_then(|cell| graph.region_at(cell));
    let name = escaped(&Printable(puzzle.name().unwrap_or("regions")).to_string());
    let mut out = format!("graph \"{name}\" {{\n  overlap=false;\n  node [style=filled, fontname=\"sans-serif\"];\n");
    for (region, &color) in graph.colors().iter().enumerate() {
        let (label, shade) = (words::label(&board, puzzle.colors()[usize::from(color)]), shades[usize::from(color)]);
        out += &format!(
            "  r{region} [label=\"{}\\n{}\", tooltip=\"{}\", fillcolor=\"{}\", fontcolor=\"{}\"{}];\n",
            escaped(&label),
            graph.anchor(region),
            words::count(graph.sizes()[region], "cell"),
            hex(shade),
            hex(ink(shade)),
            if start == Some(region) { ", peripheries=2" } else { "" },
        );
    }
    for region in 0..graph.region_count() {
        for neighbor in graph.neighbors(region).iter().filter(|&&neighbor| neighbor as usize > region) {
            out += &format!("  r{region} -- r{neighbor};\n");
        }
    }
    out + "}\n"
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

#[cfg(test)]
mod tests {
    use floodq_common::Board;

    use super::*;

    #[test]
    fn has_each_region_and_edge_once_and_keeps_labels_text() {
        let text = dot(&Puzzle::new(&Board::new(["aa\"", "\\a\"", "\\\\\""])).unwrap());
        assert_eq!(["label=", " -- ", "peripheries"].map(|part| text.matches(part).count()), [3, 3, 1]);
        assert!(text.contains(r#"r1 [label="\"\n0,2""#) && text.contains(r#"r2 [label="\\\n1,0""#), "{text}");
    }
}

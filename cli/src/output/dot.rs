//! The region graph, for Graphviz.

use floodq_common::colors::shades;
use floodq_common::puzzle::RegionGraph;
use floodq_common::{Job, Printable, Puzzle, Rules};
use floodq_render::rgb::{hex, ink};

use super::words;

/// The region graph of `puzzle` in the DOT language. A node shows its color and first cell, and the start's has two rims.
///
/// It keeps the doubts and assumptions of the puzzle's `job`.
pub fn dot(job: &Job, puzzle: &Puzzle) -> String {
    let (graph, board, shades) = (RegionGraph::new(puzzle), puzzle.to_board(), shades(puzzle));
    let start = puzzle.start().filter(|_| !puzzle.has_best_start()).and_then(|cell| graph.region_at(cell));
    let name = escaped(&Printable(puzzle.name().unwrap_or("regions")).to_string());
    let mut out = format!("graph \"{name}\" {{\n  overlap=false;\n  node [style=filled, fontname=\"sans-serif\"];\n");
    // Graphviz ignores these, and floodq reads them back.
    let settings = [
        ("rules", (puzzle.rules() == Rules::Free).then(|| Rules::Free.to_string())),
        ("quota", puzzle.quota().map(|quota| quota.to_string())),
        ("target", puzzle.target().map(|target| words::label(&board, target))),
        ("start", puzzle.has_best_start().then(|| "best".into())),
        ("assumed", job.assumed.iter().map(ToString::to_string).reduce(|all, next| format!("{all} {next}"))),
        ("doubt", puzzle.opponent().map(|_| "a graph of regions cannot hold a game for two".into())),
    ];
    let doubts = job.doubts.iter().filter(|doubt| doubt.blocking).map(|doubt| ("doubt", Some(doubt.to_string())));
    for (key, value) in settings.into_iter().chain(doubts) {
        out.extend(value.map(|value| format!("  {key}=\"{}\";\n", escaped(&value))));
    }
    for (region, &color) in graph.colors().iter().enumerate() {
        let (label, shade) = (words::label(&board, puzzle.colors()[usize::from(color)]), shades[usize::from(color)]);
        out += &format!(
            "  r{region} [label=\"{}\\n{}\", tooltip=\"{}\", fillcolor=\"{}\", fontcolor=\"{}\"{}];\n",
            escaped(&label),
            escaped(&words::cell(&board, graph.anchor(region))),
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
        let text = dot(&Job::default(), &Puzzle::new(&Board::new(["aa\"", "\\a\"", "\\\\\""])).unwrap());
        assert_eq!(["label=", " -- ", "peripheries"].map(|part| text.matches(part).count()), [3, 3, 1]);
        assert!(text.contains(r#"r1 [label="\"\n0,2""#) && text.contains(r#"r2 [label="\\\n1,0""#), "{text}");
    }
}

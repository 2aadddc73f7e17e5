//! Graphs as plain lists: each node's color and each edge, with or without a first line that counts them.

use std::collections::HashSet;

use super::Builder;
use crate::cells::unquote;
use crate::draft::Draft;
use crate::error::{counted, quote};
use crate::formats::Parsed;
use crate::lines::{Kind, Lines};
use crate::text::Text;
use crate::{Format, ReadError, block, size};
use floodq_common::{Cell, Doubt, Start};

/// A line's number and its words.
type Entry = (u64, Vec<String>);

/// The words of `a b`, `a,b`, `a: b`, `a -- b` or `1-2`.
fn words(text: &str) -> Vec<String> {
    let is_between = |symbol: char| symbol.is_whitespace() || ",;:=".contains(symbol);
    let words = text.split(is_between).filter(|word| !word.trim_matches(['-', '>']).is_empty());
    let words: Vec<&str> = words.map(unquote).take(floodq_common::limits::MAX_CELLS + 1).collect();
    match words[..] {
        [pair] if !pair.starts_with('-') => pair.split('-').filter(|end| !end.is_empty()).map(str::to_owned).collect(),
        _ => words.into_iter().map(str::to_owned).collect(),
    }
}

/// The graph ahead and its number of lines, if there is one. With `is_given`, the user said that there is.
fn find(lines: &mut Lines, is_given: bool) -> Option<(usize, Result<Draft, ReadError>)> {
    lines.peek(0).filter(|line| !line.is_plain)?;
    counted_list(lines, is_given).or_else(|| named_list(lines, is_given))
}

pub(crate) fn recognize(text: &mut Text) -> bool {
    find(&mut text.lines, false).is_some()
}

pub(crate) fn parse(text: &mut Text) -> Parsed {
    let is_given = text.format().is_some();
    let Some((length, draft)) = find(&mut text.lines, is_given) else {
        let first = &block::read(text)?[0];
        let cause = format!(
            "the list that starts with {} is not lines of NODE COLOR and lines of NODE NODE",
            quote(&first.text)
        );
        return Err(ReadError::at(first.number, cause));
    };
    let lines: Vec<_> = (0..length).filter_map(|_| text.lines.next_if(|_| true)).collect();
    if let Some(arrow) = lines.iter().find(|line| line.text.contains("->") && !line.text.contains("<->")) {
        return Err(ReadError::at(arrow.number, super::DIRECTED));
    }
    let mut draft = Draft { line: lines.first().map_or(0, |line| line.number), ..draft? };
    if let Some(stray) = text.lines.peek(0).filter(|line| line.kind == Kind::Text)
        && !crate::surroundings::is_no_row(&stray.text, &[])
        && size::numbers(&stray.text).is_none_or(|numbers| numbers.len() == 1)
    {
        draft.doubts.push(Doubt::blocking(
            "instruction",
            format!("line {} follows the last edge, and may be about the game: remove it", stray.number),
        ));
    }
    Ok(Some(draft))
}

/// The line at `at`, or after the one empty line there. `at` moves past it.
fn next_entry(lines: &mut Lines, at: &mut usize) -> Option<Entry> {
    let place = size::after_gap(lines, *at);
    let line = lines.peek(place).filter(|line| line.kind == Kind::Text)?;
    *at = place + 1;
    Some((line.number, words(&line.text)))
}

/// `NODES EDGES [COLORS [START]]`, then a color for each node, then the edges between their numbers.
fn counted_list(lines: &mut Lines, is_given: bool) -> Option<(usize, Result<Draft, ReadError>)> {
    let (line, head) = (lines.peek(0)?.number, size::numbers(lines.text(0)?)?);
    let [nodes @ 2..=floodq_common::limits::MAX_CELLS, edge_count, ..] = head[..] else { return None };
    let (mut at, mut colors, mut edges) = (1, Vec::new(), Vec::<Entry>::new());
    let (_, first) = next_entry(lines, &mut at)?;
    // Pairs of a node and its color would also be the rows of a board two cells wide.
    let is_numbered = first.len() == 2 && nodes > 2 && ["0", "1"].contains(&first[0].as_str());
    let base_of_colors = is_numbered.then(|| usize::from(first[0] == "1"));
    match first.len() {
        length if length == nodes => colors = first,
        length if length == 1 || is_numbered => {
            at = 1;
            for node in 0..nodes {
                let (_, mut entry) = next_entry(lines, &mut at).filter(|entry| entry.1.len() == length)?;
                if base_of_colors.is_some_and(|base| entry[0] != (node + base).to_string()) {
                    return None;
                }
                colors.extend(entry.pop());
            }
        }
        _ => return None,
    }
    at = size::after_gap(lines, at);
    while edges.len() < edge_count && lines.text(at).is_some_and(|text| words(text).len() == 2) {
        edges.extend(next_entry(lines, &mut at));
    }
    let is_table = nodes == 2 || edges.is_empty();
    if !is_given && (is_table || edges.len() < edge_count.min(2)) {
        return None;
    }
    let has_end = |end: usize| edges.iter().any(|edge| edge.1.contains(&end.to_string()));
    let base = base_of_colors.unwrap_or(usize::from(!has_end(0)));
    let build = || {
        if edges.len() < edge_count {
            let cause =
                format!("this line announces {}, and the list has {}", counted(edge_count, "edge"), edges.len());
            return Err(ReadError::at(line, cause));
        }
        let names: Vec<Entry> =
            colors.iter().zip(base..).map(|(color, name)| (line, vec![name.to_string(), color.clone()])).collect();
        let mut draft = build(&names, &edges, line)?;
        if let Some(&start) = head.get(3) {
            let column = start.checked_sub(base).filter(|&column| column < nodes);
            let column = column.ok_or_else(|| ReadError::at(line, format!("the start {start} is not a node")))?;
            draft.job.board.set_start(Start::At(Cell::new(0, column)));
        }
        if base_of_colors.is_none() && base == 1 && !has_end(nodes) {
            let message = format!("no edge has node 0 or node {nodes}, so the nodes may count from 0 or from 1");
            draft
                .doubts
                .push(Doubt::blocking("node_numbers", format!("{message}: write each node's number before its color")));
        }
        Ok(draft)
    };
    let draft = build();
    // One more edge than was announced must not be dropped.
    if lines.text(at).is_some_and(|text| words(text).len() == 2) && counted_list_ends(lines, at) {
        let cause = format!("this line announces {}, and the list has more", counted(edge_count, "edge"));
        return Some(((at..).find(|&at| lines.text(at).is_none())?, Err(ReadError::at(line, cause))));
    }
    Some((at, draft))
}

/// Whether only pairs are left before the next empty line. A further graph would have a line of colors.
fn counted_list_ends(lines: &mut Lines, from: usize) -> bool {
    (from..from + 3).map_while(|at| lines.text(at).map(|text| words(text).len())).all(|length| length == 2)
}

/// `NODE COLOR` lines and `NODE NODE` lines, either kind first, with at most one empty line between the kinds.
fn named_list(lines: &mut Lines, is_given: bool) -> Option<(usize, Result<Draft, ReadError>)> {
    let (mut entries, mut at) = (Vec::<Entry>::new(), 0);
    for _ in 0..2 {
        while let Some(text) = lines.text(at) {
            // Most tables are ruled out by their length, before any word is copied.
            text.split([' ', ',', ';', '\t']).filter(|word| !word.is_empty()).nth(3).is_none().then_some(())?;
            let pair = Some(words(text)).filter(|words| words.len() == 2)?;
            entries.push((lines.peek(at)?.number, pair));
            at += 1;
        }
        if let Some(draft) = split_sections(&entries, is_given && lines.text(at + 1).is_none()) {
            return Some((at, draft));
        }
        // A short table is not held up while a pipe waits for more.
        if entries.len() < 3
            && !is_given
            && !lines.text(0).is_some_and(|text| text.contains("--") || text.contains("->"))
        {
            break;
        }
        at += 1;
    }
    None
}

/// The nodes are the longest run of lines, from either end, whose first words differ.
fn split_sections(entries: &[Entry], is_given: bool) -> Option<Result<Draft, ReadError>> {
    let distinct = |entries: &mut dyn Iterator<Item = &Entry>| {
        let mut seen = HashSet::new();
        entries.take_while(|entry| seen.insert(&entry.1[0])).count()
    };
    let (ahead, behind) = (distinct(&mut entries.iter()), distinct(&mut entries.iter().rev()));
    let (edges_first, nodes_last) = entries.split_at(entries.len() - behind);
    let line = entries.first()?.0;
    let splits = [entries.split_at(ahead), (nodes_last, edges_first)].map(|(nodes, edges)| {
        let names: HashSet<&String> = nodes.iter().map(|node| &node.1[0]).collect();
        let whole =
            edges.iter().filter(|edge| edge.1.iter().all(|end| names.contains(end)) && edge.1[0] != edge.1[1]).count();
        let has_own_colors = nodes.iter().all(|node| !names.contains(&node.1[1]));
        (has_own_colors, whole, nodes, edges)
    });
    let (has_own_colors, whole, nodes, edges) =
        splits.into_iter().rev().max_by_key(|split| (split.1 > 0, split.0, split.1))?;
    let is_plain_graph = has_own_colors && nodes.len() > 2 && 2 * whole > edges.len();
    // Where numbers are both nodes and colors, the text is also a board two cells wide.
    let may_be_graph = nodes.len() > 3 && whole == edges.len() && whole + 1 >= nodes.len();
    (is_given || is_plain_graph || may_be_graph).then(|| {
        let mut draft = build(nodes, edges, line)?;
        if !is_given && !is_plain_graph {
            let doubt = Doubt::blocking("records", "the lines were read as a graph, but may be a board two cells wide");
            draft.doubts.push(doubt.with_cures("say which with the format table, or with", Format::Edges.cure()));
        }
        Ok(draft)
    })
}

fn build(nodes: &[Entry], edges: &[Entry], line: u64) -> Result<Draft, ReadError> {
    let mut graph = Builder::default();
    for (line, node) in nodes {
        graph.add_node(&node[0], &node[1]).map_err(|cause| ReadError::at(*line, cause))?;
    }
    for (line, edge) in edges {
        graph.add_edge(&edge[0], &edge[1]).map_err(|cause| ReadError::at(*line, cause))?;
    }
    Ok(Draft::new(graph.into_board().map_err(|cause| ReadError::at(line, cause))?, line))
}

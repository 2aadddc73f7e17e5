//! Graphs in the node-link JSON of networkx and D3.

use serde_json::Value;

use super::lists::label;
use crate::error::{ordinal, quote};
use crate::graph::Builder;
use crate::keys;
use floodq_common::{Board, Doubt};

/// A node's id as Python would print it.
pub(super) fn name(id: &Value) -> String {
    match id {
        Value::String(text) => text.clone(),
        Value::Array(parts) => format!("({})", parts.iter().map(name).collect::<Vec<_>>().join(", ")),
        other => other.to_string(),
    }
}

/// The doubt about a key of a node or an edge that is neither read nor only about how it is drawn.
pub(super) fn doubt(nodes: &Value, links: &Value) -> Option<Doubt> {
    const KNOWN: &str = "area c cells color colorid colorindex fill fillcolor \
        from key name pos position size target to value weight x y";
    let members = |list: &'_ Value| -> Vec<String> {
        let members =
            list.as_array().into_iter().flatten().chain(list.as_object().into_iter().flat_map(|map| map.values()));
        let is_unknown =
            |key: &&String| !keys::is_remark(key) && !KNOWN.split(' ').any(|known| known == keys::normalize(key));
        members
            .filter_map(Value::as_object)
            .flat_map(|member| member.keys())
            .filter(is_unknown)
            .take(1)
            .cloned()
            .collect()
    };
    let key = members(nodes).into_iter().chain(members(links)).next()?;
    Some(keys::unknown(&format!("the key {} of a node or an edge", quote(&key)), ""))
}

/// `nodes` is a list of objects with an id and a color, a list of colors, or an object from ids to colors.
pub(super) fn board(nodes: &Value, links: &Value) -> Result<Board, String> {
    let mut graph = Builder::default();
    let mut names = Vec::new();
    let mut add = |id: String, node: &Value| {
        let color = label(node).ok_or_else(|| format!("the node {} has no \"color\"", quote(&id)))?;
        graph.add_node(&id, &color).map(|()| names.push(id))
    };
    match nodes {
        Value::Array(nodes) => nodes.iter().enumerate().try_for_each(|(place, node)| {
            add(node.get("id").or(node.get("name")).map_or_else(|| place.to_string(), name), node)
        })?,
        Value::Object(nodes) => nodes.iter().try_for_each(|(id, node)| add(id.clone(), node))?,
        _ => return Err(r#"the nodes are not a list such as [{"id": "a", "color": "red"}]"#.into()),
    }
    // D3 refers to nodes that have no id by their place.
    let is_by_place = nodes[0].get("id").is_none() && nodes.is_array();
    let end = |end: &Value| {
        end.as_u64()
            .filter(|_| is_by_place)
            .and_then(|place| names.get(usize::try_from(place).ok()?).cloned())
            .unwrap_or_else(|| name(end))
    };
    let links = links.as_array().ok_or(r#"the edges are not a list such as [{"source": "a", "target": "b"}]"#)?;
    for (place, link) in links.iter().enumerate() {
        let ends = link
            .get("source")
            .zip(link.get("target"))
            .or(link.get("from").zip(link.get("to")))
            .or(link.get(0).zip(link.get(1)));
        let (from, to) =
            ends.ok_or_else(|| format!("the {} edge lacks its \"source\" or \"target\"", ordinal(place)))?;
        graph.add_edge(&end(from), &end(to))?;
    }
    graph.into_board()
}

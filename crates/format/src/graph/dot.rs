//! Graphviz's DOT language, read as Graphviz reads it. `floodq read --graph` writes it.

use std::collections::HashSet;
use std::rc::Rc;

use super::dot_tokens::{self, Token};
use super::{Builder, DIRECTED};
use crate::ReadError;
use crate::draft::Draft;
use crate::error::quote;
use crate::formats::Parsed;
use crate::header::Header;
use crate::keys::{self, Key};
use crate::text::Text;
use floodq_common::colors::code_shade;
use floodq_common::limits::{MAX_EDGES, MAX_NESTING};
use floodq_common::{Board, Cell, Doubt, Rules, Start, Swatch};

/// Whether `text` is the first line of a graph.
pub(crate) fn is_opening(text: &str) -> bool {
    let (head, has_brace) = text.split_once('{').map_or((text, false), |(head, _)| (head, true));
    let is = |word: &str, keyword: &str| word.eq_ignore_ascii_case(keyword);
    let mut words = head.split_whitespace().skip_while(|word| is(word, "strict"));
    // Without its brace, "Graph 1" is a title.
    words.next().is_some_and(|word| is(word, "digraph") || word == "graph" || (has_brace && is(word, "graph")))
        && !head.split('"').next().is_some_and(|unquoted| unquoted.contains(['=', ':']))
        && (has_brace || words.count() == 1)
}

/// What a node's attributes say about it. The values are shared, since defaults are copied to each node.
#[derive(Clone, Debug, Default)]
struct Look {
    label: Option<Rc<str>>,
    fill: Option<Rc<str>>,
    color: Option<Rc<str>>,
    scheme: Option<Rc<str>>,
    is_start: bool,
}

impl Look {
    fn set(&mut self, key: &str, value: &Rc<str>) {
        let value = Some(value.clone()).filter(|value| !value.is_empty());
        match key {
            "label" => self.label = value,
            "fillcolor" => self.fill = value,
            "color" | "colour" => self.color = value,
            "colorscheme" => self.scheme = value,
            "peripheries" => self.is_start = value.as_deref() == Some("2"),
            _ => {}
        }
    }

    /// The color in a label of our own, which has the region's first cell on a second line.
    fn own_label(&self) -> Option<String> {
        let (color, cell) = self.label.as_deref().filter(|label| label.len() < 1000)?.rsplit_once("\\n")?;
        (self.fill.is_some() && cell.contains(',') && cell.parse::<Start>().is_ok()).then(|| unescape(color))
    }
}

fn unescape(text: &str) -> String {
    text.replace("\\\\", "\\").replace("&amp;", "&")
}

type Attributes = Vec<(String, Rc<str>)>;

struct Parser {
    tokens: std::iter::Peekable<std::vec::IntoIter<(u64, Token)>>,
    line: u64,
    graph: Builder,
    /// By column.
    looks: Vec<Look>,
    subgraphs: HashSet<String>,
    /// Bounds the work on lists that name the same nodes again and again.
    mentions: usize,
    header: Header,
}

pub(crate) fn parse(text: &mut Text) -> Parsed {
    let line = text.lines.peek(0).map_or(0, |line| line.number);
    let mut parser = Parser {
        tokens: dot_tokens::read(&mut text.lines, line)?.into_iter().peekable(),
        line,
        graph: Builder::default(),
        looks: Vec::new(),
        subgraphs: HashSet::new(),
        mentions: 0,
        header: Header::default(),
    };
    parser.graph().map_err(|cause| ReadError::at(parser.line, cause))?;
    let Parser { mut graph, looks, header, .. } = parser;
    if looks.iter().any(|look| look.scheme != looks[0].scheme) {
        return Err(ReadError::at(line, "the nodes have different color schemes: give them one"));
    }
    let is_own = !looks.is_empty() && looks.iter().all(|look| look.own_label().is_some());
    let fills_differ =
        looks.iter().any(|look| look.fill != looks[0].fill) || looks.iter().all(|look| look.color.is_none());
    for (column, look) in looks.iter().enumerate() {
        let drawn = if fills_differ { look.fill.as_deref().or(look.color.as_deref()) } else { look.color.as_deref() };
        if let Some(color) = look.own_label().filter(|_| is_own).as_deref().or(drawn) {
            graph.set_color(column, color);
        }
    }
    let mut draft = Draft::new(graph.into_board().map_err(|cause| ReadError::at(line, cause))?, line);
    draft.is_exact = is_own;
    let board = &mut draft.job.board;
    let mut starts = (0..looks.len()).filter(|&column| looks[column].is_start);
    board.start = starts.next().map(|column| Cell::new(0, column).into());
    if starts.next().is_some() {
        return Err(ReadError::at(line, "several nodes have two peripheries, which mark the start: keep them on one"));
    }
    for (symbol, look) in board.rows.iter().flat_map(|row| row.chars()).zip(&looks).filter(|_| is_own) {
        board.palette.entry(symbol).or_default().rgb = Swatch::new(None, look.fill.as_deref().and_then(code_shade)).rgb;
    }
    header.apply(&mut draft)?;
    let board = &mut draft.job.board;
    // Only free rules have no start to mark.
    if is_own && board.start.is_none() {
        board.rules.get_or_insert(Rules::Free);
    }
    Ok(Some(draft))
}

impl Parser {
    fn take(&mut self, wanted: &Token) -> bool {
        self.tokens.next_if(|token| token.1 == *wanted).inspect(|token| self.line = token.0).is_some()
    }

    fn is_next(&mut self, wanted: &Token) -> bool {
        self.tokens.peek().is_some_and(|token| token.1 == *wanted)
    }

    fn name(&mut self) -> Option<String> {
        let (line, Token::Name(name)) = self.tokens.next_if(|token| matches!(token.1, Token::Name(_)))? else {
            return None;
        };
        self.line = line;
        Some(name)
    }

    fn unexpected(&mut self, wanted: &str) -> String {
        self.line = self.tokens.peek().map_or(self.line, |token| token.0);
        format!("this is not DOT: expected {wanted}")
    }

    fn required_name(&mut self) -> Result<String, String> {
        self.name().ok_or_else(|| self.unexpected("a name or a value"))
    }

    fn graph(&mut self) -> Result<(), String> {
        self.take(&Token::Keyword("strict"));
        if self.take(&Token::Keyword("digraph")) {
            return Err(DIRECTED.into());
        }
        if !self.take(&Token::Keyword("graph")) {
            return Err(self.unexpected("the word graph"));
        }
        self.name();
        self.body(Look::default(), 0).map(drop)
    }

    /// The statements between braces, whose new nodes start with `defaults`. The result is the nodes that they name.
    fn body(&mut self, mut defaults: Look, depth: usize) -> Result<Vec<usize>, String> {
        if depth > MAX_NESTING {
            return Err("the subgraphs are nested too deep".into());
        }
        if !self.take(&Token::Mark('{')) {
            return Err(self.unexpected("{"));
        }
        let mut members = Vec::new();
        while !self.take(&Token::Mark('}')) {
            if self.take(&Token::Keyword("node")) {
                self.attributes(true)?.iter().for_each(|(key, value)| defaults.set(key, value));
            } else if self.take(&Token::Keyword("edge")) {
                self.edge_attributes()?;
            } else if self.take(&Token::Keyword("graph")) {
                self.attributes(false)?.iter().try_for_each(|(key, value)| self.set(key, value, depth))?;
            } else {
                match self.name() {
                    Some(key) if self.take(&Token::Mark('=')) => {
                        self.required_name().and_then(|value| self.set(&key, &value, depth))?
                    }
                    first => members.extend(self.nodes_and_edges(first, &defaults, depth)?),
                }
            }
            self.take(&Token::Mark(';'));
        }
        members.sort_unstable();
        members.dedup();
        Ok(members)
    }

    /// `a, b [color=red]`, `a -- b -- c` or `a -- {b c}`. The result is the nodes that it names.
    fn nodes_and_edges(&mut self, first: Option<String>, defaults: &Look, depth: usize) -> Result<Vec<usize>, String> {
        let is_list = first.is_some();
        let mut ends = self.nodes(first, defaults, depth)?;
        let mut named = ends.clone();
        if !self.is_next(&Token::Edge) {
            // Graphviz gives a subgraph's nodes none of the attributes that follow it.
            for (key, value) in self.attributes(true)?.iter().filter(|_| is_list) {
                self.count_mentions(ends.len())?;
                ends.iter().for_each(|&column| self.looks[column].set(key, value));
            }
            return Ok(named);
        }
        while self.take(&Token::Edge) {
            let first = self.name();
            let next = self.nodes(first, defaults, depth)?;
            for &from in &ends {
                next.iter().try_for_each(|&to| self.graph.join(from, to))?;
            }
            named.extend(&next);
            ends = next;
        }
        self.edge_attributes().map(|()| named)
    }

    fn count_mentions(&mut self, count: usize) -> Result<(), String> {
        self.mentions += count;
        if self.mentions > 8 * MAX_EDGES { Err("the graph names its nodes too often".into()) } else { Ok(()) }
    }

    /// The list of nodes that starts with `first`, or else a subgraph.
    fn nodes(&mut self, first: Option<String>, defaults: &Look, depth: usize) -> Result<Vec<usize>, String> {
        let Some(mut name) = first else {
            let name = if self.take(&Token::Keyword("subgraph")) { self.name() } else { None };
            if let Some(name) = name.filter(|name| !self.subgraphs.insert(name.clone())) {
                return Err(format!("the subgraph {} is opened twice: write it once", quote(&name)));
            }
            return match self.is_next(&Token::Mark('{')) {
                true => self.body(defaults.clone(), depth + 1),
                false => Err(self.unexpected("a node")),
            };
        };
        let mut columns = Vec::new();
        loop {
            columns.push(self.graph.node(&name)?);
            self.looks.resize(self.looks.len().max(columns[columns.len() - 1] + 1), defaults.clone());
            // A port only says where an edge is drawn.
            while self.take(&Token::Mark(':')) {
                self.required_name()?;
            }
            if !self.take(&Token::Mark(',')) {
                return Ok(columns);
            }
            name = self.required_name()?;
        }
    }

    /// With `of_nodes`, an attribute that may mark a start or a wall is a doubt.
    fn attributes(&mut self, of_nodes: bool) -> Result<Attributes, String> {
        let mut attributes = Vec::new();
        while self.take(&Token::Mark('[')) {
            while !self.take(&Token::Mark(']')) {
                let key = self.required_name()?;
                let value =
                    if self.take(&Token::Mark('=')) { self.required_name()? } else { return Err(self.unexpected("=")) };
                if of_nodes && key != "target" && (value == "doublecircle" || !Board::fields_hinted_by(&key).is_empty())
                {
                    let attribute = quote(&format!("{key}={value}"));
                    self.header
                        .add_doubt(keys::unknown(&format!("the attribute {attribute} on line {}", self.line), ""));
                }
                attributes.push((key, value.into()));
                _ = self.take(&Token::Mark(',')) || self.take(&Token::Mark(';'));
            }
        }
        Ok(attributes)
    }

    fn edge_attributes(&mut self) -> Result<(), String> {
        let is_arrow = |(key, value): &(String, Rc<str>)| key == "dir" && matches!(&**value, "forward" | "back");
        if self.attributes(false)?.iter().any(is_arrow) { Err(DIRECTED.into()) } else { Ok(()) }
    }

    /// A setting of the board, or else one of Graphviz's own. Its `start` seeds a layout, and its `target` is a window.
    fn set(&mut self, key: &str, value: &str, depth: usize) -> Result<(), String> {
        let is_seed = ["random", "regular", "self"].iter().any(|style| value.starts_with(style));
        match Key::of(key) {
            _ if depth > 0
                || (key == "start" && is_seed)
                || (key == "target" && value.starts_with('_') && value.len() > 1) =>
            {
                Ok(())
            }
            Some(Key::Start) if key == "start" && value.parse::<u64>().is_ok() => {
                let message =
                    format!("start={value} on line {} may be Graphviz's seed or a node, and was skipped", self.line);
                self.header.add_doubt(Doubt::blocking(
                    "unknown_key",
                    format!("{message}: remove it, or write origin={value}"),
                ));
                Ok(())
            }
            Some(
                key @ (Key::Name
                | Key::Rules
                | Key::Start
                | Key::Opponent
                | Key::Target
                | Key::Quota
                | Key::Doubt
                | Key::Assumed),
            ) => self.header.set(self.line, key, &unescape(value)).map_err(ReadError::into_cause),
            _ => Ok(()),
        }
    }
}

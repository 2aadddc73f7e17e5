//! Graphviz's DOT language, as `floodq read --graph` and other tools write it.

use super::Builder;
use crate::ReadError;
use crate::draft::Draft;
use crate::error::quote;
use crate::header::Header;
use crate::keys::Key;
use crate::lines::Lines;
use floodq_common::colors::code_shade;
use floodq_common::{Cell, Rules};

/// Whether `text` is the first line of a graph.
pub(crate) fn is_opening(text: &str) -> bool {
    let rest = text.strip_prefix("strict ").unwrap_or(text);
    let rest = rest.strip_prefix("di").unwrap_or(rest).strip_prefix("graph");
    rest.is_some_and(|rest| {
        rest.starts_with([' ', '{']) && rest.contains('{') && !rest.trim_start().starts_with(['=', ':'])
    })
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Token {
    /// A name, a number or a quoted string.
    Word(String),
    /// `--` or `->`.
    Edge,
    Mark(char),
}

/// The tokens up to the brace that closes the graph, each with its line.
fn tokens(lines: &mut Lines, first: u64) -> Result<Vec<(u64, Token)>, ReadError> {
    let (mut tokens, mut depth, mut in_comment) = (Vec::new(), 0, false);
    while let Some(line) = lines.next_if(|_| true) {
        let mut rest = line.text.as_str();
        while let Some(symbol) = rest.chars().next().filter(|_| in_comment || !rest.starts_with("//")) {
            let (token, length) = match symbol {
                _ if in_comment || rest.starts_with("/*") => {
                    in_comment = !rest.contains("*/");
                    (None, rest.find("*/").map_or(rest.len(), |end| end + 2))
                }
                '"' => {
                    let (word, length) =
                        string(rest).ok_or_else(|| ReadError::at(line.number, "a string lacks its closing quote"))?;
                    (Some(Token::Word(word)), length)
                }
                '-' if rest.starts_with("--") || rest.starts_with("->") => (Some(Token::Edge), 2),
                ';' | ',' => (None, 1),
                _ if symbol.is_ascii() && !symbol.is_alphanumeric() && !"_.-#".contains(symbol) => {
                    (Some(Token::Mark(symbol)), 1)
                }
                _ => {
                    let is_end =
                        |symbol: char| symbol.is_ascii() && !symbol.is_alphanumeric() && !"_.".contains(symbol);
                    let length =
                        rest.char_indices().skip(1).find(|&(_, symbol)| is_end(symbol)).map_or(rest.len(), |end| end.0);
                    (Some(Token::Word(rest[..length].to_owned())), length)
                }
            };
            depth += i32::from(token == Some(Token::Mark('{'))) - i32::from(token == Some(Token::Mark('}')));
            let is_last = depth <= 0 && token == Some(Token::Mark('}'));
            tokens.extend(token.map(|token| (line.number, token)));
            if is_last {
                return Ok(tokens);
            }
            rest = rest[length..].trim_start();
        }
    }
    lines.check()?;
    Err(ReadError::at(first, "the graph that opens here is never closed: is the text cut short?"))
}

/// The string that `text` starts with, and the bytes that it takes.
fn string(text: &str) -> Option<(String, usize)> {
    let (mut word, mut symbols) = (String::new(), text.char_indices().skip(1));
    loop {
        match symbols.next()? {
            (end, '"') => return Some((word.replace("&amp;", "&"), end + 1)),
            (_, '\\') => word.push(symbols.next().map(|(_, symbol)| if symbol == 'n' { '\n' } else { symbol })?),
            (_, symbol) => word.push(symbol),
        }
    }
}

/// What a node's attributes say about it.
#[derive(Clone, Debug, Default)]
struct Look {
    label: Option<String>,
    fill: Option<String>,
    color: Option<String>,
    is_start: bool,
}

impl Look {
    fn set(&mut self, key: &str, value: &str) {
        match key {
            "label" => self.label = Some(value.to_owned()),
            "fillcolor" => self.fill = Some(value.to_owned()),
            "color" | "colour" => self.color = Some(value.to_owned()),
            "peripheries" => self.is_start = value == "2",
            _ => {}
        }
    }

    /// The color in a label of our own, which has the region's first cell on a second line.
    fn own_label(&self) -> Option<&str> {
        let (color, cell) = self.label.as_deref()?.rsplit_once('\n')?;
        (self.fill.is_some() && cell.contains(',') && cell.parse::<floodq_common::Start>().is_ok()).then_some(color)
    }
}

struct Parser {
    tokens: std::iter::Peekable<std::vec::IntoIter<(u64, Token)>>,
    line: u64,
    graph: Builder,
    /// By column.
    looks: Vec<Look>,
    /// What `node [...]` has set, in the graph and in each open subgraph.
    defaults: Vec<Look>,
    header: Header,
}

pub(crate) fn parse(lines: &mut Lines) -> Result<Draft, ReadError> {
    let line = lines.peek(0).map_or(0, |line| line.number);
    let mut tokens = tokens(lines, line)?;
    let opening = tokens.iter().position(|token| token.1 == Token::Mark('{')).unwrap_or(0);
    let is_directed = tokens[..opening].iter().any(|token| token.1 == Token::Word("digraph".into()));
    let tokens = tokens.split_off(opening).into_iter().peekable();
    let mut parser = Parser {
        tokens,
        line,
        graph: Builder::default(),
        looks: Vec::new(),
        defaults: Vec::new(),
        header: Header::default(),
    };
    while let Some((number, token)) = parser.tokens.next() {
        parser.line = number;
        parser.statement(token).map_err(|cause| ReadError::at(parser.line, cause))?;
    }
    let Parser { mut graph, looks, header, .. } = parser;
    let is_own = looks.iter().all(|look| look.own_label().is_some());
    let fills_differ =
        looks.iter().any(|look| look.fill != looks[0].fill) || looks.iter().all(|look| look.color.is_none());
    for (column, look) in looks.iter().enumerate() {
        let drawn = if fills_differ { look.fill.as_deref().or(look.color.as_deref()) } else { look.color.as_deref() };
        if let Some(color) = look.own_label().filter(|_| is_own).or(drawn) {
            graph.set_color(column, color);
        }
    }
    let mut draft = Draft::exact(graph.into_board().map_err(|cause| ReadError::at(line, cause))?, line);
    let board = &mut draft.job.board;
    board.start = looks.iter().position(|look| look.is_start).map(|column| Cell::new(0, column).into());
    if is_own && !looks.is_empty() {
        for (symbol, look) in board.rows[0].chars().zip(&looks) {
            let shade = look.fill.as_deref().and_then(code_shade);
            board.palette.entry(symbol).or_default().rgb = floodq_common::Swatch::new(None, shade).rgb;
        }
    }
    if is_directed {
        draft.warn("the graph is directed, and each of its edges was read as running both ways");
    }
    header.apply(&mut draft)?;
    let board = &mut draft.job.board;
    // Only free rules have no start to mark.
    if is_own && board.start.is_none() {
        board.rules.get_or_insert(Rules::Free);
    }
    Ok(draft)
}

impl Parser {
    fn take(&mut self, wanted: &Token) -> bool {
        self.tokens.next_if(|token| token.1 == *wanted).is_some()
    }

    fn word(&mut self, after: &str) -> Result<String, String> {
        match self.tokens.next() {
            Some((_, Token::Word(word))) => Ok(word),
            _ => Err(format!("expected a name or a value after {}", quote(after))),
        }
    }

    fn attributes(&mut self) -> Result<Vec<(String, String)>, String> {
        let mut attributes = Vec::new();
        while self.take(&Token::Mark('[')) {
            while !self.take(&Token::Mark(']')) {
                let key = self.word("[")?;
                let value = if self.take(&Token::Mark('=')) { self.word(&key)? } else { String::new() };
                attributes.push((key, value));
            }
        }
        Ok(attributes)
    }

    /// A setting of the board, or else one of Graphviz's own.
    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let is_ours = |key: &Key| matches!(key, Key::Name | Key::Rules | Key::Start | Key::Target | Key::Quota);
        Key::of(key)
            .filter(is_ours)
            .map_or(Ok(()), |key| self.header.set(self.line, key, value).map_err(ReadError::into_cause))
    }

    fn node(&mut self, name: &str) -> Result<usize, String> {
        let column = self.graph.node(name)?;
        if column == self.looks.len() {
            self.looks.push(self.defaults.last().cloned().unwrap_or_default());
        }
        Ok(column)
    }

    fn statement(&mut self, first: Token) -> Result<(), String> {
        let word = match first {
            Token::Mark('{') if self.defaults.len() > floodq_common::limits::MAX_NESTING => {
                return Err("the subgraphs are nested too deep".into());
            }
            Token::Mark('{') => {
                self.defaults.push(self.defaults.last().cloned().unwrap_or_default());
                return Ok(());
            }
            Token::Mark('}') => {
                self.defaults.pop();
                return Ok(());
            }
            Token::Mark(symbol) => return Err(format!("{symbol:?} starts no node or edge")),
            Token::Edge => return Err("an edge must start at one node: write each edge as a -- b".into()),
            Token::Word(word) => word,
        };
        match word.as_str() {
            _ if self.take(&Token::Mark('=')) => self.word(&word).and_then(|value| self.set(&word, &value)),
            "graph" => self.attributes()?.iter().try_for_each(|(key, value)| self.set(key, value)),
            "edge" => self.attributes().map(drop),
            "subgraph" => {
                self.tokens.next_if(|token| matches!(token.1, Token::Word(_)));
                Ok(())
            }
            "node" => {
                let attributes = self.attributes()?;
                let short =
                    attributes.iter().filter(|(_, value)| value.len() <= 2 * floodq_common::limits::MAX_LABEL_BYTES);
                short.for_each(|(key, value)| {
                    self.defaults.iter_mut().next_back().into_iter().for_each(|look| look.set(key, value))
                });
                Ok(())
            }
            _ => self.nodes_and_edges(word),
        }
    }

    /// `a [color=red]`, `a -- b -- c` or `a -- {b c}`.
    fn nodes_and_edges(&mut self, first: String) -> Result<(), String> {
        let (column, mut ends, mut is_edge) = (self.node(&first)?, vec![first], false);
        while self.take(&Token::Edge) {
            let mut next = Vec::new();
            let is_group = self.take(&Token::Mark('{'));
            while if is_group { !self.take(&Token::Mark('}')) } else { next.is_empty() } {
                let name = self.word("--")?;
                self.node(&name)?;
                ends.iter().try_for_each(|end| self.graph.add_edge(end, &name))?;
                next.push(name);
            }
            (ends, is_edge) = (next, true);
        }
        self.attributes()?.iter().filter(|_| !is_edge).for_each(|(key, value)| self.looks[column].set(key, value));
        Ok(())
    }
}

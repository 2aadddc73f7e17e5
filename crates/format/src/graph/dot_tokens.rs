//! The tokens of Graphviz's DOT language.

use crate::ReadError;
use crate::lines::Lines;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Keyword(&'static str),
    /// A word, a number, a quoted string or an HTML string.
    Name(String),
    /// `--`.
    Edge,
    Mark(char),
}

/// What a line may end in the middle of.
enum Unfinished {
    Comment,
    Quoted(String),
    /// With the number of its open angle brackets.
    Html(String, usize),
}

/// The tokens up to the brace that closes the graph, each with its line.
pub(super) fn read(lines: &mut Lines, first_line: u64) -> Result<Vec<(u64, Token)>, ReadError> {
    let (mut tokens, mut depth, mut unfinished) = (Vec::new(), 0, None);
    while let Some(line) = lines.next_if(|_| true) {
        let mut rest = line.text.as_str();
        while !rest.is_empty() {
            let token = match unfinished.take() {
                Some(begun) => resume(begun, &mut rest, &mut unfinished),
                None => next(&mut rest, &mut unfinished),
            };
            depth += i32::from(token == Some(Token::Mark('{'))) - i32::from(token == Some(Token::Mark('}')));
            let is_last = depth <= 0 && token == Some(Token::Mark('}'));
            match (token, &mut tokens[..]) {
                (Some(Token::Name(more)), [.., (_, Token::Name(name)), (_, Token::Mark('+'))]) => {
                    name.push_str(&more);
                    tokens.pop();
                }
                (token, _) => tokens.extend(token.map(|token| (line.number, token))),
            }
            if is_last {
                let rest = rest.trim_start_matches([' ', ';']);
                if !rest.is_empty() && !rest.starts_with('/') {
                    lines.put_back(line.with_text(rest));
                }
                return Ok(tokens);
            }
        }
    }
    lines.check()?;
    Err(ReadError::at(first_line, "the graph that opens here is never closed: is the text cut short?"))
}

/// Takes a token, a space or the start of something longer from `rest`.
fn next(rest: &mut &str, unfinished: &mut Option<Unfinished>) -> Option<Token> {
    let text = *rest;
    let first = text.chars().next()?;
    let end = |is_part: fn(char) -> bool| {
        text.char_indices().skip(1).find(|&(_, symbol)| !is_part(symbol)).map_or(text.len(), |end| end.0)
    };
    let is_letter = |symbol: char| symbol.is_ascii_alphabetic() || symbol == '_' || !symbol.is_ascii();
    let (token, length) = match first {
        _ if text.starts_with("//") || first == '#' => (None, text.len()),
        _ if text.starts_with("--") => (Some(Token::Edge), 2),
        _ if text.starts_with("->") => (Some(Token::Mark('>')), 2),
        ' ' | '\t' => (None, 1),
        '"' | '<' | '/' if first != '/' || text.starts_with("/*") => {
            *unfinished = Some(match first {
                '"' => Unfinished::Quoted(String::new()),
                '<' => Unfinished::Html(String::new(), 1),
                _ => Unfinished::Comment,
            });
            (None, 1 + usize::from(first == '/'))
        }
        '-' | '.' | '0'..='9' => {
            let length = end(|symbol| symbol.is_ascii_digit() || symbol == '.');
            // Graphviz would split `1a` into two names, which nobody means.
            let is_whole = !text[length..].starts_with(is_letter);
            (Some(if is_whole { Token::Name(text[..length].to_owned()) } else { Token::Mark(first) }), length)
        }
        _ if is_letter(first) => {
            let word = &text[..end(|symbol| symbol.is_ascii_alphanumeric() || symbol == '_' || !symbol.is_ascii())];
            let mut keywords = ["strict", "graph", "digraph", "subgraph", "node", "edge"].into_iter();
            let keyword = keywords.find(|keyword| keyword.eq_ignore_ascii_case(word));
            (Some(keyword.map_or_else(|| Token::Name(word.to_owned()), Token::Keyword)), word.len())
        }
        _ => (Some(Token::Mark(first)), 1),
    };
    *rest = &text[length..];
    token
}

/// Goes on with a comment or a string, up to its end or that of the line.
fn resume(mut begun: Unfinished, rest: &mut &str, unfinished: &mut Option<Unfinished>) -> Option<Token> {
    let mut symbols = rest.chars();
    while let Some(symbol) = symbols.next() {
        *rest = symbols.as_str();
        match (&mut begun, symbol) {
            (Unfinished::Comment, '*') if rest.starts_with('/') => {
                *rest = &rest[1..];
                return None;
            }
            (Unfinished::Comment, _) => {}
            (Unfinished::Quoted(text), '"') | (Unfinished::Html(text, 1), '>') => {
                return Some(Token::Name(std::mem::take(text)));
            }
            // Only a quote and a line break are escaped. Any other backslash stays.
            (Unfinished::Quoted(text), '\\') => match symbols.next() {
                Some('"') => text.push('"'),
                Some(next) => text.extend(['\\', next]),
                None => {}
            },
            (Unfinished::Quoted(text), _) => text.push(symbol),
            (Unfinished::Html(text, depth), _) => {
                *depth = *depth + usize::from(symbol == '<') - usize::from(symbol == '>');
                text.push(symbol);
            }
        }
    }
    *rest = "";
    *unfinished = Some(begun);
    None
}

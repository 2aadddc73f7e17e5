//! `--print`: one text for each board, as a judge wants it.

use std::str::FromStr;

use floodq_common::Outcome;
use floodq_render::lines::Field;

/// Text with fields of the CSV in braces, such as `{length}\n{moves}`.
#[derive(Clone, Debug)]
pub struct Template(Vec<Part>);

#[derive(Clone, Copy, Debug)]
enum Part {
    Character(char),
    Field(Field),
}

impl FromStr for Template {
    type Err = String;

    fn from_str(mut rest: &str) -> Result<Self, String> {
        const ESCAPES: [(&str, char); 5] = [("\\n", '\n'), ("\\t", '\t'), ("\\\\", '\\'), ("{{", '{'), ("}}", '}')];
        let mut parts = Vec::new();
        while let Some(next) = rest.chars().next() {
            let (part, length) = match ESCAPES.iter().find(|(escape, _)| rest.starts_with(escape)) {
                Some(&(escape, character)) => (Part::Character(character), escape.len()),
                None if next == '{' => {
                    let end = rest.find('}').ok_or("a { is not closed: write {{ for the brace itself")?;
                    (Part::Field(rest[1..end].parse().map_err(|error| format!("{error}"))?), end + 1)
                }
                None => (Part::Character(next), next.len_utf8()),
            };
            parts.push(part);
            rest = &rest[length..];
        }
        if !matches!(parts.last(), Some(Part::Character('\n'))) {
            parts.push(Part::Character('\n'));
        }
        Ok(Self(parts))
    }
}

impl Template {
    pub fn push(&self, out: &mut String, outcome: &Outcome) {
        for part in &self.0 {
            match part {
                Part::Character(character) => out.push(*character),
                Part::Field(field) => field.push(out, outcome),
            }
        }
    }
}

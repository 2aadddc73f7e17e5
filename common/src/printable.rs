//! Users' text, made safe for a terminal or a log.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};

/// Displays text with control characters, and those that reorder a line, written as escapes.
#[derive(Clone, Copy, Debug)]
pub struct Printable<'a>(pub &'a str);

/// Whether a terminal would act on `character` instead of showing it.
pub fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

impl Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match is_unprintable(character) {
            true => write!(f, "{}", character.escape_default()),
            false => f.write_char(character),
        })
    }
}

/// Escapes the unprintable characters that JSON allows in its strings: DEL and those after it.
pub fn escape_json(json: &[u8]) -> Cow<'_, [u8]> {
    // Unlike `any`, this loop becomes vector instructions.
    if json.iter().fold(0, |highest, &byte| byte.max(highest)) <= b'~' {
        return json.into();
    }
    let mut escaped = String::with_capacity(json.len());
    for character in String::from_utf8_lossy(json).chars() {
        match character > '~' && is_unprintable(character) {
            true => escaped += &format!("\\u{:04x}", u32::from(character)),
            false => escaped.push(character),
        }
    }
    escaped.into_bytes().into()
}

#[cfg(test)]
mod tests {
    use super::Printable;

    #[test]
    fn escapes_only_what_a_terminal_would_act_on() {
        assert_eq!(Printable("té \"🟩\"\x1b[2J\n\u{202e}").to_string(), r#"té "🟩"\u{1b}[2J\n\u{202e}"#);
    }
}

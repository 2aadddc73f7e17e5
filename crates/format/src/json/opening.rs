//! Finds where a list or an object starts on a line, after whatever declares or wraps it.

use super::literal::is_object;

const OPENING: [char; 3] = ['[', '{', '('];

/// Where a list or object starts in `text`, if one does: at once, or after `int b[4][5] = ` or `np.array(`.
pub(crate) fn opening(text: &str) -> Option<usize> {
    if text.starts_with(OPENING) {
        return is_value(text).then_some(0);
    }
    let statement = ["return ", "export default "].iter().find_map(|keyword| text.strip_prefix(keyword));
    if let Some(value) = statement.map(str::trim_start).filter(|value| !value.starts_with(['r', 'e'])) {
        return opening(value).map(|at| text.len() - value.len() + at);
    }
    let is_declaration = |byte: &u8| byte.is_ascii_alphanumeric() || b" _.:;,[]<>*&$".contains(byte);
    let length = text.bytes().take(100).take_while(is_declaration).count();
    let declared = text[length..]
        .strip_prefix(['=', '-'])
        .filter(|_| text[length..].starts_with('=') || text[..length].ends_with('<'));
    let mut rest = declared
        .filter(|_| !text.starts_with(|digit: char| digit.is_ascii_digit()))
        .unwrap_or(text)
        .trim_start_matches([' ', '&']);
    if rest.starts_with("new ") {
        rest = &rest[rest.find('{')?..];
    }
    let callee =
        rest.bytes().take(40).take_while(|byte| byte.is_ascii_alphanumeric() || b"_.:!".contains(byte)).count();
    let (name, value) = rest.split_at(callee);
    let is_wrapped = || {
        let Some(inside) = value.strip_prefix('(').map(str::trim_start) else {
            return name.ends_with('!') && value.starts_with('[');
        };
        let is_call = inside.trim_start_matches(char::is_alphabetic).starts_with('(');
        name.len() > 3 && (inside.is_empty() || inside.starts_with(OPENING) || is_call)
    };
    let is_found = if name.is_empty() { declared.is_some() && value.starts_with(OPENING) } else { is_wrapped() };
    // The further arguments of `array([...], dtype=int8)` are no part of the list.
    let unwrapped = value.strip_prefix('(').filter(|inside| !name.is_empty() && inside.starts_with('['));
    is_found.then_some(text.len() - unwrapped.unwrap_or(value).len())
}

/// Whether a line that starts with a bracket is code. Brackets may also be colors, or be drawn around each cell.
fn is_value(text: &str) -> bool {
    if text.starts_with("{\"") && is_object(text) {
        return true;
    }
    let inside = text.trim_start_matches(['[', '{', '(', ' ']);
    if inside.is_empty() {
        return text.len() == 1 || ["[{", "[[", "{{", "[ {", "[ ["].contains(&text);
    }
    if text == "[]" || text == "{}" || (text.starts_with('{') && is_object(text) && inside.contains(':')) {
        return true;
    }
    let is_nested = text[1..].trim_start().starts_with(OPENING);
    let first_group = inside.split([']', '}', ')']).next().unwrap_or(inside).trim();
    // R prints `[,1]` and `[1,]` as the labels of a table.
    let is_label = first_group.len() < inside.trim().len()
        && (first_group.starts_with(',')
            || first_group.ends_with(',') && !first_group.contains(' ') && first_group.matches(',').count() == 1);
    let has_members = !is_label && first_group.contains(['(', ',', ' ', '"', '\'', ';', '\t']);
    let ends_as_code = text.ends_with([']', '}', ')', ',', ';']) || inside.contains(' ');
    // Several tuples on a line are more likely shades than rows.
    let are_shades = text.starts_with('(') && !is_nested && inside.contains('(');
    has_members
        && !are_shades
        && (ends_as_code || is_nested)
        && inside.contains(|symbol: char| symbol.is_alphanumeric() || !symbol.is_ascii())
        || text.starts_with("[[") && text.ends_with("]]")
}

/// Whether `text` starts with a list of cells.
pub(super) fn is_row(text: &str) -> bool {
    opening(text).is_some_and(|at| {
        let inside = text[at + 1..].trim_start();
        !inside.is_empty() && !inside.starts_with(OPENING) && !is_object(&text[at..])
    })
}

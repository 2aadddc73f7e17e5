//! The name of a source in ids, batches, logs, errors and links. An address may hold secrets, and its name does not.

use crate::Job;

const HIDDEN: &str = "***";
/// A parameter whose name holds one of these is hidden, whatever its value.
const SECRET_WORDS: &[&str] =
    &["auth", "code", "cred", "jwt", "key", "otp", "pass", "pin", "pw", "secret", "sess", "sid", "sig", "token"];
/// The length of a date, or of a seed of 32 bits.
const MAX_PLAIN_VALUE: usize = 10;

/// What to call `source`: a path as it is, and an address without its login and without parameters that could be secret.
///
/// It works on the text, so an address that does not parse is covered too. A parameter is kept only if it is a short
/// number or word, such as `seed=7`. Other values become a short hash, so that two pages still have two names.
pub fn public_name(source: &str) -> String {
    let (scheme, rest) = match source.split_once(":/") {
        Some((scheme, rest)) if scheme.len() > 1 && scheme.chars().all(char::is_alphanumeric) => {
            source.split_at(source.len() - rest.trim_start_matches('/').len())
        }
        _ if lacks_only_its_scheme(source) => ("", source),
        _ => return source.into(),
    };
    let rest = if scheme.to_lowercase().starts_with("file:") { rest.into() } else { without_login(rest) };
    let (place, parameters) = rest.split_at(rest.find(['?', '#', ';']).unwrap_or(rest.len()));
    let mut name = format!("{scheme}{place}");
    for piece in parameters.split_inclusive(['?', '#', ';', '&']) {
        let parameter = piece.trim_end_matches(['?', '#', ';', '&']);
        name += &without_secret(parameter);
        name += &piece[parameter.len()..];
    }
    name
}

/// Such as `me:password@host` and `host/page?token=1`, but not `shot@2x.png` or `C:\me@home`.
fn lacks_only_its_scheme(text: &str) -> bool {
    let has_login = text.split_once('@').is_some_and(|(login, _)| login.contains(':') && !login.contains('\\'));
    let has_query = text.split_once('?').is_some_and(|(_, query)| query.contains('='));
    has_login || has_query
}

fn without_login(address: &str) -> String {
    let (authority, path) = address.split_at(address.find(['/', '?', '#']).unwrap_or(address.len()));
    let server = authority.rsplit('@').next().unwrap_or_default();
    let (host, port) = server.rsplit_once(':').filter(|_| !server.ends_with(']')).unwrap_or((server, ""));
    let has_valid_port = port.is_empty() || port.parse::<u16>().is_ok();
    let is_server = has_valid_port && (host.contains(['.', '[']) || host == "localhost");
    match path.rsplit_once('@') {
        _ if authority.strip_suffix(server) == Some("***@") => address.into(),
        // A password with a slash in it ends the authority too early.
        Some((_, after_login)) if !is_server => format!("{HIDDEN}@{after_login}"),
        _ if has_valid_port => format!("{server}{path}"),
        _ => format!("{host}:{HIDDEN}{path}"),
    }
}

fn without_secret(parameter: &str) -> String {
    let (name, value) = parameter.split_at(parameter.find('=').map_or(0, |place| place + 1));
    let is_number = value.chars().all(|character| character.is_ascii_digit() || "-.,x".contains(character));
    let is_word = value.chars().all(char::is_lowercase);
    if value.trim_matches('=').is_empty() && name.len() > MAX_PLAIN_VALUE {
        // Base64 ends in "=", and so looks like a name with no value.
        HIDDEN.into()
    } else if value == HIDDEN || SECRET_WORDS.iter().any(|word| name.to_lowercase().contains(word)) {
        format!("{name}{HIDDEN}")
    } else if (value.len() <= MAX_PLAIN_VALUE && (is_number || is_word)) || (value.len() == 5 && value.starts_with('~'))
    {
        parameter.into()
    } else {
        format!("{name}~{:.4}", Job::id_of_body(value.as_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::public_name;

    #[test]
    fn no_form_of_address_shows_its_secret() {
        for address in [
            "http://me:S3cret@example.org/a",
            "https://S3cret@example.org",
            "http://me:a@S3cret@example.org/",
            "http://me:a/S3cret@example.org/",
            "http://me:12/S3cret@example.org/",
            "http://me:S3cret#a@example.org/",
            "http://me:S3cret@example.org:port/",
            "http://me:S3cret",
            "htp:/me:S3cret@example.org",
            "me:S3cret@example.org/a",
            "example.org/a?token=S3cret",
            "http://example.org/?seed=7&k=S3cret",
            "http://example.org/?S3cret",
            "http://example.org/?S3cretS3cret==",
            "http://example.org/#access_token=S3cret",
            "http://example.org/a;jsessionid=S3cret",
            "file:///page.html?api_key=S3cret",
        ] {
            let name = public_name(address);
            assert!(!name.contains("S3cret") && public_name(&name) == name, "{address} is called {name}");
        }
        assert_eq!(
            public_name("https://me:x@example.org:81/a?pin=1234&day=3"),
            "https://example.org:81/a?pin=***&day=3"
        );
    }

    #[test]
    fn harmless_names_stay_and_pages_stay_apart() {
        for name in [
            "boards/day.txt:3",
            "shot@2x.png",
            r"C:\me@home\a.txt",
            "why?.txt",
            "http://demo-page:8000/?seed=7&mode=daily#top",
            "https://example.org/@me/shot@2x.png?day=2026-01-31",
            "http://[::1]/a",
            "file:///home/me@work/a.html",
        ] {
            assert_eq!(public_name(name), name);
        }
        assert_ne!(public_name("http://a.org/?level=A1"), public_name("http://a.org/?level=A2"));
    }
}

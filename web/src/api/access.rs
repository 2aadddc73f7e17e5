//! Who may call: the token, and the checks that keep another site's page from driving the server.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use subtle::ConstantTimeEq;

use super::error::Problem;
use crate::settings::Access;

pub(super) async fn require_token(
    State(access): State<Arc<Access>>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let given = credentials(request.headers(), "bearer").map(|token| token.as_bytes().to_vec());
    check_token(&access, given, "send it in the header \"Authorization: Bearer TOKEN\"")?;
    Ok(next.run(request).await)
}

/// Also takes the token as the password of any user name, which is all that feed readers can send.
pub(super) async fn require_token_or_password(
    State(access): State<Arc<Access>>,
    request: Request,
    next: Next,
) -> Response {
    let password = || {
        let pair = BASE64_STANDARD.decode(credentials(request.headers(), "basic")?).ok()?;
        Some(pair.splitn(2, |&byte| byte == b':').nth(1)?.to_vec())
    };
    let given = credentials(request.headers(), "bearer").map(|token| token.as_bytes().to_vec()).or_else(password);
    match check_token(&access, given, "give it as the password, with any user name") {
        Ok(()) => next.run(request).await,
        Err(problem) => ([(header::WWW_AUTHENTICATE, "Basic realm=\"floodq\"")], problem).into_response(),
    }
}

fn credentials<'a>(headers: &'a HeaderMap, scheme: &str) -> Option<&'a str> {
    let (given_scheme, credentials) = text(headers, header::AUTHORIZATION.as_str())?.split_once(' ')?;
    given_scheme.eq_ignore_ascii_case(scheme).then(|| credentials.trim())
}

fn check_token(access: &Access, given: Option<Vec<u8>>, advice: &str) -> Result<(), Problem> {
    let cause = match (&access.token, given) {
        (None, _) => return Ok(()),
        (Some(token), Some(given)) if given.ct_eq(token.as_bytes()).into() => return Ok(()),
        (_, Some(_)) => "the token is wrong".into(),
        (_, None) => format!("this server needs its token, which `floodq token` prints: {advice}"),
    };
    Err(Problem::new(StatusCode::UNAUTHORIZED, cause))
}

/// Refuses the pages of other sites, and tells browsers which ones `--allow-origin` lets in (CORS).
pub(super) async fn check_site(
    State(access): State<Arc<Access>>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    check(&access, request.headers()).map_err(|cause| Problem::new(StatusCode::FORBIDDEN, cause))?;
    let origin = request.headers().get(header::ORIGIN).cloned();
    let origin = origin.filter(|origin| origin.to_str().is_ok_and(|origin| is_allowed(&access, origin)));
    // A browser asks first, and sends no token with that question.
    let mut response = if origin.is_some() && request.method() == Method::OPTIONS {
        let permission = [
            (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PATCH, DELETE"),
            (header::ACCESS_CONTROL_ALLOW_HEADERS, "authorization, content-type"),
            (header::ACCESS_CONTROL_MAX_AGE, "3600"),
        ];
        (StatusCode::NO_CONTENT, permission).into_response()
    } else {
        next.run(request).await
    };
    let headers = response.headers_mut();
    headers.insert(header::VARY, HeaderValue::from_static("origin"));
    if let Some(origin) = origin {
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
        headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static("*"));
    }
    Ok(response)
}

fn is_allowed(access: &Access, origin: &str) -> bool {
    access.origins.iter().any(|allowed| allowed.eq_ignore_ascii_case(origin))
}

fn check(access: &Access, headers: &HeaderMap) -> Result<(), String> {
    let is_listed = |name: &str| access.hosts.iter().any(|host| !name.is_empty() && name_of(host) == name);
    // A site can point its own name at this machine, and is then of the same origin. It still lacks the token.
    let host = text(headers, "host");
    if let Some(name) = host.filter(|_| access.token.is_none()).map(name_of)
        && !is_listed(&name)
        && !cannot_be_rebound(&name)
    {
        return Err(format!("this server does not go by the name {name:?}: start it with --allow-host if it should"));
    }
    let is_foreign = match text(headers, "origin") {
        Some(origin) if is_allowed(access, origin) => false,
        Some(origin) => !origin.split_once("://").is_some_and(|(_, authority)| {
            host.is_some_and(|host| host.eq_ignore_ascii_case(authority)) || is_listed(&name_of(authority))
        }),
        // Browsers leave the origin out when a page embeds something. Following a link here is fine.
        None => {
            matches!(text(headers, "sec-fetch-site"), Some("cross-site" | "same-site"))
                && text(headers, "sec-fetch-dest") != Some("document")
        }
    };
    if is_foreign {
        return Err("another site's page may not call this server: start it with --allow-origin if it should".into());
    }
    Ok(())
}

/// A header that is not text counts as an empty one, which matches nothing.
fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

fn name_of(authority: &str) -> String {
    authority.parse::<Authority>().map(|authority| authority.host().to_ascii_lowercase()).unwrap_or_default()
}

fn cannot_be_rebound(name: &str) -> bool {
    name == "localhost" || name.ends_with(".localhost") || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
}

#[cfg(test)]
mod tests {
    use axum::http::{HeaderName, HeaderValue};

    use super::*;

    fn passes(token: Option<&str>, headers: &[(&'static str, &'static str)]) -> bool {
        let access =
            Access { token: token.map(Into::into), hosts: vec!["Flood.example:8080".into()], origins: Vec::new() };
        let header = |&(name, value)| (HeaderName::from_static(name), HeaderValue::from_static(value));
        check(&access, &headers.iter().map(header).collect()).is_ok()
    }

    #[test]
    fn without_a_token_only_known_names_pass() {
        for host in ["localhost:8080", "LOCALHOST", "127.0.0.1:1", "[::1]:8080", "192.0.2.7", "flood.example:443"] {
            assert!(passes(None, &[("host", host)]), "{host}");
        }
        for host in ["other.example", "localhost.other.example", "127.0.0.1.other.example", "", "a b"] {
            assert!(!passes(None, &[("host", host)]), "{host}");
            assert!(passes(Some("secret"), &[("host", host)]), "{host}");
        }
    }

    #[test]
    fn only_its_own_page_passes() {
        let from = |origin| passes(None, &[("host", "localhost:8080"), ("origin", origin)]);
        assert_eq!(["http://localhost:8080", "https://flood.example"].map(from), [true; 2]);
        assert_eq!(["http://localhost:9000", "http://other.example", "null", ""].map(from), [false; 4]);
        let used_as = |kind| passes(None, &[("sec-fetch-site", "cross-site"), ("sec-fetch-dest", kind)]);
        assert_eq!(["document", "image", "iframe"].map(used_as), [true, false, false]);
    }
}

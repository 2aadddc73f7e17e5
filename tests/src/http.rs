//! A plain HTTP client, to which no status is an error.

use crate::TIMEOUT;

/// What a server answered.
#[derive(Clone, Debug)]
pub struct Response {
    /// The status code.
    pub status: u16,
    /// The headers.
    pub headers: ureq::http::HeaderMap,
    /// The body, as text.
    pub body: String,
}

impl Response {
    /// The body as JSON.
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.body).unwrap_or_else(|error| panic!("{self:?} is not JSON: {error}"))
    }
}

/// Sends a GET request.
pub fn get(url: &str) -> Result<Response, ureq::Error> {
    request("GET", url, &[], "")
}

/// Sends any request.
pub fn request(
    method: &str,
    url: &str,
    headers: &[(&str, &str)],
    body: impl AsRef<[u8]>,
) -> Result<Response, ureq::Error> {
    let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).timeout_global(Some(TIMEOUT));
    let agent = config.build().new_agent();
    let request = ureq::http::Request::builder().method(method).uri(url);
    let request = headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
    let (head, mut body) = match body.as_ref() {
        [] if ["GET", "HEAD", "DELETE", "OPTIONS"].contains(&method) => agent.run(request.body(())?)?,
        body => agent.run(request.body(body)?)?,
    }
    .into_parts();
    let body = String::from_utf8_lossy(&body.with_config().read_to_vec()?).into_owned();
    Ok(Response { status: head.status.as_u16(), headers: head.headers, body })
}

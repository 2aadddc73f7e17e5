//! A webhook's address, and the form of message that its service takes.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use axum::http::request::Builder;
use axum::http::{HeaderMap, Request, Uri, header};
use base64::prelude::{BASE64_STANDARD, Engine};
use floodq_common::Job;
use jiff::Timestamp;
use percent_encoding::percent_decode_str;
use serde_json::json;
use ureq::tls::{Certificate, TlsConfig};

const TIMEOUT: Duration = Duration::from_secs(20);
/// Discord takes 2,000 characters, and ntfy 4,096 bytes. This leaves room for the link and for escapes.
const MAX_TEXT_BYTES: usize = 800;

/// Where notices go. Its address is a secret, so it displays only the host.
#[derive(Clone)]
pub struct Webhook {
    service: Service,
    address: Uri,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Service {
    Ntfy,
    Slack,
    Discord,
}

const SERVICES: [(&str, Service); 3] =
    [("ntfy", Service::Ntfy), ("slack", Service::Slack), ("discord", Service::Discord)];

pub(crate) struct Notice {
    pub text: String,
    pub link: String,
}

/// Why a notice was not taken.
pub(crate) struct Failure {
    pub cause: String,
    pub kind: FailureKind,
}

pub(crate) enum FailureKind {
    /// It may work later, and the service asks to be left alone for this long.
    Temporary(Duration),
    /// The same message would be refused again.
    Refused,
    /// The webhook was deleted, and its service forbids using it again.
    Gone,
}

/// `URL`, or `SERVICE=URL` where the host does not tell the service.
impl FromStr for Webhook {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named =
            SERVICES.iter().find_map(|&(name, service)| Some((service, text.strip_prefix(name)?.strip_prefix('=')?)));
        let address: Option<Uri> = named.map_or(text, |(_, address)| address).parse().ok();
        let address = address
            .filter(|address| matches!(address.scheme_str(), Some("http" | "https")))
            .ok_or("write an http or https address, with ntfy=, slack= or discord= in front if need be")?;
        let host = format!(".{}", address.host().unwrap_or_default().to_lowercase());
        let service = match named {
            Some((service, _)) => service,
            None if host.ends_with(".slack.com") => Service::Slack,
            None if host.ends_with(".discord.com") || host.ends_with(".discordapp.com") => Service::Discord,
            None => Service::Ntfy,
        };
        Ok(Self { service, address })
    }
}

impl fmt::Display for Webhook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.address.host().unwrap_or_default())
    }
}

impl Webhook {
    /// Names it in the archive.
    pub(crate) fn hash(&self) -> String {
        Job::id_of_body(self.address.to_string().as_bytes())
    }

    pub(crate) async fn send(&self, notice: &Notice) -> Result<(), Failure> {
        let temporary = |cause: String| Failure { cause, kind: FailureKind::Temporary(Duration::ZERO) };
        let request =
            self.request(notice).map_err(|error| Failure { cause: error.to_string(), kind: FailureKind::Refused })?;
        let send = move || agent().run(request).map(|response| response.into_parts().0);
        let sent = tokio::task::spawn_blocking(send).await.map_err(|error| temporary(error.to_string()))?;
        let answer = sent.map_err(|error| temporary(error.to_string()))?;
        let kind = match answer.status.as_u16() {
            200..300 => return Ok(()),
            400 | 413 | 422 => FailureKind::Refused,
            404 | 410 => FailureKind::Gone,
            _ => FailureKind::Temporary(retry_after(&answer.headers).unwrap_or_default()),
        };
        Err(Failure { cause: format!("the webhook answered {}", answer.status), kind })
    }

    /// The address and the headers that do not depend on the notice.
    fn post(&self) -> Builder {
        let authority = self.address.authority().map_or("", |authority| authority.as_str());
        let (login, host) = authority.rsplit_once('@').unwrap_or(("", authority));
        let mut parameters: Vec<&str> = self.address.query().into_iter().flat_map(|query| query.split('&')).collect();
        let mut agent = concat!("floodq/", env!("CARGO_PKG_VERSION"));
        if self.service == Service::Discord {
            // Without `wait`, Discord reports no error for a message that it did not save.
            parameters.retain(|parameter| !parameter.starts_with("wait="));
            parameters.push("wait=true");
            agent = concat!("DiscordBot (floodq, ", env!("CARGO_PKG_VERSION"), ")");
        }
        let query = if parameters.is_empty() { String::new() } else { format!("?{}", parameters.join("&")) };
        let scheme = self.address.scheme_str().unwrap_or_default();
        let request = Request::post(format!("{scheme}://{host}{}{query}", self.address.path()));
        let request = request.header(header::USER_AGENT, agent);
        if login.is_empty() {
            return request;
        }
        // ureq would send the login with its percent signs.
        let (user, password) = login.split_once(':').unwrap_or((login, ""));
        let login: Vec<u8> = percent_decode_str(&format!("{user}:{password}")).collect();
        request.header(header::AUTHORIZATION, format!("Basic {}", BASE64_STANDARD.encode(login)))
    }

    /// A board's labels come from a stranger's page, so they must not become mentions, links or markup.
    fn request(&self, Notice { text, link }: &Notice) -> Result<Request<String>, axum::http::Error> {
        let cut = text.floor_char_boundary(MAX_TEXT_BYTES);
        let text = [&text[..cut], if cut < text.len() { "..." } else { "" }].concat();
        let request = self.post();
        let json = |request: Builder, body: serde_json::Value| {
            request.header(header::CONTENT_TYPE, "application/json").body(body.to_string())
        };
        match self.service {
            Service::Ntfy => {
                let request = request.header(header::CONTENT_TYPE, "text/plain; charset=utf-8");
                request.header("Title", "floodq").header("Click", link).body(format!("{text}\n{link}"))
            }
            Service::Slack => {
                let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
                json(request, json!({"text": format!("{text}\n{link}"), "mrkdwn": false}))
            }
            Service::Discord => {
                let escaped = |letter| r"\*_~`|<>[]#@".contains(letter).then_some('\\').into_iter().chain([letter]);
                let text: String = text.chars().flat_map(escaped).collect();
                json(request, json!({"content": format!("{text}\n{link}"), "allowed_mentions": {"parse": []}}))
            }
        }
    }
}

/// Trusts the system's root certificates, as the broker's client does.
#[allow(
    deprecated,
    reason = "ring lacks post-quantum key exchange, but it is built already and the alternative is not"
)]
fn agent() -> ureq::Agent {
    let roots = rustls_native_certs::load_native_certs().certs;
    let tls = TlsConfig::builder()
        .root_certs(roots.iter().map(|root| Certificate::from_der(root).to_owned()).into())
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    // A redirect would turn the POST into a GET, which delivers nothing.
    let settings = ureq::Agent::config_builder().tls_config(tls.build()).timeout_global(Some(TIMEOUT)).max_redirects(0);
    settings.http_status_as_error(false).build().new_agent()
}

/// The header holds seconds or a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get(header::RETRY_AFTER)?.to_str().ok()?;
    match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => jiff::fmt::rfc2822::parse(text).ok()?.timestamp().duration_since(Timestamp::now()).try_into().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_host_or_a_prefix_names_the_service() {
        for (text, service) in [
            ("https://ntfy.sh/topic?auth=a", Service::Ntfy),
            ("https://hooks.slack.com/services/T/B/X", Service::Slack),
            ("https://discord.com/api/webhooks/1/x", Service::Discord),
            ("https://notdiscord.com/x", Service::Ntfy),
            ("slack=http://chat.example/hooks/x", Service::Slack),
        ] {
            assert_eq!(text.parse::<Webhook>().unwrap().service, service, "{text}");
        }
        assert!(
            ["", "ntfy.sh/topic", "teams=https://example.org", "file:///x"]
                .iter()
                .all(|text| text.parse::<Webhook>().is_err())
        );
        assert_eq!("https://me:secret@ntfy.example/secret".parse::<Webhook>().unwrap().to_string(), "ntfy.example");
    }

    #[test]
    fn a_login_is_decoded_and_discord_is_asked_to_confirm() {
        let post = |address: &str| address.parse::<Webhook>().unwrap().post().body(()).unwrap();
        let ntfy = post("https://me:p%40ss%2F@ntfy.example/topic");
        assert_eq!(ntfy.uri(), "https://ntfy.example/topic");
        assert_eq!(ntfy.headers()["authorization"], format!("Basic {}", BASE64_STANDARD.encode("me:p@ss/")));
        let discord = post("https://discord.com/api/webhooks/1/x?thread_id=7&wait=false");
        assert_eq!(discord.uri().query(), Some("thread_id=7&wait=true"));
        assert!(discord.headers()["user-agent"].as_bytes().starts_with(b"DiscordBot ("));
    }

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let seconds = |text: &str| {
            let headers = HeaderMap::from_iter([(header::RETRY_AFTER, text.parse().unwrap())]);
            retry_after(&headers).map(|pause| pause.as_secs())
        };
        assert_eq!(["7200", "1.5", "soon"].map(seconds), [Some(7200), Some(1), None]);
        let date = (Timestamp::now() + Duration::from_secs(3600)).strftime("%a, %d %b %Y %H:%M:%S GMT");
        assert!((3500..=3600).contains(&seconds(&date.to_string()).unwrap()));
    }

    #[test]
    fn a_boards_text_stays_text_and_within_the_limits() {
        let body = |address: &str, text: &str| {
            let notice = Notice { text: text.into(), link: "http://floodq.example/#/play/a".into() };
            let request = address.parse::<Webhook>().unwrap().request(&notice).unwrap();
            serde_json::from_str::<serde_json::Value>(request.body()).unwrap()
        };
        let slack = body("slack=http://chat.example", "<!channel> & co");
        assert_eq!(slack["text"], "&lt;!channel&gt; &amp; co\nhttp://floodq.example/#/play/a");
        let discord = body("discord=http://chat.example", "@everyone [a](b)");
        assert_eq!(discord["content"], "\\@everyone \\[a\\](b)\nhttp://floodq.example/#/play/a");
        assert_eq!(discord["allowed_mentions"], json!({"parse": []}));
        assert!(body("discord=http://chat.example", &"*".repeat(5000))["content"].as_str().unwrap().len() <= 2000);
    }
}

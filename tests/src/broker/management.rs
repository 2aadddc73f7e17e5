//! RabbitMQ's management API.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::percent_decode_str;
use serde_json::Value;
use url::Url;

use crate::http::{self, Response};

/// The AMQP and HTTP addresses of one node.
#[derive(Clone, Debug)]
pub(super) struct Management {
    pub(super) amqp: Url,
    base: String,
}

impl Management {
    /// Logs in at `base` as the user of `amqp`.
    pub(super) fn new(amqp: Url, base: &str) -> Self {
        Self { amqp, base: base.trim_end_matches('/').into() }
    }

    /// The broker that the user named, if any.
    pub(super) fn from_environment() -> Option<Self> {
        let amqp = Url::parse(&std::env::var("FLOODQ_TEST_AMQP_URL").ok()?).expect("FLOODQ_TEST_AMQP_URL is a URL");
        let usual = format!("http://{}:15672", amqp.host_str().expect("FLOODQ_TEST_AMQP_URL names a host"));
        Some(Self::new(amqp, &std::env::var("FLOODQ_TEST_MANAGEMENT_URL").unwrap_or(usual)))
    }

    /// The user as the URL spells it, or AMQP's default.
    pub(super) fn user(&self) -> &str {
        Some(self.amqp.username()).filter(|name| !name.is_empty()).unwrap_or("guest")
    }

    pub(super) fn request(&self, method: &str, path: &str, body: Option<&Value>) -> Result<Response, ureq::Error> {
        let login = format!("{}:{}", self.user(), self.amqp.password().unwrap_or("guest"));
        let authorization = format!("Basic {}", BASE64_STANDARD.encode(percent_decode_str(&login).collect::<Vec<_>>()));
        let headers = [("authorization", authorization.as_str()), ("content-type", "application/json")];
        let body = body.map(Value::to_string).unwrap_or_default();
        http::request(method, &format!("{}/api/{path}", self.base), &headers, body)
    }
}

//! A virtual host, which keeps one test's queues from another's.

use serde_json::{Value, json};

use super::Broker;
use super::management::Management;
use crate::http::Response;

/// An empty virtual host, deleted when dropped.
#[derive(Debug)]
pub struct Vhost {
    name: String,
    nodes: Vec<Management>,
}

impl Vhost {
    /// A new one on the broker that the tests share.
    #[allow(clippy::new_without_default, reason = "it may start a broker")]
    pub fn new() -> Self {
        Management::from_environment().map_or_else(|| Broker::shared().vhost(), |given| Self::create(vec![given]))
    }

    pub(super) fn create(nodes: Vec<Management>) -> Self {
        let vhost = Self { name: format!("floodq-test-{:012x}", fastrand::u64(..1 << 48)), nodes };
        let (name, user) = (&vhost.name, vhost.nodes[0].user());
        for (path, body) in [
            (format!("vhosts/{name}"), json!({})),
            (format!("permissions/{name}/{user}"), json!({"configure": ".*", "write": ".*", "read": ".*"})),
        ] {
            let response = vhost.api("PUT", &path, Some(&body));
            assert!(response.status < 300, "RabbitMQ refused to make {path}: {response:?}");
        }
        vhost
    }

    /// The name, which needs no escaping in a URL.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The AMQP URL, with its password, on the first node.
    pub fn url(&self) -> String {
        self.urls().swap_remove(0)
    }

    /// The AMQP URL on each node.
    pub fn urls(&self) -> Vec<String> {
        let on = |node: &Management| {
            let mut url = node.amqp.clone();
            url.set_path(&self.name);
            url.into()
        };
        self.nodes.iter().map(on).collect()
    }

    /// Calls the management API on the first node that answers. `path` follows `/api/`, such as `queues/VHOST/QUEUE`.
    ///
    /// Its counts lag by seconds. A passive declare gives those of the moment.
    #[track_caller]
    pub fn api(&self, method: &str, path: &str, body: Option<&Value>) -> Response {
        self.try_api(method, path, body).expect("RabbitMQ's management API answers")
    }

    fn try_api(&self, method: &str, path: &str, body: Option<&Value>) -> Option<Response> {
        self.nodes.iter().find_map(|node| node.request(method, path, body).ok())
    }
}

impl Drop for Vhost {
    fn drop(&mut self) {
        self.try_api("DELETE", &format!("vhosts/{}", self.name), None);
    }
}

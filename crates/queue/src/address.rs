//! The broker's URLs. Passwords stay out of errors.

use lapin::uri::AMQPUri;

/// A silent connection is given up after two heartbeats. RabbitMQ's own 60 s would strand jobs for minutes.
const HEARTBEAT_SECONDS: u16 = 10;

/// The nodes of one broker: at least one.
#[derive(Clone, Debug)]
pub(crate) struct Nodes {
    pub uris: Vec<AMQPUri>,
    /// For each, whether its URL gave a password. The parser puts in `guest` otherwise.
    have_passwords: Vec<bool>,
}

impl Nodes {
    pub fn parse(urls: &str) -> Result<Self, String> {
        // A password may hold a comma, so only one that a scheme follows separates two URLs.
        let starts_url = |rest: &str| ["amqp://", "amqps://"].iter().any(|scheme| rest.trim().starts_with(scheme));
        let commas = urls.match_indices(',').map(|(at, _)| at).filter(|&at| starts_url(&urls[at + 1..]));
        let mut start = 0;
        let parts = commas.chain([urls.len()]).map(|end| &urls[std::mem::replace(&mut start, end + 1)..end]);
        let urls = Vec::from_iter(parts.map(str::trim));
        // The first colon is the scheme's.
        let has_password = |url: &&str| url.rsplit_once('@').is_some_and(|(login, _)| login.matches(':').count() > 1);
        let have_passwords = urls.iter().map(has_password).collect();
        Ok(Self { uris: urls.into_iter().map(parse_node).collect::<Result<_, _>>()?, have_passwords })
    }

    pub fn set_missing_passwords(&mut self, password: &str) {
        for (uri, _) in self.uris.iter_mut().zip(&self.have_passwords).filter(|&(_, &has_one)| !has_one) {
            uri.authority.userinfo.password = password.into();
        }
    }
}

fn parse_node(url: &str) -> Result<AMQPUri, String> {
    let Some(("amqp" | "amqps", rest)) = url.split_once("://") else {
        return Err("it must start with amqp:// or amqps://".into());
    };
    // Such a password would be read as the port and virtual host, and be shown as those.
    if rest.find(['/', '?', '#']).is_some_and(|end| rest[end..].contains('@')) {
        return Err("in a password, write / as %2F, ? as %3F and # as %23; in a virtual host, @ as %40".into());
    }
    let mut node: AMQPUri = url.parse()?;
    if node.vhost.is_empty() {
        node.vhost = "/".into();
    }
    node.query.heartbeat.get_or_insert(HEARTBEAT_SECONDS);
    Ok(node)
}

/// A node's URL without its credentials.
pub(crate) fn public_address(node: &AMQPUri) -> String {
    let host = &node.authority.host;
    let host = if host.contains(':') { format!("[{host}]") } else { host.clone() };
    let vhost = if node.vhost == "/" { String::new() } else { format!("/{}", node.vhost) };
    format!("{}://{host}:{}{vhost}", node.scheme, node.authority.port)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_split_only_between_urls() {
        let nodes = Nodes::parse("amqp://u:a,b@one/, amqps://u:p@[::1]/games?heartbeat=3").unwrap().uris;
        assert_eq!(Vec::from_iter(nodes.iter().map(public_address)), ["amqp://one:5672", "amqps://[::1]:5671/games"]);
        assert_eq!(nodes[0].authority.userinfo.password, "a,b");
        assert_eq!([nodes[0].query.heartbeat, nodes[1].query.heartbeat], [Some(HEARTBEAT_SECONDS), Some(3)]);
    }
}

//! The options that say where the broker is. Passwords stay out of help, errors and `Debug`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use clap::builder::TypedValueParser;
use clap::error::ErrorKind;
use lapin::tcp::{OwnedIdentity, OwnedTLSConfig};
use lapin::uri::{AMQPScheme, AMQPUri};

use super::{Broker, Error};

/// A silent connection is given up after two heartbeats. RabbitMQ's own 60 s would strand jobs for minutes.
const HEARTBEAT_SECONDS: u16 = 10;

/// Where the broker is.
#[derive(Clone, Debug, clap::Args)]
pub struct BrokerArgs {
    /// RabbitMQ, as amqp[s]://USER:PASSWORD@HOST:PORT/VHOST. For a cluster, several with commas between
    #[arg(long, help_heading = "Broker", env = "FLOODQ_AMQP_URL", value_name = "URL", hide_env_values = true)]
    #[arg(default_value = "amqp://127.0.0.1:5672", value_parser = NodesParser)]
    amqp_url: Nodes,
    /// Certificates (PEM) to trust for amqps, besides the system's
    #[arg(long, help_heading = "Broker", env = "FLOODQ_AMQP_CA", value_name = "FILE")]
    amqp_ca: Option<PathBuf>,
    /// A client certificate (PEM), for a broker that asks for one
    #[arg(long, help_heading = "Broker", env = "FLOODQ_AMQP_CERT", value_name = "FILE", requires = "amqp_key")]
    amqp_cert: Option<PathBuf>,
    /// The client certificate's key (PEM)
    #[arg(long, help_heading = "Broker", env = "FLOODQ_AMQP_KEY", value_name = "FILE", requires = "amqp_cert")]
    amqp_key: Option<PathBuf>,
}

impl BrokerArgs {
    /// The broker, not yet connected. `program` names its connections in RabbitMQ's listings.
    pub fn broker(&self, program: &str) -> Result<Broker, Error> {
        let is_plain = self.amqp_url.0.iter().any(|node| node.scheme == AMQPScheme::AMQP);
        if is_plain && (self.amqp_ca.is_some() || self.amqp_cert.is_some()) {
            return Err(Error::Setting("certificates are given, but the broker's URL is not amqps://".into()));
        }
        let cert_chain = self.amqp_ca.as_deref().map(|path| read_pem(path, "CERTIFICATE")).transpose()?;
        let identity = match (&self.amqp_cert, &self.amqp_key) {
            (Some(certificate), Some(key)) => Some(OwnedIdentity::PKCS8 {
                pem: read_pem(certificate, "CERTIFICATE")?.into(),
                key: read_pem(key, "PRIVATE KEY")?.into(),
            }),
            _ => None,
        };
        Ok(Broker::new(self.amqp_url.clone(), OwnedTLSConfig { identity, cert_chain }, program))
    }
}

fn read_pem(path: &Path, label: &str) -> Result<String, Error> {
    let refuse = |reason: String| Error::Setting(format!("cannot use {}: {reason}", path.display()));
    let text = String::from_utf8_lossy(&std::fs::read(path).map_err(|error| refuse(error.to_string()))?).into_owned();
    if !text.contains(&format!("{label}-----")) {
        return Err(refuse(format!("it holds no {} in PEM form", label.to_lowercase())));
    }
    Ok(text)
}

/// The nodes of one broker: at least one.
#[derive(Clone, Debug)]
pub(super) struct Nodes(pub Vec<AMQPUri>);

impl Nodes {
    pub fn parse(urls: &str) -> Result<Self, String> {
        // A password may hold a comma, so only one that a scheme follows parts two URLs.
        let starts_url = |rest: &str| ["amqp://", "amqps://"].iter().any(|scheme| rest.trim().starts_with(scheme));
        let commas = urls.match_indices(',').map(|(at, _)| at).filter(|&at| starts_url(&urls[at + 1..]));
        let mut start = 0;
        let parts = commas.chain([urls.len()]).map(|end| &urls[std::mem::replace(&mut start, end + 1)..end]);
        parts.map(|url| parse_node(url.trim())).collect::<Result<_, _>>().map(Self)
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
pub(super) fn public_address(node: &AMQPUri) -> String {
    let host = &node.authority.host;
    let host = if host.contains(':') { format!("[{host}]") } else { host.clone() };
    let vhost = if node.vhost == "/" { String::new() } else { format!("/{}", node.vhost) };
    format!("{}://{host}:{}{vhost}", node.scheme, node.authority.port)
}

/// clap's own parsers quote the value that they refuse.
#[derive(Clone)]
struct NodesParser;

impl TypedValueParser for NodesParser {
    type Value = Nodes;

    fn parse_ref(&self, command: &clap::Command, _: Option<&clap::Arg>, value: &OsStr) -> Result<Nodes, clap::Error> {
        Nodes::parse(&value.to_string_lossy()).map_err(|reason| {
            command.clone().error(ErrorKind::ValueValidation, format!("invalid value for '--amqp-url': {reason}"))
        })
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Debug, Parser)]
    struct Program {
        #[command(flatten)]
        broker: BrokerArgs,
    }

    #[test]
    fn a_list_is_parted_only_between_urls() {
        let nodes = Nodes::parse("amqp://u:a,b@one/, amqps://u:p@[::1]/games?heartbeat=3").unwrap().0;
        assert_eq!(Vec::from_iter(nodes.iter().map(public_address)), ["amqp://one:5672", "amqps://[::1]:5671/games"]);
        assert_eq!(nodes[0].authority.userinfo.password, "a,b");
        assert_eq!([nodes[0].query.heartbeat, nodes[1].query.heartbeat], [Some(HEARTBEAT_SECONDS), Some(3)]);
    }

    #[test]
    fn no_url_shows_its_password() {
        for url in ["amqp://u:s3cret@h", "amqp://u:s3cret@h:x", "u:s3cret@h", "amqp://u:1/s3cret@h", "amqp://u:s3cret"]
        {
            let shown = match Program::try_parse_from(["program", "--amqp-url", url]) {
                Ok(program) => format!("{program:?} {}", program.broker.broker("test").unwrap()),
                Err(error) => error.to_string(),
            };
            assert!(!shown.contains("s3cret"), "{shown}");
        }
    }
}

//! The flags that say where the broker is. Passwords stay out of help, errors and `Debug`.

use std::ffi::OsStr;
use std::path::PathBuf;

use clap::builder::TypedValueParser;
use clap::error::ErrorKind;

use crate::address::Nodes;
use crate::broker::Broker;
use crate::error::Error;
use crate::tls;

/// Where the broker is.
#[derive(Clone, Debug, clap::Args)]
pub struct BrokerArgs {
    /// RabbitMQ, as amqp[s]://USER:PASSWORD@HOST:PORT/VHOST. For a cluster, several with commas between
    #[arg(long, help_heading = "Broker", env = "FLOODQ_AMQP_URL", value_name = "URL", hide_env_values = true)]
    #[arg(default_value = "amqp://127.0.0.1:5672", value_parser = NodesParser)]
    amqp_url: Nodes,
    /// A file that holds the password, for a URL that has none
    #[arg(long, help_heading = "Broker", env = "FLOODQ_AMQP_PASSWORD_FILE", value_name = "FILE")]
    amqp_password_file: Option<PathBuf>,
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
        let identity = self.amqp_cert.as_deref().zip(self.amqp_key.as_deref());
        let tls = tls::config(&self.amqp_url, self.amqp_ca.as_deref(), identity)?;
        Ok(Broker::new(self.nodes()?, tls, program))
    }

    fn nodes(&self) -> Result<Nodes, Error> {
        let mut nodes = self.amqp_url.clone();
        if let Some(path) = &self.amqp_password_file {
            let unreadable = |error| Error::Setting(format!("cannot read the password in {}: {error}", path.display()));
            nodes.set_missing_passwords(
                std::fs::read_to_string(path).map_err(unreadable)?.trim_end_matches(['\r', '\n']),
            );
        }
        Ok(nodes)
    }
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
    fn a_password_file_serves_the_urls_that_have_none() {
        let path = std::env::temp_dir().join(format!("floodq-password-{}", std::process::id()));
        let urls = "amqp://u@one,amqp://u:guest@two,amqp://three";
        let program =
            Program::parse_from(["program", "--amqp-url", urls, "--amqp-password-file", path.to_str().unwrap()]);
        assert!(program.broker.nodes().unwrap_err().to_string().contains("cannot read the password in"));
        std::fs::write(&path, "p/w\n").unwrap();
        let nodes = program.broker.nodes().unwrap().uris;
        std::fs::remove_file(path).unwrap();
        assert_eq!(Vec::from_iter(nodes.iter().map(|node| &node.authority.userinfo.password)), ["p/w", "guest", "p/w"]);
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

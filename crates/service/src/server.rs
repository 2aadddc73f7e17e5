//! The listener for /metrics, /healthz and /readyz.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, SocketAddr};

use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tracing::info;

use super::{Monitor, serve_http};

/// Where `floodq-solver` serves metrics unless told otherwise.
pub const SOLVER_METRICS_PORT: u16 = 9711;
/// Where `floodq-scraper` serves metrics unless told otherwise.
pub const SCRAPER_METRICS_PORT: u16 = 9712;

/// The metrics options of a service.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct MetricsArgs {
    /// Where to serve /metrics, /healthz and /readyz [default: 127.0.0.1, port 9711 for a worker and 9712 for a
    /// scraper, or a free port if that is taken]
    #[arg(long, env = "FLOODQ_METRICS_ADDR", value_name = "HOST:PORT", help_heading = "Monitoring")]
    #[arg(value_parser = parse_address)]
    metrics_addr: Option<String>,
}

/// The metrics address cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("cannot serve metrics on {address} (see --metrics-addr)")]
pub struct ListenError {
    address: String,
    source: io::Error,
}

fn parse_address(text: &str) -> Result<String, &'static str> {
    match text.rsplit_once(':') {
        Some((host, port)) if !host.is_empty() && port.parse::<u16>().is_ok() => Ok(text.into()),
        _ => Err("give a host and a port, such as 127.0.0.1:9711, or 0.0.0.0:9711 for every interface"),
    }
}

impl MetricsArgs {
    /// Serves `monitor` until the runtime ends, and logs where.
    ///
    /// Only `default_port` gives way to a free one: whoever names an address expects to find the service there.
    pub async fn serve(&self, monitor: &Monitor, default_port: u16) -> Result<SocketAddr, ListenError> {
        let wanted = self.metrics_addr.clone().unwrap_or_else(|| format!("{}:{default_port}", Ipv4Addr::LOCALHOST));
        let mut bound = TcpListener::bind(&wanted).await;
        if self.metrics_addr.is_none() && bound.as_ref().is_err_and(|error| error.kind() == ErrorKind::AddrInUse) {
            info!("port {default_port} is taken, so metrics move to a free one");
            bound = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await;
        }
        let (address, listener) = bound
            .and_then(|listener| Ok((listener.local_addr()?, listener)))
            .map_err(|source| ListenError { address: wanted, source })?;
        tokio::spawn(serve_http(listener, monitor.router(), CancellationToken::new()));
        info!(url = %format_args!("http://{address}/metrics"), "serving metrics");
        Ok(address)
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    use super::*;

    async fn get(address: SocketAddr, path: &str) -> String {
        let mut stream = tokio::net::TcpStream::connect(address).await.unwrap();
        stream.write_all(format!("GET {path} HTTP/1.0\r\n\r\n").as_bytes()).await.unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).await.unwrap();
        format!("{} {}", &response[9..12], response.split_once("\r\n\r\n").unwrap().1)
    }

    #[tokio::test]
    async fn only_the_default_port_gives_way() {
        let monitor = Monitor::new("test", Some("portable"));
        let first = MetricsArgs::default().serve(&monitor, 0).await.unwrap();
        let second = MetricsArgs::default().serve(&monitor, first.port()).await.unwrap();
        assert!(second.ip().is_loopback() && second != first);
        assert!(get(second, "/metrics").await.contains(r#"floodq_build_info{program="test",vector_path="portable""#));

        let named = MetricsArgs { metrics_addr: Some(first.to_string()) };
        assert!(named.serve(&monitor, 0).await.unwrap_err().to_string().contains(&first.to_string()));
    }

    #[tokio::test]
    async fn a_service_can_be_alive_and_not_ready() {
        let monitor = Monitor::new("test", None);
        let address = MetricsArgs::default().serve(&monitor, 0).await.unwrap();
        assert_eq!(get(address, "/readyz").await, "200 ok\n");
        monitor.ready_when(|| Err("no broker".into()));
        assert_eq!([get(address, "/healthz").await, get(address, "/readyz").await], ["200 ok\n", "503 no broker\n"]);
        monitor.alive_when(|| Err("stuck".into()));
        assert_eq!(get(address, "/healthz").await, "503 stuck\n");
        assert_eq!(get(address, "/readyz").await, "503 stuck\nno broker\n");
    }

    #[test]
    fn an_address_needs_a_host_and_a_port() {
        assert!(["localhost:1", "[::1]:0", "0.0.0.0:9711"].iter().all(|text| parse_address(text).is_ok()));
        assert!(["9711", ":9711", "localhost", "a:65536"].iter().all(|text| parse_address(text).is_err()));
    }
}

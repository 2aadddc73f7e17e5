//! A real RabbitMQ of the tests' own.

mod management;
mod node;
mod vhost;

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use node::Node;
pub use vhost::Vhost;

use crate::cleanup::Cleanup;
use crate::locate::on_path;
use crate::{Process, free_port, tool};

const USER: &str = "floodq";
const PASSWORD: &str = "secret-of-the-tests";

/// A private RabbitMQ, of one node or several, on free loopback ports and in a temporary folder.
///
/// Starting one takes seconds, so a test that leaves the broker alone takes [`Vhost::new`] instead. A test that starts
/// one has `own_broker` in its name or its module's, so that `tests/run` can leave it out where RabbitMQ is remote.
#[derive(Debug)]
pub struct Broker {
    nodes: Vec<Node>,
    _port_mapper: Process,
    _folder: Cleanup,
}

impl Broker {
    /// Starts one node.
    pub fn start() -> Self {
        Self::cluster(1, "")
    }

    /// Starts one node, with more lines of `rabbitmq.conf`.
    pub fn with_config(config: &str) -> Self {
        Self::cluster(1, config)
    }

    /// Starts a cluster of `size` nodes, each with more lines of `rabbitmq.conf`.
    pub fn cluster(size: usize, config: &str) -> Self {
        let folder = tempfile::Builder::new().prefix("floodq-rabbitmq-").tempdir().expect("a folder is made").keep();
        let cleanup = Cleanup::for_folder(&folder);

        // Erlang would otherwise start its port mapper on a fixed port, and leave it running.
        let mapper_port = free_port();
        let mut epmd =
            Command::new(Some(scripts().join("epmd")).filter(|path| path.is_file()).unwrap_or_else(|| tool("epmd")));
        let port_mapper = Process::spawn(epmd.args(["-address", "127.0.0.1", "-port", &mapper_port.to_string()]));
        port_mapper.wait_for("listening", || std::net::TcpStream::connect(("127.0.0.1", mapper_port)).ok());

        let mut nodes: Vec<Node> = (0..size).map(|index| Node::new(index, &folder, mapper_port)).collect();
        let mut config = format!("{config}\n");
        for (node, number) in nodes.iter_mut().zip(1..) {
            // A node joins those that are already up. It would wait for any other that it was told of.
            config += &format!("cluster_formation.classic_config.nodes.{number} = {}\n", node.name());
            node.configure(&config);
            node.launch();
            node.wait_until_up();
        }
        Self { nodes, _port_mapper: port_mapper, _folder: cleanup }
    }

    /// The one that [`Vhost::new`] uses, started on first use. Do not disturb it: other tests are on it.
    pub fn shared() -> &'static Self {
        static SHARED: LazyLock<Broker> = LazyLock::new(Broker::start);
        &SHARED
    }

    /// A new, empty virtual host.
    pub fn vhost(&self) -> Vhost {
        Vhost::create(self.nodes.iter().map(Node::management).collect())
    }

    /// Erlang's name for a node, as the management API gives a queue's `leader`.
    pub fn node_name(&self, node: usize) -> &str {
        self.nodes[node].name()
    }

    /// The host and port of a node's Prometheus plugin.
    pub fn metrics_address(&self, node: usize) -> String {
        self.nodes[node].metrics_address()
    }

    /// Shuts a node down in good order.
    pub fn stop(&mut self, node: usize) {
        self.nodes[node].stop();
    }

    /// Kills a node with SIGKILL.
    pub fn kill(&mut self, node: usize) {
        self.nodes[node].kill();
    }

    /// Starts a node again, with its data and ports, and waits for it. One that still runs is stopped first.
    pub fn restart(&mut self, node: usize) {
        self.nodes[node].stop();
        self.nodes[node].launch();
        self.nodes[node].wait_until_up();
    }

    /// Runs `rabbitmqctl` on a node, and gives what it prints.
    #[track_caller]
    pub fn ctl(&self, node: usize, arguments: &[&str]) -> String {
        Process::spawn(self.nodes[node].script("rabbitmqctl").args(arguments)).success()
    }

    /// Raises or clears a node's memory alarm, which blocks every connection that publishes.
    pub fn set_memory_alarm(&self, node: usize, raised: bool) {
        self.ctl(node, &["set_vm_memory_high_watermark", "absolute", if raised { "1" } else { node::MEMORY_LIMIT }]);
        let status = if raised { 503 } else { 200 };
        let management = self.nodes[node].management();
        crate::wait_until("the memory alarm to change", || {
            let check = management.request("GET", "health/checks/local-alarms", None);
            check.is_ok_and(|response| response.status == status)
        });
    }
}

/// The folder of `rabbitmq-server`. Debian's on PATH is a wrapper that only runs the system's own node.
fn scripts() -> PathBuf {
    let named = std::env::var_os("FLOODQ_TEST_RABBITMQ").map(PathBuf::from);
    let debian = Some(PathBuf::from("/usr/lib/rabbitmq/bin")).filter(|folder| folder.is_dir());
    let found = named.or(debian).or_else(|| Some(on_path("rabbitmq-server")?.parent()?.into()));
    found.expect("RabbitMQ is not installed: tests/run installs it, or says how to")
}

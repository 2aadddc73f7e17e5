//! One RabbitMQ node.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use url::Url;

use super::management::Management;
use super::{PASSWORD, USER, scripts};
use crate::{Process, free_port, repository};

/// Absolute, so that the alarm does not depend on the machine.
pub(super) const MEMORY_LIMIT: &str = "4GB";

/// Loopback only, and no spinning, which would starve the programs under test on a small machine.
const ERLANG_FLAGS: &str =
    "+sbwt none +sbwtdcpu none +sbwtdio none -start_epmd false -kernel inet_dist_use_interface {127,0,0,1}";

#[derive(Debug)]
pub(super) struct Node {
    name: String,
    folder: PathBuf,
    ports: Ports,
    process: Option<Process>,
}

#[derive(Debug)]
struct Ports {
    amqp: u16,
    management: u16,
    metrics: u16,
    distribution: u16,
    mapper: u16,
}

impl Node {
    pub(super) fn new(index: usize, cluster_folder: &Path, mapper: u16) -> Self {
        let [amqp, management, metrics, distribution] = [(); 4].map(|()| free_port());
        Self {
            name: format!("rabbit{index}@localhost"),
            folder: cluster_folder.join(index.to_string()),
            ports: Ports { amqp, management, metrics, distribution, mapper },
            process: None,
        }
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn metrics_address(&self) -> String {
        format!("127.0.0.1:{}", self.ports.metrics)
    }

    pub(super) fn management(&self) -> Management {
        let amqp = Url::parse(&format!("amqp://{USER}:{PASSWORD}@127.0.0.1:{}", self.ports.amqp));
        Management::new(amqp.expect("the URL is well formed"), &format!("http://127.0.0.1:{}", self.ports.management))
    }

    pub(super) fn configure(&self, more: &str) {
        let Ports { amqp, management, metrics, .. } = self.ports;
        let config = format!(
            "listeners.tcp.1 = 127.0.0.1:{amqp}\n\
             management.tcp.ip = 127.0.0.1\n\
             management.tcp.port = {management}\n\
             prometheus.tcp.ip = 127.0.0.1\n\
             prometheus.tcp.port = {metrics}\n\
             default_user = {USER}\n\
             default_pass = {PASSWORD}\n\
             vm_memory_high_watermark.absolute = {MEMORY_LIMIT}\n\
             collect_statistics_interval = 1000\n\
             {more}"
        );
        fs::create_dir_all(&self.folder)
            .and_then(|()| fs::write(self.folder.join("rabbitmq.conf"), config))
            .and_then(|()| fs::copy(repository("deploy/rabbitmq/enabled_plugins"), self.folder.join("enabled_plugins")))
            .expect("the node's folder is writable");
    }

    /// One of RabbitMQ's scripts, set up for this node and ignoring the machine's own settings.
    pub(super) fn script(&self, name: &str) -> Command {
        let mut command = Command::new(scripts().join(name));
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths([scripts()].into_iter().chain(std::env::split_paths(&inherited)));
        let home = self.folder.parent().expect("a node's folder is in its cluster's");
        command.env_clear().current_dir(home).env("PATH", path.expect("PATH stays well formed"));
        command.env("HOME", home).env("LANG", "C.UTF-8").env("ERL_EPMD_PORT", self.ports.mapper.to_string());
        command.env("RABBITMQ_NODENAME", &self.name).env("RABBITMQ_LOGS", "-");
        command.env("RABBITMQ_DIST_PORT", self.ports.distribution.to_string());
        command.env("RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS", ERLANG_FLAGS).env("RABBITMQ_CTL_ERL_ARGS", ERLANG_FLAGS);
        for (variable, file) in [
            ("RABBITMQ_CONF_ENV_FILE", "rabbitmq-env.conf"),
            ("RABBITMQ_CONFIG_FILE", "rabbitmq.conf"),
            ("RABBITMQ_CONFIG_FILES", "conf.d"),
            ("RABBITMQ_ADVANCED_CONFIG_FILE", "advanced.config"),
            ("RABBITMQ_ENABLED_PLUGINS_FILE", "enabled_plugins"),
            ("RABBITMQ_MNESIA_BASE", "data"),
            ("RABBITMQ_LOG_BASE", "log"),
        ] {
            command.env(variable, self.folder.join(file));
        }
        command
    }

    pub(super) fn launch(&mut self) {
        self.process = Some(Process::spawn(&mut self.script("rabbitmq-server")));
    }

    pub(super) fn wait_until_up(&self) {
        let process = self.process.as_ref().expect("the node was launched");
        process.wait_for("RabbitMQ's start", || process.stdout().contains("Server startup complete").then_some(()));
    }

    pub(super) fn stop(&mut self) {
        if let Some(process) = self.process.take() {
            process.terminate();
        }
    }

    pub(super) fn kill(&mut self) {
        self.process = None;
        // Erlang is a grandchild, which cannot be waited for.
        let is_closed = |port| std::net::TcpStream::connect(("127.0.0.1", port)).is_err();
        crate::wait_until("RabbitMQ's end", || is_closed(self.ports.amqp) && is_closed(self.ports.distribution));
    }
}

"""A copy of the checkout, deployed under a name and on ports of its own."""

import json
import random
import secrets
import shutil
import socket
import urllib.parse
import urllib.request
from pathlib import Path
from typing import Any

from .shell import attempt, copy_checkout, expect, run, wait_for

PROGRAMS = {"solver": "floodq-solver", "scraper": "floodq-scraper", "demo-scraper": "floodq-scraper", "web": "floodq"}


def free_ports(count: int) -> list[int]:
    """Ports below the range of outgoing connections, so that none of those takes one while the stack is down."""
    ports: list[int] = []
    for port in random.sample(range(16_000, 32_000), 1000):
        with socket.socket() as probe:
            if len(ports) < count and probe.connect_ex(("127.0.0.1", port)) != 0:
                ports.append(port)
    return ports


class Stack:
    def __init__(self, scratch: Path, *, old_engine: bool, offline: bool, grafana: bool) -> None:
        self.old_engine = old_engine
        self.grafana = grafana
        self.root = scratch / "floodq"
        self.folder = self.root / "deploy"
        self.name = f"floodq-test-{secrets.token_hex(3)}"
        # The secrets that have been looked up. They last as long as the volumes.
        self.passwords: dict[str, str] = {}
        copy_checkout(self.root)
        ports = ["WEB_PORT", "GRAFANA_PORT", "PROMETHEUS_PORT", "AMQP_PORT", "MANAGEMENT_PORT"]
        self.files = ["compose.yaml", *(["compose.old-docker.yaml"] if old_engine else [])]
        self.settings = {
            "COMPOSE_PROJECT_NAME": self.name,
            "COMPOSE_PROFILES": "demo",
            "SOLVER_MEMORY": "256m",
            "FLOODQ_NOTIFY": "http://webhook:8000/cgi-bin/topic",
            # At this level a worker logs the start of each job.
            "LOG_LEVEL": "debug",
            **dict(zip(ports, map(str, free_ports(len(ports))), strict=True)),
        }
        # What compose.override.yaml changes, by service.
        self.overrides: dict[str, Any] = {name: {"build": {"network": "none"} if offline else {}} for name in PROGRAMS}
        self.overrides["webhook"] = {
            "extends": {"file": "compose.yaml", "service": "demo-page"},
            "volumes": ["../tests/compose_checks/webhook/cgi-bin:/hook/cgi-bin:ro"],
            "networks": ["default"],
            "command": ["httpd", "-f", "-p", "8000", "-h", "/hook"],
            "healthcheck": {"test": ["CMD", "touch", "/tmp/notices"]},
        }
        if not grafana:
            self.overrides["grafana"] = {"profiles": ["left-out"]}
        self.save()

    def save(self) -> None:
        """Writes .env and compose.override.yaml."""
        settings = {**self.settings, "COMPOSE_FILE": ":".join([*self.files, "compose.override.yaml"])}
        lines = [(self.folder / ".env.example").read_text(), *(f"{name}={value}" for name, value in settings.items())]
        (self.folder / ".env").write_text("\n".join(lines) + "\n")
        (self.folder / "compose.override.yaml").write_text(json.dumps({"services": self.overrides}))

    def use_built(self, programs: dict[str, Path]) -> None:
        """Has these services' images take their programs from files, in place of the Dockerfile's first stage."""
        context = self.root / f"built-{secrets.token_hex(3)}"
        (context / "bin").mkdir(parents=True)
        for service, program in programs.items():
            shutil.copy(program, context / "bin" / PROGRAMS[service])
            self.overrides[service]["build"] |= {"context": str(context), "dockerfile": "Dockerfile"}
        _, _, later_stages = (self.folder / "Dockerfile").read_text().split("\nFROM ", 2)
        (context / "Dockerfile").write_text(f"FROM scratch AS build\nCOPY bin /src/bin\nFROM {later_stages}")
        self.save()

    def compose(self, *words: str, stdin: str = "") -> str:
        timeout = None if words[0] == "build" else 1200
        return run("docker", "compose", *words, stdin=stdin, folder=self.folder, timeout=timeout)

    def containers(self, *services: str) -> list[dict[str, Any]]:
        ids = self.compose("ps", "--all", "--quiet", *services).split()
        return list(json.loads(run("docker", "inspect", *ids))) if ids else []

    def workers(self) -> list[str]:
        return self.compose("ps", "--quiet", "solver").split()

    def wait_until_healthy(self, *services: str) -> None:
        def are_healthy() -> bool:
            containers = self.containers(*services)
            containers = [item for item in containers if item["Name"] != f"/{self.name}-secrets-1"]
            for container in containers:
                expect(container["State"]["Status"] == "running", f"{container['Name']} is not running")
            return bool(containers) and all(item["State"]["Health"]["Status"] == "healthy" for item in containers)

        wait_for("the services to be healthy", are_healthy)

    def password(self, service: str) -> str:
        """The password of RabbitMQ or Grafana, looked up as the manual says."""
        if service not in self.passwords:
            lines = self.compose("run", "--rm", "-T", "secrets", "show").splitlines()
            self.passwords = {line.split()[0]: line.split()[-1] for line in lines}
        return self.passwords[service]

    def token(self) -> str:
        if "token" not in self.passwords:
            self.passwords["token"] = self.compose("exec", "-T", "web", "floodq", "token")
        return self.passwords["token"]

    def request(self, port_setting: str, path: str, authorization: str) -> Any:
        """The JSON at a port that the stack publishes."""
        headers = {"Authorization": authorization} if authorization else {}
        request = urllib.request.Request(f"http://127.0.0.1:{self.settings[port_setting]}{path}", headers=headers)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=120) as response:
            return json.load(response)

    def get(self, port_setting: str, path: str, **parameters: str) -> Any:
        authorization = f"Bearer {self.token()}" if port_setting == "WEB_PORT" else ""
        return self.request(port_setting, f"{path}?{urllib.parse.urlencode(parameters)}", authorization)

    def report(self) -> str:
        """The state of each container, and its last lines."""
        commands = (["ps", "--all"], ["logs", "--tail", "12"])
        text = "".join(attempt("docker", "compose", *words, folder=self.folder).stdout for words in commands)
        return "\n".join(line[:300] for line in text.splitlines())

    def remove(self) -> None:
        mine = f"--filter=label=com.docker.compose.project={self.name}"
        if containers := run("docker", "ps", "--all", "--quiet", mine).split():
            run("docker", "rm", "--force", "--volumes", *containers)
        for kind, force in (("network", []), ("volume", []), ("image", ["--force"])):
            if ids := set(run("docker", kind, "ls", "--quiet", mine).split()):
                run("docker", kind, "rm", *force, *ids)


def log_of(container: str) -> list[dict[str, Any]]:
    """The events that a floodq program has logged."""
    return [json.loads(line) for line in attempt("docker", "logs", container).stderr.splitlines() if line[:1] == "{"]


def metric_of(worker: str, name: str) -> float:
    """The sum of a worker's series of that name."""
    text = run("docker", "exec", worker, "busybox", "wget", "-qYoff", "-O-", "http://127.0.0.1:9711/metrics")
    return sum(float(line.split()[-1]) for line in text.splitlines() if line.startswith((f"{name} ", f"{name}{{")))

"""What Compose makes of the files in deploy/ and of .env. These checks start nothing."""

import json
import subprocess
from typing import Any

from .shell import attempt, expect
from .stack import Stack


def compose_with(stack: Stack, settings: str, *words: str) -> subprocess.CompletedProcess[str]:
    """Runs Compose with `settings` in place of the stack's .env."""
    file = stack.folder / "other.env"
    file.write_text(f"COMPOSE_PROJECT_NAME={stack.name}\nCOMPOSE_FILE=compose.yaml\n{settings}\n")
    return attempt("docker", "compose", "--env-file", file, *words, folder=stack.folder)


def defaults(stack: Stack) -> None:
    """every service has a memory limit, links follow the page's port, and only loopback is open unless asked"""

    def services(settings: str) -> dict[str, Any]:
        return dict(json.loads(compose_with(stack, settings, "config", "--format", "json").stdout)["services"])

    def addresses(service: dict[str, Any]) -> set[str]:
        return {port["host_ip"] for port in service.get("ports", [])}

    for settings in ("", (stack.folder / ".env.example").read_text()):
        found = services(f"{settings}\nCOMPOSE_PROFILES=demo\nWEB_PORT=8181")
        for name, service in found.items():
            limits = service.get("deploy", {}).get("resources", {}).get("limits", {})
            expect(service.get("mem_limit") or limits.get("memory"), f"{name} has no memory limit")
            expect(addresses(service) <= {"127.0.0.1"}, f"{name} is open to other machines")
        link = found["web"]["environment"]["FLOODQ_PUBLIC_URL"]
        expect(link == "http://localhost:8181", f"links lead to {link}")

    opened = addresses(services("COMPOSE_FILE=compose.yaml:compose.remote.yaml\nPRIVATE_ADDRESS=10.0.0.5")["rabbitmq"])
    expect(opened == {"127.0.0.1", "10.0.0.5"}, f"the broker listens on {opened}")


def engine_requirement(stack: Stack) -> None:
    """compose.yaml alone is refused by an engine older than 28.1, and only by such an engine"""
    created = compose_with(stack, "", "create", "rabbitmq")
    compose_with(stack, "", "down", "--volumes")
    refused = created.returncode != 0 and "Docker Engine v28.1" in created.stderr
    expect(refused if stack.old_engine else created.returncode == 0, f"Compose said: {created.stderr}")

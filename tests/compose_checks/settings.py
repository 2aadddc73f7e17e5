"""What Compose makes of the files in deploy/ and of .env. These checks start nothing."""

import json
import subprocess

from .shell import attempt, expect
from .stack import Stack


def compose_with(stack: Stack, settings: str, *words: str) -> subprocess.CompletedProcess[str]:
    """Runs Compose with `settings` in place of the stack's .env."""
    file = stack.folder / "other.env"
    file.write_text(f"COMPOSE_PROJECT_NAME={stack.name}\nCOMPOSE_FILE=compose.yaml\n{settings}\n")
    return attempt("docker", "compose", "--env-file", file, *words, folder=stack.folder)


def default_passwords(stack: Stack) -> None:
    """Compose warns of each default password, and will not open the broker with one"""
    for settings, warnings in [
        ("", (True, True)),
        ((stack.folder / ".env.example").read_text(), (True, True)),
        ("RABBITMQ_PASSWORD=mine", (False, True)),
        ("RABBITMQ_PASSWORD=mine\nGRAFANA_PASSWORD=mine", (False, False)),
    ]:
        said = compose_with(stack, settings, "up", "--dry-run", "--no-start", "--no-build", "--pull=never").stderr
        found = tuple(f"DANGER__{name}_HAS_THE_DEFAULT_PASSWORD" in said for name in ("THE_BROKER", "GRAFANA"))
        expect(found == warnings, f"with {settings!r}, Compose said: {said}")

    remote = "COMPOSE_FILE=compose.yaml:compose.remote.yaml\nPRIVATE_ADDRESS=10.0.0.5\n"
    for password in ("", "RABBITMQ_PASSWORD=change-me"):
        refused = compose_with(stack, remote + password, "config")
        expect(refused.returncode != 0 and "set RABBITMQ_PASSWORD" in refused.stderr, "the broker opened")
    opened = json.loads(compose_with(stack, remote + "RABBITMQ_PASSWORD=mine", "config", "--format", "json").stdout)
    addresses = {port["host_ip"] for port in opened["services"]["rabbitmq"]["ports"]}
    expect(addresses == {"127.0.0.1", "10.0.0.5"}, f"the broker listens on {addresses}")


def engine_requirement(stack: Stack) -> None:
    """compose.yaml alone is refused by an engine older than 28.1, and only by such an engine"""
    created = compose_with(stack, "", "create", "rabbitmq")
    compose_with(stack, "", "down", "--volumes")
    refused = created.returncode != 0 and "Docker Engine v28.1" in created.stderr
    expect(refused if stack.old_engine else created.returncode == 0, f"Compose said: {created.stderr}")

"""The Docker engine, and the client's plugins."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .shell import attempt, conda_tool, expect, run

# The oldest engine and Compose that compose.yaml accepts.
OLDEST_ENGINE = (28, 1)
OLDEST_COMPOSE = (2, 36)


def version_in(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", text)[:2]))


def engine_version() -> str:
    answer = attempt("docker", "version", "--format", "{{.Server.Version}}", timeout=60)
    expect(answer.returncode == 0, f"no Docker engine answers: {answer.stderr.strip()}")
    return answer.stdout.strip()


def provide_plugins(scratch: Path) -> None:
    """Makes `docker compose` and `docker buildx` work in this process, with conda-forge's if the machine lacks them."""
    compose = version_in(attempt("docker", "compose", "version", "--short").stdout)
    if compose >= OLDEST_COMPOSE and attempt("docker", "buildx", "version").returncode == 0:
        return
    plugins = scratch / "docker/cli-plugins"
    plugins.mkdir(parents=True)
    for name in ("docker-compose", "docker-buildx"):
        (plugins / name).symlink_to(conda_tool("compose", name))
    os.environ["DOCKER_CONFIG"] = str(plugins.parent)
    # That buildx does not know its version, so Compose refuses it. Compose 2 can still build by itself.
    os.environ["COMPOSE_BAKE"] = "false"


def build_cache() -> set[str]:
    return set(re.findall(r"^ID:\s+(\w+)", run("docker", "buildx", "du", "--verbose"), re.MULTILINE))


@contextmanager
def temporary_build_cache() -> Iterator[None]:
    """Removes the entries that the build cache gains meanwhile."""
    before = build_cache()
    try:
        yield
    finally:
        if added := build_cache() - before:
            run("docker", "buildx", "prune", "--force", "--all", "--filter", f"id=^({'|'.join(added)})$")

"""The README's first two commands, in a container that has only what it says they need."""

import re
import secrets
import shlex
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

from .images import Images, pinned
from .shell import REPOSITORY, attempt, expect, run

# A stand-in has local copies of the registries, which a user's machine does not.
USE_REGISTRIES = "mv /etc/apt/sources.list.online /etc/apt/sources.list && rm $CARGO_HOME/config.toml"
# A network that inspects TLS puts its certificates here, on this machine and so in the container too.
CERTIFICATES = Path("/usr/local/share/ca-certificates")


def check_readme(cleanup: ExitStack, images: Images, scratch: Path, filters: list[str]) -> None:
    block = re.findall(r"```sh\n(.*?)```", (REPOSITORY / "README.md").read_text(), re.DOTALL)[0]
    solve, test = (line.split("#")[0].strip() for line in block.splitlines())
    images.provide("rust")

    name = f"floodq-test-{secrets.token_hex(3)}"
    # A network that is made by hand does not get the engine's own packet size.
    size = run(
        "docker", "network", "inspect", "--format", '{{index .Options "com.docker.network.driver.mtu"}}', "bridge"
    )
    run("docker", "network", "create", f"--opt=com.docker.network.driver.mtu={size or 1500}", name)
    cleanup.callback(attempt, "docker", "network", "rm", name)
    cleanup.callback(attempt, "docker", "rm", "--force", "--volumes", name)
    container = [f"--name={name}", f"--network={name}", "--volume=/floodq", "--workdir=/floodq", "--shm-size=512m"]
    run("docker", "run", "--detach", "--init", *container, pinned("rust"), "sleep", "infinity")

    run("git", "clone", "--quiet", "--no-local", ".", scratch / "clone")
    run("docker", "cp", f"{scratch}/clone/.", f"{name}:/floodq")
    shell = ("docker", "exec", "--env=PIP_CERT=/etc/ssl/certs/ca-certificates.crt", name, "sh", "-ec")
    if CERTIFICATES.is_dir():
        run("docker", "cp", f"{CERTIFICATES}/.", f"{name}:{CERTIFICATES}")
        run(*shell, "update-ca-certificates")
    if "rust" in images.stand_ins:
        run(*shell, USE_REGISTRIES)
        # The README asks for rustup or conda. The real image has the first.
        micromamba = shutil.which("micromamba")
        expect(micromamba, "the stand-in for Rust has no rustup, so this check needs micromamba on PATH")
        run("docker", "cp", "--follow-link", str(micromamba), f"{name}:/usr/local/bin/micromamba")
    reached = attempt(*shell, "apt-get update --error-on=any && cargo fetch --locked")
    expect(reached.returncode == 0, f"a container cannot reach the package registries:\n{reached.stderr[-2000:]}")

    for command in (solve, f"{test} {shlex.join(filters)}"):
        print(f"$ {command}")
        expect(subprocess.run([*shell, command]).returncode == 0, f"`{command}` failed")

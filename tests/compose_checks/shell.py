"""Running commands, and waiting."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

REPOSITORY = Path(__file__).resolve().parents[2]
# Seconds after which a wait fails. It only has to tell a slow machine from a hang.
TIMEOUT = 600

T = TypeVar("T")


class Failure(Exception):
    """A check that does not hold, or a command that failed."""


def expect(condition: object, problem: str) -> None:
    if not condition:
        raise Failure(problem)


def attempt(
    *words: str | Path, stdin: str = "", folder: Path = REPOSITORY, timeout: float | None = TIMEOUT
) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(words, input=stdin, cwd=folder, timeout=timeout, capture_output=True, text=True)
    except (OSError, subprocess.TimeoutExpired) as error:
        return subprocess.CompletedProcess(words, 1, "", str(error))


def run(*words: str | Path, stdin: str = "", folder: Path = REPOSITORY, timeout: float | None = TIMEOUT) -> str:
    """The standard output of a command that must succeed."""
    done = attempt(*words, stdin=stdin, folder=folder, timeout=timeout)
    expect(done.returncode == 0, f"`{' '.join(map(str, words))}` failed:\n{done.stdout[-4000:]}{done.stderr[-4000:]}")
    return done.stdout.strip()


def wait_for(what: str, condition: Callable[[], T | None]) -> T:
    """Tries until `condition` gives something true. `what` completes "gave up waiting for ..."."""
    deadline = time.monotonic() + TIMEOUT
    while not (found := condition()):
        expect(time.monotonic() < deadline, f"gave up waiting for {what}")
        time.sleep(0.5)
    return found


def conda_tool(tools: str, name: str) -> Path:
    """The path of a program in a set of tests/with-tools."""
    return Path(run("tests/with-tools", tools, "sh", "-c", f"command -v {name}", timeout=None))


def copy_checkout(destination: Path) -> None:
    """Copies the files that git knows or would add, which leaves out the user's .env and target/."""
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0"):
        if os.path.isfile(REPOSITORY / name):
            (destination / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(REPOSITORY / name, destination / name)

"""The images that the stack starts from: real ones where they can be had, and otherwise stand-ins under their names."""

import hashlib
import re
import shlex
import shutil
import uuid
from contextlib import ExitStack
from pathlib import Path

from .shell import REPOSITORY, attempt, conda_tool, run

RECIPES = Path(__file__).parent / "stand-ins"
LABEL = "floodq.stand-in"


def pinned(name: str) -> str:
    """The name and tag with which deploy/ refers to an image."""
    files = (REPOSITORY / "deploy/Dockerfile").read_text() + (REPOSITORY / "deploy/compose.yaml").read_text()
    return str(re.findall(rf"(?:FROM|image:) ({re.escape(name)}:\S+)", files)[0])


def debian_files() -> Path:
    """A minimal Debian as a tar file, kept in target/ for the next run.

    Builds on stand-ins have no network, so it holds the packages that they install as a local repository.
    """
    dockerfiles = "".join(path.read_text() for path in [REPOSITORY / "deploy/Dockerfile", *sorted(RECIPES.iterdir())])
    packages = " ".join(re.findall(r"--no-install-recommends ([a-z0-9 .+-]*[a-z0-9+])", dockerfiles))
    tar = REPOSITORY / f"target/compose/debian-{hashlib.sha256(packages.encode()).hexdigest()[:12]}.tar"
    if not tar.exists():
        run("tests/install", "mmdebstrap:mmdebstrap", "apt-ftparchive:apt-utils", timeout=None)
        hooks = [
            'mkdir -p "$1/srv/packages/partial"',
            'chroot "$1" apt-get install --yes --no-install-recommends --download-only '
            f"-o Dir::Cache::archives=/srv/packages {packages}",
            'cd "$1/srv/packages" && apt-ftparchive packages . >Packages',
            'mv "$1/etc/apt/sources.list" "$1/etc/apt/sources.list.online"',
            'echo "deb [trusted=yes] file:/srv/packages ./" >"$1/etc/apt/sources.list"',
        ]
        tar.parent.mkdir(parents=True, exist_ok=True)
        unfinished = tar.with_suffix(".unfinished.tar")
        slim = ["--dpkgopt=force-unsafe-io", "--dpkgopt=path-exclude=/usr/share/doc/*"]
        options = [*slim, *(f"--customize-hook={hook}" for hook in hooks)]
        run("mmdebstrap", "--variant=apt", *options, "bookworm", unfinished, timeout=None)
        unfinished.rename(tar)
    return tar


class Images:
    """Provides images. Those that it pulled or made are removed when `cleanup` closes."""

    def __init__(self, cleanup: ExitStack, scratch: Path, may_pull: bool) -> None:
        self.cleanup = cleanup
        self.scratch = scratch
        self.may_pull = may_pull
        self.stand_ins: set[str] = set()
        self.debian = ""

    def provide_real(self, name: str) -> bool:
        """Whether the real image is here, or could be pulled."""
        image = pinned(name)
        local = attempt("docker", "image", "inspect", "--format", "{{json .Config.Labels}}", image)
        if local.returncode != 0 or LABEL in local.stdout:
            if not self.may_pull or attempt("docker", "pull", image).returncode != 0:
                return False
            self.cleanup.callback(attempt, "docker", "image", "rm", image)
        print(f"  {image}: the real image")
        return True

    def provide(self, name: str) -> None:
        if self.provide_real(name):
            return
        image = pinned(name)
        self.cleanup.callback(attempt, "docker", "image", "rm", image)
        context, contents = self.gather(name)
        recipe = RECIPES / f"{name.split('/')[-1]}.Dockerfile"
        arguments = [f"--build-arg=DEBIAN={self.debian_image()}", f"--build-arg=CONTEXT={context}"]
        build = ["docker", "build", "--network=none", f"--label={LABEL}=true", f"--tag={image}", f"--file={recipe}"]
        run(*build, *arguments, context, timeout=None)
        self.stand_ins.add(name)
        print(f"  {image}: a STAND-IN, with {contents}")

    def debian_image(self) -> str:
        if not self.debian:
            self.debian = f"floodq-stand-in-base:{uuid.uuid4().hex[:8]}"
            self.cleanup.callback(attempt, "docker", "image", "rm", self.debian)
            run("docker", "import", debian_files(), self.debian)
        return self.debian

    def gather(self, name: str) -> tuple[Path, str]:
        """The folder that a stand-in's recipe copies from, and what that holds."""
        context = self.scratch / "stand-ins" / name
        context.mkdir(parents=True)
        if name == "rabbitmq":
            prefix = conda_tool("rabbitmq", "rabbitmq-server").parents[1]
            return prefix, f"conda-forge's {(prefix / 'installed.txt').read_text().strip()}"
        if name == "prom/prometheus":
            run("tests/install", timeout=None)
            for program in ("prometheus", "promtool"):
                shutil.copy(run("sh", "-c", f"command -v {program}"), context)
            return context, "this machine's " + run("sh", "-c", "prometheus --version 2>&1").split(" (")[0]
        if name == "rust":
            toolchain = shlex.quote(run("rustc", "--print", "sysroot"))
            run("sh", "-c", f"mkdir toolchain && cp -R {toolchain}/bin {toolchain}/lib toolchain", folder=context)
            run("cargo", "vendor", "--locked", context / "crates", timeout=None)
            return context, "this machine's " + run("rustc", "--version")
        return context, "Debian 12 from mmdebstrap"

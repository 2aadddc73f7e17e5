"""Batches of boards, sent as the manual says, and the check that none of their jobs was lost."""

import json
import random
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from .shell import TIMEOUT, attempt, expect, wait_for
from .stack import Stack, log_of

Job = dict[str, Any]
# What `submit --wait` says when it makes up for lost jobs, which would hide the loss from these checks.
RESEND = "sending them again"


def random_job(name: str, side: int, colors: str) -> Job:
    cells = random.Random(name)
    return {"id": name, "board": {"rows": ["".join(cells.choices(colors, k=side)) for _ in range(side)]}}


def slow_job(name: str, seconds: float) -> Job:
    """A board that nothing proves, so it takes exactly its time limit."""
    limits = {"time_limit_ms": round(seconds * 1000), "memory_limit_bytes": 16 << 20}
    return random_job(name, 40, "abcdefghij") | {"algorithm": "ida", **limits}


def floodq(stack: Stack, *words: str, jobs: list[Job] | None = None) -> str:
    lines = "".join(json.dumps(job) + "\n" for job in jobs or [])
    done = attempt("docker", "compose", "exec", "-T", "web", "floodq", *words, stdin=lines, folder=stack.folder)
    # A batch with cancelled jobs ends with status 1.
    expect(done.returncode == 0 or '"status":"cancelled"' in done.stdout, f"floodq {words[0]} failed: {done.stderr}")
    expect(RESEND not in done.stderr, f"jobs were lost: {done.stderr}")
    return done.stdout


def json_lines(text: str) -> list[Job]:
    return [json.loads(line) for line in text.splitlines()]


class Batch:
    """Quick boards with slow ones in their middle, which leave time to break something."""

    def __init__(
        self, stack: Stack, name: str, *, packed: bool = False, quick: int = 100, slow: int = 1, seconds: float = 6
    ) -> None:
        self.stack = stack
        self.name = name
        self.submit = ("submit", "--batch", name, *(["--pack"] if packed else []))
        self.quick = [random_job(f"{name}-{index}", 7, "abcd") for index in range(quick)]
        self.slow = [slow_job(f"{name}-slow-{index}", seconds) for index in range(slow)]
        self.jobs = self.quick[: quick // 2] + self.slow + self.quick[quick // 2 :]
        self.slow_statuses = {"bounded"}
        self.waiting: Future[str] | None = None

    def send(self) -> None:
        floodq(self.stack, *self.submit, "-", jobs=self.jobs)

    def send_and_wait(self) -> None:
        """Runs `submit --wait` in the background, so that it too must outlast the fault."""
        words = (*self.submit, "--wait", "--json", f"--broker-timeout={TIMEOUT}s", "-")
        self.waiting = ThreadPoolExecutor(1).submit(floodq, self.stack, *words, jobs=self.jobs)

    def cancel_slow_jobs(self) -> None:
        floodq(self.stack, "cancel", "--batch", self.name, *(job["id"] for job in self.slow))
        self.slow_statuses.add("cancelled")

    def holds_slow_job(self, worker: str) -> bool:
        """Whether the worker has started one of the slow jobs, and has not answered it."""
        if self.waiting and self.waiting.done():
            self.waiting.result()
        ids = [job["id"] for job in self.slow]
        events = [event for event in log_of(worker) if event.get("job_id") in ids]
        return bool(events) and events[-1]["message"] == "started"

    def wait_for_slow_job(self, workers: list[str]) -> str:
        """One of the workers, once it is in the middle of a slow job."""
        return wait_for("a slow job to start", lambda: next(filter(self.holds_slow_job, workers), None))

    def expect_nothing_lost(self) -> None:
        """Each job has one outcome, which is the answer that `floodq solve` gives, and which is in the archive."""
        words = ("results", "--follow", "--json", "--batch", self.name)
        outcomes = json_lines(self.waiting.result() if self.waiting else floodq(self.stack, *words))
        solved = json_lines(floodq(self.stack, "solve", "--json", "-", jobs=self.quick))
        lengths = {outcome["id"]: outcome["length"] for outcome in solved}
        expect([item["id"] for item in outcomes] == [job["id"] for job in self.jobs], "outcomes are lost or repeated")
        for outcome in outcomes:
            if outcome["id"] in lengths:
                expect((outcome["status"], outcome["length"]) == ("optimal", lengths[outcome["id"]]), f"got {outcome}")
            else:
                expect(outcome["status"] in self.slow_statuses, f"got {outcome}")
        ids = {job["id"] for job in self.jobs}
        wait_for(f"the archive to hold the batch {self.name}", lambda: self.archived() == ids)

    def archived(self) -> set[str]:
        ids: set[str] = set()
        cursor: dict[str, str] = {}
        while True:
            page = self.stack.get("WEB_PORT", "/api/jobs", batch=self.name, limit="1000", **cursor)
            ids |= {job["id"] for job in page["jobs"] if job["status"] in {"optimal", *self.slow_statuses}}
            if not page.get("next"):
                return ids
            cursor = {"cursor": page["next"]}

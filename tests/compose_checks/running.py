"""The stack in good health: its services, its limits and its monitoring."""

import json
import random
import sqlite3
import time
import urllib.parse
from contextlib import closing
from typing import Any

from .batch import Batch, floodq, json_lines, random_job
from .shell import expect, run, wait_for
from .stack import Stack, log_of, metric_of


def start(stack: Stack) -> None:
    """every service becomes healthy"""
    stack.compose("up", "-d")
    stack.wait_until_healthy()
    expected = set(stack.compose("config", "--services").split()) - {"secrets"}
    expect(set(stack.compose("ps", "--services").split()) == expected, f"not all of {expected} run")
    if stack.grafana:
        expect(stack.get("GRAFANA_PORT", "/api/dashboards/uid/floodq")["meta"]["provisioned"], "Grafana's dashboard")


def proven_outcomes(stack: Stack) -> dict[str, Any]:
    """Those in the archive, by id."""
    return {job["id"]: job for job in stack.get("WEB_PORT", "/api/jobs", status="optimal", limit="1000")["jobs"]}


def notices(stack: Stack) -> None:
    """a webhook is told of each captured board once, with its number of moves and its link"""

    def received() -> list[str]:
        lines = stack.compose("exec", "-T", "webhook", "cat", "/tmp/notices").splitlines()
        return lines if len(lines) >= 2 else []

    lines = wait_for("two notices", received)
    outcomes = proven_outcomes(stack)
    for line in lines:
        text, _, board = line.strip().partition(f" http://localhost:{stack.settings['WEB_PORT']}/#/play/")
        outcome = outcomes.pop(urllib.parse.unquote(board), None)
        expect(outcome and f": {outcome['length']} moves, proven shortest" in text, f"wrong or repeated: {line}")


def demo_board(stack: Stack) -> None:
    """a board goes from the demo page through Chromium, the broker and a worker to the archive"""
    scraper = stack.compose("ps", "--quiet", "demo-scraper")
    board = wait_for("a capture", lambda: next((line["job_id"] for line in log_of(scraper) if "job_id" in line), None))
    outcome = wait_for("the board to be archived", lambda: proven_outcomes(stack).get(board))
    expect(outcome["board"]["name"] == "http://demo-page:8000/" and outcome["length"] > 0, f"it is {outcome}")
    expect(
        any(line.get("job_id") == board for worker in stack.workers() for line in log_of(worker)), "no worker had it"
    )


def slow_down_demo(stack: Stack) -> None:
    """the demo's scraper rests, since a new Chromium every 5 seconds would slow the other checks"""
    stack.overrides["demo-scraper"]["environment"] = {"FLOODQ_EVERY": "1h"}
    stack.save()
    stack.compose("up", "-d", "--no-deps", "demo-scraper")


def backup(stack: Stack) -> None:
    """the manual's backup holds the archive"""
    batch = Batch(stack, "kept", quick=3, slow=0)
    batch.send()
    batch.expect_nothing_lost()
    run("sh", "-c", "docker compose exec -T web floodq backup - >archive.sqlite", folder=stack.folder)
    with closing(sqlite3.connect(stack.folder / "archive.sqlite")) as copy:
        expect(copy.execute("PRAGMA integrity_check").fetchall() == [("ok",)], "the copy is damaged")
        expect(any("kept-2" in line for line in copy.iterdump()), "the copy lacks the last job")


def container_limits(stack: Stack) -> None:
    """a worker reads its container's limits, and a board that wants more memory ends bounded"""
    for worker in stack.workers():
        found = metric_of(worker, "floodq_worker_threads"), metric_of(worker, "floodq_memory_limit_bytes")
        expect(found == (1, 192 << 20), f"1 CPU and 256 MiB gave these threads and bytes: {found}")

    # A* keeps every state, so it fills any memory. It has ten minutes, and must stop long before them.
    greedy = {"algorithm": "astar", "memory_limit_bytes": 8 << 30, "time_limit_ms": 600_000}
    job = random_job("hungry", 40, "abcdefghij") | greedy
    [outcome] = json_lines(floodq(stack, "submit", "--wait", "--json", "-", jobs=[job]))
    expect(outcome["status"] == "bounded" and "memory" in " ".join(outcome["warnings"]), f"it ended as {outcome}")
    expect(outcome["stats"]["seconds"] < 500, "time ended the search, and not memory")
    for container in stack.containers("solver"):
        crashes = container["RestartCount"] + metric_of(container["Id"], "floodq_solver_crashes_total")
        expect(not crashes and not container["State"]["OOMKilled"], "a worker was killed")


def scaling(stack: Stack) -> None:
    """--scale solver=4 during a packed batch shares the work, and Prometheus finds every replica"""
    before = {worker: metric_of(worker, "floodq_outcomes_total") for worker in stack.workers()}

    def has_answered(worker: str) -> bool:
        return metric_of(worker, "floodq_outcomes_total") > before.get(worker, 0) + 2

    # However slowly this machine starts containers, slow jobs are left for the new ones.
    batch = Batch(stack, "scaled", packed=True, quick=500, slow=1000, seconds=0.5)
    batch.send_and_wait()
    wait_for("the batch to start", lambda: any(map(has_answered, before)))
    stack.compose("up", "-d", "--no-deps", "--scale", "solver=4", "solver")
    stack.wait_until_healthy("solver")
    workers = stack.workers()
    expect(len(workers) == 4 and set(before) < set(workers), f"the workers were {list(before)}, and are {workers}")
    wait_for("every worker to answer some of the batch", lambda: all(map(has_answered, workers)))
    batch.cancel_slow_jobs()
    batch.expect_nothing_lost()

    networks = [worker["NetworkSettings"]["Networks"][f"{stack.name}_default"] for worker in stack.containers("solver")]
    replicas = {f"{network['IPAddress']}:9711" for network in networks}

    def scraped() -> set[str]:
        series = stack.get("PROMETHEUS_PORT", "/api/v1/query", query='up{job="solver"} == 1')["data"]["result"]
        return {item["metric"]["instance"] for item in series}

    wait_for(f"Prometheus to scrape {replicas}", lambda: scraped() == replicas)


def dashboard(stack: Stack) -> None:
    """every query of the dashboard returns data"""
    document = json.loads((stack.folder / "grafana/dashboards/floodq.json").read_text())
    panels = [inner for panel in document["panels"] for inner in (panel, *panel.get("panels", []))]
    queries = {target["expr"] for panel in panels for target in panel.get("targets", [])}
    expect(queries, "the dashboard has no queries")

    def has_data(query: str) -> bool:
        # Grafana's shortest rate interval is four scrapes.
        query = query.replace("$__rate_interval", "20s").replace("$algorithm", ".+")
        period = {"start": str(time.time() - 900), "end": str(time.time()), "step": "5"}
        series = stack.get("PROMETHEUS_PORT", "/api/v1/query_range", query=query, **period)["data"]["result"]
        return any(value != "NaN" for item in series for _, value in item["values"])

    def all_have_data() -> bool:
        queries.difference_update([query for query in queries if has_data(query)])
        if queries:
            # A rate needs events between two scrapes: a request, and a bounded answer.
            stack.get("WEB_PORT", "/api/jobs", limit="1")
            rough = random_job(f"rough-{random.random()}", 20, "abcdef") | {"algorithm": "greedy"}
            floodq(stack, "submit", "--wait", "-", jobs=[rough])
        return not queries

    try:
        wait_for("every query to return data", all_have_data)
    finally:
        print(*(f"  no data: {query}\n" for query in queries), sep="", end="")

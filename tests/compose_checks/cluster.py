"""The three-node broker, made by the manual's own commands."""

import json
import re
import textwrap

from .batch import Batch
from .images import pinned
from .shell import expect, run, wait_for
from .stack import Stack

NODES = ("rabbitmq", "rabbitmq2", "rabbitmq3")
# A node offers all its addresses for a stream's replica, and one that is out of reach costs two minutes.
NETWORKS = ["default", "scraping"]


def manual_steps(stack: Stack) -> list[str]:
    """The blocks of commands in the manual's section on the cluster."""
    section = (stack.root / "docs/operating/deploy.md").read_text().split("## A three-node broker")[1].split("\n## ")[0]
    return [textwrap.dedent(block).strip() for block in re.findall(r"```sh\n(.*?)```", section, re.DOTALL)]


def grow_cluster(stack: Stack) -> None:
    join, copy_queues, variable = manual_steps(stack)
    cookie = stack.compose("exec", "-T", "rabbitmq", "cat", "/var/lib/rabbitmq/.erlang.cookie")
    for node in NODES[1:]:
        start = f"(umask 277 && printf %s {cookie} >~/.erlang.cookie); exec rabbitmq-server"
        service = {"image": pinned("rabbitmq"), "hostname": node, "user": "rabbitmq", "command": ["sh", "-c", start]}
        stack.overrides[node] = stack.overrides.get(node, {}) | service | {"networks": NETWORKS}
    name, _, url = variable.partition("=")
    for service_name in ("solver", "web"):
        stack.overrides[service_name].setdefault("environment", {})[name] = url
    stack.save()

    stack.compose("up", "-d", *NODES[1:])
    wait_for("the nodes to start", lambda: stack.compose("logs", *NODES[1:]).count("Server startup complete") == 2)
    for node in NODES[1:]:
        stack.compose("exec", "-T", node, "sh", "-ec", join)
    stack.compose("exec", "-T", "rabbitmq", "sh", "-ec", copy_queues)
    stack.compose("up", "-d", "--no-deps", "solver", "web")
    stack.wait_until_healthy("solver", "web")


def leader_cut_off(stack: Stack) -> None:
    """a three-node broker goes on, and loses nothing, when its leader is cut off"""
    grow_cluster(stack)
    listing = ("rabbitmqctl", "list_queues", "--formatter=json", "name", "leader", "members")
    queues = json.loads(stack.compose("exec", "-T", "rabbitmq", *listing))
    for queue in queues:
        expect(not queue["name"].startswith("floodq.") or len(queue["members"]) == 3, f"not on every node: {queue}")
    status = ("rabbitmq-diagnostics", "coordinator_status", "--formatter=json")
    coordinators = json.loads(stack.compose("exec", "-T", "rabbitmq", *status))
    expect(len(coordinators) == len(NODES), f"the stream coordinator is not on every node: {coordinators}")
    [leader] = [queue["leader"].removeprefix("rabbit@") for queue in queues if queue["name"] == "floodq.jobs.bulk"]

    # These are sent once, and nothing would send them again.
    batches = [Batch(stack, f"cluster-{packed}", packed=packed, seconds=25) for packed in (False, True)]
    for batch in batches:
        batch.send()
        batch.wait_for_slow_job(stack.workers())
    node = stack.compose("ps", "--quiet", leader)
    for network in NETWORKS:
        run("docker", "network", "disconnect", f"{stack.name}_{network}", node)
    later = Batch(stack, "two-nodes", slow=0)
    later.send()
    later.expect_nothing_lost()
    # Before 4.3, RabbitMQ keeps some jobs of a lost node's workers until the node is back.
    for network in NETWORKS:
        run("docker", "network", "connect", "--alias", leader, f"{stack.name}_{network}", node)
    for batch in batches:
        batch.expect_nothing_lost()

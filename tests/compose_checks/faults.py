"""The stack loses no job, whatever happens to its containers in the middle of a batch."""

import random
import socket
from pathlib import Path

from .batch import Batch
from .shell import expect, run, wait_for
from .stack import Stack


def lost_workers(stack: Stack) -> None:
    """nothing is lost when workers are killed, paused and cut off from the network"""
    stack.compose("up", "-d", "--no-deps", "--scale", "solver=4", "solver")
    stack.wait_until_healthy("solver")
    network, unharmed, victims = f"{stack.name}_default", stack.workers(), []
    batch = Batch(stack, "lost-workers", slow=3, seconds=8)
    batch.send_and_wait()
    for fault in (["kill"], ["pause"], ["network", "disconnect", network]):
        victims.append(batch.wait_for_slow_job(unharmed))
        run("docker", *fault, victims[-1])
        unharmed.remove(victims[-1])
    # The broker must notice the silent two by itself, since they stay away until the batch is done.
    batch.expect_nothing_lost()

    killed, paused, cut_off = victims
    run("docker", "start", killed)
    run("docker", "unpause", paused)
    run("docker", "network", "connect", "--alias", "solver", network, cut_off)
    status = ("exec", "-T", "web", "floodq", "status", "--json")
    wait_for("all four workers to be back", lambda: '"workers":4' in stack.compose(*status))
    stack.compose("up", "-d", "--no-deps", "solver")


def broker_restart(stack: Stack) -> None:
    """nothing is lost when the broker restarts"""
    batch = Batch(stack, "restart", slow=2, seconds=25)
    batch.send_and_wait()
    batch.wait_for_slow_job(stack.workers())
    # Paused workers keep the batch unfinished, however long the broker takes to stop.
    stack.compose("pause", "solver")
    stack.compose("restart", "--no-deps", "rabbitmq")
    expect(batch.waiting and not batch.waiting.done(), "the batch ended before the restart")
    stack.compose("unpause", "solver")
    batch.expect_nothing_lost()


def upgrade(stack: Stack) -> None:
    """nothing is lost in an upgrade from the released worker"""
    current = dict(stack.overrides["solver"]["build"])
    stack.use_built({"solver": Path(run("tests/release/build-worker", timeout=None))})
    # A short drain, so that the old workers must hand their slow jobs back.
    stack.overrides["solver"]["environment"] = {"FLOODQ_GRACE_PERIOD": "1s"}
    stack.save()
    stack.compose("up", "-d", "--build", "--no-deps", "solver")
    released = stack.containers("solver")
    stack.overrides["solver"] |= {"build": current, "environment": {}}
    stack.save()
    stack.compose("build", "solver")

    batch = Batch(stack, "upgrade", slow=2, seconds=20)
    batch.send_and_wait()
    batch.wait_for_slow_job(stack.workers())
    stack.compose("up", "-d", "--no-deps", "solver")
    batch.expect_nothing_lost()
    images = {worker["Image"] for worker in stack.containers("solver")}
    expect(released[0]["Image"] not in images, "a released worker still runs")


def down_and_up(stack: Stack) -> None:
    """nothing is lost across down and up, after which a plain up keeps the broker open to other machines"""
    finished = Batch(stack, "finished", slow=0)
    finished.send()
    finished.expect_nothing_lost()
    stack.compose("stop", "solver")
    waiting = Batch(stack, "waiting", slow=0)
    waiting.send()
    stack.compose("down")
    expect(not stack.containers(), "down left containers")

    # Another loopback address stands for this machine's on a private network.
    address = f"127.0.{random.randint(1, 254)}.{random.randint(1, 254)}"
    stack.files.append("compose.remote.yaml")
    stack.settings["PRIVATE_ADDRESS"] = address
    stack.save()
    stack.compose("up", "-d")
    stack.wait_until_healthy()
    waiting.expect_nothing_lost()
    finished.expect_nothing_lost()

    broker = stack.compose("ps", "--quiet", "rabbitmq")
    stack.compose("up", "-d")
    expect(stack.compose("ps", "--quiet", "rabbitmq") == broker, "a plain up replaced the broker")
    with socket.create_connection((address, 5672), timeout=60) as connection:
        connection.sendall(b"AMQP\0\0\x09\x01")
        expect(b"capabilities" in connection.makefile("rb").read(100), f"no broker answers at {address}")

"""The stack loses no job, whatever happens to its containers in the middle of a batch."""

import random
import socket

from .batch import Batch
from .shell import Failure, expect, run, wait_for
from .stack import Stack


def killed_worker(stack: Stack) -> None:
    """nothing is lost when a worker is killed in the middle of a pack"""
    batch = Batch(stack, "killed", packed=True, seconds=4)
    batch.send_and_wait()
    victim = batch.wait_for_slow_job(stack.workers())
    run("docker", "kill", victim)
    batch.expect_nothing_lost()
    run("docker", "start", victim)


def loss_is_noticed(stack: Stack) -> None:
    """these checks fail when jobs are lost, though submit --wait makes up for them"""
    stack.compose("stop", "solver")
    batch = Batch(stack, "purged", packed=True, quick=4, slow=0)
    batch.send_and_wait()
    control = ("exec", "-T", "rabbitmq", "rabbitmqctl")
    listing = (*control, "list_queues", "--formatter=csv", "name", "messages")
    wait_for("the jobs to be queued", lambda: '"floodq.jobs.pack","1"' in stack.compose(*listing))
    stack.compose(*control, "purge_queue", "floodq.jobs.pack")
    stack.compose("up", "-d", "--no-deps", "solver")
    try:
        batch.expect_nothing_lost()
    except Failure as failure:
        expect("jobs were lost" in str(failure), f"the check failed for another reason: {failure}")
    else:
        raise Failure("a purge went unnoticed")


def lost_workers(stack: Stack) -> None:
    """nothing is lost, singly or in packs, when workers are killed, paused and cut off from the network"""
    stack.compose("up", "-d", "--no-deps", "--scale", "solver=4", "solver")
    for packed in (False, True):
        stack.wait_until_healthy("solver")
        lose_three_workers(stack, Batch(stack, f"lost-workers-{packed}", packed=packed, slow=3, seconds=8))
    stack.compose("up", "-d", "--no-deps", "solver")


def lose_three_workers(stack: Stack, batch: Batch) -> None:
    network, unharmed, victims = f"{stack.name}_default", stack.workers(), []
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


def both_kinds(stack: Stack, name: str, seconds: float) -> list[Batch]:
    """A batch of single jobs and one of packs, once each has a slow job on one of the two workers."""
    batches = [Batch(stack, f"{name}-{packed}", packed=packed, seconds=seconds) for packed in (False, True)]
    stack.wait_until_healthy("solver")
    for batch in batches:
        batch.send_and_wait()
        batch.wait_for_slow_job(stack.workers())
    return batches


def broker_restart(stack: Stack) -> None:
    """nothing is lost, singly or in packs, when the broker restarts"""
    batches = both_kinds(stack, "restart", seconds=25)
    # Paused workers keep the batches unfinished, however long the broker takes to stop.
    stack.compose("pause", "solver")
    stack.compose("restart", "--no-deps", "rabbitmq")
    expect(all(batch.waiting and not batch.waiting.done() for batch in batches), "a batch ended before the restart")
    stack.compose("unpause", "solver")
    for batch in batches:
        batch.expect_nothing_lost()


def replaced_workers(stack: Stack) -> None:
    """nothing is lost, singly or in packs, when the workers are replaced as in an upgrade"""
    # A short drain, so that the old workers must hand their slow jobs back.
    stack.overrides["solver"]["environment"] = {"FLOODQ_GRACE_PERIOD": "1s"}
    stack.save()
    stack.compose("up", "-d", "--no-deps", "solver")
    batches = both_kinds(stack, "replaced", seconds=20)
    old = set(stack.workers())
    stack.overrides["solver"]["environment"] = {}
    stack.save()
    stack.compose("up", "-d", "--no-deps", "solver")
    expect(not old & set(stack.workers()), "an old worker still runs")
    for batch in batches:
        batch.expect_nothing_lost()


def down_and_up(stack: Stack) -> None:
    """nothing is lost across down and up, after which a plain up keeps the broker open to other machines"""
    finished = Batch(stack, "finished", slow=0)
    finished.send()
    finished.expect_nothing_lost()
    stack.compose("stop", "solver")
    waiting = [Batch(stack, f"waiting-{packed}", packed=packed, slow=0) for packed in (False, True)]
    for batch in waiting:
        batch.send()
    stack.compose("down")
    expect(not stack.containers(), "down left containers")

    # Another loopback address stands for this machine's on a private network.
    address = f"127.0.{random.randint(1, 254)}.{random.randint(1, 254)}"
    stack.files.append("compose.remote.yaml")
    stack.settings["PRIVATE_ADDRESS"] = address
    stack.save()
    stack.compose("up", "-d")
    stack.wait_until_healthy()
    for batch in (*waiting, finished):
        batch.expect_nothing_lost()

    broker = stack.compose("ps", "--quiet", "rabbitmq")
    stack.compose("up", "-d")
    expect(stack.compose("ps", "--quiet", "rabbitmq") == broker, "a plain up replaced the broker")
    with socket.create_connection((address, 5672), timeout=60) as connection:
        connection.sendall(b"AMQP\0\0\x09\x01")
        expect(b"capabilities" in connection.makefile("rb").read(100), f"no broker answers at {address}")

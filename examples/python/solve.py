#!/usr/bin/env python3
"""Sends one board to floodq's workers and prints its solution.

pip install 'pika>=1.5'
FLOODQ_AMQP_URL=amqp://USER:PASSWORD@HOST ./solve.py aab cab ccb
"""

import json
import os
import sys
import time
import uuid
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from typing import Any

import pika


def solve(url: str, rows: list[str], patience_seconds: float = 120) -> dict[str, Any]:
    """Gives the outcome of the board with these rows."""
    job = {"id": str(uuid.uuid4()), "board": {"rows": rows}}
    is_accepted: Future[bool] = Future()
    replies: SimpleQueue[dict[str, Any]] = SimpleQueue()
    with pika.Connection(pika.URLParameters(url)) as connection:
        channel = connection.channel()
        reply_queue = f"replies.{job['id']}"
        channel.queue_declare(reply_queue, exclusive=True)
        channel.basic_consume(reply_queue, lambda _c, _m, _p, body: replies.put(json.loads(body)), auto_ack=True)
        channel.confirm_delivery(lambda frame: is_accepted.set_result(isinstance(frame.method, pika.spec.Basic.Ack)))

        # Raises if no floodq program has declared the exchange yet.
        channel.exchange_declare("floodq.jobs", passive=True)
        properties = pika.BasicProperties(reply_to=reply_queue, delivery_mode=2, timestamp=int(time.time()))
        channel.basic_publish("floodq.jobs", "interactive", json.dumps(job), properties)
        if not is_accepted.result(patience_seconds):
            raise RuntimeError("the broker refused the job")
        try:
            return replies.get(timeout=patience_seconds)
        except Empty:
            raise TimeoutError("no outcome came: is a worker running?") from None


if __name__ == "__main__":
    outcome = solve(os.environ.get("FLOODQ_AMQP_URL", "amqp://127.0.0.1:5672"), sys.argv[1:])
    if "moves" not in outcome:
        sys.exit(f"{outcome['status']}: {outcome.get('error', 'no solution')}")
    print(f"{outcome['status']}, {outcome['length']} moves:", *(move["color"] for move in outcome["moves"]))

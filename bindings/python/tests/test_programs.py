"""The installed package beside the programs. FLOODQ names the command, and FLOODQ_AMQP_URL a broker with a worker."""

import doctest
import os
import socket
import subprocess
from pathlib import Path

import floodq
import numpy
import pytest

# The client waits now and then on a busy machine, and says so.
pytestmark = pytest.mark.filterwarnings("ignore::floodq.QueueWarning")


@pytest.fixture
def client() -> floodq.Client:
    return floodq.Client(os.environ["FLOODQ_AMQP_URL"])


@pytest.mark.usefixtures("client")
def test_the_manuals_examples() -> None:
    manual = Path(__file__).parents[3] / "docs/guide/python.md"
    failed, tried = doctest.testfile(str(manual), module_relative=False, optionflags=doctest.ELLIPSIS)
    assert failed == 0 and tried > 20


def test_a_proof_of_the_command_holds_for_its_board_alone(tmp_path: Path) -> None:
    rows, proof = ["01221", "11232", "30310", "32103"], tmp_path / "board.proof"
    subprocess.run([os.environ["FLOODQ"], "solve", "-", "--proof", proof], input="\n".join(rows), text=True, check=True)
    assert floodq.verify(proof, rows).lower_bound == floodq.solve(rows).length
    with pytest.raises(ValueError):
        floodq.verify(proof, rows[:3])
    with pytest.raises(ValueError):
        floodq.verify(proof.read_bytes().replace(b'"lower_bound":7', b'"lower_bound":8'))


def test_a_batch_streams_in_order_and_resumes(client: floodq.Client) -> None:
    boards = [*numpy.random.default_rng(2).integers(0, 4, (40, 6, 6)).tolist(), ["a", "bc"]]
    expected = [(outcome.index, outcome.status, outcome.length) for outcome in floodq.solve_many(boards)]
    outcomes = client.solve_many(iter(boards))
    first = list(outcomes)
    assert [(outcome.index, outcome.status, outcome.length) for outcome in first] == expected
    # A second search would have taken another time.
    assert [outcome.stats for outcome in client.solve_many(boards, batch=outcomes.batch)] == [o.stats for o in first]


def test_a_retry_improves_on_what_was_bounded(client: floodq.Client) -> None:
    boards = numpy.random.default_rng(3).integers(0, 6, (3, 12, 12))
    batch = client.submit(boards, algorithm="greedy")
    assert [outcome.status for outcome in client.results(batch)] == ["bounded"] * 3
    retried = client.retry(batch, algorithm="optimal")
    assert [outcome.length for outcome in retried] == [outcome.length for outcome in floodq.solve_many(boards)]
    assert [outcome.index for outcome in client.results(batch, status="optimal")] == [0, 1, 2]
    with pytest.raises(ValueError, match="no-such-batch"):
        client.retry("no-such-batch")


def test_a_cancelled_batch_ends_early(client: floodq.Client) -> None:
    batch = client.submit(numpy.random.default_rng(4).integers(0, 9, (8, 70, 70)), time_limit=600)
    client.cancel(batch)
    assert [outcome.status for outcome in client.results(batch)].count("cancelled") > 0


def test_a_missing_broker_is_a_connection_error() -> None:
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        client = floodq.Client(f"amqp://me:secret@127.0.0.1:{unused.getsockname()[1]}", broker_timeout=1)
        with pytest.raises(ConnectionError) as caught:
            list(client.solve_many([["ab", "ba"]]))
    assert "secret" not in str(caught.value)

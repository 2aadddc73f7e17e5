"""What a call of the installed package costs beyond its search: python benchmarks/python_calls.py [BOARDS]."""

import copy
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

import floodq
import numpy


def overhead(boards: Sequence[Any]) -> float:
    """The median of each call's time less that of its search, in seconds."""
    extras = []
    for board in boards:
        start = time.perf_counter()
        outcome = floodq.solve(board, time_limit=5)
        elapsed = time.perf_counter() - start
        assert outcome.stats is not None
        extras.append(elapsed - outcome.stats.seconds)
    return float(numpy.median(extras))


def each(count: int, call: Callable[[], object]) -> float:
    start = time.perf_counter()
    for _ in range(count):
        call()
    return (time.perf_counter() - start) / count


count = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
print("µs beyond the search   rows   text  lists  array  Board")
for side in (6, 10, 14):
    arrays = list(numpy.random.default_rng(1).integers(0, 6, (count, side, side)))
    lists = [array.tolist() for array in arrays]
    rows = [["".join(map(str, row)) for row in board] for board in lists]
    kinds = (rows, ["\n".join(board) for board in rows], lists, arrays, floodq.read_many(rows))
    print(f"{side}x{side}".ljust(20), *(f"{overhead(boards) * 1e6:6.1f}" for boards in kinds))

game = floodq.Game(rows[0])
move = game.legal_moves()[0]
print(f"14x14 game: {each(10 * count, lambda: copy.copy(game)) * 1e6:.2f} µs a copy,", end=" ")
print(f"{each(10 * count, lambda: game.copy().play(move)) * 1e6:.2f} µs a copy and a move")

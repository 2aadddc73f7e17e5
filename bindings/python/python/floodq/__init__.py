"""Proves the shortest solutions of flood puzzles, such as Flood-It and Kami.

>>> import floodq
>>> floodq.solve(["aab", "cab", "ccb"])
<floodq.Outcome: optimal, 2 moves>
"""

from ._helpers import BoardWarning, QueueWarning, Record
from ._native import (
    Board,
    Client,
    Game,
    Move,
    Outcome,
    Outcomes,
    __version__,
    check,
    compare,
    generate,
    hint,
    hint_many,
    picture,
    proof,
    rate,
    read,
    read_many,
    review,
    solve,
    solve_many,
    verify,
)

__all__ = [
    "Board",
    "BoardWarning",
    "Client",
    "Game",
    "Move",
    "Outcome",
    "Outcomes",
    "QueueWarning",
    "Record",
    "__version__",
    "check",
    "compare",
    "generate",
    "hint",
    "hint_many",
    "picture",
    "proof",
    "rate",
    "read",
    "read_many",
    "review",
    "solve",
    "solve_many",
    "verify",
]

#!/usr/bin/env python3
"""Checks floodq's proofs by docs/guide/proofs.md alone. Usage: check.py PROOF...

A set of regions is an integer, with bit i for region i. Unlike `floodq verify`, this has no limits.
"""

import json
import sys
from collections.abc import Iterable, Iterator
from typing import Any

Cell = tuple[int, int]


def require(holds: object, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def members(regions: int) -> Iterator[int]:
    while regions:
        yield (regions & -regions).bit_length() - 1
        regions &= regions - 1


def union(sets: Iterable[int]) -> int:
    result = 0
    for regions in sets:
        result |= regions
    return result


def contacts(board: dict[str, Any], r: int, c: int) -> list[Cell]:
    """Cells that touch (r, c). Each pair is listed from at least one of its ends."""
    return {
        "squares": [(r + 1, c), (r, c + 1)],
        "triangles": [(r + 1, c)] + [(r, c + 1)] * ((r + c) % 2),
        "hexagons": [(r, c + 1), (r + 1, c - 1 + r % 2), (r + 1, c + r % 2)],
        "hexagon-columns": [(r + 1, c), (r - 1 + c % 2, c + 1), (r + c % 2, c + 1)],
        "diagonals": [(r, c + 1), (r + 1, c - 1), (r + 1, c), (r + 1, c + 1)],
        "torus": [((r + 1) % len(board["rows"]), c), (r, (c + 1) % len(board["rows"][0]))],
        "graph": [(0, b) for a, b in board.get("edges", []) if a == c],
    }[board["lattice"]]


class Regions:
    def __init__(self, board: dict[str, Any]) -> None:
        cells = {(r, c): color for r, row in enumerate(board["rows"]) for c, color in enumerate(row) if color != "."}
        pairs = [(cell, other) for cell in cells for other in contacts(board, *cell) if other in cells]
        joined = {cell: frozenset([cell]) for cell in cells}
        for a, b in pairs:
            if cells[a] == cells[b] and b not in joined[a]:
                both = joined[a] | joined[b]
                joined.update(dict.fromkeys(both, both))
        regions = sorted(set(joined.values()), key=min)
        self.at = {cell: number for number, region in enumerate(regions) for cell in region}
        self.colors = [cells[min(region)] for region in regions]
        self.of = {color: union(1 << i for i, own in enumerate(self.colors) if own == color) for color in self.colors}
        self.near = [1 << i for i in range(len(regions))]
        for a, b in pairs:
            self.near[self.at[a]] |= 1 << self.at[b]
            self.near[self.at[b]] |= 1 << self.at[a]
        self.whole, self.target = (1 << len(regions)) - 1, board.get("target")
        self.finishers = [(own, self.around(own)) for color, own in self.of.items() if color != self.target]

    def around(self, regions: int) -> int:
        return union(self.near[i] for i in members(regions))

    def close(self, reach: int) -> int:
        while (larger := reach | union(near for own, near in self.finishers if not own & ~reach)) != reach:
            reach = larger
        return reach

    def bound(self, reach: int) -> float:
        steps, done = 0, 0
        while reach not in (self.whole, done):
            steps, done, reach = steps + 1, reach, self.close(reach | self.around(reach & ~done))
        return steps if reach == self.whole else float("inf")


def check(lines: Iterator[str]) -> str:
    head = json.loads(next(lines, ""))
    board, moves, lower_bound = head["board"], head["moves"], head["lower_bound"]
    require((head["format"], head["version"], board["rules"]) == ("floodq-proof", 1, "fixed"), "unknown kind of proof")
    game = Regions(board)
    starts = range(len(game.colors)) if board["start"] == "best" else [game.at[board["start"][0], board["start"][1]]]

    start = game.at[moves[0]["row"], moves[0]["col"]] if moves else starts[0]
    flood, color = 1 << start, game.colors[start]
    for move in moves:
        require(flood >> game.at[move["row"], move["col"]] & 1, "a move is outside the flood")
        color = move["color"]
        require(color in game.of or color == game.target, "a move has an unknown color")
        flood |= game.around(flood) & game.of.get(color, 0)
    require(start in starts and flood == game.whole and game.target in (None, color), "the moves do not win")

    order = [1 << game.at[r, c] for r, c in head["regions"]]
    listed: dict[int, list[int]] = {}
    for count, prefix, digits in (line.split() for line in lines if line.strip()):
        bits = ((int(digits, 16) + 1) << int(prefix)) - 1
        require(int(count) > 0 and 0 <= bits < 1 << len(order), "a set is malformed")
        listed.setdefault(int(count), []).append(union(order[i] for i in members(bits)))

    def is_covered(reach: int, need: int) -> bool:
        sets = (regions for more in sorted(listed) if more >= need for regions in listed[more])
        return game.bound(reach) >= need or any(reach | regions == regions for regions in sets)

    for start in starts:
        unpaid = {color for i, color in enumerate(game.colors) if i != start} | ({game.target} - {None})
        is_won = game.whole == 1 and game.target in (None, game.colors[0])
        need = lower_bound - (0 if is_won else len(unpaid))
        require(is_covered(game.close(game.near[start]), need), "a start is not covered")
    for need, sets in listed.items():
        for reach in map(game.close, sets):
            require(reach != game.whole, "a set needs no paid move")
            for child in (reach | game.around(reach & own) for own in game.of.values()):
                require(child == reach or is_covered(game.close(child), need - 1), "a move is not covered")
    return f"the optimum is {lower_bound}" + ("" if lower_bound == len(moves) else f" to {len(moves)}")


def report(path: str) -> bool:
    try:
        with open(path, encoding="utf-8") as file:
            print(f"{path}: holds: {check(file)}")
    except (OSError, ValueError, LookupError, TypeError) as fault:
        print(f"{path}: refused: {fault!r}")
        return False
    return True


if __name__ == "__main__":
    results = [report(path) for path in sys.argv[1:]]
    sys.exit(__doc__ if not results else 0 if all(results) else 1)

"""Boards and pictures whose shapes make simple methods slow or large."""

import json
import random
import struct
import subprocess
import zlib
from collections.abc import Callable
from pathlib import Path

SYMBOLS = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ+@"
Board = dict[str, object]


def grid(rows: int, cols: int, cell: Callable[[int, int], str]) -> Board:
    return {"rows": ["".join(cell(row, col) for col in range(cols)) for row in range(rows)]}


def noise(rows: int, cols: int, colors: int) -> Board:
    draw = random.Random(1)
    return grid(rows, cols, lambda _row, _col: SYMBOLS[draw.randrange(colors)])


def corridor(side: int, wall: str) -> Board:
    """One path that winds through the board, between walls with a door at each end in turn."""

    def cell(row: int, col: int) -> str:
        if row % 2 == 0:
            return "abc"[col % 3]
        return "d" if col == (side - 1 if row % 4 == 1 else 0) else wall[col % len(wall)]

    return grid(side, side, cell)


def spiral(side: int) -> Board:
    cells = {(0, 0): "a"}
    row, col, down, across = 0, 0, 0, 1
    for run in [side - 1, *(length for length in range(side - 1, 0, -2) for _ in range(2))]:
        for _ in range(run):
            row, col = row + down, col + across
            cells[row, col] = "abc"[len(cells) % 3]
        down, across = across, -down
    return grid(side, side, lambda row, col: cells.get((row, col), "."))


def star(nodes: int) -> Board:
    edges = [[0, leaf] for leaf in range(1, nodes)]
    return {"rows": ["a" + "".join(SYMBOLS[1 + leaf % 63] for leaf in range(1, nodes))], "edges": edges}


def boards(side: int) -> dict[str, Board]:
    """Each has about `side` squared cells. One that names its rules can be played under no others."""
    draw = random.Random(2)
    return {
        "corridor": corridor(side, "."),
        "walled corridor": corridor(side, "xy"),
        "spiral": spiral(side),
        "comb": grid(side, side, lambda row, col: "." if row > 0 and col % 2 else "abc"[(row + col) % 3]),
        "checkerboard": grid(side, side, lambda row, col: "ab"[(row + col) % 2]),
        "single row": noise(1, side * side, 6),
        "many pieces": {
            **grid(side, side, lambda row, col: "." if row % 2 or col % 3 == 2 else SYMBOLS[draw.randrange(64)]),
            "rules": "free",
        },
        "2 colors": noise(side, side, 2),
        "6 colors": noise(side, side, 6),
        "64 colors": noise(side, side, 64),
        # With more nodes, its edges would pass the limit on a job's bytes.
        "star": star(side * side // 2),
    }


def png(width: int, height: int, row: Callable[[], bytes]) -> bytes:
    """A gray picture."""

    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row() for _ in range(height)), 1))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


def write_boards(folder: Path, side: int) -> None:
    for name, board in boards(side).items():
        (folder / f"{name}.json").write_text(json.dumps(board))


def write_pictures(folder: Path, pixels: int) -> None:
    """Needs ImageMagick, for the JPEG."""
    draw, long, side = random.Random(3), pixels // 12, int(pixels**0.5)
    (folder / "tall.png").write_bytes(png(12, long, lambda: bytes(12)))
    (folder / "wide.png").write_bytes(png(long, 12, lambda: bytes(long)))
    (folder / "stripes.png").write_bytes(png(side, side, lambda: bytes(255 * (x // 3 % 2) for x in range(side))))
    (folder / "noise.png").write_bytes(png(side, side, lambda: draw.randbytes(side)))
    subprocess.run(["mogrify", "-format", "jpg", "-quality", "60", folder / "noise.png"], check=True)

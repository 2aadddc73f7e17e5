"""What is easier in Python than in Rust. It imports no library whose objects it takes."""

import importlib
import io
import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

# An array of shades with a longer side than this is a picture. A smaller one has a pixel for each cell.
MAX_SIDE_IN_CELLS = 64


class BoardWarning(UserWarning):
    """A board may not have been read as it was meant."""


class QueueWarning(UserWarning):
    """A client is waiting, such as for a worker or for the broker."""


class Record(dict[str, Any]):
    """A dictionary whose keys are attributes too."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


def load_record(text: str) -> Any:
    return json.loads(text, object_hook=Record)


def dump(value: object) -> str:
    return json.dumps(value, default=_plain, ensure_ascii=False)


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "name") and hasattr(value, "value"):  # A member of an enum.
        return value.name
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"a {type(value).__name__} cannot be a cell or an option's value")


def is_text_or_file(boards: object) -> bool:
    return isinstance(boards, str | bytes | bytearray | memoryview | os.PathLike) or hasattr(boards, "read")


def simplify(board: Any) -> tuple[str, Any]:
    """Says what `board` is, and gives it in a form that the native part takes."""
    if isinstance(board, os.PathLike):
        return "path", os.fsdecode(board)
    if isinstance(board, bytearray | memoryview):
        return "simple", bytes(board)
    if isinstance(board, Mapping):
        return "simple", dump(dict(board)) + "\n"
    if hasattr(board, "read"):
        content = board.read()
        return "simple", content.encode() if isinstance(content, str) else content
    if hasattr(board, "is_directed") and hasattr(board, "edges"):
        return "graph", _graph_parts(board)
    if type(board).__module__ == "floodq" and getattr(board, "board", None) is not None:  # A game or an outcome.
        return "simple", board.board
    if hasattr(board, "getpixel"):  # A picture of Pillow's.
        file = io.BytesIO()
        # A phone stores a photo as its sensor saw it, with the turn and the color space beside it.
        upright = importlib.import_module("PIL.ImageOps").exif_transpose(board)
        upright.save(file, "PNG", compress_level=1, icc_profile=board.info.get("icc_profile"))
        return "simple", file.getvalue()
    if hasattr(board, "to_numpy"):
        return "simple", board.to_numpy()
    if hasattr(board, "tolist") and getattr(board, "ndim", 0) in (1, 3):
        return _array(board)
    raise TypeError(
        f"a {type(board).__name__} is not a board: give text, a path, a picture, a list of rows, an array or a graph"
    )


def _array(array: Any) -> tuple[str, Any]:
    if array.ndim == 1:
        return "simple", array.tolist()
    height, width, channels = array.shape
    if channels not in (3, 4) or str(array.dtype) != "uint8":
        raise ValueError("an array of three dimensions must be RGB or RGBA in uint8: for many boards, use solve_many")
    if max(height, width) > MAX_SIDE_IN_CELLS:
        return "pixels", (width, height, array[:, :, :3].tobytes())
    return "simple", [["#" + bytes(pixel[:3]).hex() for pixel in row] for row in array.tolist()]


def _graph_parts(graph: Any) -> tuple[list[Any], list[str], list[str], list[tuple[int, int]], dict[str, Any]]:
    """The nodes, their names, their colors, the edges by column, and the graph's settings."""
    if graph.is_directed():
        raise ValueError(
            "the graph is directed, and a flood runs both ways: give graph.to_undirected() if that is meant"
        )
    nodes = list(graph.nodes)
    colors = []
    for node, attributes in graph.nodes(data=True):
        if "color" not in attributes:
            raise ValueError(f'the node {node!r} has no "color"')
        colors.append("." if attributes["color"] is None else str(attributes["color"]))
    # A name must be short and unlike the others, and a node's text need not be.
    names = [str(node) for node in nodes]
    if len(set(names)) < len(names) or not all(0 < len(name.encode()) <= 100 for name in names):
        names = [str(column) for column in range(len(nodes))]
    columns = {node: column for column, node in enumerate(nodes)}
    edges = [(columns[edge[0]], columns[edge[1]]) for edge in graph.edges]
    settings = {key: value for key, value in graph.graph.items() if key in ("rules", "start", "target", "quota")}
    return nodes, names, colors, edges, settings

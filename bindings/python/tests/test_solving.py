"""The installed package, without a broker."""

import copy
import gzip
import io
import itertools
import pickle
import random
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import floodq
import networkx
import numpy
import pandas
import pytest
from PIL import Image

ROWS = ["01221", "11232", "30310", "32103"]
CELLS = [[int(cell) for cell in row] for row in ROWS]
SHADES = numpy.array([[220, 50, 50], [50, 170, 80], [40, 90, 210], [250, 215, 70]], "uint8")
REPOSITORY = Path(__file__).parents[3]
# No solver proves this board within a test's time.
HARD = "numpy.random.default_rng(1).integers(0, 9, (70, 70))"


def shortest(game: floodq.Game) -> int:
    """The optimum by breadth-first search over games."""
    layer = [game]
    for length in itertools.count():
        if any(game.is_won for game in layer):
            return length
        after = {}
        for game in layer:
            for move in game.legal_moves():
                child = game.copy()
                child.play(move)
                after[child.to_bytes()] = child
        layer = list(after.values())
    raise AssertionError


def test_every_kind_of_board_is_the_same_board(tmp_path: Path) -> None:
    path, text, array = tmp_path / "board", "\n".join(ROWS), numpy.array(CELLS)
    path.write_text(text)
    names = [[["red", "green", "blue", "yellow"][cell] for cell in row] for row in CELLS]
    pixels = SHADES[array].repeat(40, 0).repeat(40, 1)
    boards: list[Any] = [text, ROWS, tuple(ROWS), CELLS, names, [" ".join(row) for row in ROWS], {"grid": CELLS}]
    boards += [array, array * 10.0, list(array), numpy.array(ROWS), pandas.DataFrame(names), SHADES[array], pixels]
    boards += [path, str(path), gzip.compress(text.encode()), floodq.read(ROWS), floodq.Game(ROWS)]
    for board in boards:
        numbers = numpy.array(floodq.Game(board).to_list())
        assert (numpy.unique(numbers, return_inverse=True)[1].reshape(array.shape) == array).all(), board
    with path.open() as file:
        assert floodq.solve(file).length == shortest(floodq.Game(ROWS))


def test_a_picture_is_read_from_its_bytes() -> None:
    picture = next((REPOSITORY / "examples/pictures").glob("*.png"))
    assert floodq.read(picture.read_bytes()) == floodq.read(picture)
    assert min(floodq.read(picture).shape) > 4


@pytest.mark.parametrize("options", [{}, {"rules": "free"}, {"target": 1}, {"start": "best"}, {"lattice": "torus"}])
def test_solutions_win_and_are_as_short_as_brute_force_finds(options: dict[str, Any]) -> None:
    rng = random.Random(3)
    for _ in range(5):
        board = [[0, 1, 2], *([rng.randrange(3) for _ in range(3)] for _ in range(2))]
        outcome = floodq.solve(board, **options)
        assert (outcome.status, outcome.length) == ("optimal", shortest(floodq.Game(board, **options)))
        assert floodq.Game(board, outcome.moves, **options).is_won


def test_a_graph_keeps_its_own_nodes() -> None:
    graph = networkx.grid_2d_graph(4, 5)
    networkx.set_node_attributes(graph, {(row, col): CELLS[row][col] for row, col in graph}, "color")
    outcome = floodq.solve(graph, start=(2, 3))
    assert outcome.length == floodq.solve(ROWS, start=(2, 3)).length
    assert {move.node for move in outcome.moves or []} == {(2, 3)}
    assert next(floodq.solve_many([graph], start=(2, 3))).moves == outcome.moves
    assert floodq.Game(graph, [(move.node, move.label) for move in outcome.moves or []], start=(2, 3)).is_won
    with pytest.raises(ValueError, match="the node 0 has no"):
        floodq.solve(networkx.path_graph(2))


@pytest.mark.parametrize(
    ("board", "options", "message"),
    [
        (["ab", "abc"], {}, "has 3 cells, the others have 2"),
        ([[1, 2], [1]], {}, "2nd row has 1 cell"),
        ([], {}, "the list is not a board"),
        ("", {}, "there is no board"),
        (numpy.array([[1, numpy.nan], [1, 2]]), {}, "a missing value"),
        (numpy.zeros((2, 3, 3)), {}, "use solve_many"),
        ("ab\nba\n\nab\nba", {}, "more than one board"),
        (ROWS, {"rules": "kami"}, "rules: .* use fixed, free or two-player"),
        (ROWS, {"start": (9, 9)}, "outside the board"),
        (ROWS, {"start": "middle"}, "start: .*middle"),
        (ROWS, {"time_limit": -1}, "time_limit: give 0 or more"),
        (ROWS, {"threads": 0}, "threads: give a whole number"),
        (ROWS, {"algorithm": "ida", "rules": "free"}, "fixed rules"),
    ],
)
def test_bad_input_is_a_value_error(board: Any, options: dict[str, Any], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        floodq.solve(board, **options)


def test_other_mistakes_raise_what_python_would() -> None:
    misspelled: dict[str, Any] = {"timelimit": 1}
    with pytest.raises(TypeError, match="timelimit.*time_limit"):
        floodq.solve(ROWS, **misspelled)
    with pytest.raises(TypeError, match="timelimit"):
        floodq.generate(**misspelled)
    with pytest.raises(TypeError, match="is not a board"):
        floodq.solve(7)  # type: ignore[arg-type]
    with pytest.raises(FileNotFoundError, match="missing.txt"):
        floodq.solve("missing.txt")


def test_a_board_in_doubt_is_read_but_solved_only_on_request() -> None:
    with pytest.warns(floodq.BoardWarning, match="is not on the board"):
        board = floodq.read("ab\nba", target="B")
    for tool in (floodq.solve, floodq.hint, floodq.rate, floodq.Game):
        with pytest.raises(ValueError, match="accept_doubts=True"):
            tool(board)
    with pytest.warns(floodq.BoardWarning):
        outcome = floodq.solve(board, accept_doubts=True)
        hint = floodq.hint(floodq.Game(outcome))
    assert outcome.doubts == hint.doubts == board.doubts and "if read right" in repr(outcome)


def test_a_graphs_own_settings_count_and_a_directed_one_is_refused() -> None:
    path = networkx.path_graph("abcde")
    networkx.set_node_attributes(path, {"a": "red", "b": "teal", "c": "blue", "d": "teal", "e": "red"}, "color")
    path.graph.update(start="c", target="blue")
    assert [
        floodq.solve(path).length,
        floodq.solve(path, start="a").length,
        floodq.solve(path, target="red").length,
    ] == [3, 5, 2]
    with pytest.raises(ValueError, match="directed"):
        floodq.solve(path.to_directed())


def test_a_pillow_picture_is_turned_as_its_exif_says() -> None:
    upright, file, exif = (
        Image.open(REPOSITORY / "examples/pictures/flood.png").convert("RGB"),
        io.BytesIO(),
        Image.Exif(),
    )
    exif[0x0112] = 6
    upright.rotate(90, expand=True).save(file, "PNG", exif=exif)
    assert floodq.read(Image.open(file)).rows == floodq.read(upright).rows


@pytest.mark.parametrize("board", [[[2, 0], [1, 1]], [[7, 30], [5, 5]], [["teal", "red"], ["1", "1"]]])
def test_play_takes_the_numbers_that_to_list_gives(board: Any) -> None:
    game = floodq.Game(board, accept_doubts=True)
    number = game.to_list()[1][0]
    assert isinstance(board[0][0], str) or game.to_list() == board
    game.play(number)
    assert game.to_list() == [[number, game.to_list()[0][1]], [number, number]]


def test_a_game_for_two_ends_at_the_score_that_was_proven() -> None:
    board = "rules: two-player\nabcd\ncdab\nbadc"
    outcome, game = floodq.solve(board), floodq.Game(board)
    assert outcome.moves and floodq.Game(board, [move.color for move in outcome.moves]).score == outcome.score
    for move in outcome.moves:
        assert move in game.legal_moves() and len(game.legal_moves()) == 2
        game.play(move.color)
    assert game.score == outcome.score


def test_many_hints_a_comparison_and_a_picture() -> None:
    hints = floodq.hint_many([ROWS, ["a", "bc"], floodq.Game(ROWS, [1])], threads=2)
    assert [hints[0].moves, hints[1].status, hints[2].length] == [
        floodq.hint(ROWS).moves,
        "invalid",
        floodq.hint(ROWS, [1]).length,
    ]
    rows = floodq.compare([ROWS, CELLS], algorithms=["greedy", "optimal"])
    assert [(row.algorithm, row.boards) for row in rows] == [("greedy", 2), ("optimal", 2)]
    assert rows[1].mean_length == floodq.solve(ROWS).length
    assert Image.open(io.BytesIO(floodq.picture(ROWS, image="png", board_only=True))).format == "PNG"


def test_verify_keeps_its_time_limit() -> None:
    proof = floodq.proof(numpy.random.default_rng(5).integers(0, 6, (16, 16)))
    assert floodq.verify(proof).sets > 0
    with pytest.raises(TimeoutError):
        floodq.verify(proof, time_limit=0)


def test_many_boards_come_lazily_and_in_order() -> None:
    drawn = itertools.count()
    outcomes = floodq.solve_many(([["a", "b", "c", "d"][: 2 + next(drawn) % 3]] for _ in itertools.count()), threads=2)
    first = list(itertools.islice(outcomes, 30))
    assert [(outcome.index, outcome.length) for outcome in first] == [(n, 1 + n % 3) for n in range(30)]
    assert next(drawn) < 200
    outcomes.close()
    assert list(outcomes) == []


def test_an_error_of_the_iterable_comes_after_the_outcomes_before_it() -> None:
    def boards() -> Iterator[Any]:
        yield from ("ab\nba\n\nabc\nabc", ["a", "bc"], networkx.path_graph(2))
        raise KeyError("mine")

    statuses = []
    with pytest.raises(KeyError, match="mine"):
        for outcome in floodq.solve_many(boards()):
            statuses.append(outcome.status)
    assert statuses == ["optimal", "optimal", "invalid", "invalid"]


def test_a_search_lets_other_threads_run() -> None:
    outcomes = []
    thread = threading.Thread(target=lambda: outcomes.append(floodq.solve(eval(HARD), time_limit=timedelta(seconds=1))))
    thread.start()
    naps = 0
    while thread.is_alive():
        time.sleep(0.001)
        naps += 1
    assert naps > 20 and outcomes[0].status == "bounded"


@pytest.mark.parametrize(
    "call",
    ["solve(b, **o)", "solve(b, threads=2, **o)", "solve_many([b], **o).__next__()", "hint(b, **o)", "rate(b, **o)"],
)
def test_ctrl_c_stops_a_search(call: str) -> None:
    script = f"""
import floodq, numpy, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
b, o = {HARD}, dict(time_limit=600)
threading.Timer(0.3, print, ["searching"], dict(flush=True)).start()
floodq.{call}"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        try:
            assert child.stdout and child.stdout.readline() == b"searching\n"
            child.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in child.communicate(timeout=30)[1]
        finally:
            child.kill()


def test_a_game_refuses_illegal_moves_and_its_copies_are_apart() -> None:
    game = floodq.Game(ROWS)
    for parts, message in [((9,), "not one of the board's colors"), ((3, 3, 1), "not in the start's region")]:
        with pytest.raises(ValueError, match=message):
            game.play(*parts)
    other = copy.deepcopy(game)
    other.play(floodq.hint(game).moves[0])
    assert (game.to_list(), game.moves, len(other.moves)) == (CELLS, [], 1)
    assert other.regions < game.regions
    assert (floodq.solve(other).length or 0) + 1 == floodq.solve(game).length


def test_objects_survive_pickling_and_draw_themselves() -> None:
    board, game, outcome = floodq.read("name: <b>\n" + "\n".join(ROWS)), floodq.Game(ROWS, [1]), floodq.solve(ROWS)
    back = pickle.loads(pickle.dumps((board, game, outcome)))
    assert (back[0], back[1].to_list(), back[2].to_dict()) == (board, game.to_list(), outcome.to_dict())
    for picture in (board._repr_svg_(), game._repr_svg_(), outcome._repr_svg_(), floodq.solve(board)._repr_svg_()):
        assert ElementTree.fromstring(picture or "").tag.endswith("svg")


def test_levels_are_seeded_and_meet_their_recipe() -> None:
    levels = floodq.generate(size=(6, 7), colors=3, optimum=range(4, 6), count=3, seed=2)
    assert levels == floodq.generate(size="6x7", colors=3, optimum="4..5", count=3, seed=2)
    for level in levels:
        assert level.shape == (6, 7) and floodq.solve(level).length in (4, 5)
        assert level.level and floodq.Game(level, level.level.moves).is_won
    with pytest.raises(ValueError, match="style: "):
        floodq.generate(style="fancy")  # type: ignore[arg-type]

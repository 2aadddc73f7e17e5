"""The cases that every interface must answer alike."""

import json
from pathlib import Path

import floodq
import pytest

CASES = json.loads((Path(__file__).parents[3] / "tests/operations.json").read_text())


def holds(value, part):
    if isinstance(part, dict):
        return isinstance(value, dict) and all(holds(value.get(key), wanted) for key, wanted in part.items())
    if isinstance(part, list):
        return isinstance(value, list) and len(value) == len(part) and all(map(holds, value, part))
    return value == part


def answer(operation, request):
    options = dict(request)
    if operation == "generate":
        return {"levels": [{"board": board.to_dict()} for board in floodq.generate(**options)]}
    if operation == "verify":
        return floodq.verify(options["proof"].encode())
    board = options.pop("board")
    found = floodq.solve(request) if isinstance(board, dict) else getattr(floodq, operation)(board, **options)
    return found.to_dict() if isinstance(found, floodq.Outcome) else found


@pytest.mark.filterwarnings("ignore::floodq.BoardWarning")
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    if "refused" in case:
        with pytest.raises((ValueError, TypeError)) as caught:
            answer(case["operation"], case["request"])
        assert case["refused"]["error"] in str(caught.value)
        return
    found = answer(case["operation"], case["request"])
    if isinstance(found, bytes):
        assert found.decode().startswith(case["expect"]["starts_with"])
    else:
        assert holds(found, case["expect"]), found

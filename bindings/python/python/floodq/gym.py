"""Flood puzzles as Gymnasium environments, with an action mask and the optimal moves as labels.

Importing this module registers "floodq/Flood-v0", for `gymnasium.make` and `gymnasium.make_vec`.
"""

import string
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Literal

import gymnasium
import numpy
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ._native import Game, hint, hint_many

SYMBOLS = string.digits + string.ascii_letters + "ßð"

Cells = NDArray[numpy.int8]
Mask = NDArray[numpy.int8]
Info = dict[str, Any]


class FloodEnv(gymnasium.Env[Cells, numpy.int64]):
    """One game on a random board. The observation is each cell's color, and every move costs a reward of 1.

    Under fixed rules an action is a color. Under free rules it is `(row * columns + column) * colors + color`.
    An action that `info["action_mask"]` leaves out changes nothing, and still costs its move. With `labels`,
    `info["optimal_actions"]` marks the actions that keep the optimum, and `info["moves_left"]` is that optimum.
    `info["proven"]` is false where `time_limit` ended the search before both were certain.
    """

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi"], "render_fps": 4}  # type: ignore[misc]

    def __init__(
        self,
        size: int | tuple[int, int] = 14,
        colors: int = 6,
        rules: Literal["fixed", "free"] = "fixed",
        labels: bool = True,
        max_moves: int | None = None,
        time_limit: float = 60,
        render_mode: str | None = None,
    ) -> None:
        if rules not in ("fixed", "free") or not 2 <= colors <= 64:
            raise ValueError('rules must be "fixed" or "free", and colors from 2 to 64')
        self.shape = (size, size) if isinstance(size, int) else (size[0], size[1])
        self.colors = colors
        self.rules = rules
        self.labels = labels
        self.max_moves = max_moves or self.shape[0] * self.shape[1]
        self.time_limit = time_limit
        self.render_mode = render_mode
        self.actions = colors * (self.shape[0] * self.shape[1] if rules == "free" else 1)
        self.observation_space = gymnasium.spaces.Box(0, colors - 1, self.shape, numpy.int8)
        self.action_space = gymnasium.spaces.Discrete(self.actions)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Cells, Info]:
        """Deals a random board, or takes `options["board"]`: an array of colors of the same shape."""
        super().reset(seed=seed)
        board = (options or {}).get("board")
        if board is None:
            board = self.np_random.integers(0, self.colors, self.shape)
        cells = numpy.asarray(board)
        if cells.shape != self.shape or cells.min() < 0 or cells.max() >= self.colors:
            raise ValueError(f"the board must have the shape {self.shape}, and colors from 0 to {self.colors - 1}")
        # As a board object it is taken as it stands, where a rare color in a typed table may be a slip.
        rows = ["".join(SYMBOLS[color] for color in row) for row in cells.tolist()]
        palette = {SYMBOLS[color]: {"name": str(color)} for color in numpy.unique(cells).tolist()}
        self.game = Game({"board": {"rows": rows, "rules": self.rules, "palette": palette}})
        self.moves = 0
        return self._observe()

    def step(self, action: numpy.int64 | int) -> tuple[Cells, float, bool, bool, Info]:
        if not 0 <= action < self.actions:
            raise ValueError(f"the action {action} is not from 0 to {self.actions - 1}")
        if self._mask[action]:
            cell, color = divmod(int(action), self.colors)
            self.game.play(*divmod(cell, self.shape[1]), color)
        self.moves += 1
        cells, info = self._observe()
        return cells, -1.0, self.game.is_won, self.moves >= self.max_moves and not self.game.is_won, info

    def render(self) -> str | None:
        return str(self.game.board) if self.render_mode == "ansi" else None

    def _observe(self) -> tuple[Cells, Info]:
        cells = numpy.frombuffer(self.game.to_bytes(), numpy.int8).reshape(self.shape).copy()
        self._mask = self._actions_of(self.game.legal_moves())
        info: Info = {"action_mask": self._mask.copy()}
        if self.labels:
            info |= self.label(hint(self.game, time_limit=self.time_limit))
        return cells, info

    def label(self, found: Mapping[str, Any]) -> Info:
        """The labels in a hint for this game."""
        return {
            "optimal_actions": self._actions_of(found["moves"]),
            "moves_left": found["length"],
            "proven": found["length"] == found["lower_bound"] and found["undecided"] == 0,
        }

    def _actions_of(self, moves: Iterable[Any]) -> Mask:
        """Marks each move. Under free rules that is at the first cell of its region."""
        mask = numpy.zeros(self.actions, numpy.int8)
        for move in moves:
            cell = move["row"] * self.shape[1] + move["col"]
            mask[cell * self.colors + self.game.number(move["color"])] = 1
        return mask


class FloodVectorEnv(VectorEnv[Cells, NDArray[numpy.int64], NDArray[Any]]):
    """Many games of `FloodEnv` at once, whose labels are found on every core. An ended game restarts a step later."""

    metadata: ClassVar[dict[str, Any]] = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # type: ignore[misc]

    def __init__(self, num_envs: int = 1, labels: bool = True, threads: int | None = None, **settings: Any) -> None:
        self.envs = [FloodEnv(labels=False, **settings) for _ in range(num_envs)]
        self.num_envs = num_envs
        self.labels = labels
        self.threads = threads
        self.single_observation_space = self.envs[0].observation_space
        self.single_action_space = self.envs[0].action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._ended = numpy.zeros(num_envs, bool)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Cells, Info]:
        """Game `i` gets the seed `seed + i`."""
        super().reset(seed=seed)
        seeds = [None if seed is None else seed + place for place in range(self.num_envs)]
        cells, infos = zip(
            *(env.reset(seed=own, options=options) for env, own in zip(self.envs, seeds, strict=True)), strict=True
        )
        self._ended[:] = False
        return numpy.stack(cells), self._stack(infos)

    def step(self, actions: NDArray[numpy.int64]) -> tuple[Cells, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        def step(env: FloodEnv, action: int, ended: bool) -> tuple[Cells, float, bool, bool, Info]:
            if not ended:
                return env.step(action)
            cells, info = env.reset()
            return cells, 0.0, False, False, info

        results = [step(*parts) for parts in zip(self.envs, actions, self._ended, strict=True)]
        cells, rewards, won, cut_short, infos = zip(*results, strict=True)
        self._ended = numpy.logical_or(won, cut_short)
        return numpy.stack(cells), numpy.array(rewards), numpy.array(won), numpy.array(cut_short), self._stack(infos)

    def _stack(self, infos: Iterable[Info]) -> Info:
        """One array for each key, and beside it Gymnasium's mask of the games that have it."""
        rows = list(infos)
        if self.labels:
            hints = hint_many([env.game for env in self.envs], threads=self.threads, time_limit=self.envs[0].time_limit)
            rows = [row | env.label(found) for row, env, found in zip(rows, self.envs, hints, strict=True)]
        stacked = {key: numpy.array([row[key] for row in rows]) for key in rows[0]}
        return stacked | {f"_{key}": numpy.ones(self.num_envs, bool) for key in stacked}


gymnasium.register("floodq/Flood-v0", entry_point=FloodEnv, vector_entry_point=FloodVectorEnv)  # type: ignore[arg-type]

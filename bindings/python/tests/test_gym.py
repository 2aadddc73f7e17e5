"""The Gymnasium environments."""

import floodq.gym
import gymnasium
import numpy
import pytest
from gymnasium.utils.env_checker import check_env


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rules", ["fixed", "free"])
def test_gymnasiums_checker_passes(rules):
    check_env(gymnasium.make("floodq/Flood-v0", size=(4, 5), colors=4, rules=rules, render_mode="ansi").unwrapped)


@pytest.mark.parametrize(("rules", "colors"), [("fixed", 5), ("fixed", 64), ("free", 3)])
def test_following_the_labels_wins_in_the_optimum(rules, colors):
    env = floodq.gym.FloodEnv(size=4, colors=colors, rules=rules)
    for seed in range(5):
        cells, info = env.reset(seed=seed)
        optimum, total, won = floodq.solve(env.game).length, 0, False
        while not won:
            assert info["proven"] and info["moves_left"] == optimum + total
            assert (info["optimal_actions"] <= info["action_mask"]).all()
            action = env.action_space.sample(info["optimal_actions"])
            cells, reward, won, _, info = env.step(action)
            total += reward
        assert total == -optimum and (cells == action % colors).all()


def test_a_masked_action_only_costs_its_move():
    env = floodq.gym.FloodEnv(size=2, colors=4, max_moves=1)
    cells, info = env.reset(options={"board": [[2, 0], [1, 1]]})
    assert list(info["action_mask"]) == [1, 1, 0, 0]
    after, reward, won, cut_short, _ = env.step(3)
    assert (after == cells).all() and (reward, won, cut_short) == (-1, False, True)


def test_the_vector_environment_is_many_plain_ones():
    modes = ["vector_entry_point", "sync"]
    envs = [gymnasium.make_vec("floodq/Flood-v0", 3, vectorization_mode=mode, size=4, colors=3) for mode in modes]
    ours, plain = (env.reset(seed=5) for env in envs)
    wins = 0
    for _ in range(20):
        numpy.testing.assert_equal(ours, plain)
        actions = ours[-1]["optimal_actions"].argmax(axis=1)
        ours, plain = (env.step(actions) for env in envs)
        wins += ours[2].sum()
    assert wins > 3


def test_what_a_game_has_learned_changes_no_hint():
    game, random = floodq.Game(numpy.random.default_rng(3).integers(0, 6, (12, 12))), numpy.random.default_rng(4)
    while not game.is_won:
        branch = game.copy()
        branch.play(game.legal_moves()[0])
        fresh = [floodq.hint(one.board).moves for one in (game, branch)]
        assert floodq.hint(game).moves == fresh[0]
        assert [hint.moves for hint in floodq.hint_many([game, branch])] == fresh
        game.play(game.legal_moves()[random.integers(5)])

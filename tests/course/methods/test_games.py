from itertools import islice

import numpy as np
import pytest
from support.devices import assert_portable, dense_and_sparse

import course
from course import bounds

A = np.random.default_rng(0).normal(size=(4, 6))
GAME = course.MatrixGame(A)
ROCK_PAPER_SCISSORS = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])
METHODS = {
    "best response": course.best_response_dynamics,
    "fictitious": course.fictitious_play,
    "hedge": lambda A, x, y: course.hedge(A, x, y, step_x=0.3, step_y=0.2),
    "matching": course.regret_matching,
}


def history(method, steps):
    return map(np.array, zip(*islice(method, steps + 1), strict=True))


def test_best_responses_chase_each_other_for_ever():
    xs, ys = history(course.best_response_dynamics(ROCK_PAPER_SCISSORS, [1, 0, 0], [0, 1, 0]), 6)
    assert xs.argmax(axis=1).tolist() == [0, 2, 2, 1, 1, 0, 0]
    assert ys.argmax(axis=1).tolist() == [1, 1, 0, 0, 2, 2, 1]


def test_fictitious_play_counts_best_responses_and_breaks_ties_by_order():
    xs, ys = history(course.fictitious_play([[1, -1], [-1, 1]], [1, 0], [1, 0]), 4)
    rounds = np.arange(1, 6)[:, None]
    np.testing.assert_allclose(xs * rounds, [[1, 0], [2, 0], [3, 0], [3, 1], [3, 2]])
    np.testing.assert_allclose(ys * rounds, [[1, 0], [1, 1], [1, 2], [1, 3], [1, 4]])


def test_hedge_weights_its_start_by_the_exponential_of_past_gains():
    start = np.array([0.1, 0.2, 0.3, 0.4])
    xs, ys = history(METHODS["hedge"](A, start, GAME.uniform.y), 10)
    x, y = start * np.exp(0.3 * A @ ys[:-1].sum(axis=0)), np.exp(-0.2 * xs[:-1].sum(axis=0) @ A)
    np.testing.assert_allclose(xs[-1], x / x.sum())
    np.testing.assert_allclose(ys[-1], y / y.sum())


def test_regret_matching_plays_the_positive_part_of_total_regret():
    xs, ys = history(course.regret_matching(ROCK_PAPER_SCISSORS, [0.7, 0.2, 0.1], [0.1, 0.6, 0.3]), 30)
    for mine, theirs in [(xs, ys), (ys, xs)]:
        gains = theirs @ ROCK_PAPER_SCISSORS.T
        regret = np.cumsum(gains - np.sum(mine * gains, axis=1, keepdims=True), axis=0)[:-1]
        positive = np.maximum(regret, 0)
        np.testing.assert_allclose(mine[1:], positive / positive.sum(axis=1, keepdims=True), atol=1e-12)


def test_every_bound_holds_on_a_run():
    sizes, steps = {"spread": GAME.spread, "m": 4, "n": 6}, GAME.hedge_steps(200)
    gaps = lambda method: course.run(course.averaged(method), 199, record={"gap": GAME.gap}).trace["gap"]
    hedged, fixed = gaps(course.hedge(A, *GAME.uniform, **steps)), bounds.hedge_fixed_steps(**sizes, **steps)
    assert fixed.check(hedged) > 0.1
    assert fixed(199) == pytest.approx(bounds.hedge(**sizes)(199))
    assert bounds.regret_matching(**sizes).check(gaps(course.regret_matching(A, *GAME.uniform))) > 0.03


@pytest.mark.parametrize(
    ("gains", "step"),
    [(np.tile(np.eye(50)[0], (200, 1)), 0.05), (np.tile(np.eye(2), (200, 1)), 1.0)],
    ids=["one action is always best", "two take turns"],
)
def test_both_terms_of_hedges_regret_are_needed(gains, step):
    m, rounds = gains.shape[1], iter(gains)

    class Scripted:
        shape, T = (m, 1), np.zeros((1, m))

        def __matmul__(self, y):
            return next(rounds)

    xs, _ = history(course.hedge(Scripted(), np.full(m, 1 / m), [1], step_x=step, step_y=1), len(gains) - 1)
    regret = gains.cumsum(axis=0).max(axis=1) - np.sum(xs * gains, axis=1).cumsum()
    assert bounds.hedge_regret(spread=1, m=m, step=step).check(regret) > 0.9


@pytest.mark.parametrize("name", ["fictitious", "hedge", "matching"])
def test_a_game_of_one_payoff_is_solved_from_the_start(name):
    game = course.MatrixGame(np.full((3, 1), 7))
    result = course.run(METHODS[name](game.A, *game.uniform), 5, record={"gap": game.gap})
    assert result.status == "budget"
    np.testing.assert_allclose(result.trace["gap"], 0, atol=1e-14)
    assert min(game.hedge_steps(5).values()) > 0


def test_hedge_survives_huge_payoffs_and_keeps_a_zero():
    xs, _ = history(METHODS["hedge"](1e8 * A, [0, 0.5, 0.25, 0.25], GAME.uniform.y), 20)
    np.testing.assert_allclose(xs.sum(axis=1), 1)
    assert not xs[:, 0].any()


@pytest.mark.parametrize("name", METHODS)
def test_bad_input_is_named(name):
    x, y = GAME.uniform
    for arguments, message in [
        ((A, x, x), "y has shape"),
        ((A, 2 * x, y), "x must"),
        ((A * np.nan, x, y), "A "),
    ]:
        with pytest.raises(ValueError, match=message):
            next(METHODS[name](*arguments))


@pytest.mark.parametrize("name", METHODS)
@dense_and_sparse
def test_on_a_device(device, name, form):
    assert_portable(lambda put: METHODS[name](put(form(A)), *map(put, GAME.uniform)))

"""Isotonic regression against SciPy, and what the threshold chapter says of it."""

import numpy as np
import pytest
from scipy.optimize import isotonic_regression

from course_code.lessons.isotonic import fit_isotonic


def verdicts(seed, decimals=12):
    rng = np.random.default_rng(seed)
    scores = rng.random(rng.integers(1, 80)).round(decimals)
    return scores, rng.random(len(scores)) < scores ** rng.uniform(0, 3)


@pytest.mark.parametrize("decimals", [1, 12])
def test_the_fit_equals_scipys_with_ties_or_without(decimals):
    for seed in range(100):
        scores, correct = verdicts(seed, decimals)
        distinct = sorted(set(scores))
        groups = [correct[scores == score] for score in distinct]
        expected = isotonic_regression([g.mean() for g in groups], weights=list(map(len, groups)))
        stairs = fit_isotonic(scores, correct)
        assert stairs.probability(distinct) == pytest.approx(expected.x)
        assert (np.diff(stairs.heights) > 0).all()


def test_a_new_score_takes_the_step_below_it():
    stairs = fit_isotonic([-2, -2, 3, 7], [0, 1, 1, 1])
    assert stairs.probability([-9, -2, 2.9, 3, 99]).tolist() == [0.5, 0.5, 0.5, 1, 1]
    assert type(stairs.probability(3)) is float
    assert stairs.probability([]).shape == (0,)


@pytest.mark.parametrize("price", [0.2, 1, 5])
def test_the_break_even_probability_gives_the_cheapest_cut(price):
    for seed in range(50):
        scores, correct = verdicts(seed, decimals=2)
        cuts = [scores >= cut for cut in [*scores, np.inf]]
        cuts.append(fit_isotonic(scores, correct).probability(scores) > 1 / (1 + price))
        costs = [(kept & ~correct).sum() + price * (~kept & correct).sum() for kept in cuts]
        assert costs[-1] == pytest.approx(min(costs))


@pytest.mark.parametrize(
    ("scores", "correct", "message"),
    [
        ([], [], "one or more"),
        ([0.1, 0.2], [True], r"shapes \(2,\) and \(1,\)"),
        ([[0.1]], [[True]], "shapes"),
        ([0.1, np.nan], [0, 1], "scores, row 1"),
        ([0.1, 0.2], [1, -1], "correct, row 1"),
        ([0.1], ["duplicate"], "correct, row 0"),
    ],
)
def test_bad_input_is_refused(scores, correct, message):
    with pytest.raises(ValueError, match=message):
        fit_isotonic(scores, correct)

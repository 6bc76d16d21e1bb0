import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose

from prpy.linalg.quadratic_programme import Constraints, solve_qp


def by_trying_every_active_set(h, f, c):
    n = len(f)
    a, b = np.vstack([c.a, -np.eye(n), np.eye(n)]), np.concatenate([c.b, -c.lower, c.upper])
    best = np.inf
    for count in range(n):
        for active in map(list, itertools.combinations(range(len(b)), count)):
            rows, limits = np.vstack([a[active], c.a_eq]), np.concatenate([b[active], c.b_eq])
            system = np.block([[h, rows.T], [rows, np.zeros((len(rows),) * 2)]])
            x = np.linalg.lstsq(system, np.concatenate([-f, limits]))[0][:n]
            if (a @ x <= b + 1e-10).all() and np.allclose(c.a_eq @ x, c.b_eq, atol=1e-10, rtol=0):
                best = min(best, x @ (h @ x / 2 + f))
    return best


@pytest.mark.parametrize("seed", range(16))
def test_agrees_with_enumeration(seed):
    rng = np.random.default_rng(seed)
    root, f, inside = rng.normal(size=(seed % 4, 3)), rng.normal(size=3), rng.normal(size=3)
    h, a, a_eq = root.T @ root, rng.normal(size=(2, 3)), rng.normal(size=(1, 3))
    lower, upper = inside - rng.integers(0, 3, 3), inside + rng.integers(0, 3, 3)  # some are equal
    c = Constraints(a, a @ inside + rng.random(2), a_eq, a_eq @ inside, lower, upper)
    x = solve_qp(h, f, c).x
    assert (a @ x <= c.b + 1e-10).all()
    assert_allclose(a_eq @ x, c.b_eq, atol=1e-10)
    assert_allclose(x @ (h @ x / 2 + f), by_trying_every_active_set(h, f, c), atol=1e-8)

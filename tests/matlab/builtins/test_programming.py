import numpy as np
import pytest
from numpy.testing import assert_allclose

from prpy import matlab as ml
from prpy.matlab.runtime.errors import UnsupportedError


def test_linprog_and_its_multipliers():
    options = ml.optimset("display", "off")
    args = [-1, -2, 1], [[1, 1, 0], [1, 3, 0]], [4, 6], [], [], [0, 0, 2], [], [], options
    x, value, flag, _, multipliers = ml.linprog(*args, nargout=5)
    assert_allclose(x, [[3], [1], [2]])
    assert (value, flag) == pytest.approx((-3, 1))
    assert_allclose(multipliers.ineqlin, [[0.5], [0.5]])
    assert_allclose(multipliers.lower, [[0], [0], [1]])


def test_quadprog_and_its_multipliers():
    args = np.eye(3), [-3, -3, 1], [1, 0, 0], 1, [], [], [0, 0, 0], [9, 2, 9]
    x, _, _, _, multipliers = ml.quadprog(*args, nargout=5)
    assert x[1:, 0].tolist() == [2, 0]  # exactly, as scripts look for the support vectors
    assert_allclose(
        [multipliers.ineqlin, multipliers.upper[1, 0], multipliers.lower[2, 0]], [2, 1, 1]
    )


@pytest.mark.parametrize("name", ["linprog", "quadprog"])
@pytest.mark.parametrize(("limits", "flag"), [([-1, -1], -2), ([1, 1], -3)])
def test_no_optimum(name, limits, flag):
    args = [np.diag([1.0, 0])] * (name == "quadprog") + [[0, 1], [[1, 0], [-1, 0]], limits]
    x, _, found = getattr(ml, name)(*args, nargout=3)
    assert (x.size, found) == (0, flag)


def test_a_programme_that_is_not_convex_is_refused():
    with pytest.raises(UnsupportedError, match="not convex"):
        ml.quadprog(np.diag([1.0, -1]), [0, 0], [], [], [], [], [0, 0], [1, 1])


def test_options_by_any_spelling():
    options = ml.optimset(ml.optimoptions("fminunc", "MaxIterations", 7), "tolx", 0.5)
    assert (options.MaxIter, options.TolX, ml.optimget(options, "TolFun", 3)) == (7, 0.5, 3)


def test_fminunc_with_a_gradient_and_further_arguments():
    def bowl(x, centre, *, nargout=1):
        return ((x - centre) ** 2).sum(), 2 * (x - centre)

    assert_allclose(ml.fminunc(bowl, [0, 0], ml.optimset("GradObj", "on"), [1, 2]), [[1, 2]])

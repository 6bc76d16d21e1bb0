import numpy as np
import pytest

from prpy import *
from tests.oneclass.boundary_cases import cloud, squares

X, Z = cloud(10), cloud(4, seed=1)


@pytest.mark.parametrize(
    ("type", "expected"),
    [
        ("homogeneous", (Z @ X.T) ** 3),
        ("negdistance", -(squares(Z, X) ** 1.5)),
        ("cityblock", np.abs(Z[:, None] - X).sum(axis=2)),
    ],
)
def test_the_types_that_only_the_kernels_of_dd_tools_have(type, expected):
    assert +(Z * dd_proxm(X, type, 3)) == pytest.approx(expected)


def test_gower_is_the_mean_similarity_over_all_kinds_of_feature():
    a = setfeatdom(prdataset([[0, 1, 5, 2], [4, 2, 5, 3]]), [None, ["x", "y"], None, [[0, 10]]])
    expected = [[(0.75 + 1 + 1 + 1) / 4, (0.25 + 0 + 1 + 0.9) / 4]]
    assert +(np.array([[1, 1, 5, 2]]) * dd_proxm(a, "g")) == pytest.approx(np.array(expected))


def test_unlabelled_objects_are_prototypes_too():
    assert dd_proxm(prdataset(X, ["a"] * 5 + [None] * 5)).shape == (3, 10)


@pytest.mark.parametrize(("prototypes", "count"), [(1, 1), (4, 4), (0.25, 3), (10, 10)])
def test_prototypes_are_drawn_without_replacement(prototypes, count):
    d = +(X * dd_proxm(X, "d", 1, prototypes, rng=0))
    assert d.shape == (10, count) and (d == 0).any(axis=1).sum() == count


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("x",), "type must be one of"),
        (("r", [1, 2]), "p must be one number"),
        (("r", 0), "p must be a finite number above 0"),
        (("d", 1, 11), "11 prototypes cannot be drawn from 10 objects"),
    ],
)
def test_bad_parameters_are_refused(arguments, message):
    with pytest.raises(PrpyError, match=f"^dd_proxm: {message}"):
        dd_proxm(X, *arguments)


def test_sqeucldistm_is_exact_far_from_the_origin():
    assert sqeucldistm(Z + 1e6, X + 1e6) == pytest.approx(squares(Z, X))
    with pytest.raises(PrpyError, match=r"^sqeucldistm: the two sets have 3 and 2 features"):
        sqeucldistm(Z, X[:, :2])

import numpy as np
import pytest
from numpy.testing import assert_allclose

from prpy import *

A = wine()


@pytest.mark.parametrize(
    "u", [pcam, klms, scalem("domain"), scalem("variance") * pcam, scalem * klm * scalem], ids=repr
)
def test_the_transpose_undoes_a_mapping_that_loses_nothing(u, tmp_path):
    w = A * u
    save(tmp_path / "back.prpy", w.T)
    for back in (w.T, load(tmp_path / "back.prpy")):
        assert_allclose(+(A * w * back), +A, atol=1e-7)
        assert (A * w * back).featlab.tolist() == A.featlab.tolist()


def test_after_centring_it_is_the_least_squares_reconstruction():
    w, centred = A * (scalem * pcam(3)), +A - A.mean(axis=0)
    u, s, vt = np.linalg.svd(centred, full_matrices=False)
    assert_allclose(+(A * w * w.T), u[:, :3] * s[:3] @ vt[:3] + A.mean(axis=0), atol=1e-8)


def test_images_come_back_as_images():
    digits = mnist8()[:50]
    w = pcam(digits, 5)
    assert (digits * w * w.T).featsize == (digits * w[:, :2] * w[:, :2].T).featsize == (8, 8)


def test_an_axis_without_weights_comes_back_as_zero():
    w = affine([[1, 0], [0, 0]], [1, 1])
    assert (+([2, 3] * w * w.T)).tolist() == [[2, 0]]


@pytest.mark.parametrize("w", [pcam, ldc(A), pcam(A) * sigm, scalem(A, "2-sigma")], ids=repr)
def test_other_mappings_have_none(w):
    assert not hasattr(w, "T")
    with pytest.raises(PrpyError, match="Only trained affine mappings"):
        _ = w.T


def test_a_chain_matches_its_features_by_name():
    first, second = scalem(A, "variance"), pcam(A[:, ::-1])
    w = first * second
    assert_allclose(+(A * w * w.T), +A, atol=1e-7)
    assert_allclose(+A @ w.data.rot + w.data.offset, +(A * w), atol=1e-7)
    assert_allclose(+(A * affine(first, second)), +(A * w), atol=1e-7)


def test_outputs_can_be_selected_by_their_new_names():
    w = A * (scalem * pcam(2))
    assert_allclose(setlabels(w, ["p", "q"])[:, "q"].T.rot, w[:, 1].T.rot)

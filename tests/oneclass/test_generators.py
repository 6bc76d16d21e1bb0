import numpy as np
import pytest

from prpy import *


def test_the_outliers_fill_the_smallest_ball_evenly(a):
    z, r, centre = gendatout(a := oc_set(a), 4000, 2, full_output=True)
    radii = np.linalg.norm(+target_class(a) - centre, axis=1)
    assert radii.max() == pytest.approx(r / 2) == np.sort(radii)[-2]
    volumes = np.sort(np.linalg.norm(+z - centre, axis=1) / r) ** 4
    assert np.abs(volumes - np.linspace(0, 1, 4000)).max() < 0.03
    assert np.abs((+z).mean(axis=0) - centre).max() < 0.03 * r


def test_it_trains_an_ordinary_classifier_on_targets_alone(a):
    targets, a = target_class(a, 1), oc_set(a)
    w = targets * (gendatout(200, 1.5, True, rng=1) * qdc)
    assert np.array_equal(+(a * w), +(a * qdc(gendatout(targets, 200, 1.5, True, rng=1))))
    assert dd_auc(a * w) > 0.8


def test_one_target_has_no_ball():
    with pytest.raises(PrpyError, match=r"^gendatout: the targets do not differ"):
        gendatout(np.ones((1, 3)))

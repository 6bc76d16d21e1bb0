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
    w = target_class(a, 1) * (gendatout(200, 1.5, True) * qdc)
    assert dd_error(oc_set(a) * w).max() < 0.4


def test_one_target_has_no_ball():
    with pytest.raises(PrpyError, match=r"^gendatout: the targets do not differ"):
        gendatout(np.ones((1, 3)))

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from prpy import *
from tests.images.helpers import GREY, noise, write


def nearest_counts(values, centres):
    nearest = np.abs(values.reshape(-1, 1) - centres).argmin(axis=1)
    return [np.sum(nearest == index) for index in range(len(centres))]


@given(st.integers(2, 20))
def test_values_count_for_the_nearest_centre_band_after_band(count):
    stack, centres = 1.4 * noise(3, 5, count, 2) - 0.2, np.sort(noise(count))
    for w, at in [
        (im_hist(count), np.linspace(0, 1, count)),
        (im_hist(centres), centres),
        (histm(centres), centres),
    ]:
        expected = [[nearest_counts(image[..., j], at) for j in (0, 1)] for image in stack]
        assert_array_equal(+(im2obj(stack) * w), np.reshape(expected, (3, -1)))
        assert_array_equal(stack * w, np.reshape(expected, (3, -1)))


@given(st.integers(1, 20), st.sampled_from([1e-30, 1, 1e9]), st.sampled_from([0, -7, 1e3]))
def test_trained_bins_divide_the_range_in_any_unit(count, unit, origin):
    x = (noise(4, count + 3) + origin) * unit
    inner = [np.histogram(row, count, (x.min(), x.max()))[0] for row in x]
    w = histm(x, count)
    assert_array_equal(+(x * w), np.pad(inner, ((0, 0), (1, 1))))
    beyond = np.array([[x.min() - unit, x.max() + unit, x.max() + unit]])
    assert (+(beyond * w)).tolist() == [[1, *[0] * count, 2]]


def test_constant_data_bytes_and_plain_datasets():
    assert (+(np.ones((1, 4)) * histm(np.ones((2, 2)), 3))).tolist() == [[0, 0, 4, 0, 0]]
    assert_array_equal(im_hist(GREY), np.bincount(GREY.ravel(), minlength=256))
    b = iris()[:2] * im_hist([1, 4])
    assert ((+b).tolist(), b.labels.tolist()) == ([[2, 2]] * 2, iris().labels[:2].tolist())


def test_images_of_several_sizes_give_features_for_a_classifier(tmp_path):
    for n in range(6):
        write(tmp_path / "ab"[n % 2] / f"{n}.png", np.full((2 + n, 3), 200 * (n % 2) + n, np.uint8))
    a = prdatafile(tmp_path)
    assert isdatafile(a * histm(a, 2))
    assert (+prdataset(a * histm(a, 2)))[[0, 3]].tolist() == [[0, 6, 0, 0], [0, 0, 9, 0]]
    assert a * (a * (histm(4) * knnc(1))) * testc == 0


def test_in_a_pipeline_and_with_wrong_input():
    x, y = np.vstack([noise(5, 30), noise(5, 30) ** 6]), [0] * 5 + [1] * 5
    assert make_pipeline(to_sklearn(histm(4)), SVC()).fit(x, y).score(x, y) == 1
    assert (isuntrained(histm(4)), isfixed(histm([1, 2]))) == (True, True)
    with pytest.raises(PrpyError, match=r"^histm: .*1 band, but the objects have 2"):
        im2obj(noise(2, 4, 4, 2)) * histm(x)
    with pytest.raises(PrpyError, match="rising"):
        im_hist([2, 1])

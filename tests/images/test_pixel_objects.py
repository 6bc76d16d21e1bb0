import numpy as np
import pytest
from numpy.testing import assert_array_equal

from prpy import *
from tests.images.helpers import GRAY, noise


def test_objects_and_features_change_places():
    for stack in (GRAY, noise(3, 4, 5, 2)):
        a = im2obj(stack)
        b = obj2feat(a)
        assert b.objsize == stack.shape[1:]
        assert_array_equal(+b, (+a).T)
        assert_array_equal(data2im(feat2obj(b)), stack)
    bands = noise(1, 4, 5, 2)
    assert_array_equal(data2im(obj2feat(bands)), np.moveaxis(bands[0], 2, 0))


def test_the_label_image_is_the_one_that_was_set():
    labels = 1 + (noise(14, 17) > 0.5)
    assert_array_equal(setlabels(im2feat(GRAY), 10 * labels) * labelim, labels)


@pytest.mark.parametrize(
    ("routine", "data"),
    [(obj2feat, iris()), (obj2feat, im2feat(GRAY)), (feat2obj, im2obj(GRAY)), (labelim, iris())],
)
def test_other_datasets_are_refused(routine, data):
    with pytest.raises(PrpyError, match=f"^{routine.__name__}: the objects are"):
        routine(data)

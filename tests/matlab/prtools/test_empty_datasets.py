import numpy as np

from prpy import matlab as ml


def test_a_dataset_without_objects_takes_no_class_numbers(a):
    assert ml.setnlab(a[:0], np.ones((0, 1))).shape == (0, 4)

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prpy import *

NAMES = st.sampled_from(["fig", "pear", "plum", None])


@given(st.lists(st.tuples(NAMES, NAMES), min_size=1))
def test_labels_are_compared_one_by_one(pairs):
    first, second = map(list, zip(*pairs, strict=True))
    equal = [one == other for one, other in pairs]
    n, c = nlabcmp(first, second, full_output=True)
    assert (n, c.tolist()) == (equal.count(False), equal)
    jne, jeq = labcmp(first, second, full_output=True)
    assert (jne.tolist(), jeq.tolist()) == (np.flatnonzero(~c).tolist(), np.flatnonzero(c).tolist())


def test_prtools_answers():
    assert nlabcmp([1, np.nan, 3], [1, np.nan, 2]) == 1
    assert (nlabcmp([], [1, 2]), nlabcmp([], [])) == (2, 0)
    assert labcmp(np.array([[1, 2], [3, 4]]), np.array([[1, 2], [3, 5]])).tolist() == [1]
    assert labcmp([[1, 2], [3, 4]], [[1, 2], [3, 5]]).tolist() == [1]
    assert matchlablist(["b", "c", "a"], ["a", "b", "b"]).tolist() == [2, 0, 1]
    assert matchlablist([1, 2], ["a", "b"]).tolist() == matchlablist([1, 2], []).tolist() == [0, 0]
    assert nlabcmp(["fig ", "pear"], ["fig", "pear"]) == 0


def test_series_go_by_index_and_misfits_are_refused():
    labels = pd.Series(["fig", "pear", "plum"], list("xyz"))
    assert nlabcmp(labels, labels[::-1]) == 0
    with pytest.raises(PrpyError, match="2 and 3 labels"):
        labcmp([1, 2], [1, 2, 3])
    with pytest.raises(PrpyError, match="strings on both sides"):
        nlabcmp([1, 2], ["1", "2"])


def test_features_by_name():
    a = prdataset(np.eye(3), featlab=[7, 0, 7])
    assert getfeat(a).tolist() == [7, 0, 7]
    assert [one.tolist() for one in findfeatlab(a, [0, 7, 1])] == [[1], [0, 2], []]
    assert findfeatlab(a, [7]).tolist() == [0, 2]
    assert findfeatlab(a, "fig").size == findfeatlab(np.eye(2), 1).size == 0

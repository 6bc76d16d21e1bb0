import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from prpy import *

ROWS = [["r", "s"], ["g", "s"], ["r", "l"]]


@pytest.mark.parametrize(
    "data", [ROWS, np.array(ROWS), [np.transpose(ROWS)], [[row] for row in ROWS]]
)
def test_every_form_gives_prtools_codes(data):
    a = cat2dset(data, ["x", "y", "x"])
    assert ((+a).tolist(), a.nlab.tolist()) == ([[2, 2], [1, 2], [2, 1]], [1, 2, 1])
    assert [domain.tolist() for domain in getfeatdom(a)] == [["g", "r"], ["l", "s"]]


def test_numbers_stay_and_gaps_are_missing():
    frame = pd.DataFrame({"legs": [4, np.nan, 2], "coat": ["fur", "down", None], "kind": [1, 2, 2]})
    a = cat2dset(frame, "kind")
    assert_array_equal(+a, [[4, 2], [np.nan, 1], [2, np.nan]])
    assert (a.featlab.tolist(), getfeatdom(a)[0].tolist()) == (["legs", "coat"], [2, 4])
    assert (ismisval(a), ismisval(a[:1])) == (True, False)
    with pytest.raises(PrpyError, match=r"^cat2dset: .*equal length"):
        cat2dset([["a", "b"], ["c"]])

"""Categories go by name, wherever two sets with their own codes meet."""

import numpy as np
import pytest

from prpy import *

COLOURS = ["red", "green", "blue"]


def coloured(colours):
    codes = [1, 2, 3][: len(colours)]
    return setfeatdom(prdataset(codes * 2, colours * 2), [colours])


@pytest.mark.parametrize(
    "u", [nmc, knnc(1), scalem("variance") * pcam(1) * nmc, misval("mean") * nmc]
)
def test_a_trained_mapping_matches_categories_by_name(u, tmp_path):
    w = coloured(COLOURS) * u
    save(tmp_path / "w.prpy", w)
    for copy in w, load(tmp_path / "w.prpy"):
        assert coloured(COLOURS[::-1]) * copy * testc == 0
        with pytest.raises(PrpyError, match="has 'pink'"):
            coloured(["pink"]) * copy


def test_vertcat_unites_categories():
    a = vertcat(coloured(COLOURS), coloured(["pink", "red"]))
    assert getfeatdom(a)[0].tolist() == [*COLOURS, "pink"]
    assert feat2lab(a, 0).labels.tolist() == a.labels.tolist()


def test_misval_keeps_the_domains_that_still_hold():
    a = setfeatdom([[1, 1], [1, 2], [2, 3], [np.nan, 3]], [COLOURS, COLOURS])
    assert cat2real(misval(a, "majority")).shape == (4, 6)
    assert [one is None for one in getfeatdom(misval(a, "mean"))] == [True, False]

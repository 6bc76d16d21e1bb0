import numpy as np
import pytest
from numpy.testing import assert_array_equal

from prpy import *


def test_each_object_has_a_panel_with_its_identifier_and_class():
    a = wine()[[0, 70, 71, 177, 5], :]
    hh, ho, hc = ploto(a, 2, full_output=True)
    assert_array_equal([line.get_ydata() for line in hh], +a)
    assert [text.get_text() for text in (*ho, *hc)] == "0 70 71 177 5 1 2 2 3 1".split()  # noqa: SIM905
    assert hh[4].axes.get_subplotspec().get_geometry()[:3] == (3, 2, 4)
    assert hh[0].get_color() == hh[4].get_color() != hh[1].get_color()


def test_a_datafile_may_have_objects_of_several_lengths(tmp_path):
    for length in (3, 5):
        np.save(tmp_path / f"{length}.npy", np.arange(length))
    assert [len(line.get_ydata()) for line in ploto(prdatafile(tmp_path, np.load))] == [3, 5]
    with pytest.raises(PrpyError, match=r"^ploto: 150 panels"):
        ploto(iris())

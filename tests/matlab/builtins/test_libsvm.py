import numpy as np
import pytest

from prpy import iris
from prpy import matlab as ml
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError


def test_cross_validation_tests_on_objects_that_were_left_out():
    x, y = +iris(), ml.getnlab(iris())
    assert 90 < ml.svmtrain(y, x, "-v 5 -q") < 100
    shuffled = np.random.default_rng(0).permutation(y)
    assert ml.svmtrain(shuffled, x, "-v 5 -g 100 -c 100") < 50


@pytest.mark.parametrize(
    ("options", "error"), [("-b 1", UnsupportedError), ("-x 1", MatlabError), ("-c", MatlabError)]
)
def test_options_are_never_ignored(options, error):
    with pytest.raises(error):
        ml.svmtrain(ml.getnlab(iris()), +iris(), options)


def test_the_statistics_toolbox_form_is_refused():
    with pytest.raises(UnsupportedError, match="LIBSVM"):
        ml.svmtrain(+iris(), ml.getnlab(iris()))

import runpy
from pathlib import Path

from matplotlib import pyplot


def test_the_dissimilarity_space_needs_fewer_prototypes():
    script = Path(__file__).parents[2] / "examples" / "dissimilarity_digits.py"
    nearest, linear = runpy.run_path(str(script))["by_prototypes"].error
    assert (linear < nearest).all()
    assert linear[-2] < nearest[-1]
    assert [ax.has_data() for ax in pyplot.gcf().axes] == [True] * 4

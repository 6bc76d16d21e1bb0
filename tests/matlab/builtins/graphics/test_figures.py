import subprocess
import sys

import matplotlib
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

from prpy import matlab as ml
from prpy.matlab.builtins.graphics.figures import draws, own_figures, show_open_figures
from prpy.matlab.runtime.errors import UnsupportedError


def test_a_new_figure_gets_the_lowest_free_number():
    assert [ml.figure(), ml.figure(3), ml.figure(), ml.gcf()] == [1, 3, 2, 2]
    ml.close()
    assert ml.gcf() == 3


def test_closed_and_cleared_figures_are_saved_too(tmp_path):
    with own_figures(tmp_path / "s.m", tmp_path):
        ml.plot([1, 2])
        ml.figure()
        ml.plot([1, 2])
        ml.clf(1)
        assert (ml.gcf(), ml.get(1, "Children").size) == (2, 0)
    names = sorted(path.name for path in tmp_path.iterdir())
    assert names == ["figure_1_closed_1.png", "figure_2.png"]


def test_plotting_renders_nothing_and_changes_no_setting(monkeypatch):
    ml.figure()
    settings = dict(matplotlib.rcParams)
    monkeypatch.setattr(Figure, "draw", lambda *_: pytest.fail("rendered"))
    ml.plot([1, 2])
    ml.legend("a")
    ml.colorbar()
    ml.drawnow()
    assert not show_open_figures()
    assert dict(matplotlib.rcParams) == settings
    assert len(pyplot.gcf().axes) == 1


def test_saveas_and_print(tmp_path):
    ml.saveas(ml.plot([1, 2]), str(tmp_path / "a"), "epsc")
    ml.print("-dpng", "-r20", str(tmp_path / "b"))
    assert (tmp_path / "a.eps").read_bytes().startswith(b"%!PS")
    assert (tmp_path / "b.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(UnsupportedError, match="printer"):
        ml.print("-dpng")


def test_which_functions_draw():
    assert [draws(one) for one in (ml.plot, ml.scatterd, ml.plotroc, ml.ldc)] == [1, 1, 1, 0]


def test_only_the_main_script_shows_and_without_figures_matplotlib_is_not_imported(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import sys\n"
        "from prpy import matlab as ml\n"
        "from prpy.matlab.builtins.graphics import figures\n"
        "ml.close('all'); ml.delfigs(); ml.show_figures()\n"
        "print('matplotlib' in sys.modules)\n"
        "figures.show_open_figures = lambda: print(True)\n"
        "exec('ml.show_figures()'); ml.show_figures()\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["False", "True"]

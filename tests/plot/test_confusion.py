import numpy as np
import pytest

from prpy import *
from tests.plot.texts import ODD, drawn_text


def test_plotconfmat_has_true_classes_in_rows(ax):
    image = plotconfmat([ODD[1]] * 4 + [ODD[0]], [ODD[1]] + [ODD[0]] * 4, ax=ax)
    assert image.get_array().tolist() == [[0.25, 0.75], [0, 1]]
    assert {text.get_position(): text.get_text() for text in ax.texts}[1, 0] == "3"
    assert [drawn_text(ax).count(f">{name}<") for name in ODD] == [2, 2]


def test_plotconfmat_has_a_key_unless_told_otherwise(ax):
    assert plotconfmat([1, 2], [1, 1], colorbar=False, ax=ax).colorbar is None
    assert plotconfmat([1, 2], [1, 1], ax=ax).colorbar.ax.get_ylabel() == "% of the true class"


@pytest.mark.parametrize(("count", "numbers"), [(24, 24), (50, 0)])
def test_plotconfmat_names_up_to_50_classes_without_overlap(count, numbers, ax):
    names = [f"class {index}" for index in range(count)]
    plotconfmat(names, names, ax=ax)
    ax.figure.set_dpi(300)
    ax.figure.draw_without_rendering()
    assert [text.get_text() for text in ax.texts] == ["1"] * numbers
    for labels in (ax.get_xticklabels(), ax.get_yticklabels()):
        boxes = [label.get_window_extent() for label in labels]
        assert [box.count_overlaps(boxes) for box in boxes] == [1] * count


def test_plotconfmat_thins_out_many_classes(ax):
    plotconfmat(confmat(np.arange(200), np.arange(200)), ax=ax)
    assert not ax.texts
    assert len(ax.get_xticks()) <= 30


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda e, ax: plotconfmat(np.eye(2), ax=ax), "^plotconfmat: "),
    ],
)
def test_errors_leave_the_axes_empty(attempt, message, e, ax):
    with pytest.raises(PrpyError, match=message):
        attempt(e, ax)
    assert not ax.has_data()

"""The classifiers from which ``dcsc`` and ``modselc`` select."""

from itertools import accumulate, pairwise
from typing import Annotated, Any

import numpy as np

from prpy.classify.decisions.labels import classc
from prpy.core.arithmetic import are_mappings
from prpy.core.chains import Sequential
from prpy.core.composites import SideBySide, stacked
from prpy.core.dataset import Dataset
from prpy.core.errors import UsageError, described
from prpy.core.mapping import Mapping
from prpy.core.parameters import accepts
from prpy.core.trained import Trained
from prpy.transform.column_selection import Selection


@accepts(Mapping, list)
def _check_candidates(value: Any, name: str) -> SideBySide:
    w = stacked(value) if are_mappings(value) else value
    # classc has acted on each part, and its pass over all of them together serves no selection.
    if isinstance(w, Sequential) and all(step is classc for step in w.steps[1:]):
        w = w.steps[0]
    if not isinstance(w, SideBySide):
        raise UsageError(
            f"{name} must be classifiers side by side, but got {described(value)}. Join them with "
            "stacked([u1, u2]) or parallel, and put brackets round that and this routine."
        )
    return w


Candidates = Annotated[Any, _check_candidates]


@accepts(int, str)
def candidates_left_out(args: tuple[Any, ...]) -> tuple[Any, ...]:
    """The arguments in their positions, when the classifiers are to come from the left."""
    return (None, *args) if isinstance(args[0], int | float | np.number) else args


def on_all_features(w: SideBySide, a: Dataset) -> list[Mapping]:
    """The parts, where parallel ones first select their own features from those of ``a``."""
    if not w.split:
        return list(w.parts)
    a = w._aligned(a)
    sizes = [piece.shape[1] for piece, _ in w._pairs(a[:1])]
    members = []
    for part, (start, stop) in zip(w.parts, pairwise(accumulate(sizes, initial=0)), strict=True):
        own = Selection.of(a, range(start, stop))
        selector = Trained(own, "featsel", "", a.shape[1], stop - start, a.featlab, own.featlab)
        members.append(selector._with_categories(a) * part)
    return members

"""Representing objects by their proximities to selected prototypes."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from prpy import _compiled
from prpy._compiled.distances.metric_spaces import Euclidean
from prpy.core.bags import without_bags
from prpy.core.dataset import Dataset
from prpy.core.decorators import trainable
from prpy.core.errors import PrpyError, counted, described
from prpy.core.groupby import distinct_rows, random_start
from prpy.core.mapping import Mapping, trained_on
from prpy.core.parameters import accepts, number, one_of, refuse
from prpy.core.random import Seed, random_source
from prpy.core.stored import stored
from prpy.core.trained import Applied
from prpy.data.groups import setgroups
from prpy.data.sampling import gendat, rounded_up
from prpy.select.features.selectors import featselm
from prpy.transform.distances_kernels import distm, proxm
from prpy.transform.edit_condense import edicon

_PARAMETER_COUNTS = {
    "random": 2,
    "gendat": 1,
    "kcentres": 2,
    "modeseek": 1,
    "edicon": 3,
    "featsel": 3,
}
_selection_name = one_of(*_PARAMETER_COUNTS)


def check_mapping(value: Any, name: str) -> Mapping:
    if not isinstance(value, Mapping):
        refuse(name, "a mapping such as proxm('r', 2)", value)
    return value


@accepts(_selection_name, Mapping)
def _check_selection(value: Any, name: str) -> Any:
    return value if isinstance(value, Mapping) else _selection_name(value, name)


def _at_random(count: int, p1: Any, p2: Any, rng: np.random.Generator) -> np.ndarray:
    if p1 is None or number(0, count)(p1, "p1") == 0 or (p1 > 1 and p1 % 1):
        refuse("p1", f"a fraction, or a whole number up to the {count} objects", p1)
    wanted = int(rounded_up(p1 * count)) if p1 < 1 else int(p1)
    most = count if p2 is None else number(1, whole=True)(p2, "p2")
    return rng.permutation(count)[: min(wanted, most)]


def _k_centres(x: np.ndarray, p1: Any, p2: Any, rng: np.random.Generator) -> np.ndarray:
    distinct = distinct_rows(x, np.arange(len(x)), len(x))
    count = number(1, len(distinct), whole=True)(1 if p1 is None else p1, "p1")
    tries = number(1, whole=True)(1 if p2 is None else p2, "p2")
    starts = [random_start(x, count, rng) for _ in range(tries)]
    return np.sort(_compiled.kmedoids.alternating.best_of_starts(Euclidean(x), starts, "max")[0])


def _prototype_indices(
    a: Dataset, kernel: Mapping, select: str, given: tuple[Any, ...], rng: np.random.Generator
) -> np.ndarray:
    p1, p2, _ = given
    if select == "random":
        return _at_random(len(a), p1, p2, rng)
    if select == "gendat":
        return gendat(without_bags(setgroups(a, None)), p1, rng=rng, full_output=True).train_rows
    if select == "kcentres":
        return _k_centres(a.data, p1, p2, rng)
    if select == "modeseek":
        size = number(2, len(a), whole=True)(10 if p1 is None else p1, "p1")
        found = _compiled.mode_seeking.cell_modes.exact_modes(Euclidean(a.data), np.array([size]))
        return np.unique(found.modes)
    if select == "edicon":
        return edicon(distm(a), *given, rng=rng)
    return featselm(a * trained_on(a, kernel), *given, rng=rng).selected


@stored("representation", "mapping selected featlab")
@dataclass(frozen=True)
class Representation(Applied):
    """A trained kernel on the ``selected`` objects."""

    selected: np.ndarray | None
    featlab: np.ndarray


@trainable(
    name="Kernel Mapping",
    shift=lambda args: (None, *args) if isinstance(args[0], str) else args,
    outputs=("selected",),
    index_outputs=("selected",),
)
def kernelm(
    a: Dataset,
    kernel: Annotated[Mapping, check_mapping] | None = None,
    select: Annotated[str | Mapping, _check_selection] | None = None,
    p1: Any = None,
    p2: Any = None,
    p3: Any = None,
    *,
    rng: Seed | None = None,
) -> Representation:
    """A dissimilarity or kernel representation: each object's proximities to some prototypes.

    It is ``a[selected, :] * kernel``. If some objects are labelled, only those can be prototypes.

    Parameters
    ----------
    kernel : untrained mapping, default ``proxm('d', 1)``
    select : str or mapping, default all objects
        'random' takes the number or fraction p1, but at most p2. 'gendat' samples as
        ``gendat(a, p1)``. 'kcentres' takes p1 centres, the best of p2 tries. 'modeseek' takes
        the modes for p1 neighbours (10). 'edicon' takes ``edicon(distm(a), p1, p2, p3)``, and
        'featsel' what ``featselm`` selects with p1, p2 and p3 from the proximities to all.
        A mapping gives the prototypes themselves, as ``a * select``.
    p1, p2, p3 : optional
    rng : int or Generator, optional

    Returns
    -------
    Mapping
        With the prototypes' indices in ``selected``, unless a mapping gave them.

    See Also
    --------
    proxm, kernelc, dselproto

    References
    ----------
    Pekalska, Duin and Paclik, Prototype selection for dissimilarity-based classifiers, 2006.

    Examples
    --------
    >>> w = kernelm(np.array([[0], [1], [2], [10], [11], [12]]), None, "kcentres", 2, 10)
    >>> w.selected, +([4] * w)
    (array([1, 4]), array([[3., 7.]]))
    """
    kernel, given = proxm if kernel is None else kernel, (p1, p2, p3)
    if kernel.kind != "untrained":
        refuse("kernel", "untrained, as proxm('r', 2) is", kernel)
    takes = _PARAMETER_COUNTS[select] if isinstance(select, str) else 0
    if any(value is not None for value in given[takes:]):
        raise PrpyError(
            f"select={described(select)} takes {counted(takes, 'parameter')}. Drop the others."
        )
    rows = np.flatnonzero(a.nlab) if a.nlab.any() else np.arange(len(a))
    if isinstance(select, Mapping):
        w = trained_on(a * select, kernel)
        return Representation(w, None, w.labels)
    if select is not None:
        rows = rows[_prototype_indices(a[rows], kernel, select, given, random_source(rng))]
    w = trained_on(a[rows], kernel)
    return Representation(w, rows, w.labels)

"""Keeping given columns. The searches for the best ones are in ``prpy.select.features``."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from prpy.core.arrays import as_indices
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError, counted
from prpy.core.names import NO_NAMES
from prpy.core.outputs import named_outputs
from prpy.core.parameters import Count, accepts
from prpy.core.routine import Routine, Step
from prpy.core.signature import Signature
from prpy.core.stored import stored


@stored("selection", "selected featlab", shapes="selected[C]<K")
@dataclass(frozen=True)
class Selection:
    """The ``selected`` features, in that order, under their own names."""

    selected: np.ndarray
    featlab: np.ndarray

    @classmethod
    def of(cls, a: Dataset, selected: Any, *more: Any, **named: Any) -> Self:
        """These features of ``a``; the other arguments fill the fields of a subclass."""
        selected = np.array(selected, np.int64)
        return cls(selected, a.featlab[selected] if len(a.featlab) else NO_NAMES, *more, **named)

    def apply(self, x: np.ndarray) -> np.ndarray:
        return x.take(self.selected, axis=1)

    def signature_after(self, signature: Signature | None) -> Signature | None:
        return signature and signature.take(self.selected)


def feature_indices(j: Any, count: int) -> np.ndarray:
    """Checked indices from one or several, a mask, a slice or a trained feature selection."""
    return np.arange(count)[as_indices(getattr(j, "selected", j), count, "feature")]


@accepts(str, np.ndarray)
def _size_first(args: tuple[Any, ...]) -> tuple[Any, ...]:
    sized = len(args) == 2 and np.isscalar(args[0]) and not isinstance(args[1], bool | np.bool_)
    return (args[1], False, args[0]) if sized and args[1] is not None else args


class _WithComplement(Routine):
    """Without data, ``full_output`` gives the selection and its complement."""

    def __call__(self, *args: Any, full_output: bool = False, **keywords: Any) -> Any:
        w = super().__call__(*args, full_output=full_output, **keywords)
        if not (isinstance(w, Step) and w.full_output and "k" in w.parameters):
            return w
        inverted = w.parameters | {"invert": not w.parameters.get("invert")}
        return named_outputs({"w": self(**w.parameters), "v": self(**inverted)})


def _with_complement(routine: Routine) -> Any:
    return _WithComplement(routine.function, routine.traits)


@_with_complement
@fixed(
    takes="dataset",
    name="Feature Selection",
    shift=_size_first,
    per_object=True,
    index_parameters=("j",),
)
def featsel(a: Dataset, j: Any, invert: bool = False, k: Count | None = None) -> Dataset:
    """Select features as a step in a chain: ``a * featsel(j)`` is ``a[:, j]``.

    Parameters
    ----------
    j : indices from 0, names, a mask, or a trained feature selection
    invert : bool
        True keeps all other features instead.
    k : int, optional
        The number of features that the data must have; ``featsel(k, j)`` sets it too.
        ``w, v = featsel(k, j, full_output=True)`` also gives ``v``, which selects the others.

    See Also
    --------
    featselm, seldat

    Examples
    --------
    >>> x = np.array([[10, 11, 12]])
    >>> x * featsel([2, 0]), x * featsel([2, 0], True)
    (array([[12., 10.]]), array([[11.]]))
    """
    n_features = a.shape[1]
    if k not in (None, n_features):
        raise PrpyError(
            f"the selection is for {counted(k or 0, 'feature')}, but the data has {n_features}. "
            "Give it the same features, or leave the number out: featsel(j)."
        )
    chosen = np.arange(n_features)[a.column_indices(getattr(j, "selected", j))]
    return a[:, np.delete(np.arange(n_features), chosen) if invert else chosen]

"""Affine mappings with given coefficients."""

import math
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from prpy.core.alignment import by_name, has_names
from prpy.core.arrays import as_columns, as_matrix, as_size, frozen, is_frame, refuse_unaligned
from prpy.core.chains import ChosenColumns, Sequential
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked
from prpy.core.errors import PrpyError, UndefinedError, UsageError, counted
from prpy.core.mapping import Mapping
from prpy.core.names import NO_NAMES, as_names, feature_order
from prpy.core.parameters import refuse, whole_numbers
from prpy.core.stored import stored
from prpy.core.trained import Applied, Trained
from prpy.linalg.row_blocks import by_rows
from prpy.transform.pca import Projection
from prpy.transform.scaling import Scaling


def with_constant(x: np.ndarray) -> np.ndarray:
    """Append a feature of 1, whose weight is the intercept."""
    return np.column_stack([x, np.ones(len(x))])


@stored(
    "affine",
    "rot offset",
    shapes="rot[K,...] offset[C?]",
    holds=lambda x: np.size(x.offset) in (1, x.rot.shape[-1]),
)
@dataclass(frozen=True)
class Affine:
    """``x @ rot + offset``; a vector as ``rot`` is the diagonal."""

    rot: np.ndarray
    offset: np.ndarray

    def apply(self, x: np.ndarray) -> np.ndarray:
        product = np.matmul if self.rot.ndim == 2 else np.multiply
        return by_rows(lambda part: product(part, self.rot) + self.offset, x)


def coefficients(value: Any, name: str) -> np.ndarray:
    """A checked matrix of finite numbers; a vector is one row."""
    refuse_unaligned(value, name)
    matrix = as_matrix(value, copy=True)
    if not matrix.size or not np.isfinite(matrix).all():
        refuse(name, "finite numbers", value)
    return frozen((matrix if np.ndim(value) == 2 else matrix.T).astype(np.float64))


def _full(rot: np.ndarray) -> np.ndarray:
    return rot if rot.ndim == 2 else np.diag(rot)


def _with_outputs(step: Affine, kept: np.ndarray | slice) -> Affine:
    return Affine(_full(step.rot)[:, kept], step.offset[kept])


def affine_steps(w: Any) -> list[Affine]:
    """The steps of a trained affine mapping, or of a chain of them; none if it is neither."""
    steps: list[Affine] = []
    size, labels = 0, NO_NAMES
    for step in w.steps if isinstance(w, Sequential) else [w]:
        model = step.model if isinstance(step, Trained) and step.cost is None else None
        if isinstance(model, Scaling) and not model.clip:
            model = Affine(np.ones(step.size_in) / model.scale, -model.centre / model.scale)
        if steps and (order := feature_order(step.labels_in, labels)) is not None:
            steps[-1] = _with_outputs(steps[-1], order)  # as the chain matches them by name
        if isinstance(model, Affine | Projection):
            steps.append(Affine(model.rot, model.offset + np.zeros(step.size_out)))
        elif isinstance(model, Applied) and (inner := affine_steps(model.mapping)):
            steps += inner
        elif isinstance(step, ChosenColumns) and steps:
            kept = as_columns(step.key, size, labels, "output")
            if not isinstance(kept, slice) or kept != slice(None):
                steps[-1] = _with_outputs(steps[-1], kept)
        else:
            return []
        size, labels = step._outputs_after(size, labels)
    return steps


def _product(first: Affine, second: Affine) -> Affine:
    if second.rot.ndim == 1:
        rot = first.rot * second.rot
    else:
        rot = first.rot @ second.rot if first.rot.ndim == 2 else first.rot[:, None] * second.rot
    return Affine(rot, second.apply(first.offset[None])[0])


def fused(steps: list[Affine]) -> Affine:
    """One step that does the work of these."""
    return reduce(_product, steps)


def matrix_form(w: Any, remedy: str = "Chain the two instead: w1 * w2.") -> Affine:
    """A trained affine mapping, or a chain of them, as a matrix and an offset."""
    if not (steps := affine_steps(w)):
        raise UsageError(f"{w!r} is not a trained affine mapping. {remedy}")
    model = fused(steps)
    return Affine(_full(model.rot), model.offset)


def _as_mapping(model: Affine, name: str, labels_in: np.ndarray, labels: np.ndarray) -> Trained:
    return Trained(model, "affine", name, len(model.rot), len(model.offset), labels_in, labels)


def _composed(first: Any, second: Any) -> Trained:
    for w in (first, second):
        matrix_form(w)  # which refuses other mappings
    chain = first * second
    return _as_mapping(matrix_form(chain), chain.name, first.labels_in, chain.labels)


def _transposed_step(step: Affine) -> Affine:
    squares = (step.rot**2).sum(axis=0) if step.rot.ndim == 2 else step.rot**2
    back = Affine(np.ascontiguousarray((step.rot / np.where(squares, squares, 1)).T), np.zeros(1))
    return Affine(back.rot, -back.apply(step.offset[None])[0])


def transposed(w: Mapping) -> Mapping:
    """``w.T``: the steps in reverse, each ``(y - offset) @ (rot / sum(rot**2, axis=0)).T``."""
    if not (steps := affine_steps(w)):
        raise UndefinedError(
            f"{w!r} has no transpose. Only trained affine mappings do, such as pcam(a, 2), "
            "scalem(a) and chains of them. A linear classifier's weights are getdata(w, 'rot')."
        )
    model = fused([_transposed_step(step) for step in reversed(steps)])
    back = _as_mapping(model, w.name, NO_NAMES, w.labels_in)
    back.featsize = getattr(w.steps[0] if isinstance(w, Sequential) else w, "featsize_in", ())
    return back


def on_inputs(w: Mapping, key: Any) -> Mapping:
    """``w[key, :]``: an affine mapping with the weights of these inputs only."""
    model = matrix_form(w, "Of others only the outputs can be selected: w[:, columns].")
    kept = as_columns(key, w.size_in, w.labels_in, "input")
    names = w.labels_in[kept] if len(w.labels_in) else NO_NAMES
    return _as_mapping(Affine(model.rot[kept], model.offset), w.name, names, w.labels)


def _names(given: Any, count: int, noun: str) -> np.ndarray:
    names = NO_NAMES if given is None else as_names(given)
    if len(names) not in (0, count):
        raise PrpyError(
            f"got {counted(len(names), 'name')} for {counted(count, noun)}. Give one to each."
        )
    return names


@checked
def affine(
    r: Any,
    offset: Any = None,
    lablist_in: Any = None,
    lablist_out: Any = None,
    size_in: Any = None,
    size_out: Any = None,
) -> Mapping:
    """The mapping ``x @ r + offset``; ``affine(w1, w2)`` merges two such mappings into one.

    Parameters
    ----------
    r : (K, L) matrix
        A single row scales L features, unless ``lablist_in`` or ``size_in`` says that K is 1.
        A DataFrame names the inputs in its index, and the outputs in its columns.
    offset : L numbers, default 0
    lablist_in, lablist_out : K and L names, optional
        Of the features that go in and come out. A dataset gives its feature names.
    size_in, size_out : image sizes with the products K and L, optional

    Returns
    -------
    Mapping
        With ``rot`` and ``offset``.

    See Also
    --------
    scalem, cmapm, pcam

    Examples
    --------
    >>> +([1, 2] * affine([[1, 1], [1, -1]], [10, 20]))
    array([[13., 19.]])
    """
    if isinstance(offset, Mapping):
        return _composed(r, offset)
    if is_frame(r) and has_names(r):
        lablist_out = r.columns if lablist_out is None else lablist_out
        offset = by_name(offset, as_names(r.columns), "offset", "output")
        lablist_in = r.index if lablist_in is None else lablist_in
        names_in = lablist_in.featlab if isinstance(lablist_in, Dataset) else as_names(lablist_in)
        r = by_name(r, names_in, "r", "feature").to_numpy()
    rot = matrix_form(r).rot if isinstance(r, Mapping) else coefficients(r, "r")
    if isinstance(lablist_in, Dataset):
        lablist_in, size_in = lablist_in.featlab, lablist_in.featsize
    n_inputs, n_outputs = rot.shape
    stated = [len(as_names(lablist_in))] if lablist_in is not None else []
    stated += [math.prod(whole_numbers(1)(size_in, "size_in"))] if size_in is not None else []
    if n_inputs == 1 and 1 not in stated:
        rot, n_inputs = rot[0], n_outputs
    shift = np.zeros(n_outputs) if offset is None else coefficients(offset, "offset").ravel()
    if len(shift) != n_outputs:
        refuse("offset", f"{counted(n_outputs, 'number')}, one to each column of r", offset)
    if size_in is not None:
        as_size(size_in, n_inputs, "feature")
    names = _names(lablist_in, n_inputs, "feature"), _names(lablist_out, n_outputs, "output")
    featsize = () if size_out is None else as_size(size_out, n_outputs, "output")
    model = Affine(rot, frozen(shift))
    return Trained(model, "affine", "Affine mapping", n_inputs, n_outputs, *names, featsize)

"""Which mappings take Dask's data, and how. Whatever is not known to be right is refused."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from functools import partial
from typing import Any

import numpy as np

from prpy.classify.decisions.labels import labeld
from prpy.classify.decisions.outputs import OnOutputs
from prpy.cluster.kmeans import clustk
from prpy.core.arithmetic import are_mappings
from prpy.core.bag_mappings import gives_bag_rows
from prpy.core.calculations import Calculation
from prpy.core.chains import ChosenColumns, Sequential
from prpy.core.composites import SideBySide
from prpy.core.dask_detection import is_dask, refuse_dask
from prpy.core.dataset import Dataset
from prpy.core.errors import UsageError, described, on_behalf_of
from prpy.core.mapping import Mapping
from prpy.core.names import is_missing, names_at
from prpy.core.namespace import is_builtin
from prpy.core.outputs import named_outputs
from prpy.core.routine import Step
from prpy.core.trained import Trained
from prpy.core.traits import resolved
from prpy.data.predicates import datasetm
from prpy.evaluate.metrics.classification import testc
from prpy.interop.dask.dataset import DaskDataset
from prpy.interop.dask.errors import errors_in_blocks
from prpy.interop.dask.kmeans import kmeans_in_blocks
from prpy.transform.user_kernel import UserKernel


def applied(w: Mapping, data: Any) -> Any:
    """``data * w``, for a Dask array or dataset, or a list that holds some."""
    routine = getattr(w, "routine", w.name)
    with on_behalf_of(getattr(routine, "__name__", routine)):
        if w.kind == "untrained":
            refuse_dask("training needs its objects in memory; a trained mapping takes blocks.")
        if gives_bag_rows(w):
            refuse_dask("it gives a row for each bag, and a bag may lie in several blocks.")
        if isinstance(w, Sequential):  # step by step, as the last may be testc or clustk
            if isinstance(data, DaskDataset) and len(w.labels_in) and len(data.featlab):
                aligned = partial(Dataset.as_input_for, featlab=w.labels_in)
                data = data.then(aligned, aligned(data.example))
            return w._map(data)
        if isinstance(w, Step) and routine is testc:
            if isinstance(data, list | tuple) or are_mappings(w.parameters.get("w")):
                return w._map(data)
            a = data if isinstance(data, DaskDataset) else data * datasetm
            errors = errors_in_blocks(a, **w.parameters)
            return errors if w.full_output else errors[0]
        if isinstance(w, Step) and routine is clustk:
            labc = kmeans_in_blocks(DaskDataset.of(data), **w.parameters)
            return named_outputs({"result": labc}) if w.full_output else labc
        return _row_by_row(w, data)


def _row_by_row(w: Mapping, data: Any) -> Any:
    listed = isinstance(data, list | tuple)
    sets = [DaskDataset.of(one) for one in (data if listed else [data]) if is_dask(one)]
    a, *others = sets
    cuts = (np.array_equal(b.blocks.chunks, a.blocks.chunks, equal_nan=True) for b in others)
    if listed and (len(sets) < len(data) or not all(cuts)):
        refuse_dask("the sets in a list must all be in the same blocks.")
    for part in _parts(w):
        _check(part, plain=not isinstance(a.example, Dataset))
    function = partial(_on_list, w) if listed else w.__rmul__
    if not listed and w.size_in not in (0, a.shape[1]):
        function(a.example)  # for its own error, without reading a block
    example = a.tried(function, *others)
    if not isinstance(example, Dataset | np.ndarray) or example.shape[:1] != (1,):
        refuse_dask(f"one object gives {described(example)}, where blocks need a row for each.")
    b = a.then(function, example, *others)
    if isinstance(example, Dataset):
        return b
    return b.as_array(_label_type(w, a) if getattr(w, "routine", None) is labeld else None)


def _on_list(w: Mapping, *sets: Any) -> Any:
    return list(sets) * w


def _label_type(step: Any, a: DaskDataset) -> Any:
    """The type of names that holds a rejection too, if there can be one."""
    w = step.parameters.get("w")
    d = a.example if w is None else a.tried(w.__rmul__)
    names = d.featlab if len(getattr(d, "featlab", ())) else np.arange(d.shape[1])
    rejects = "thresh" in step.parameters or is_missing(names).any()
    return names_at(names, np.array([0])).dtype if rejects else None


def _parts(value: Any) -> Iterator[Mapping]:
    """The mappings that applying this one may run, itself included."""
    if isinstance(value, Mapping):
        if value.kind == "untrained":  # a model's note of how it was made
            return
        yield value
        if isinstance(value, Step) and value.per_object:
            return
        held = +value
        if isinstance(value, Sequential) and value.kind == "trained":
            held = [step for step in held if not step.training_only]
        yield from _parts(held)
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _parts(item)
    elif is_dataclass(value) and not isinstance(value, UserKernel):  # it calls f(x, r)
        yield from _parts([getattr(value, field.name) for field in fields(value)])


def _check(w: Mapping, *, plain: bool) -> None:
    """Refuse a mapping unless each object's result is known to depend on that object alone."""
    if isinstance(w, Trained | OnOutputs | Sequential | SideBySide | Calculation | ChosenColumns):
        return
    if not isinstance(w, Step):
        if getattr(w, "per_object", False):
            return
        refuse_dask(f"{w!r} is not known to treat each object alone.")
    with on_behalf_of(w.routine.__name__):
        if w.full_output:
            refuse_dask("full_output cannot be had block by block.")
        if plain and w.routine.traits.takes == "images":
            raise UsageError(
                "a plain matrix is one image, which cannot be cut into blocks. If each row is an "
                "image, say so: prdataset(x, featsize=(height, width))."
            )
        if w.per_object or resolved(w.routine.traits.blockwise, w.parameters):
            return
        if is_builtin(w.routine):
            refuse_dask(f"{w._expression()} does not work block by block.")
        refuse_dask(
            "the routine may need all objects together. If it treats each alone, declare that "
            "with @fixed(per_object=True), and it will take blocks."
        )

"""A mapping as PRTools' field ``data``, for ``w.data``, ``getdata`` and ``setdata``."""

import copy
from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from functools import partial
from inspect import isfunction
from typing import Any

import numpy as np

from prpy.classify.decisions.bayes_rule import Costs
from prpy.classify.decisions.calibration import Hyperplane
from prpy.classify.decisions.labels import classc
from prpy.core.chains import NamedColumns, Sequential
from prpy.core.errors import PrpyError, UndefinedError, UsageError, counted, described, listed
from prpy.core.mapping import Mapping
from prpy.core.parameters import number
from prpy.core.routine import Step
from prpy.core.trained import Applied, Trained
from prpy.matlab.mapping_layouts import layout_of, one_vs_rest_hyperplanes
from prpy.oneclass.description import Description
from prpy.regress.linear import LinearFit
from prpy.transform.affine import Affine, affine_steps, coefficients, fused
from prpy.transform.density.gaussian import NormalDensities

_PLAIN_MATRICES = ("ridger", "lassor")  # whose data is beta itself


class MappingData:
    """PRTools' struct or cell array. Fields are attributes or keys, and cells are items from 0.

    The attributes of prpy's own record can be read here too, unless a field has their name.
    """

    def __init__(self, struct: dict[str, Any], cells: list[Any], record: Any = None) -> None:
        self._struct, self._cells, self._record = struct, cells, record

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self._struct:
            return _computed(self._struct[name])
        try:
            return getattr(self._record, name)
        except AttributeError:
            raise UndefinedError(f"the mapping has no field {name!r}. {self._offer()}") from None

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            return getattr(self, key)
        cells = self._cells[key]
        return tuple(map(_computed, cells)) if isinstance(key, slice) else _computed(cells)

    def __len__(self) -> int:
        return len(self._cells)

    def __iter__(self) -> Iterator[Any]:
        return map(_computed, self._cells)

    def __dir__(self) -> list[str]:
        own = fields(self._record) if is_dataclass(self._record) else ()
        return [*self._struct, *(one.name for one in own if one.name not in self._struct)]

    def _offer(self) -> str:
        cells = f"{counted(len(self), 'cell')}, numbered from 1" if self._cells else "no cells"
        names = self.__dir__()
        return f"It has {cells}, and {f'the fields {listed(names)}' if names else 'no fields'}."

    def __repr__(self) -> str:
        return f"<mapping data: {counted(len(self), 'cell')}, fields {listed(self.__dir__())}>"


class _Parameters(MappingData):
    """Those of an untrained or fixed mapping, which can be read as a dict too."""

    def keys(self) -> list[str]:
        return list(self._struct)

    def items(self) -> list[tuple[str, Any]]:
        return [(name, self[name]) for name in self._struct]

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self._struct else default

    def __contains__(self, name: object) -> bool:
        return name in self._struct


class _Value:
    """An entry that is handed out as it is, even if it is a function."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _computed(entry: Any) -> Any:
    if isinstance(entry, _Value):
        return entry.value
    value = entry() if isinstance(entry, partial) or isfunction(entry) else entry
    return value.copy() if isinstance(value, np.ndarray) else value


def _is_setting(step: Mapping) -> bool:
    """Whether PRTools keeps this step as a field of the mapping before it."""
    return isinstance(step, Costs | NamedColumns) or getattr(step, "routine", None) is classc


def _joined(steps: tuple[Mapping, ...]) -> Mapping:
    return steps[0] if len(steps) == 1 else Sequential(steps)


def _last_link(w: Sequential) -> int:
    return max((n for n, step in enumerate(w.steps) if not _is_setting(step)), default=0)


def _affine_struct(w: Mapping) -> dict[str, Any]:
    if not (steps := affine_steps(w)):
        return {}
    model = fused(steps)
    return {"rot": model.rot, "offset": model.offset, "lablist_in": w.labels_in}


def _parameters(step: Step) -> MappingData:
    signature = step.routine.signature
    defaults = {k: None if v.default is v.empty else v.default for k, v in signature.all.items()}
    struct = {name: _Value(value) for name, value in (defaults | step.parameters).items()}
    return _Parameters(struct, [struct[name] for name in signature.positional])


def _contents(w: Mapping) -> MappingData:
    if isinstance(w, Step):
        return _parameters(w)
    if isinstance(w, Sequential):  # PRTools chains two at a time, and fuses affine steps
        if not (last := _last_link(w)):
            return _contents(w.steps[0])
        cells = [_joined(w.steps[:last]), _joined(w.steps[last:])]
        return MappingData(_affine_struct(w), cells)
    if not isinstance(w, Trained):
        held = +w
        return MappingData({}, list(held) if isinstance(held, tuple) else [], w)
    model = w.model
    if type(model) is Applied:
        return _contents(model.mapping)
    if isinstance(model, Description):
        return MappingData({"threshold": model.threshold}, [], model.record)
    is_plain = not isinstance(model, LinearFit)
    layout = (is_plain and _affine_struct(w)) or layout_of(model, w)
    struct, cells = (layout, []) if isinstance(layout, dict) else ({}, layout or [])
    if isinstance(model, Hyperplane) and struct["rot"].shape[1] > 2:
        cells = one_vs_rest_hyperplanes(w, model)
    return MappingData(struct, cells, model)


def _is_plain_matrix(w: Mapping) -> bool:
    return isinstance(w, Trained) and w.routine in _PLAIN_MATRICES and type(w.model) is not Affine


def data_of(w: Mapping) -> Any:
    """``w.data``. A record for which PRTools has no layout is given as it is."""
    contents = _contents(w)
    if _is_plain_matrix(w):
        return contents.beta
    if contents._struct or contents._cells or not isinstance(w, Trained):
        return contents
    return contents._record


def _cell_index(key: Any, contents: MappingData) -> int:
    if not 1 <= (n := int(number(whole=True)(key, "the number of a cell"))) <= len(contents):
        raise PrpyError(f"the mapping has no cell {n}. {contents._offer()}")
    return n - 1


def part_of(w: Mapping, key: Any) -> Any:
    """A field by its name, a cell by its number from 1, or a tuple for a list of those."""
    if np.ndim(key):
        return tuple(part_of(w, one) for one in key)
    contents = _contents(w)
    if _is_plain_matrix(w) and not isinstance(key, str):
        contents = MappingData({}, contents.beta.ravel("F").tolist())
    return contents[key if isinstance(key, str) else _cell_index(key, contents)]


def _like(old: np.ndarray, value: Any, name: str) -> np.ndarray:
    new = coefficients(value, name)
    if np.squeeze(new).shape != np.squeeze(old).shape:
        raise PrpyError(
            f"{name} must be like the present one, {described(old)}, not {described(new)}."
        )
    return new.reshape(old.shape)


def _new_model(w: Mapping, key: Any, value: Any) -> Any:
    model, contents = getattr(w, "model", None), _contents(w)
    if key in ("rot", "offset") and key in contents._struct:
        both = {"rot": contents.rot, "offset": contents.offset}
        both[key] = _like(both[key], value, key)
        if isinstance(model, Hyperplane):
            return Hyperplane(np.zeros(w.size_in), both["rot"], both["offset"])
        return Affine(**both)
    if key in ("mean", "prior") and isinstance(model, NormalDensities):
        new = _like(getattr(model, key), value, key)
        if key == "prior" and not new.min() > 0:
            raise PrpyError(f"the priors must be above 0, but got {described(value)}.")
        return replace(model, **{key: new})
    if key == "threshold" and isinstance(model, Description):
        return Description.with_threshold(model.record, float(number()(value, key)))
    is_own = is_dataclass(model) and not type(model).__module__.startswith("prpy.")
    if is_own and key in [one.name for one in fields(model)]:  # type: ignore[arg-type]
        return replace(model, **{key: value})  # type: ignore[type-var]
    raise UsageError(
        f"the part {key!r} of {w!r} cannot be set. Train it with other parameters, or build one "
        "from its numbers: affine(rot, offset), nbayesc(u, g), w1 * w2, stacked([w1, w2])."
    )


def with_part(w: Mapping, key: Any, value: Any) -> Mapping:
    """``setdata(w, value, key)``. Without a key, a list of parameters or a dict of fields."""
    if key is None and (isinstance(w, Step) or isinstance(value, dict)):
        cells = value if isinstance(value, list | tuple) else [value]
        for one, item in value.items() if isinstance(value, dict) else enumerate(cells, 1):
            w = with_part(w, one, item)
        return w
    if isinstance(w, Step):
        positional = w.routine.signature.positional
        name = key if isinstance(key, str) else positional[_cell_index(key, _parameters(w))]
        return w.with_parameters(w.parameters | {name: value}, w.parameters.keys() - {name})
    if isinstance(w, Sequential) and not _last_link(w):
        return Sequential([with_part(w.steps[0], key, value), *w.steps[1:]]).annotated_as(w)
    model = _new_model(w, key, value)
    if not isinstance(w, Trained):
        return Trained(model, "affine", w.name, *w.shape, w.labels_in, w.labels).annotated_as(w)
    changed = copy.copy(w)
    changed.model = model
    return changed

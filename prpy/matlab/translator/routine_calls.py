"""When converted code can use prpy's routines as they are, without the bridge."""

import inspect
import typing
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple

import numpy as np

from prpy.core import traits
from prpy.core.clustering import Clustering
from prpy.core.dataset import Dataset
from prpy.core.mapping import Mapping
from prpy.core.routine import Routine
from prpy.core.values import Values
from prpy.data.fields import SameKind
from prpy.evaluate.results import Curve
from prpy.images.decorator import ImageRoutine
from prpy.matlab import library
from prpy.matlab.prtools.bridge import bridged, routines
from prpy.matlab.prtools.outputs import (
    HABITS,
    PRINTING,
    SAME_FIRST_OUTPUT,
    alternatives,
    output_types,
)
from prpy.matlab.translator import kinds as k
from prpy.matlab.translator.kinds import UNKNOWN, Kind
from prpy.oneclass.curves import OperatingCurve

_KINDS = {
    Dataset: k.DATASET,
    Values: k.DATASET,
    Mapping: k.MAPPING,
    float: k.NUMBER,
    int: k.INTEGER,
    bool: k.TRUTH,
    str: k.STR,
    Clustering: k.MATRIX.but(form="array", whole=True, low=1),
    Curve: k.STRUCT,
    OperatingCurve: k.STRUCT,
}
# They give a dataset for a dataset, though their annotations allow more for other input.
_KEEP_DATASETS = ("gendat", "gendatmil", "seldat", "selclass", "normm", "milcombine", "spatm")


class RoutineCall(NamedTuple):
    """How a call of a routine is written, and what it gives."""

    outputs: list[Kind]  # one for each that was asked for
    # 'direct' is knnc(a, 1) from prpy, with literal vectors as lists and [] as []. 'bare' is ldc
    # for ldc(). Otherwise it is ml.knnc(a, 1).
    spelling: str = "bridged"
    returned: int = 1  # how many values the direct call gives: gendat always has two
    is_silent: bool = False  # the direct call gives a value, where PRTools' statement has none


@dataclass(frozen=True)
class KnownMapping:
    """What is certain about a mapping that is made of prpy's routines."""

    kind: traits.Kind
    gives: Kind = k.DATASET  # for a dataset, once it is trained
    is_plain: bool = True  # Python's ``dataset * mapping`` is MATLAB's value
    prints: bool = False
    is_joined: bool = False  # it may be stacked or parallel

    def __bool__(self) -> bool:
        return not self.is_joined


def _mapping(known: KnownMapping) -> Kind:
    return k.MAPPING.but(mapping=known)


def routine_call(name: str, arguments: list[Kind], nargout: int) -> RoutineCall:
    """For any function of the library that is PRTools'. ``nargout`` is 0 in a bare statement."""
    count, routine = max(nargout, 1), routines().get(name)
    if routine is None:
        found = RoutineCall([])
    elif library.find(name) is not bridged(name) and not _has_plain_form(name, arguments):
        found = _of_builtin(name, arguments, nargout)
    elif isinstance(routine, Routine):
        has_own_forms = type(routine) not in (Routine, ImageRoutine)
        found = RoutineCall([]) if has_own_forms else _of_routine(routine, arguments, nargout)
    else:
        found = _of_function(routine, arguments, nargout)
    return found._replace(outputs=[*found.outputs, *[UNKNOWN] * count][:count])


def _has_plain_form(name: str, arguments: list[Kind]) -> bool:
    """Whether the built-in that has a routine's name would only call that routine."""
    if name == "distm":
        return all(one.of == "dataset" for one in arguments)
    if len(arguments) != 2:
        return False
    if name == "setname":
        return arguments[0].of in ("dataset", "mapping") and arguments[1].is_str
    return name == "selclass" and arguments[1].of in ("double", "char")


def _of_builtin(name: str, arguments: list[Kind], nargout: int) -> RoutineCall:
    first, *others = arguments or [UNKNOWN]
    is_level = first.is_int and first.low >= 0
    if not nargout and not others:
        is_switch = name in ("prwaitbar", "prwarning") and first.text in ("on", "off")
        is_seed = name == "randreset" and (is_level or not arguments)
        if is_switch or is_seed or (name == "prwarning" and is_level):
            return RoutineCall([], "direct", is_silent=True)
    if name == "getname" and first.of in ("dataset", "mapping"):
        is_plain = first.of == "dataset" and not others and nargout <= 1
        return RoutineCall([k.STR], "direct" if is_plain else "bridged")
    if name == "getsize" and (nargout > 1 or others):
        is_plain = first.of == "dataset" and nargout <= (1 if others else 3)
        is_plain &= [one.symbol for one in others] in ([], [1], [2], [3])
        return RoutineCall([k.COUNT] * 3, "direct" if is_plain else "bridged", 1 if others else 3)
    if name == "prdataset" and first.of == "dataset" and not others and nargout <= 1:
        return RoutineCall([k.DATASET], "direct")
    if name in ("setdata", "distm") and first.of == "dataset":
        return RoutineCall([k.DATASET])
    return RoutineCall([])


def _of_function(function: Callable[..., Any], arguments: list[Kind], nargout: int) -> RoutineCall:
    """For a routine that is no mapping."""
    gives, name = output_types(function), function.__name__
    first = arguments[0] if arguments else UNKNOWN
    if name == "getnlab":
        return RoutineCall([k.MATRIX.but(columns=1, whole=True, low=0)])
    if gives == (SameKind,) and first.of == "dataset":
        gives = (Dataset,)
    if len(gives) > 1 or gives[0] not in (Dataset, Mapping, bool, str):
        return RoutineCall(_numeric_outputs(function))
    is_plain = nargout <= 1 and _are_plain(function, arguments, skip=0)
    return RoutineCall([_KINDS[gives[0]]], "direct" if is_plain else "bridged")


def _numeric_outputs(routine: Callable[..., Any]) -> list[Kind]:
    """A vector that is declared as a row, or as indices, holds numbers and no names."""
    declared = getattr(routine, "traits", traits.IndexTraits())
    returns = inspect.signature(inspect.unwrap(routine)).return_annotation
    first = getattr(returns, "_fields", ["result"])[0]
    lists = [one for one in (declared.row_outputs, declared.index_outputs) if not callable(one)]
    is_numeric = output_types(routine) == (np.ndarray,) and any(first in one for one in lists)
    return [k.MATRIX] if is_numeric else []


def _of_routine(routine: Routine, arguments: list[Kind], nargout: int) -> RoutineCall:
    first, *parameters = arguments or [UNKNOWN]
    is_skipped = first.is_list and first.rows == 0
    is_data = first.of == "dataset" or (first.of == "mapping" and routine.kind == "combiner")
    if not (is_data or is_skipped):
        parameters = arguments
    is_plain = nargout <= 1 and _are_plain(routine.function, parameters, skip=1)
    has_no_data = is_skipped or not arguments or first.is_number or first.is_str
    has_no_data |= first.of == "logical" and first.form == "scalar"
    has_no_data |= is_plain and (first.is_list or first.of == "mapping") and not is_data
    if routine.__name__ == "clustc" and [one.of for one in arguments] == ["double", "double"]:
        return RoutineCall([k.MATRIX.but(columns=1)])  # class numbers
    if routine.traits.data_by == "count" and arguments:
        return RoutineCall([])
    is_table = first.form == "array" and not first.is_list and 1 not in (first.rows, first.columns)
    if is_table and first.of == "double" and output_types(routine) == (Clustering,):
        return RoutineCall([_KINDS[Clustering]])
    known = _known(routine, parameters)
    if has_no_data and len(parameters) <= len(routine.signature.positional):
        is_plain &= routine.kind != "combiner" or not routine.traits.shift
        needs_none = all(one.default is not one.empty for one in routine.signature.all.values())
        spelling = "bare" if needs_none and not parameters else "direct"
        return RoutineCall([_mapping(known)], spelling if is_plain else "bridged")
    if not is_data:
        return RoutineCall([])
    if first.of == "mapping":
        kind, is_exact = product(first, _mapping(known), 1)
        is_plain &= first.mapping is not None  # a user's mapping has methods of its own
        return RoutineCall([kind], "direct" if is_plain and is_exact else "bridged")
    if routine.traits.returns and known.gives == k.DATASET:  # as gendat, it always gives two
        is_plain = routine.__name__ in _KEEP_DATASETS and nargout in (1, 2)
        is_plain &= _are_plain(routine.function, parameters, skip=1)
        outputs = [k.DATASET] * (1 + (routine.__name__ in _KEEP_DATASETS))
        return RoutineCall(outputs, "direct" if is_plain else "bridged", 2)
    may_be_zero = bool(parameters) and not (parameters[0].low > 0 or parameters[0].rows == 0)
    if routine.kind == "untrained" and np.ndarray in output_types(routine) and may_be_zero:
        return RoutineCall([])  # pcam(a, 0) gives the fractions of the variance
    kind, is_exact = product(first, _mapping(known), min(nargout, 1))
    return RoutineCall([kind], "direct" if is_plain and is_exact else "bridged")


def _known(routine: Routine, parameters: list[Kind]) -> KnownMapping:
    name, declared = routine.__name__, routine.traits
    types = output_types(routine)
    if routine.kind == "untrained" or name in _KEEP_DATASETS or declared.takes == "images":
        gives = k.DATASET
    elif routine.kind == "combiner":
        is_rule = declared.takes == "outputs" and name != "wvotec"  # which can train too
        gives = k.DATASET if is_rule or name == "setname" else UNKNOWN
    elif name == "prcrossval":
        gives = k.NUMBER if parameters[:1] and parameters[0].of == "mapping" else UNKNOWN
    else:
        gives = _KINDS.get(types[0], UNKNOWN) if len(types) == 1 else UNKNOWN
        gives = next(iter(_numeric_outputs(routine)), gives)
    # A cell of classifiers gives a table, and selclass without classes a cell of sets.
    may_have_cell = any(one.of in (None, "cell") for one in parameters)
    if routine.kind != "untrained" and declared.takes != "images":
        takes_cells = name in ("selclass", "classc") or declared.role == "measure"
        if takes_cells and may_have_cell and gives != k.STRUCT:
            gives = UNKNOWN
        if name == "selclass" and not (parameters and parameters[0].rows):
            gives = UNKNOWN
    is_plain = gives.of in ("dataset", "mapping") or gives.is_number
    is_plain &= (name not in HABITS or name in SAME_FIRST_OUTPUT) and not declared.returns
    return KnownMapping(routine.kind, gives, is_plain, name in PRINTING)


def _are_plain(function: Callable[..., Any], arguments: list[Kind], skip: int) -> bool:
    """Whether the bridge would give the function these arguments with the same meaning."""
    parameters = list(inspect.signature(function).parameters.values())[skip:]
    positional = [one for one in parameters if one.kind is one.POSITIONAL_OR_KEYWORD]
    declared = getattr(routines()[function.__name__], "traits", traits.IndexTraits())
    indices = declared.index_parameters
    if len(arguments) > len(positional) or (arguments and callable(indices)):
        return False
    takes_images = getattr(declared, "takes", None) == "images"
    return all(
        (kind.is_list and kind.rows == 0)
        or (one.name not in indices and _is_plain(kind, one.annotation, takes_images))  # type: ignore[operator]
        for kind, one in zip(arguments, positional, strict=False)
    )


def _is_plain(kind: Kind, annotation: Any, takes_images: bool) -> bool:
    types = [
        typing.get_origin(base) or base
        for one in alternatives(annotation)
        for base in alternatives(one.__origin__ if typing.get_origin(one) is Annotated else one)
    ]
    if kind.of in ("dataset", "mapping") or (kind.of == "logical" and kind.form == "scalar"):
        return True
    if kind.is_str:
        return Callable not in types  # the name of a function is looked up on the path
    if kind.is_list:  # which has lost the shape of a row
        return np.ndarray in types or takes_images
    # Without a check that converts it, 2.0 may mean something else than 2.
    return kind.is_int or (kind.is_number and not {float, int, np.ndarray}.isdisjoint(types))


def joined_mappings(parts: list[Kind]) -> Kind:
    """The kind of ``[w1 w2]`` or ``[w1; w2]``."""
    known = [one.mapping for one in parts]
    if any(one is None or one.gives != k.DATASET or one.kind == "combiner" for one in known):
        return k.MAPPING
    return _mapping(KnownMapping(_kind_of_whole(known), is_joined=True))


def _kind_of_whole(parts: list[KnownMapping]) -> traits.Kind:
    kinds = {one.kind for one in parts}
    return "untrained" if "untrained" in kinds else "trained" if "trained" in kinds else "fixed"


def product(left: Kind, right: Kind, nargout: int) -> tuple[Kind, bool]:
    """With a mapping on either side: the kind of ``left * right``, and whether Python's will do."""
    known: KnownMapping | None = right.mapping
    if known is None:
        return UNKNOWN, False
    if left.is_number and known.gives == k.DATASET and known.kind != "combiner":
        return _mapping(replace(known, is_joined=False)), nargout <= 1
    if left.of == "mapping":
        kind = _chained(left.mapping, known)
        return kind, kind.of == "mapping" and nargout <= 1
    if left.of != "dataset":
        return UNKNOWN, False
    is_plain = known.is_plain and nargout <= 1
    if known.kind == "untrained":
        return _mapping(replace(known, kind="trained")), is_plain
    return (UNKNOWN, False) if known.prints and not nargout else (known.gives, is_plain)


def _chained(first: KnownMapping | None, second: KnownMapping) -> Kind:
    if second.kind == "combiner" and second.gives != k.DATASET:
        return UNKNOWN  # such as classnames, which answers at once
    if first is None or first.gives != k.DATASET or first.kind == "combiner":
        return k.MAPPING
    return _mapping(
        replace(
            second,
            kind=_kind_of_whole([first, second]),
            is_plain=first.is_plain and second.is_plain,
            is_joined=first.is_joined and second.kind == "combiner",
        )
    )

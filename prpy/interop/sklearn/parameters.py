"""The parameters of a mapping and of all that is in it, under scikit-learn's names."""

import copy
from collections import Counter, defaultdict
from typing import Any

from prpy.core.chains import Sequential
from prpy.core.composites import SideBySide
from prpy.core.errors import UsageError, on_behalf_of
from prpy.core.mapping import Mapping
from prpy.core.namespace import is_builtin
from prpy.core.routine import Step
from prpy.interop.sklearn.models import ROUTINE


class _Edited(Step):
    """A step with new parameters, which have not been checked yet."""

    def __init__(self, step: Step, changes: dict[str, Any]) -> None:
        super().__init__(step.routine, {}, False)
        self.name, self.n_jobs, self.parameters = step.name, step.n_jobs, step.parameters | changes
        self.user, self.original = step.user, getattr(step, "original", step)
        self.unchecked: set[str] = {*getattr(step, "unchecked", ()), *changes}


def wrapped(node: Any) -> Any:
    """The estimator that a step from ``from_sklearn`` would fit, or None."""
    wraps = isinstance(node, Step) and node.routine.__name__ == ROUTINE and is_builtin(node.routine)
    return node.parameters["estimator"] if wraps else None


def title(part: Any) -> str:
    """The name of a part among the parameters: its routine, or its estimator's class."""
    if (estimator := wrapped(part)) is not None:
        return type(estimator).__name__.lower()
    if isinstance(part, SideBySide):
        return "parallel" if part.split else "stacked"
    routine = getattr(part, "routine", "chain" if isinstance(part, Sequential) else "mapping")
    return getattr(routine, "__name__", routine)


def _by_title(parts: tuple[Any, ...]) -> dict[str, Any]:
    """As in ``make_pipeline``, parts with the same title are numbered from 1."""
    titles = list(map(title, parts))
    totals, seen = Counter(titles), Counter[str]()
    named = {}
    for name, part in zip(titles, parts, strict=True):
        seen[name] += 1
        named[f"{name}-{seen[name]}" if totals[name] > 1 else name] = part
    return named


def parameters_of(node: Any) -> dict[str, Any]:
    """Every parameter by name; those of a part are ``part__name``."""
    if (estimator := wrapped(node)) is not None:
        return estimator.get_params()
    own = _own(node)
    return own | {
        f"{name}__{inner}": value
        for name, part in own.items()
        for inner, value in parameters_of(part).items()
    }


def _own(node: Any) -> dict[str, Any]:
    if isinstance(node, Sequential | SideBySide):
        return _by_title(+node)
    if not isinstance(node, Step):
        return {}
    return {
        name: node.parameters.get(name, None if one.default is one.empty else one.default)
        for name, one in node.routine.signature.all.items()
    }


def _with_own(node: Any, changes: dict[str, Any]) -> Mapping:
    if isinstance(node, Step):
        return _Edited(node, changes)
    parts = list((_own(node) | changes).values())
    if not all(isinstance(part, Mapping) for part in parts):
        raise UsageError(f"the parts {', '.join(changes)} can be replaced by mappings only.")
    if isinstance(node, SideBySide):
        return node.with_parts(parts)
    chain = Sequential(parts)
    chain.labels_in = node.labels_in
    is_renamed = node.name != Sequential(node.steps).name
    return chain.annotated_as(node).named(node.name if is_renamed else chain.name)


def with_parameters(node: Any, values: dict[str, Any]) -> Any:
    """A copy with these parameters. As in scikit-learn, the values are checked only later."""
    if (estimator := wrapped(node)) is not None:
        return _with_own(node, {"estimator": copy.deepcopy(estimator).set_params(**values)})
    own, changes = _own(node), {}
    nested: dict[str, dict[str, Any]] = defaultdict(dict)
    for path, value in values.items():
        name, _, inner = path.partition("__")
        if name not in own:
            raise UsageError(
                f"{node!r} has no parameter {name!r}. It has: {', '.join(own) or 'none'}."
            )
        if inner:
            nested[name][inner] = value
        else:
            changes[name] = value
    for name, inside in nested.items():
        changes[name] = with_parameters(changes.get(name, own[name]), inside)
    return _with_own(node, changes)


def verified(node: Any) -> Any:
    """The mapping with its new parameters checked, as a call of each routine would do."""
    if isinstance(node, Sequential | SideBySide):
        return _with_own(node, {name: verified(part) for name, part in _own(node).items()})
    if not isinstance(node, _Edited):
        return node
    with on_behalf_of(node.routine.__name__):
        given = {name: verified(value) for name, value in node.parameters.items()}
        step = node.original.with_parameters(given, given.keys() - node.unchecked)
    step.full_output = False
    return step

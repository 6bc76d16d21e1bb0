"""Training a mapping and applying it to the same data, as scikit-learn's ``fit_transform`` does."""

from typing import Annotated, Any

from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import UsageError, described
from prpy.core.mapping import Mapping, trained_on
from prpy.core.namespace import public_names
from prpy.core.parameters import accepts
from prpy.core.routine import Step
from prpy.transform.function_transformer import variadic


@accepts(Mapping, str)
def _check_untrained(value: Any, name: str) -> Mapping:
    u = public_names().get(value) if isinstance(value, str) else value
    if not isinstance(u, Mapping) or u.kind != "untrained":
        raise UsageError(
            f"{name} must be an untrained mapping such as scalem, or the name of one, but got "
            f"{described(value)}. Any other mapping is applied by a * w."
        )
    return u


@accepts(object)
def _with_parameters(args: tuple[Any, ...]) -> tuple[Any, ...]:
    if len(args) == 1:
        return args
    if not isinstance(u := _check_untrained(args[0], "u"), Step):
        raise UsageError("parameters can be given to a single routine only. Put them in its call.")
    return (u.routine(None, *args[1]),)


def _trained(step: Step, a: Dataset) -> Mapping:
    return trained_on(a, step.parameters["u"])


@variadic
@fixed(takes="dataset", shift=_with_parameters, preceding="u", when_trained=_trained)
def mapex(a: Dataset, u: Annotated[Mapping, _check_untrained]) -> Any:
    """Train a mapping and apply it to the same data: ``a * mapex(u)`` is ``a * (a * u)``.

    ``u * mapex`` is ``mapex(u)``. Before a classifier in a chain, it stays as it was trained on
    the training set, so that no object's class depends on the others.

    Parameters
    ----------
    u : untrained mapping, or the name of one
        Its parameters may follow: ``mapex(proxm, 'm', 1)`` is ``mapex(proxm('m', 1))``.

    See Also
    --------
    proxm, scalem, mapm

    Examples
    --------
    >>> np.array([[0, 0], [3, 4]]) * (proxm("m", 1) * mapex)
    array([[0., 7.],
           [7., 0.]])
    """
    return a * trained_on(a, u)

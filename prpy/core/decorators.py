"""The decorators that turn a function into a routine.

The function is only the mathematics. It gets checked data and parameters; call forms, labels,
lists and chains are dealt with for it. Further keywords are the fields of ``Traits``.
"""

import functools
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, ParamSpec, TypeVar

from prpy.core.errors import on_behalf_of
from prpy.core.outputs import named_outputs
from prpy.core.parameters import Parameters
from prpy.core.routine import Routine
from prpy.core.running import run_combiner, run_fixed, train, train_classifier
from prpy.core.traits import ByParameters, IndexTraits, Takes, Traits

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])


def _decorate(function: Callable[..., Any] | None, traits: Traits) -> Any:
    return partial(Routine, traits=traits) if function is None else Routine(function, traits)


def fixed(
    function: Callable[..., Any] | None = None,
    /,
    *,
    takes: Takes = "features",
    returns: Any = None,
    gives_features: bool = True,
    **traits: Any,
) -> Any:
    """Make a fixed mapping from ``function(a, ...)``, which needs no training.

    If the function returns a matrix with a row for each object, those are the objects' new
    features, and they keep their labels; with as many columns, also their names.
    For an array the routine gives an array.

    Parameters
    ----------
    takes : str
        What the function gets: 'features', a Dataset of finite numbers; 'distances', if none
        may be negative, and 'dissimilarities', if they must be square too; a classifier's
        'outputs'; any 'dataset'; a checked 'clustering'; or 'anything', as it came.
    returns : named tuple class, optional
        Of a named tuple of outputs only the first is returned, unless ``full_output`` is
        given. With this class, as many are returned as it has fields.
    gives_features : bool
        False keeps a matrix with a row for each object from being taken for their features.
    per_object : bool
        Whether each object's result depends on that object alone, so that the routine takes
        a Dask array block by block, and can wait in the queue of a datafile.
    per_bag : bool
        Whether it needs whole bags of instances, and returns a row for each; see ``genmil``.
    when_trained : callable, optional
        For a routine that drops objects, reads labels or looks at the whole set. In a chain that
        is trained, ``when_trained(step, a)`` gives the mapping that takes its place afterwards.
        ``prpy.core.chains.left_out`` makes it act on the training set only.
    name : str or callable, optional
        The name in tables and legends; a callable gets the parameters.

    See Also
    --------
    trainable, mapm, filtm

    Examples
    --------
    >>> @fixed
    ... def powerm(a, p=2):
    ...     return a.data**p
    >>> np.array([[1, 2, 3]]) * powerm(3)
    array([[ 1.,  8., 27.]])
    """
    traits |= {"takes": takes, "returns": returns, "gives_features": gives_features}
    return _decorate(function, Traits(kind="fixed", run=run_fixed, **traits))


def combiner(
    function: Callable[..., Any] | None = None,
    /,
    *,
    takes: Takes = "outputs",
    stacks: bool = False,
    **traits: Any,
) -> Any:
    """Make a routine that acts on mappings as well as on data, as ``classc`` does.

    In ``w * routine`` the function gets the mapping ``w``. Otherwise it is as for ``fixed``.

    Parameters
    ----------
    takes, name
        As for ``fixed``.
    stacks : bool
        Whether a list of mappings or datasets is first put side by side, as ``meanc`` does.

    See Also
    --------
    fixed, classc

    Examples
    --------
    >>> @combiner
    ... def firstm(a):
    ...     return a[:, :1]
    >>> (gendatclust(100) * ldc * firstm).shape
    (2, 1)
    """
    traits |= {"takes": takes, "takes_lists": stacks}
    return _decorate(function, Traits(kind="combiner", run=run_combiner, **traits))


def trainable(
    function: Callable[..., Any] | None = None,
    /,
    *,
    outputs: ByParameters[tuple[str, ...]] = (),
    keeps_features: bool = False,
    regresses: bool = False,
    **traits: Any,
) -> Any:
    """Make an untrained mapping from ``function(a, ...)``, which returns what it learned.

    That is a small record with a method ``apply(x)`` from a matrix to a matrix. Its attributes
    can be read from the trained mapping, and ``featlab``, if it has that, names the outputs.
    The function may also return a trained mapping that it built from others.

    Parameters
    ----------
    outputs : tuple of str, or callable
        The attributes that ``full_output`` adds after the mapping; a callable gets the parameters.
    keeps_features : bool
        Whether each output is the input in the same column, and keeps its name.
    regresses : bool
        Whether the outputs estimate the targets, so that ``to_sklearn`` makes a regressor.
    name, per_bag
        As for ``fixed``. With ``per_bag`` the record has ``apply_bags(bags)`` instead, from a
        sequence of matrices to a row for each.

    See Also
    --------
    classifier, fixed, combiner

    Examples
    --------
    >>> from dataclasses import dataclass
    >>> @dataclass(frozen=True)
    ... class Shift:
    ...     median: np.ndarray
    ...     def apply(self, x):
    ...         return x - self.median
    >>> @trainable
    ... def medianm(a):
    ...     return Shift(np.median(a.data, axis=0))
    >>> medianm(np.array([[1], [2], [9]])).median
    array([2.])
    """
    traits |= {"outputs": outputs, "keeps_features": keeps_features}
    traits.setdefault("role", "regressor" if regresses else "transformer")
    return _decorate(function, Traits(kind="untrained", run=train, **traits))


def classifier(
    function: Callable[..., Any] | None = None,
    /,
    *,
    outputs: tuple[str, ...] = (),
    **traits: Any,
) -> Any:
    """Make an untrained classifier, as ``trainable`` does, from ``function(a, ...)``.

    The function gets the labelled objects only, in classes 1..C of which none is empty, and
    ``apply(x)`` gives a column for each class, the highest for the most probable. The core
    names the columns, and applies the dataset's costs. A record with ``featlab`` names its columns
    itself: each class once, in any order, and perhaps further ones.

    Parameters
    ----------
    outputs, name, per_bag
        As for ``trainable``.

    See Also
    --------
    trainable, fixed, from_sklearn

    Examples
    --------
    >>> from dataclasses import dataclass
    >>> @dataclass(frozen=True)
    ... class Guess:
    ...     prior: np.ndarray
    ...     def apply(self, x):
    ...         return np.tile(self.prior, (len(x), 1))
    >>> @classifier
    ... def priorc(a):
    ...     return Guess(a.prior)
    >>> a = prdataset([1, 2, 3, 4], ["x", "y", "y", "y"])
    >>> a * priorc(a) * testc
    0.25
    """
    traits |= {"outputs": outputs, "role": "classifier"}
    return _decorate(function, Traits(kind="untrained", run=train_classifier, **traits))


def checked(function: Callable[P, R]) -> Callable[P, R]:
    """For a function that is no mapping: skip ``None`` and ``[]``, and check the parameters."""
    parameters = Parameters(function)

    @functools.wraps(function)
    def call(*args: Any, full_output: bool = False, **keywords: Any) -> Any:
        with on_behalf_of(function.__name__, helping=True):
            given = parameters.bind(args, keywords)
            given = parameters.aligned(given, next(iter(given.values()), None))
            result: Any = function(**given)  # type: ignore[call-arg]
        if hasattr(result, "_fields"):
            return result if full_output else result[0]
        return named_outputs({"result": result}) if full_output else result

    vars(call).setdefault("traits", IndexTraits())
    return call  # type: ignore[return-value]


def _declaring(**traits: Any) -> Callable[[F], F]:
    def declare(function: F) -> F:
        vars(function)["traits"] = replace(vars(function).get("traits", IndexTraits()), **traits)
        return function

    return declare


def with_indices(
    *, parameters: ByParameters[tuple[str, ...]] = (), outputs: ByParameters[tuple[str, ...]] = ()
) -> Callable[[F], F]:
    """Below ``checked`` or ``generator``: declare which parameters and outputs are indices."""
    return _declaring(index_parameters=parameters, index_outputs=outputs)


def with_rows(*outputs: str) -> Callable[[F], F]:
    """Below ``checked``: declare which of the vectors that it gives are rows in PRTools."""
    return _declaring(row_outputs=outputs)


def generator(function: Callable[P, R]) -> Callable[P, R]:
    """For a function that makes data: as ``checked``, and its bare name is a recognised slip."""
    call = checked(function)
    vars(call)["generates_data"] = True
    return call

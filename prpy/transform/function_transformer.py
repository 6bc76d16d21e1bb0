"""Any function as a step in a chain, as with scikit-learn's FunctionTransformer."""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np

from prpy.core.arrays import as_size
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError, UsageError, described
from prpy.core.inputs import not_empty
from prpy.core.mapping import Mapping
from prpy.core.namespace import is_builtin, public_names
from prpy.core.parameters import accepts
from prpy.core.routine import Routine
from prpy.transform.matlab_functions import MatlabFunction, function_named


@accepts(Callable, str)
def _check_function(value: Any, name: str) -> Any:
    function = function_named(value) if isinstance(value, str) else value
    if function is None and value:  # of prpy's own, none that opens a file
        own = public_names().get(value)
        function = own if isinstance(own, Mapping) or value.startswith(("get", "set")) else None
    if not callable(function):
        raise UsageError(
            f"{name} must be a function or the name of one, but got {described(value)}. "
            "Pass the function itself, without quotes."
        )
    return function


Command = Annotated[Callable[..., Any], _check_function]
Arguments = Annotated[
    tuple[Any, ...], lambda value, _: tuple(value) if isinstance(value, list | tuple) else (value,)
]


def reversed_axes(stack: np.ndarray) -> np.ndarray:
    """With the axes of each object reversed, since images are stored column by column."""
    return stack.transpose(0, *range(stack.ndim - 1, 0, -1))


@fixed(takes="dataset", name="DataFilt", per_object=True)
def filtm(a: Dataset, command: Command, pars: Arguments = (), size: Any = None) -> Dataset:
    """Replace each object x by ``command(x, *pars)``.

    Parameters
    ----------
    command : function, or the name of one as in ``mapm``
        It gets a vector, or an image if the objects are images, and returns a number, a vector
        or an image, of one size for all objects.
    pars : list of further arguments, optional
    size : image size, default that of the results

    See Also
    --------
    mapm, filtim, fixed

    Examples
    --------
    >>> np.array([[3, 1, 2], [9, 8, 7]]) * filtm(np.sort)
    array([[1., 2., 3.],
           [7., 8., 9.]])
    """
    rows = +not_empty(a)
    if isinstance(command, Mapping):
        results = [np.ravel(command(row[None], *pars)) for row in rows]
    else:
        objects = reversed_axes(rows.reshape(len(rows), *a.featsize[::-1]))
        results = [np.asarray(command(one, *pars)) for one in objects]
    shape = results[0].shape
    for row, result in enumerate(results):
        if result.dtype.kind not in "biuf":
            raise UsageError(
                f"command gave {described(result)} for object {row}. Make it return real numbers."
            )
        if result.shape != shape:
            raise PrpyError(
                f"command gave size {shape} for object 0, but {result.shape} for object {row}. "
                "Make it return one size for all."
            )
    b = a.with_values(reversed_axes(np.array(results, np.float64)).reshape(len(rows), -1))
    return b.replace(featsize=as_size(shape or 1 if size is None else size, b.shape[1], "output"))


class _VariadicRoutine(Routine):
    """A routine whose first parameter is a function, which any number of arguments may follow."""

    def _split(
        self, args: tuple[Any, ...], keywords: dict[str, Any]
    ) -> tuple[Any, tuple[Any, ...]]:
        starts_with_command = args and (callable(args[0]) or isinstance(args[0], str))
        if starts_with_command and not hasattr(args[0], "generates_data"):
            data = None
        else:
            data, args = super()._split(args, keywords)
        return data, (args[0], args[1:]) if len(args) > 1 else args


def variadic(routine: Routine) -> Any:
    """Above a decorator: the arguments after the first parameter are packed into the second."""
    return _VariadicRoutine(routine.function, routine.traits)


@variadic
@fixed(takes="dataset", name="AnyMap")
def mapm(a: Dataset, command: Command, pars: Arguments = ()) -> Any:
    """Apply a function to all data at once: ``a * mapm(command, p, q)`` is ``command(x, p, q)``.

    If the result is a matrix with a row for each object, those keep their labels.

    Parameters
    ----------
    command : function, or the name of one
        One of prpy's own gets the dataset, and any other its matrix. A name means what it does
        in MATLAB, or else is refused: 'mean', 'sum', 'std', 'max', 'sort' and the like work down
        the columns, and their dimensions count from 1. A name that MATLAB lacks is NumPy's, or
        that of one of prpy's mappings or get and set functions. Only the first output is given:
        for the indices of 'min', pass ``np.argmin``.
    pars : any further arguments; by name, a list of them

    See Also
    --------
    filtm, fixed

    Examples
    --------
    >>> np.array([[-1, 4, 16]]) * (mapm(np.clip, 0, 9) * mapm("sqrt"))
    array([[0., 2., 3.]])
    >>> mapm(np.array([[1, 2], [5, 8]]), "mean")
    array([[3., 5.]])
    """
    own = isinstance(command, Mapping) or is_builtin(command)
    return command(a if own and not isinstance(command, MatlabFunction) else +a, *pars)

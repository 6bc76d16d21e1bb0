"""A user's function of two sets of objects, as a kernel or proximity mapping."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from prpy.core.arrays import is_skipped
from prpy.core.dataset import Dataset
from prpy.core.decorators import trainable
from prpy.core.errors import PrpyError, UsageError, described, on_behalf_of
from prpy.core.names import NO_NAMES
from prpy.core.namespace import public_names
from prpy.core.parameters import accepts, refuse
from prpy.core.routine import Routine
from prpy.core.stored import stored
from prpy.transform.function_transformer import Arguments


@accepts(Callable, str)
def _check_function(value: Any, name: str) -> Any:
    function = public_names().get(value) if isinstance(value, str) else value
    if not callable(function):
        refuse(name, "a function f(x, y), or the name of one of prpy's, such as 'distm'", value)
    return function


@stored("user_kernel", "func pars objects featlab", shapes="objects[C,K]")
@dataclass(frozen=True)
class UserKernel:
    """``func(x, objects, *pars)``."""

    func: Callable[..., Any]
    pars: tuple[Any, ...]
    objects: np.ndarray
    featlab: np.ndarray

    def apply(self, x: np.ndarray) -> np.ndarray:
        matrix = np.asarray(self.func(x, self.objects, *self.pars))
        if matrix.shape != (len(x), len(self.objects)) or matrix.dtype.kind not in "biuf":
            raise PrpyError(
                f"func gave {described(matrix)} for {len(x)} and {len(self.objects)} objects. "
                "Return real numbers, with a row for each of the first and a column for each of "
                "the second."
            )
        return matrix


class _WithRepresentation(Routine):
    """A routine that takes up to two sets, then a function, and then any arguments for that."""

    def __call__(self, *args: Any, full_output: bool = False, **keywords: Any) -> Any:
        is_function = [callable(one) or isinstance(one, str) for one in args]
        count = [*is_function, True].index(True)
        sets = [None if is_skipped(one) else one for one in (*args[:count], None, None)]
        if count > 2:
            with on_behalf_of(self.__name__):
                raise UsageError("the function comes after at most two sets: b, r, func.")
        data, r = keywords.pop(self.data_name, sets[0]), keywords.pop("r", sets[1])
        call = args[count:]
        if r is None:
            return super().__call__(data, *call, full_output=full_output, **keywords)
        w = super().__call__(r, *call, **keywords)
        return w if data is None else w(data)

    def _split(
        self, args: tuple[Any, ...], keywords: dict[str, Any]
    ) -> tuple[Any, tuple[Any, ...]]:
        return args[0], args[1:]


@accepts(object)
def _packed(args: tuple[Any, ...]) -> tuple[Any, ...]:
    return (args[0], args[1:]) if len(args) > 1 else args


def _with_representation(routine: Routine) -> Any:
    return _WithRepresentation(routine.function, routine.traits)


@_with_representation
@trainable(name="userkernel mapping", shift=_packed)
def userkernel(
    a: Dataset, func: Annotated[Callable[..., Any], _check_function], pars: Arguments = ()
) -> UserKernel:
    """A kernel or proximity of your own, as a mapping: ``func(x, r, *pars)``.

    It is used as ``proxm`` is, and the labels of the representation set r name its outputs.

    =====================================  ==========================================
    ``userkernel(b, r, func, p, q)``       the matrix between the sets b and r
    ``userkernel(None, r, func, p, q)``    the trained mapping, as from ``r * u``
    ``userkernel(None, None, func, p)``    the untrained mapping u; so is
                                           ``userkernel(func, p)``
    =====================================  ==========================================

    Parameters
    ----------
    func : function, or the name of one of prpy's
        It gets two matrices with an object to a row, and returns one with a row for each of the
        first and a column for each of the second. To save the mapping, pass it in ``own``.
    pars : any further arguments; by name, a list of them

    See Also
    --------
    proxm, kernelm, svc

    References
    ----------
    Shalev-Shwartz and Ben-David, Understanding Machine Learning, 2014, 16.2.

    Examples
    --------
    >>> def polynomial(x, y, degree):
    ...     return (x @ y.T + 1) ** degree
    >>> +userkernel(np.array([[1, 2]]), np.array([[1, 0], [0, 1]]), polynomial, 2)
    array([[4., 9.]])
    """
    return UserKernel(func, pars, a.data, a.labelling.labels if a.nlab.any() else NO_NAMES)

"""The two-dimensional Fourier transform of images."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, get_args

import numpy as np

from prpy.core.arrays import is_skipped
from prpy.core.parameters import accepts
from prpy.core.traits import Traits
from prpy.images.decorator import ImageRoutine, OnImages
from prpy.images.filters import filtim
from prpy.transform.function_transformer import Command
from prpy.transform.matlab_functions import COMPLEX_FUNCTIONS, MatlabFunction

_check_function = get_args(Command)[-1]


@accepts(str, Callable, list, tuple)
def _check_functions(value: Any, name: str) -> tuple[Any, ...]:
    given = value if isinstance(value, list | tuple) else [value]
    return tuple(_check_function(one, name) for one in given if not is_skipped(one))


def _is_command(value: Any) -> bool:
    return isinstance(value, str) or (callable(value) and not hasattr(value, "generates_data"))


class _WithCommands(ImageRoutine):
    """A routine whose positional parameters are any number of functions."""

    def _split(
        self, args: tuple[Any, ...], keywords: dict[str, Any]
    ) -> tuple[Any, tuple[Any, ...]]:
        data, args = (
            (None, args) if args and _is_command(args[0]) else super()._split(args, keywords)
        )
        return data, (args,) if len(args) > 1 else args


def _applied(command: Any, stack: Any) -> Any:
    """Functions that are known to keep the images apart get the whole stack."""
    if isinstance(stack, np.ndarray) and stack.ndim == 3:
        if isinstance(command, np.ufunc):
            return command(stack)
        if isinstance(command, MatlabFunction) and command.name in COMPLEX_FUNCTIONS:
            return command.function(stack)
    return filtim.function(stack, command)


_TRAITS = Traits(
    kind="fixed",
    run=OnImages("apart", reads_only=True, takes_complex=True),
    name="Image FFT",
    takes="images",
    per_object=True,
)


@partial(_WithCommands, traits=_TRAITS)
def im_fft(a: np.ndarray, post: Annotated[tuple[Any, ...], _check_functions] = ()) -> Any:
    """The discrete Fourier transform of each image, band by band.

    F(u, v) is the sum of x(r, c) exp(-2 pi i (u r / height + v c / width)). It is complex, and so
    is a dataset of it. ``abs``, arithmetic and ``filtim`` work on that; classifiers, plots and
    other image routines need real numbers.

    Parameters
    ----------
    post : any number of functions or their names; by name, a list of them
        Applied to the result in turn, as by ``filtim``. ``im_fft('abs', 'fftshift', 'log')``
        gives the logarithm of the amplitude spectrum, with frequency 0 in the middle. Other names
        for complex numbers are 'real', 'imag', 'angle', 'conj', 'ifftshift' and 'ifft2'.

    See Also
    --------
    filtim, im_moments

    Examples
    --------
    >>> im_fft(np.array([[1, 0, 1, 0]]), "abs", "fftshift")
    array([[2., 0., 2., 0.]])
    """
    result = COMPLEX_FUNCTIONS["fft2"](a)
    with np.errstate(divide="ignore"):  # the logarithm of an absent frequency
        for command in post:
            result = _applied(command, result)
    return result

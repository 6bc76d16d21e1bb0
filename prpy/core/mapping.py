"""Mappings, and the three meanings of ``*``. For type checkers, algebra.pyi repeats them."""

import copy
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NoReturn, Self

import numpy as np

from prpy.core.arithmetic import are_mappings
from prpy.core.arrays import is_frame, is_vector, one_object, refuse_estimators
from prpy.core.clustering import Clustering
from prpy.core.dask_detection import is_dask
from prpy.core.dataset import Dataset
from prpy.core.errors import UsageError, described, on_behalf_of
from prpy.core.inputs import any_dataset
from prpy.core.names import NO_NAMES
from prpy.core.traits import Kind
from prpy.core.ufuncs import UfuncOverride

_ARRAY_TIMES_LIST = (
    "NumPy and pandas cannot multiply by a list of mappings. "
    "Make the data a dataset: prdataset(x) * [ldc, qdc]."
)


def _calculating(symbol: str, *, reflected: bool = False) -> Callable[[Any, Any], "Mapping"]:
    def calculate(self: "Mapping", other: Any) -> "Mapping":
        left, right = (other, self) if reflected else (self, other)
        return self._calculation(left, symbol, right)

    return calculate


class Mapping:
    """Something that data goes through: ``a * u`` trains, ``b * w`` applies, ``w * v`` chains.

    Attributes
    ----------
    kind : {'fixed', 'untrained', 'trained', 'combiner'}
    name : str
        What tables and legends call it.
    size_in, size_out : int
        The numbers of features that go in and come out; 0 if the data decides.
    labels : ndarray
        The names of the outputs: for a classifier, the classes.
    user
        What ``setuser`` stored, or None.

    See Also
    --------
    Dataset, prmap, parsc, trainable

    Examples
    --------
    >>> w = gendatclust(100) * (scalem("variance") * ldc)
    >>> isinstance(w, Mapping), w.kind, w.shape
    (True, 'trained', (2, 10))
    """

    __array_ufunc__: Any = UfuncOverride()
    __pandas_priority__ = 5000  # makes frames leave * to us

    kind: Kind = "fixed"
    name: str = ""
    user: Any = None
    size_in: int = 0
    size_out: int = 0
    labels: np.ndarray = NO_NAMES
    labels_in: np.ndarray = NO_NAMES  # the names of the features that it was trained on
    takes_lists: bool = False  # whole, where other mappings go through them one by one
    training_only: bool = False  # a chain that is trained leaves this step out
    guesses_outputs: bool = False  # it states those of the step before it, and may give others
    learns: bool = False  # whether it is fixed, and yet changes when its chain is trained

    def _map(self, data: Any) -> Any:
        """Train on the data, or apply to it."""
        raise NotImplementedError

    def _learned(self, data: Any) -> "Mapping":
        """If it ``learns``: what takes its place in a chain that is trained on the data."""
        raise NotImplementedError

    def _follow(self, first: "Mapping") -> Any:
        """The value of ``first * self``."""
        from prpy.core.chains import Sequential  # which is a Mapping itself

        return Sequential([first, self])

    def _outputs_after(self, size: int, labels: np.ndarray) -> tuple[int, np.ndarray]:
        """The number and the names of the outputs, given those of the inputs."""
        return self.size_out, self.labels

    @property
    def shape(self) -> tuple[int, int]:
        """PRTools' ``size(w)``, which but for chains and stacks is ``(size_in, size_out)``."""
        return self.size_in, self.size_out

    @property
    def T(self) -> "Mapping":
        """The transpose of a trained affine mapping: ``a * w * w.T`` has the features of ``a``."""
        from prpy.transform.affine import transposed  # an upward import: it knows the models

        return transposed(self)

    @property
    def data(self) -> Any:
        """What the mapping holds, laid out as in PRTools: see ``getdata``."""
        from prpy.matlab.mapping_data import data_of  # an upward import: it knows the models

        return data_of(self)

    def named(self, name: str) -> Self:
        """A copy with another name."""
        renamed = copy.copy(self)
        renamed.name = name
        return renamed

    def annotated_as(self, other: "Mapping") -> Self:
        """A copy with the name of another mapping, and with what ``setuser`` gave that."""
        copied = self.named(other.name)
        if other.user is not None:
            copied.user = other.user
        return copied

    def _aligned(self, data: Any) -> Any:
        """Named features in the order of training, also for parts that know only positions."""
        if not len(self.labels_in) or not (isinstance(data, Dataset) or is_frame(data)):
            return data
        with on_behalf_of(self.name):
            return any_dataset(data).as_input_for(self.labels_in)

    def _with_feature_names(self, data: Any) -> Self:
        """This new mapping, with the feature names of its training set."""
        if isinstance(data, Dataset) or is_frame(data):
            self.labels_in = any_dataset(data[:0]).featlab
        return self

    def __call__(self, data: Any) -> Any:
        return self.__rmul__(data)

    def __rmul__(self, left: Any) -> Any:
        if isinstance(left, Mapping):
            return self._follow(left)
        if is_list_of_operands(left) and not self.takes_lists:
            return [self.__rmul__(item) for item in left]
        if is_dask(left) or (is_list_of_operands(left) and any(map(is_dask, left))):
            # An upward import, for Dask's users only.
            from prpy.interop.dask.mappings import applied

            return applied(self, left)
        if isinstance(left, int | float | np.number):
            # In frame * [ldc, qdc], pandas multiplies each cell by a mapping, and gives no sign.
            if sys._getframe(1).f_globals.get("__name__", "").startswith("pandas."):
                raise UsageError(_ARRAY_TIMES_LIST)
            return self._scaled(left)
        if (self.size_in or len(self.labels_in)) > 1 and is_vector(left):
            left = one_object(left)
        return self._map(left)

    def __mul__(self, right: Any) -> Any:
        if isinstance(right, Mapping):
            return right._follow(self)
        if are_mappings(right):
            return [self * mapping for mapping in right]
        refuse_estimators(right)
        raise UsageError(
            f"a mapping can be followed by mappings only, but got {described(right)}. "
            "The data goes on the left, a * w, and so does a factor for the outputs: 2 * w. "
            "A matrix becomes a mapping by affine(M)."
        )

    @staticmethod
    def _calculation(left: Any, symbol: str, right: Any) -> "Mapping":
        from prpy.core.calculations import Calculation  # which is a Mapping itself

        return Calculation(left, symbol, right)

    __add__, __radd__ = _calculating("+"), _calculating("+", reflected=True)
    __sub__, __rsub__ = _calculating("-"), _calculating("-", reflected=True)
    __truediv__, __rtruediv__ = _calculating("/"), _calculating("/", reflected=True)
    __pow__, __rpow__ = _calculating("**"), _calculating("**", reflected=True)
    __and__ = __rand__ = _calculating("&")
    __or__ = __ror__ = _calculating("|")
    __xor__ = __rxor__ = _calculating("^")
    _scaled = _calculating("*", reflected=True)

    def __neg__(self) -> "Mapping":
        return self._scaled(-1)

    def __invert__(self) -> "Mapping":
        return self ^ 1

    def __getitem__(self, key: Any) -> "Mapping":
        from prpy.core.chains import ChosenColumns, Sequential

        if not isinstance(key, tuple) or len(key) != 2:
            raise UsageError(
                "a mapping's outputs are selected by w[:, columns]. MATLAB's w{n} is getdata(w, n)."
            )
        if not isinstance(key[0], slice) or key[0] != slice(None):
            from prpy.transform.affine import on_inputs  # an upward import: it knows the models

            return on_inputs(self, key[0])[:, key[1]]
        return Sequential([self, ChosenColumns(copy.copy(key[1]))]).annotated_as(self)

    def __iter__(self) -> NoReturn:
        raise UsageError(
            "a mapping cannot be unpacked. Training returns the mapping alone, with PRTools' "
            "other outputs as attributes: w = knnc(a); w.k."
        )

    if not TYPE_CHECKING:  # or they would take a mapping for an array, and for a number

        def __array__(self, dtype: Any = None, copy: bool | None = None) -> NoReturn:
            raise UsageError(_ARRAY_TIMES_LIST)

        def __float__(self, *_: Any) -> NoReturn:
            raise UsageError(
                f"{self!r} is a mapping, not a number. In b * u * testc an untrained u is "
                "trained on b. Train it first and then apply it: w = a * u; b * w * testc. "
                "A mapping that compares outputs is np.less(w, 0.5), and so on."
            )

        __lt__ = __le__ = __gt__ = __ge__ = __round__ = __float__

        def __format__(self, spec: str) -> str:
            return self.__float__() if spec[-1:] in tuple("efg%") else format(repr(self), spec)

    def __pos__(self) -> Any:
        """What the mapping holds: its parameters, what it learned, or its parts."""
        return {}

    def _expression(self) -> str:
        """The mapping as it could be typed."""
        return self.name

    def __repr__(self) -> str:
        size = f" {self.size_in or '?'} to {self.size_out or '?'}" if any(self.shape) else ""
        return f"<{self.kind}{size} mapping {self._expression()}>"


def is_list_of_operands(value: Any) -> bool:
    """Whether this is a list of mappings or of data sets, rather than of numbers."""
    if type(value) not in (list, tuple) or not value:
        return False
    return all(
        isinstance(item, Mapping | Clustering)
        or len(getattr(item, "shape", ())) == 2
        or is_list_of_operands(item)
        for item in value
    )


def kind_of_whole(parts: Sequence[Mapping]) -> Kind:
    """The kind of a mapping that is made of these."""
    kinds = {part.kind for part in parts}
    return "untrained" if "untrained" in kinds else "trained" if "trained" in kinds else "fixed"


def after_training(data: Any, part: Mapping) -> Mapping:
    """What any part of a larger mapping is, once that has been trained."""
    if part.kind == "untrained":
        return trained_on(data, part)
    return part._learned(data) if part.learns else part


def trained_on(data: Any, untrained: Mapping) -> Mapping:
    """Train one part of a larger mapping."""
    trained = untrained._map(data)
    if not isinstance(trained, Mapping):
        raise UsageError(
            f"{untrained!r} gives {type(trained).__name__} when trained, not a mapping, so it "
            "cannot be part of a larger one. Call it on its own."
        )
    return trained

"""A trained mapping: the fitted model, with checks of its input and names for its outputs."""

from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, Protocol

import numpy as np

from prpy.core.arrays import frozen
from prpy.core.bag_labels import one_row_per_bag
from prpy.core.bags import BagIndex, Bags
from prpy.core.categories import in_categories, is_categorical
from prpy.core.dataset import Dataset, is_lazy
from prpy.core.errors import PrpyError, UndefinedError, counted, on_behalf_of
from prpy.core.inputs import features
from prpy.core.mapping import Mapping
from prpy.core.names import NO_NAMES, are_words, is_missing
from prpy.core.values import NegatedCosts, Values, as_values

_PRTOOLS_FIELDS = {
    "mapping_file": "The routine that trained it is w.routine.",
    "mapping_type": "Write w.kind.",
    "out_conv": "A sigmoid is part of the classifier, and classc is a step of its own.",
    "scale": "Scale the outputs with 2 * w, or fit the sigmoid with cnormc(w, a).",
}


class Model(Protocol):
    """What training returns. Its attributes can be read from the trained mapping.

    A model that gives a row for each bag has ``apply_bags(bags)`` in place of ``apply``.
    """

    def apply(self, x: np.ndarray) -> Any:
        """The outputs for the rows of ``x``: a matrix, or ``Values``."""


@dataclass(frozen=True)
class Applied:
    """A trained mapping as a model, or as a part of one."""

    mapping: Mapping

    def apply(self, x: np.ndarray) -> Values:
        return self.mapping(Dataset.of(as_values(x))).values


@dataclass(eq=False, repr=False)
class Trained(Mapping):
    """Applies a model to data with the features that it was trained on."""

    model: Model
    routine: str
    name: str = field()  # field() hides the defaults of Mapping
    size_in: int = field()
    size_out: int = field()
    labels_in: np.ndarray = field()
    labels: np.ndarray = field()
    featsize: tuple[int, ...] = ()  # of the outputs, if they are images
    columns: np.ndarray | None = None  # the outputs that the model gives; the others are 0
    cost: np.ndarray | None = None
    classifies: bool = False
    kind = "trained"

    def __post_init__(self) -> None:
        attributes: list[Any] = (
            [getattr(self.model, one.name) for one in fields(self.model)]
            if is_dataclass(self.model)
            else []
        )
        for array in (*attributes, self.labels):
            if isinstance(array, np.ndarray):
                frozen(array)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()

    def _with_categories(self, a: Dataset) -> "Trained":
        """This new mapping, matching later categories by name to those of its training set."""
        if any(map(is_categorical, a.featdom)):
            vars(self)["featdom_in"] = a.featdom
        return self

    def _map(self, data: Any) -> Dataset:
        with on_behalf_of(self.routine):
            apply_bags = getattr(self.model, "apply_bags", None)
            if is_lazy(data) and apply_bags is None:
                return data.mapped(self)
            a = features(data, allows_missing=getattr(self.model, "allows_missing", False))
            if getattr(self.model, "takes_prototypes", False):
                _check_prototypes(self.labels_in, a.featlab)
            takes_width = getattr(self.model, "takes_width", None)  # if it has an optional column
            if takes_width and a.shape[1] == self.size_in + 1:  # which is last, whatever its name
                named = a[:, :-1].as_input_for(self.labels_in)
                a = a.with_values(as_values(np.c_[named.data, a.data[:, -1]]), NO_NAMES)
            else:
                a = a.as_input_for(self.labels_in)
            if not (takes_width(a.shape[1]) if takes_width else a.shape[1] == self.size_in):
                raise PrpyError(
                    f"the mapping was trained on {counted(self.size_in, 'feature')}, but the "
                    f"data has {a.shape[1]}. Give it the same features, one object to a row."
                )
            a = in_categories(a, vars(self).get("featdom_in", ()))
            if apply_bags is None:
                values = as_values(self.model.apply(a.data))
            else:
                index = BagIndex.of(a)
                a, bags = one_row_per_bag(a, index), Bags.of(a, index)
                values = as_values(apply_bags(bags))
            if values.shape[0] != len(a):
                method, noun = ("apply_bags", "bag") if apply_bags else ("apply", "object")
                raise PrpyError(
                    f"{method} gave {counted(values.shape[0], 'row')} for {len(a)} {noun}s. "
                    f"Return one row to each {noun}."
                )
        if self.columns is not None:
            classes = self.size_out if self.cost is None else len(self.cost)
            values = values.widened(self.columns, classes)
        if self.cost is not None:
            values = NegatedCosts(values, self.cost)
        mapped = a.with_values(values, self.labels)
        if hasattr(self.model, "signature_after"):
            mapped = mapped.replace(signature=self.model.signature_after(a.signature))
        return mapped.replace(featsize=self.featsize or mapped.featsize, classified=self.classifies)

    @property
    def T(self) -> Any:
        """The transpose, unless the model has an attribute of this name."""
        return self.model.T if hasattr(self.model, "T") else super().T

    @property
    def data(self) -> Any:
        """As ``getdata``, unless the model has an attribute of this name."""
        return self.model.data if hasattr(self.model, "data") else super().data

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "model":
            raise AttributeError(name)
        if name in ("T", "data"):  # Python comes here if the property raised, so let it say why
            return object.__getattribute__(self, name)
        if name in _PRTOOLS_FIELDS and not hasattr(self.model, name):
            raise UndefinedError(f"a mapping has no field {name!r}. {_PRTOOLS_FIELDS[name]}")
        return getattr(self.model, name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(name for name in dir(self.model) if name[0] != "_")]

    def __pos__(self) -> Model:
        return self.model


def _check_prototypes(wanted: np.ndarray, given: np.ndarray) -> None:
    """Refuse columns of other classes. Numbers that repeat would otherwise go by position."""
    if len(wanted) != len(given) or are_words(wanted) or are_words(given):
        return
    differs = (wanted != given) & ~is_missing(wanted) & ~is_missing(given)
    if differs.any() and all(len(np.unique(one)) < len(one) for one in (wanted, given)):
        raise PrpyError(
            "the columns are other prototypes than in training, or in another order, as the "
            "classes in their feature labels show. Select the same columns, as genddat does."
        )

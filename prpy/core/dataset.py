"""The Dataset: objects in rows, with everything that is known about them."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any, NoReturn, Self

import numpy as np

from prpy.core.alignment import INDEX, by_feature, by_object, has_names, new_names
from prpy.core.arithmetic import Arithmetic
from prpy.core.arrays import (
    as_columns,
    as_indices,
    as_matrix,
    as_size,
    frozen,
    is_frame,
    is_mask,
    is_read_only_map,
    is_series,
    is_skipped,
)
from prpy.core.dask_detection import is_dask, refuse_dask
from prpy.core.errors import PrpyError, UsageError, counted, listed, on_behalf_of
from prpy.core.frames import as_frame, column_names, refuse_label_feature, split_labels
from prpy.core.labelling import Labelling, LabelType, check_labtype
from prpy.core.memory import check_class_pairs
from prpy.core.names import NO_NAMES, are_words, as_feature_names, as_name_list, feature_order
from prpy.core.signature import Signature
from prpy.core.values import Values, as_values

GROUPS = "split groups"  # the labelling that setgroups makes


class Dataset(Arithmetic):
    """Objects in rows and features in columns, with labels that follow the rows.

    A dataset never changes: indexing, arithmetic and the set functions give a new one.

    Parameters
    ----------
    data : (M, K) array, DataFrame or Dataset
        It is copied, unless it is a read-only memory map. A vector is one feature. A frame's
        columns name the features and its index identifies the objects. A Dask array needs
        ``prdataset``.
    labels : sequence of M numbers or strings, or one for all, optional
        None, NaN and '' mean unlabelled. Soft labels and targets are an (M, C) matrix.
        With a DataFrame, the name of a column takes that column as the labels. A Series is
        matched by its index, and leaves the features if it is one of the columns.
    labtype : {'crisp', 'soft', 'targets'}
    prior, cost, featlab, featsize, objsize, ident, name, user : optional
        As for ``setprior``, ``setcost`` and so on.

    See Also
    --------
    prdataset, read_table, Mapping

    Examples
    --------
    >>> a = Dataset([[0, 1], [2, 3], [4, 5]], ["pear", "fig", "pear"], name="Fruit")
    >>> a
    Fruit: 3 x 2 dataset with 2 classes {'fig': 1, 'pear': 2}
    >>> +a[1:, 0]
    array([[2.],
           [4.]])
    """

    values: Values
    labellings: dict[str, Labelling]
    lablistname: str
    idents: dict[str, np.ndarray]
    featlab: np.ndarray
    featsize: tuple[int, ...]
    featsets: tuple[int, ...]  # the widths of the sets that horzcat joined, for `parallel`
    objsize: tuple[int, ...]
    name: str
    user: Any
    featdom: tuple[np.ndarray | None, ...] = ()  # one to each feature, if setfeatdom gave any
    signature: Signature | None = None  # if the features span a pseudo-Euclidean space
    classified = False  # whether the columns are a classifier's, all and in its own order
    is_lazy = False  # a datafile is, and has `queued`, `mapped` and `joined`

    def __init__(
        self,
        data: Any,
        labels: Any = None,
        *,
        labtype: LabelType | None = None,
        prior: Any = None,
        cost: Any = None,
        featlab: Any = None,
        featsize: Any = None,
        objsize: Any = None,
        ident: Any = None,
        name: str | None = None,
        user: Any = None,
    ) -> None:
        if is_dask(data):
            with on_behalf_of("Dataset"):
                refuse_dask("it holds its objects in memory; prdataset(x, labels) keeps blocks.")
        with on_behalf_of("prdataset"):
            data, labels = split_labels(data, labels)
            a = as_dataset(data, copy=not is_read_only_map(data)).loaded()
            plain = not isinstance(data, Dataset) and not is_frame(data)
            if plain and has_names(labels) and len(labels) == len(a):
                index = data.index if is_series(data) else labels.index
                if index.inferred_type not in ("period", "interval"):  # which no file can hold
                    a = a.with_ident(index.to_numpy(), INDEX)
            if not is_skipped(labels):
                new = a.read_labels(labels, labtype or a.labtype)
                a = a.relabelled(new.inheriting_classes(a.labelling))
            elif labtype:
                a = a.relabelled(a.labelling.as_kind(check_labtype(labtype, "labtype")))
            settings = [
                (prior, lambda a: a.relabelled(a.labelling.with_prior(prior))),
                (cost, lambda a: a.relabelled(a.labelling.with_cost(cost))),
                (featlab, lambda a: a.with_featlab(featlab)),
                (featsize, lambda a: a.replace(featsize=as_size(featsize, a.shape[1], "feature"))),
                (objsize, lambda a: a.replace(objsize=as_size(objsize, len(a), "object"))),
                (ident, lambda a: a.with_ident(ident, "ident")),
                (name, lambda a: a.replace(name=str(name))),
                (user, lambda a: a.replace(user=deepcopy(user))),
            ]
            for value, apply in settings:
                a = a if is_skipped(value) else apply(a)
        vars(self).update(vars(a))

    @classmethod
    def of(cls, values: Values) -> Self:
        """An unlabelled dataset that takes over these values."""
        a, count = object.__new__(cls), values.shape[0]
        a = a.replace(lablistname="default", name="", user=None, objsize=(count,))
        a = a.replace(labellings={"default": Labelling.unlabelled(count)})
        return a.replace(idents={"ident": frozen(np.arange(count))}).with_values(values)

    def loaded(self) -> "Dataset":
        """With its numbers in memory, as they are unless this is a datafile."""
        return self

    def replace(self, **fields: Any) -> Self:
        """A copy with other fields, which are not checked."""
        a = object.__new__(type(self))
        vars(a).update(vars(self), **fields)
        return a

    def with_values(self, values: Any, featlab: np.ndarray = NO_NAMES) -> Self:
        """The same objects with new features. An array is taken over, not copied."""
        values = as_values(values)
        size = (values.shape[1],)
        a = self.replace(values=values, featlab=frozen(featlab), featsize=size, featsets=size)
        return a.replace(featdom=(), signature=None)

    def with_results(self, results: Any, *, new_features: bool = False) -> Self:
        """As ``with_values``, but as many columns as before are the same features."""
        is_boolean = isinstance(results, np.ndarray) and results.dtype == bool
        values = Values(results) if is_boolean else as_values(results)
        if new_features or values.shape != self.shape:
            return self.with_values(values)
        return self.replace(values=values, featdom=())

    def with_featlab(self, featlab: Any) -> Self:
        """With one name to each feature."""
        names = as_feature_names(new_names(featlab, self.featlab, "featlab", "feature"))
        if len(names) != self.shape[1]:
            raise PrpyError(
                f"got {counted(len(names), 'name')} for {counted(self.shape[1], 'feature')}. "
                "Give one name to each column."
            )
        return self.replace(featlab=frozen(names))

    def in_feature_order(self, featlab: np.ndarray) -> Self:
        """With the columns in the order of ``featlab``, if both tell features apart by name."""
        columns = feature_order(featlab, self.featlab)
        return self if columns is None else self[:, columns]

    def matched_to(self, featlab: np.ndarray) -> Self:
        """In the order of ``featlab`` if those are this set's own names, and else as it is."""
        same = {*self.featlab.tolist()} == {*featlab.tolist()}
        return self.in_feature_order(featlab) if same else self

    def as_input_for(self, featlab: np.ndarray) -> Self:
        """In the order of the features that a mapping was trained on."""
        try:
            return self.in_feature_order(featlab)
        except PrpyError as error:
            if len(featlab) == self.shape[1]:
                raise
            raise PrpyError(
                f"the mapping was trained on {counted(len(featlab), 'feature')}, but the data "
                f"has {self.shape[1]}: {error}"
            ) from None

    def _aligned(self, other: Any) -> Any:
        if is_series(other):  # a row, as in pandas
            return by_feature(other, self, "the Series")
        if is_frame(other):
            other = by_object(other, self, "the frame") if len(other) > 1 else other
            return align_features(as_dataset(other), self.featlab)
        named = self.classified and getattr(other, "classified", False)
        return other.matched_to(self.featlab) if named else other

    def _by_feature(self, matrix: Any) -> Any:
        return by_feature(matrix, self, "M")

    def row_indices(self, key: Any) -> np.ndarray | slice:
        """A slice or checked indices from a selection of objects."""
        if getattr(key, "shape", None) == self.shape and min(self.shape) > 1:
            raise UsageError(
                "an index selects whole objects. For single values, index the matrix: (+a)[+a > 5]."
            )
        key = by_object(key, self, "the mask") if is_mask(key) else key
        return as_indices(key, self.shape[0], "object")

    def column_indices(self, key: Any) -> np.ndarray | slice:
        """A slice or checked indices from a selection of features, which may be names."""
        key = by_feature(key, self, "the mask") if is_mask(key) else key
        return as_columns(key, self.shape[1], self.featlab, "feature")

    def with_ident(self, ident: Any, field: str) -> Self:
        """With one identifier, or a row of them, to each object."""
        ident = np.array(by_object(ident, self, "ident"), ndmin=1)
        if ident.shape in ((1, len(self)), (len(self), 1)):
            ident = ident.ravel()
        if len(ident) != len(self):
            raise PrpyError(
                f"got {counted(len(ident), 'identifier')} for {counted(len(self), 'object')}. "
                "Give one to each row."
            )
        return self.replace(idents=self.idents | {field: frozen(ident)})

    def read_labels(self, labels: Any, labtype: LabelType) -> Labelling:
        """A labelling of these objects; a dataset's feature names name soft labels or targets."""
        labelling = self.read_annotation(labels, labtype)
        refuse_label_feature(self, labels, labelling)
        return labelling

    def read_annotation(self, labels: Any, labtype: LabelType) -> Labelling:
        """As ``read_labels``, for a further labelling, which may repeat a feature."""
        labels = by_object(labels, self, "labels")
        if check_labtype(labtype, "labtype") != "crisp":
            names = as_dataset(labels).featlab if is_frame(labels) else self.lablist
            if is_series(labels) and isinstance(labels.name, str) and labels.name:
                names = np.array([labels.name])
            if isinstance(labels, Dataset) and len(labels.featlab):
                names = labels.featlab
            return Labelling.from_targets(labtype, labels, len(self), as_name_list(names))
        if isinstance(labels, Dataset) and labels.shape[1] > 1:
            raise UsageError(
                "crisp labels are names, not a dataset. Pass getlab(b) or b * labeld, "
                "or choose labtype='soft'."
            )
        return Labelling.crisp(labels, len(self))

    def relabelled(self, labelling: Labelling) -> Self:
        """With this in place of the current labelling."""
        return self.replace(labellings=self.labellings | {self.lablistname: labelling})

    @property
    def labelling(self) -> Labelling:
        """The current labelling."""
        return self.labellings[self.lablistname]

    @property
    def data(self) -> np.ndarray:
        """The matrix, read-only; ``+a`` gives a copy that may be changed."""
        return self.values.array

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of objects and features."""
        return self.values.shape

    @property
    def nlab(self) -> np.ndarray:
        """Each object's class number: 1..C, or 0 if it is unlabelled."""
        return self.labelling.nlab

    @property
    def lablist(self) -> np.ndarray:
        """The class names, in the order of the class numbers."""
        return self.labelling.names

    @property
    def labels(self) -> np.ndarray:
        """Each object's class name, or its row of soft labels or targets."""
        return self.labelling.labels if self.labtype == "crisp" else self.targets

    @property
    def labtype(self) -> LabelType:
        """'crisp', 'soft' or 'targets'."""
        return self.labelling.kind

    @property
    def targets(self) -> np.ndarray:
        """The soft labels or targets; crisp labels give -1 and +1."""
        crisp = self.labtype == "crisp"
        return (self.labelling.as_kind("targets") if crisp else self.labelling).memberships

    @property
    def prior(self) -> np.ndarray:
        """The class priors; unless they were set, the class frequencies."""
        return self.labelling.effective_prior

    @property
    def cost(self) -> np.ndarray:
        """The cost of deciding on class j for an object of class i."""
        if self.labelling.cost is not None:
            return self.labelling.cost
        check_class_pairs(2, len(self.lablist))
        return 1 - np.eye(len(self.lablist))

    @property
    def ident(self) -> np.ndarray:
        """Each object's identifier; at first, its row number."""
        return self.idents["ident"]

    @property
    def T(self) -> "Dataset":
        """The transpose, in which labels and feature names change places."""
        transposed = Dataset(
            self.data.T, self.featlab if len(self.featlab) else None, name=self.name
        )
        return transposed.with_featlab(self.labelling.labels) if self.nlab.any() else transposed

    def to_frame(self, label: str | None = "label") -> Any:
        """As a pandas DataFrame, with the identifiers as its index.

        After the features come the labellings, and then the fields from ``setident``. Classes
        are categorical columns. Soft labels and targets have a column each, ``label:name``.

        Parameters
        ----------
        label : str or None
            The column of the labelling 'default'; others, such as groups, keep their own name.
            None gives the features alone.

        Examples
        --------
        >>> Dataset([[0], [2]], ["fig", None], featlab=["mass"], ident=["p", "q"]).to_frame()
           mass label
        p   0.0   fig
        q   2.0   NaN
        """
        with on_behalf_of("to_frame"):
            return as_frame(self, label)

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[Self]:
        return (self[row] for row in range(len(self)))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.data, dtype, copy=copy)

    def __getitem__(self, key: Any) -> Self:
        with on_behalf_of("Dataset"):
            if isinstance(key, tuple) and len(key) not in (1, 2):
                raise UsageError("an index selects objects and features: write a[rows, columns].")
            rows, columns = (
                (*key, slice(None))[:2] if isinstance(key, tuple) else (key, slice(None))
            )
            rows, columns = self.row_indices(rows), self.column_indices(columns)
        values = self.values.take(rows, columns)
        a = self.replace(values=values)
        if not _is_everything(columns, self.shape[1]):
            a = a.with_values(values, self.featlab[columns] if len(self.featlab) else NO_NAMES)
            kept = np.arange(len(self.featdom))[columns] if self.featdom else ()
            a = a.replace(classified=False, featdom=tuple(self.featdom[one] for one in kept))
            a = a.replace(signature=self.signature.take(columns)) if self.signature else a
        if _is_everything(rows, self.shape[0]):
            return a
        return a.replace(
            labellings={name: labels.take(rows) for name, labels in self.labellings.items()},
            idents={field: frozen(ident[rows]) for field, ident in self.idents.items()},
            objsize=(values.shape[0],),
        )

    def __setitem__(self, key: Any, value: Any) -> NoReturn:
        raise UsageError(
            "a dataset cannot be changed in place. Change a copy of its numbers: "
            "x = +a; x[0, :] = ...; a = setdata(a, x)."
        )

    def __delitem__(self, key: Any) -> NoReturn:
        raise UsageError("a dataset cannot be changed in place. Select what stays: a = a[keep, :].")

    def __setattr__(self, field: str, value: Any) -> NoReturn:
        raise UsageError(f"a dataset cannot be changed in place. Write a = set{field}(a, ...).")

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)
        for array in (self.featlab, *self.idents.values(), *self.featdom):
            if array is not None:
                frozen(array)

    def _extent(self) -> str:
        text = f"{self.shape[0]} x {self.shape[1]} dataset"
        if len(self.featsize) > 1:
            text += f" of {' x '.join(map(str, self.featsize))} images"
        return text

    def __repr__(self) -> str:
        text = self.labelling.describing((f"{self.name}: " if self.name else "") + self._extent())
        if not (groups := group_names(self)):
            return text
        return f"{text}; group{'s' * (len(groups) > 1)} {listed(groups)}"


def group_names(a: Dataset) -> list[str]:
    """The crisp labellings besides the classes and those of setgroups, such as a table's text."""
    return [
        name
        for name, labelling in a.labellings.items()
        if name not in (a.lablistname, "default", GROUPS) and labelling.kind == "crisp"
    ]


def _is_everything(index: np.ndarray | slice, count: int) -> bool:
    if isinstance(index, slice):
        return range(count)[index] == range(count)
    return len(index) == count and bool(np.all(index == np.arange(count)))


def is_lazy(data: object) -> bool:
    """Whether this is a datafile, which computes its numbers when they are asked for."""
    return isinstance(data, Dataset) and data.is_lazy


def as_dataset(data: Any, *, copy: bool = True) -> Dataset:
    """A dataset as it is, or an unlabelled one from a matrix or a DataFrame."""
    if isinstance(data, Dataset):
        return data
    a = Dataset.of(Values(as_matrix(data, copy=copy or is_frame(data))))
    if is_frame(data):
        a = a.with_featlab(column_names(data))
        a = a.with_ident(data.index.to_numpy(), "ident")
        a = a.replace(idents=a.idents | {INDEX: a.ident})
    return a


def align_features(a: Dataset, featlab: np.ndarray) -> Dataset:
    """``a``, to go with another set: by feature name, or by position if those are other features.

    Numbers are often just the labels of the objects in a distance matrix, so they name features
    only if both sets have the same ones. Words do so as soon as one is shared.
    """
    own, wanted = {*a.featlab.tolist()}, {*featlab.tolist()}
    by_name = own & wanted - {""} if are_words(featlab) else own == wanted
    return a.in_feature_order(featlab) if by_name else a

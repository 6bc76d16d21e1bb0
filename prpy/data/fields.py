"""A dataset's matrix, features, name and notes: set all at once, or got and set one by one."""

import copy
from typing import Annotated, Any, NamedTuple, Protocol, TypeVar, overload

import numpy as np

from prpy.core.alignment import by_object
from prpy.core.arrays import as_size, is_skipped
from prpy.core.dask_detection import is_dask
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked, combiner, fixed, with_indices
from prpy.core.errors import PrpyError, UsageError, counted, on_behalf_of
from prpy.core.inputs import AnyData, any_dataset
from prpy.core.joining import vertcat
from prpy.core.mapping import Mapping, is_list_of_operands
from prpy.core.names import NO_NAMES, as_feature_names, as_words, with_some_replaced
from prpy.core.outputs import named_outputs
from prpy.core.parameters import CountOrZero, WholeNumbers, accepts, flag, number, one_of, refuse

DataOrMapping = Annotated[
    Dataset | Mapping, lambda value, _: value if isinstance(value, Mapping) else any_dataset(value)
]
SameKind = Annotated[Any, "a mapping for a mapping, and otherwise a Dataset"]  # for the stub
AnyMapping = TypeVar("AnyMapping", bound=Mapping)
_FIELDS = ("labtype", "prior", "cost", "featlab", "featsize", "objsize", "ident", "name", "user")


def _field_name(value: Any, name: str) -> str:
    return value if isinstance(value, str) else refuse(name, "a name", value)


FieldName = Annotated[str, _field_name]


@accepts("string", bool)
def _as_strings(value: Any, name: str) -> bool:
    return bool(one_of("string")(value, name)) if isinstance(value, str) else flag(value, name)


AsStrings = Annotated[bool, _as_strings]


class ImageSize(NamedTuple):
    height: int
    width: int
    bands: int


def _weights(w: Mapping) -> Dataset:
    """Those of a linear mapping, with a row for each input."""
    rot = getattr(w.data, "rot", None) if w.kind == "trained" else None
    if rot is None or (len(rot), rot.shape[-1]) != w.shape:
        return any_dataset(w)  # which explains the slip
    return Dataset(
        rot if rot.ndim == 2 else np.diag(rot), featlab=w.labels if len(w.labels) else None
    )


class _DaskCollection(Protocol):
    def __dask_graph__(self) -> Any: ...


@overload
def prdataset(data: _DaskCollection, labels: Any = None, *pairs: Any, **fields: Any) -> Any: ...
@overload
def prdataset(data: object, labels: Any = None, *pairs: Any, **fields: Any) -> Dataset: ...
def prdataset(data: Any, labels: Any = None, *pairs: Any, **fields: Any) -> Dataset:
    """Make a dataset from a matrix with one object to a row, and its labels.

    Parameters
    ----------
    data : (M, K) array, DataFrame or Dataset, or a list of datasets to join
        A Dask array gives a dataset that stays in its blocks. Its labels may be a Dask array too.
        A trained affine mapping or linear classifier gives its matrix of weights.
    labels : sequence of M numbers or strings, or one for all, optional
        None, NaN, '' and masked entries mean unlabelled; 0 is a name like any other. With a
        DataFrame, the name of a column. A dataset keeps its priors, as with ``setlabels``.
    *pairs, **fields
        The keywords of ``Dataset``, or PRTools' pairs such as ``'prior', [0.3, 0.7]``.

    See Also
    --------
    Dataset, read_table, gendatr, im2obj

    Examples
    --------
    >>> prdataset([[0, 1], [2, 3], [4, 5]], ["pear", None, "fig"], prior=0)
    3 x 2 dataset with 2 classes {'fig': 1, 'pear': 1} and 1 unlabelled
    """
    if len(pairs) % 2 and isinstance(labels, str):
        labels, pairs = None, (labels, *pairs)
    with on_behalf_of("prdataset"):
        if len(pairs) % 2:
            raise PrpyError("after the labels come pairs of a field's name and its value.")
        given = [*zip(pairs[::2], pairs[1::2], strict=True), *fields.items()]
        fields = {one_of(*_FIELDS)(name, "a field's name"): value for name, value in given}
        if is_list_of_operands(data) and all(type(x) is np.ndarray and len(x) > 1 for x in data):
            raise UsageError(
                "got a list of matrices. Write im2obj(images) to make one object of each, as "
                "PRTools does, or vertcat(matrices) to join their rows."
            )
        if isinstance(data, Mapping):
            data = _weights(data)
        if is_dask(data):
            from prpy.interop.dask.labels import labelled_blocks  # loaded only for Dask

            return labelled_blocks(data, labels, **fields)
    return Dataset(vertcat(data) if is_list_of_operands(data) else data, labels, **fields)


def with_matrix(a: Dataset, data: Any, featlab: Any) -> Dataset:
    """The same objects with other features."""
    matrix = any_dataset(by_object(data, a, "data"))
    if len(matrix) != len(a):
        raise PrpyError(
            f"got {counted(len(matrix), 'row')} for {counted(len(a), 'object')}. "
            "Give one row to each object."
        )
    if featlab is None and len(matrix.featlab):
        featlab = matrix.featlab
    a = a.with_results(matrix.values)
    return a if featlab is None else a.with_featlab(featlab)


@checked
def setdat(a: AnyData, data: Any, w: Mapping | None = None) -> Dataset:
    """As ``setdata``, with the outputs of the mapping ``w`` as feature names.

    See Also
    --------
    setdata

    Examples
    --------
    >>> a = prdataset([5, 6], ["x", "y"])
    >>> setdat(a, np.eye(2), nmc(a)).featlab.tolist()
    ['x', 'y']
    """
    return with_matrix(a, data, w.labels if w is not None and len(w.labels) else None)


def getsize(a: Any, dim: int | None = None, *, full_output: bool = False) -> Any:
    """The numbers of objects, features and classes; or of a mapping's inputs and outputs.

    ``dim`` picks one of them, and counts from 1 as in PRTools: ``getsize(a, 3)`` is C.

    See Also
    --------
    classsizes

    Examples
    --------
    >>> m, k, c = getsize(gendatclust(100))
    >>> m, k, c
    (100, 2, 10)
    """
    with on_behalf_of("getsize", helping=True):
        if isinstance(a, Mapping):
            sizes = {"size_in": a.size_in, "size_out": a.size_out}
        else:
            a = any_dataset(a, copy=False)
            sizes = {"m": a.shape[0], "k": a.shape[1], "c": len(a.lablist)}
        if is_skipped(dim):
            return named_outputs(sizes) if full_output else tuple(sizes.values())
        size = [*sizes.values()][min(number(1, 3, whole=True)(dim, "dim"), len(sizes)) - 1]
    return named_outputs({"result": size}) if full_output else size


@checked
def getfeatlab(a: AnyData, string: AsStrings = False) -> np.ndarray:
    """The feature names; empty if there are none.

    With 'string' or True they are text, and features without names are called '1', '2', ...

    See Also
    --------
    setfeatlab

    Examples
    --------
    >>> getfeatlab(prdataset([[1, 2]], featlab=["area", "mass"])).tolist()
    ['area', 'mass']
    """
    if string:
        return as_words(a.featlab if len(a.featlab) else np.arange(1, a.shape[1] + 1))
    return a.featlab.copy()


@checked
@with_indices(parameters=("k",))
def setfeatlab(a: AnyData, featlab: Any = None, k: Any = None) -> Dataset:
    """The dataset with these feature names, for all features or for those in ``k``; or with none.

    See Also
    --------
    getfeatlab

    Examples
    --------
    >>> setfeatlab([[1, 2]], ["area", "mass"])[:, 1].featlab.tolist()
    ['mass']
    """
    if k is not None:
        if featlab is None:
            refuse("featlab", "a name for each feature in k", featlab)
        featlab = with_some_replaced(a.featlab, a.shape[1], as_feature_names(featlab), k, "feature")
    return a.replace(featlab=NO_NAMES) if featlab is None else a.with_featlab(featlab)


def _image_size(routine: str, a: Any, field: str, n: Any, full_output: bool) -> Any:
    with on_behalf_of(routine, helping=True):
        size = getattr(any_dataset(a), field)
        if not is_skipped(n):
            size = size[int(number(1, whole=True)(n, "n")) - 1 :][:1] or (1,)
    if full_output:
        return ImageSize(*(*size, 1, 1)[:3])
    return size if is_skipped(n) else size[0]


def getfeatsize(a: Any, n: int | None = None, *, full_output: bool = False) -> Any:
    """The size of the image that each object is, or else ``(K,)``.

    ``n`` picks one length, and counts from 1 as in ``getsize``; past the last it is 1.
    ``full_output`` always gives three: the height, the width and the number of bands.

    See Also
    --------
    setfeatsize, getobjsize

    Examples
    --------
    >>> getfeatsize(mnist8())
    (8, 8)
    >>> getfeatsize(mnist8(), 3)
    1
    """
    return _image_size("getfeatsize", a, "featsize", n, full_output)


@fixed(takes="anything", name="", blockwise=True)
def setfeatsize(a: Any, featsize: Any = None) -> Dataset:
    """The dataset with each object read as an image of this size, column by column.

    It is a fixed mapping too: ``a * setfeatsize([2, 3])``. Without ``featsize``, objects are
    no images.

    See Also
    --------
    getfeatsize, im2obj

    Examples
    --------
    >>> setfeatsize(np.zeros((5, 6)), [2, 3])
    5 x 6 dataset of 2 x 3 images, unlabelled
    """
    a = any_dataset(a)
    width = a.shape[1]
    return a.replace(featsize=as_size(width if featsize is None else featsize, width, "feature"))


def getobjsize(a: Any, n: int | None = None, *, full_output: bool = False) -> Any:
    """The size of the image whose pixels the objects are, or else ``(M,)``.

    ``n`` and ``full_output`` are as for ``getfeatsize``.

    See Also
    --------
    setobjsize, getfeatsize

    Examples
    --------
    >>> getobjsize(np.zeros((6, 3)))
    (6,)
    """
    return _image_size("getobjsize", a, "objsize", n, full_output)


@checked
def setobjsize(a: AnyData, objsize: Any = None) -> Dataset:
    """The dataset with its objects read as the pixels of an image, column by column.

    See Also
    --------
    getobjsize, im2feat

    Examples
    --------
    >>> setobjsize(np.zeros((6, 3)), [2, 3]).objsize
    (2, 3)
    """
    return a.replace(objsize=as_size(len(a) if objsize is None else objsize, len(a), "object"))


@checked
@with_indices(outputs=("result",))
def findnlab(a: AnyData, nlab: WholeNumbers) -> np.ndarray:
    """The objects with these class numbers, class by class; 0 finds the unlabelled ones.

    See Also
    --------
    findlabels, getnlab

    Examples
    --------
    >>> findnlab(prdataset([5, 6, 7], ["x", "y", "x"]), [2, 1])
    array([1, 0, 2])
    """
    members = a.labelling.members()
    return np.concatenate([members[number] for number in check_class_numbers(a, nlab)])


def check_class_numbers(a: Dataset, nlab: np.ndarray) -> np.ndarray:
    """Refuse class numbers that the dataset does not have."""
    if nlab.max(initial=0) > len(a.lablist):
        raise PrpyError(
            f"there is no class number {nlab.max()}: the dataset has "
            f"{counted(len(a.lablist), 'class')}, numbered from 1. getclassi(a, name) gives the "
            "number of a class name."
        )
    return nlab


@checked
def getname(a: Any, n: CountOrZero | None = None) -> Any:
    """The name of a dataset or a mapping, or a list of names for a list of them.

    With ``n`` it is cut, or padded with blanks, to that length.

    See Also
    --------
    setname

    Examples
    --------
    >>> getname(knnc(3))
    '3-NN'
    >>> getname([knnc(3), ldc], 5)
    ['3-NN ', 'Bayes']
    """
    if is_list_of_operands(a):
        return [getname(item, n) for item in a]
    name = (a if isinstance(a, Mapping) else any_dataset(a)).name
    return name if n is None else name[:n].ljust(n)


@combiner(takes="anything", name="", columns=lambda size, labels: (size, labels), blockwise=True)
def setname(a: Any, name: Any = "") -> Any:
    """A copy of a dataset or a mapping with this name, for tables and legends.

    It can follow either: ``a * setname("k")``, ``ldc * setname("linear")``.

    See Also
    --------
    getname

    Examples
    --------
    >>> setname(ldc, "linear").name, ldc.name
    ('linear', 'Bayes-Normal-1')
    """
    return a.named(str(name)) if isinstance(a, Mapping) else any_dataset(a).replace(name=str(name))


def _user_fields(user: Any) -> dict[Any, Any]:
    return user if isinstance(user, dict) else {} if user is None else {"user": user}


@checked
def getuser(a: DataOrMapping, field: FieldName | None = None, sub: Any = None) -> Any:
    """What ``setuser`` stored in a dataset or a mapping, or one field of it; None if nothing.

    A value that was stored without a field is also the field 'user'. ``sub`` picks from the result:
    a key of a dict, or an item of a list by its number from 1.

    See Also
    --------
    setuser

    Examples
    --------
    >>> getuser(setuser([5, 6], "lab 2", "origin"), "origin")
    'lab 2'
    """
    user = _user_fields(a.user).get(field) if field else a.user
    if sub is not None and isinstance(user, dict):
        user = user.get(_field_name(sub, "sub"))
    elif sub is not None and isinstance(user, list | tuple):
        user = user[int(number(1, len(user), whole=True)(sub, "sub")) - 1]
    return copy.deepcopy(user)


@overload
def setuser(a: AnyMapping, user: Any, field: str | None = None) -> AnyMapping: ...
@overload
def setuser(a: object, user: Any, field: str | None = None) -> Dataset: ...
def setuser(a: Any, user: Any, field: str | None = None) -> Any:
    """The dataset or the mapping with any value of yours attached, as a whole or as one field.

    See Also
    --------
    getuser, setident

    Examples
    --------
    >>> setuser([5, 6], "lab 2", "origin").user
    {'origin': 'lab 2'}
    >>> getuser(setuser(ldc(iris()), "second attempt"))
    'second attempt'
    """
    with on_behalf_of("setuser"):
        a, user = a if isinstance(a, Mapping) else any_dataset(a), copy.deepcopy(user)
        if not is_skipped(field) and _field_name(field, "field"):
            user = _user_fields(getuser(a)) | {field: user}
    if not isinstance(a, Mapping):
        return a.replace(user=user)
    w = copy.copy(a)
    w.user = user
    return w

"""prarff: a dataset from the attributes of an ARFF file."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, cast

import numpy as np

from prpy.core.arrays import frozen
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked, with_indices
from prpy.core.errors import PrpyError
from prpy.core.labelling import Labelling
from prpy.core.memory import check_memory
from prpy.core.names import number_labels
from prpy.core.values import Values
from prpy.io.arff.header import Attribute, as_number, read_header
from prpy.io.arff.rows import read_rows
from prpy.io.arff.tokens import wrong_encoding
from prpy.io.frames import MAX_BYTES, Source, open_binary
from prpy.io.integers import int_if_whole
from prpy.io.spreadsheet.csv import open_text
from prpy.io.spreadsheet.layout import find_column, is_identifier_name, normalize_name
from prpy.io.tables import ColumnName, Word

WEIGHTS = "instance weight"
_MOST_FIRST_CATEGORIES = 50


def _unpacked(file: IO[bytes]) -> IO[bytes]:
    unpacked = gzip.GzipFile(fileobj=file, mode="rb")
    try:  # seeking keeps nothing, and the size that gzip records wraps round at the limit
        size = unpacked.seek(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise PrpyError(f"the gzip file is damaged ({error}). Get a new copy.") from None
    if size > MAX_BYTES:
        raise PrpyError(f"the file unpacks to more than {MAX_BYTES:,} bytes, which is the limit.")
    unpacked.seek(0)
    return cast("IO[bytes]", unpacked)


@contextmanager
def _open_text(source: Source, encoding: str) -> Iterator[IO[str]]:
    with open_binary(source) as file:
        is_gzip = file.read(2) == b"\x1f\x8b"
        file.seek(0)
        binary = _unpacked(file) if is_gzip else file
        with open_text(binary, encoding, "surrogateescape", newline=None) as stream:
            try:
                yield stream
            except UnicodeError:
                raise wrong_encoding("the file") from None


def _class_name(attributes: list[Attribute], label: str | int | None) -> str | None:
    names = [attribute.name for attribute in attributes]
    if label is None and "class" in map(normalize_name, names):
        label = "class"
    elif label is None and attributes[-1].kind == "nominal":
        label = -1
    return None if label is None else find_column(names, label)


def _are_features(attributes: list[Attribute], label: str | None) -> list[bool]:
    """By the header alone, so that a test file has the features of its training file."""
    is_feature = [
        one.kind != "text" and one.name != label and not is_identifier_name(one.name)
        for one in attributes
    ]
    # These are row names. Their codes follow the order of the rows, and so often the classes.
    if sum(as_number(name) is None for name in attributes[0].codes) > _MOST_FIRST_CATEGORIES:
        is_feature[0] = False
    return is_feature


def _categories(attributes: list[Attribute]) -> list[np.ndarray | None]:
    """The names of each attribute's codes, which NumPy pads to the length of the longest."""
    size = sum(len(one.codes) * max(map(len, one.codes), default=0) for one in attributes)
    check_memory(2 * size, "the strings, at the length of the longest,", "Shorten or remove them.")
    return [frozen(np.array(list(one.codes))) if one.codes else None for one in attributes]


def _labelling(values: np.ndarray, categories: np.ndarray | None = None) -> Labelling:
    """From numbers, or from codes; categories that no object has are left out."""
    is_known = ~np.isnan(values)
    if not is_known.any():
        return Labelling.unlabelled(len(values))
    nlab, names = number_labels(int_if_whole(values[is_known]))
    if categories is not None:
        renumbered, names = number_labels(categories[names - 1])
        nlab = renumbered[nlab - 1]
    numbers = np.zeros(len(values), np.int64)
    numbers[is_known] = nlab
    return Labelling(numbers, names)


def _with_groups(a: Dataset, groups: dict[str, Labelling], first: str) -> Dataset:
    """The first group that identifies the objects, as in ``read_table``, does so here too."""
    for name in [*filter(is_identifier_name, groups), *({first} & groups.keys())]:
        if len(groups[name].names) == len(a) > 0:
            a = a.with_ident(groups[name].labels, "ident")
            break
    renamed = {"default column" if name == "default" else name: groups[name] for name in groups}
    return a.replace(labellings=a.labellings | renamed)


@checked
@with_indices(parameters=("label",))
def prarff(file: Source, label: ColumnName | None = None, *, encoding: Word = "utf-8") -> Dataset:
    """A dataset from one of Weka's ARFF files, dense or sparse.

    Numeric and nominal attributes are the features, in the order of the file, with NaN for ``?``.
    A nominal one has the values 1..N, and its N categories as its domain: see ``getfeatdom``.
    They are in the order of the header, or by value if all are numbers. So the header alone
    decides what the features are, and how they are coded.

    Strings, dates and instance weights become groups, which ``cat2real`` can make features of. So
    does an attribute that identifies: one named like id or cell_id, or a first one that lists more
    than 50 names. If it tells all objects apart, or a first string does, it gives ``ident`` too.

    Parameters
    ----------
    file : path or binary file
        Plain, or compressed by gzip. Of at most 4 GiB, 100,000 attributes and 2**30 values.
    label : str or int, optional
        The attribute with the classes. By default it is the one called class, or else the last
        one if that is nominal.
    encoding : str, default 'utf-8'
        Of the names and values. Comments may be in any.

    See Also
    --------
    cat2real, misval, getfeatdom, read_table

    Examples
    --------
    >>> import io
    >>> a = prarff(io.BytesIO(b'''@relation Fruit
    ... @attribute mass real
    ... @attribute skin {thin, thick}
    ... @attribute class {fig, pear}
    ... @data
    ... 50, thick, fig
    ... 170, thin, pear'''))
    >>> a
    Fruit: 2 x 2 dataset with 2 classes {'fig': 1, 'pear': 1}
    >>> a.data.tolist(), getfeatdom(a)[1].tolist()
    ([[50.0, 2.0], [170.0, 1.0]], ['thin', 'thick'])
    """
    with _open_text(file, encoding) as stream:
        header = read_header(stream)
        attributes, label = header.attributes, _class_name(header.attributes, label)
        is_feature = _are_features(attributes, label)
        rows = read_rows(stream, header, is_feature)
    features = [one for one, chosen in zip(attributes, is_feature, strict=True) if chosen]
    others = [one for one, chosen in zip(attributes, is_feature, strict=True) if not chosen]
    a = Dataset.of(Values(rows.features)).with_featlab([one.name for one in features])
    if any(one.codes for one in features):
        a = a.replace(featdom=tuple(_categories(features)))
    labellings = map(_labelling, rows.others.T, _categories(others))
    groups = dict(zip((one.name for one in others), labellings, strict=True))
    if label is not None:
        a = a.relabelled(groups.pop(label))
    if np.any(rows.weights != 1):
        groups[WEIGHTS + "s" * (WEIGHTS in groups)] = _labelling(rows.weights)
    return _with_groups(a, groups, attributes[0].name).replace(name=header.relation)

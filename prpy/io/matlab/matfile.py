"""Loading and saving MATLAB's MAT files, with PRTools' objects in them."""

import os
import warnings
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from prpy.core.arrays import is_frame
from prpy.core.errors import PrpyError, UsageError, described, on_behalf_of
from prpy.core.parameters import flag
from prpy.core.stored import stored
from prpy.data.fields import setuser
from prpy.io.atomic import atomic_write
from prpy.io.matlab.datafiles import datafile_from, is_datafile
from prpy.io.matlab.datasets import dataset_from, is_dataset, user_from
from prpy.io.matlab.mappings import is_mapping, mapping_from
from prpy.io.matlab.values import LAYOUT_ERRORS, UNREADABLE, Fields, as_cell
from prpy.io.matlab.variables import read_plain
from prpy.io.matlab.writing import write_variables
from prpy.io.store.save_load import from_bytes

FileName = str | os.PathLike[str]
# The only field of a struct that holds a file of ``save``. So scripts keep prpy's mappings.
ARCHIVE = "prpy_archive"
_PLAIN = {np.ndarray, str, *np.sctypeDict.values()}


@stored("unconverted", "name reason fields")
@dataclass(frozen=True)
class Unconverted:
    """Stands for a variable that could not be converted; ``fields`` has what the file held."""

    name: str
    reason: str
    fields: dict[str, Any] = field(repr=False, compare=False)

    def __str__(self) -> str:
        return f"{self.name} was not converted: {self.reason}"

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise UsageError(str(self))

    __array__ = __call__ = __mul__ = __rmul__ = __pos__ = _refuse
    __array_ufunc__ = None


def _convert_object(fields: Fields, name: str, folder: Path, failures: list[Unconverted]) -> Any:
    if fields.classname == UNREADABLE:
        raise PrpyError(fields["reason"])
    if fields.keys() == {ARCHIVE}:
        return from_bytes(fields[ARCHIVE].tobytes(), name)
    if is_datafile(fields):
        return datafile_from(fields, folder)
    convert = partial(_convert, name=f"{name}.user", folder=folder, failures=failures)
    if is_dataset(fields):
        return dataset_from(fields, convert)
    if is_mapping(fields):
        if isinstance(user := fields.get("user"), Fields) and not user.classname:
            user = Fields({key: user[key] for key in user if key != "batch"})  # PRTools' own
        w, user = mapping_from(fields), user_from(user, convert)
        return w if user is None else setuser(w, user)
    raise PrpyError(
        f"it is of the MATLAB class {fields.classname}, which prpy does not have. What the file "
        "holds of it is in the fields of the record that loadmat gives in its place."
    )


def _convert_table(table: Any, name: str, folder: Path, failures: list[Unconverted]) -> Any:
    """A column of cells may hold datasets too."""
    table = table.copy(deep=False)
    for key in table.columns[table.dtypes == np.dtype(object)]:
        items = _convert(table[key].tolist(), f"{name}.{key}", folder, failures)
        table[key] = as_cell(items, (len(items),))
    return table


@lru_cache(256)
def is_object(field_names: tuple[str, ...]) -> bool:
    """MATLAB makes structs of objects whose class is not on its path."""
    fields = Fields(dict.fromkeys(field_names))
    is_of_prtools = is_dataset(fields) or is_mapping(fields) or is_datafile(fields)
    return is_of_prtools or field_names == (ARCHIVE,)


def _convert(value: Any, name: str, folder: Path, failures: list[Unconverted]) -> Any:
    if isinstance(value, list):
        if _PLAIN.issuperset(map(type, value)):
            return value
        return [_convert(item, f"{name}[{n}]", folder, failures) for n, item in enumerate(value)]
    if not isinstance(value, dict):
        return _convert_table(value, name, folder, failures) if is_frame(value) else value
    if not isinstance(value, Fields) or not (value.classname or is_object(tuple(value))):
        if _PLAIN.issuperset(map(type, value.values())):
            return dict(value)
        return {
            key: _convert(item, f"{name}.{key}", folder, failures) for key, item in value.items()
        }
    try:
        with np.errstate(divide="raise", invalid="raise", over="raise"):
            return _convert_object(value, name, folder, failures)
    except PrpyError as error:
        reason = error.args[0]
    except LAYOUT_ERRORS as error:
        reason = f"its fields are not as PRTools lays them out ({type(error).__name__}: {error})."
    failures.append(Unconverted(name, reason, dict(value)))
    return failures[-1]


def object_from(fields: Fields, name: str, folder: Path) -> Any:
    """The dataset, datafile or mapping in these fields, or else an ``Unconverted``."""
    return _convert(fields, name, folder, [])


def _with_suffix(path: FileName) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise UsageError(f"the name of the file comes first, but got {described(path)}.")
    path = Path(path).expanduser()
    return path if path.suffix or path.is_dir() else path.with_suffix(".mat")


def _load(path: FileName, patterns: tuple[str, ...]) -> tuple[dict[str, Any], list[Unconverted]]:
    if not all(isinstance(pattern, str) for pattern in patterns):
        raise UsageError("give each variable's name as a string of its own, after the file's.")
    source = _with_suffix(path)
    source = source if source.exists() or not os.path.isfile(path) else Path(path)
    plain = read_plain(source, patterns)
    failures: list[Unconverted] = []
    found = {name: _convert(plain.pop(name), name, source.parent, failures) for name in list(plain)}
    return found, failures


def _report(routine: str, failures: list[Unconverted]) -> None:
    for failure in failures:
        warnings.warn(f"{routine}: {failure}", stacklevel=3)


def loadmat(path: FileName, *names: str) -> dict[str, Any]:
    """The variables of a MAT file, with PRTools' datasets, datafiles and mappings ready for use.

    Datasets of PRTools 3, 4 and 5 keep their labellings, priors, costs, feature names, image
    size, identifiers and name. Datafiles keep their queued mappings. Every trained mapping whose
    routine prpy has gives PRTools' outputs, and so do chains and combinations of them. Fixed
    mappings load too, and so do untrained ones, which can then be trained.

    Matrices become arrays, single numbers scalars, cells lists, and structs and maps dicts.
    Characters and strings become a string, or an array of them. Tables and timetables become
    DataFrames, a categorical vector pandas' Categorical, and datetimes and durations NumPy's.

    What cannot be converted is named in a warning, with the reason, and the rest loads. In its
    place is a record with that ``reason`` and the stored ``fields``. No code from the file runs.

    Parameters
    ----------
    path : str or Path
        A file of version 4 to 7.3. Without an extension, ``.mat`` is understood. It may hold
        16 GiB, in variables of up to 2 GiB that are nested up to 100 levels deep. In version 7.3
        a variable may be larger, up to 100 times the size of the file.
    names : str, optional
        The variables to load, with ``*`` for any characters. By default all.

    See Also
    --------
    prload, savemat, load

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     savemat(f"{folder}/fruit.mat", {"a": prdataset([3, 5], ["fig", "pear"]), "by": "Ann"})
    ...     loadmat(f"{folder}/fruit.mat")
    {'a': 2 x 1 dataset with 2 classes {'fig': 1, 'pear': 1}, 'by': 'Ann'}
    """
    with on_behalf_of("loadmat"):
        variables, failures = _load(path, names)
    _report("loadmat", failures)
    return variables


def prload(file: FileName, *names: str) -> Any:
    """As ``loadmat``, but one name gives that variable itself, or an error if it is unusable.

    That may be a dataset, a datafile, a trained, untrained or fixed mapping, a table or plain data.

    Parameters
    ----------
    file : str or Path
    names : str, optional

    See Also
    --------
    loadmat, savemat

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     savemat(f"{folder}/fruit", {"a": prdataset([3, 5], ["fig", "pear"])})
    ...     prload(f"{folder}/fruit", "a")
    2 x 1 dataset with 2 classes {'fig': 1, 'pear': 1}
    """
    with on_behalf_of("prload"):
        variables, failures = _load(file, names)
        result = next(iter(variables.values())) if len(names) == len(variables) == 1 else variables
        if isinstance(result, Unconverted):
            raise PrpyError(str(result))
    _report("prload", failures)
    return result


def savemat(path: FileName, variables: dict[str, Any], *, octave: bool = False) -> None:
    """Write variables to a MAT file, in which datasets are PRTools 5's ``prdataset``.

    Arrays, numbers and strings are saved as such, dicts as structs, lists of numbers as rows and
    other lists as cells. Integers of 64 bits become doubles where those hold them exactly,
    and so do a dataset's singles.
    A clustering becomes its matrix of prototypes, counted from 1. For mappings, use ``save``.
    If saving fails, a file that was at ``path`` stays as it was.

    Parameters
    ----------
    path : str or Path
        Without an extension, ``.mat`` is added.
    variables : dict
        By the names that they get in MATLAB. The file is of version 7, with the limits of
        ``loadmat`` for that version.
    octave : bool, default False
        MATLAB and Octave store lists of names with characters beyond ASCII in different ways,
        and Octave reads such characters in MATLAB's as ``?``. True chooses Octave's way.

    See Also
    --------
    loadmat, save

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     savemat(f"{folder}/sizes.mat", {"sizes": [20, 50]})
    ...     loadmat(f"{folder}/sizes.mat")
    {'sizes': array([[20., 50.]])}
    """
    with on_behalf_of("savemat"):
        target = _with_suffix(path)
        if not isinstance(variables, dict):
            raise UsageError(
                f"the variables need names, but got {described(variables)}. "
                "Write savemat(path, {'a': a})."
            )
        with atomic_write(target) as file:
            write_variables(file, variables, flag(octave, "octave"))

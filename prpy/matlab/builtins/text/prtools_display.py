"""The line by which PRTools describes a dataset, a datafile or a mapping."""

from prpy.core.dataset import Dataset
from prpy.core.errors import counted
from prpy.core.mapping import Mapping
from prpy.matlab.builtins.text.numbers import int2str
from prpy.matlab.runtime.calls import METHODS

_MAX_CLASSES = 20  # whose sizes are listed


def summary(value: Dataset | Mapping) -> str:
    text = _dataset(value) if isinstance(value, Dataset) else _mapping(value)
    return f"{value.name}, {text}" if value.name else text


def _dataset(a: Dataset) -> str:
    if not len(a):
        return "Empty dataset."
    kind, count = a.labelling.kind, len(a.labelling.names)
    noun = {"crisp": "class", "soft": "soft class", "targets": "target"}[kind]
    classes = counted(count, noun)
    if kind == "crisp" and count <= _MAX_CLASSES:
        classes += f": [{int2str(a.labelling.sizes)}]"
    if a.is_lazy:
        return f"datafile with {len(a)} objects in {classes}"
    return f"{len(a)} by {a.shape[1]} dataset with {classes}"


def _mapping(w: Mapping) -> str:
    sizes = "{} to {} ".format(*w.shape) if all(w.shape) else ""
    file = METHODS["field"](w, "mapping_file") if "field" in METHODS else ""
    return f"{sizes}{w.kind}  mapping" + (f"   --> {file}" if file else "")

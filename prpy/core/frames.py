"""Between the labels of a dataset and the columns of a pandas DataFrame."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from prpy.core.alignment import INDEX, as_index, by_index
from prpy.core.arrays import is_frame, is_pandas, is_skipped
from prpy.core.errors import PrpyError, listed
from prpy.core.labelling import Labelling

_FEWEST_EQUAL = 20  # objects; in a smaller table a feature can equal the labels by chance


def column_names(frame: Any) -> Any:
    """The names of a frame's features: its column numbers, or else strings."""
    numbered = frame.columns.dtype.kind in "biuf"
    return frame.columns if numbered else [str(name) for name in frame.columns]


def split_labels(data: Any, labels: Any) -> tuple[Any, Any]:
    """A frame's features and its labels, which may be one of its columns or the name of one."""
    if not is_frame(data) or is_skipped(labels):
        return data, labels
    if isinstance(labels, str):
        if labels not in data.columns:
            raise PrpyError(
                f"there is no column {labels!r} to take the labels from. The columns are "
                f"{listed(data.columns)}. For one class, pass [{labels!r}] * len(frame)."
            )
        return data.drop(columns=labels), data[labels]
    if np.isscalar(labels) and labels in data.columns:
        raise PrpyError(
            f"{labels!r} could be a column of labels, or the class of all objects. "
            f"Pass frame[{labels!r}] for the first, or [{labels!r}] * len(frame) for the second."
        )
    if is_pandas(labels):
        given = _as_columns(by_index(labels, data.index, "labels"))
        own = [name for name in given if name in data.columns and _same(data[name], given[name])]
        return data.drop(columns=own) if len(own) < data.shape[1] else data, labels
    return data, labels


def _as_columns(labels: Any) -> Any:
    return labels if is_frame(labels) else labels.to_frame(labels.name)


def _same(first: Any, second: Any) -> bool:
    first, second = (one.astype(object).where(one.notna(), None) for one in (first, second))
    return first.to_numpy().tolist() == second.to_numpy().tolist()


def refuse_label_feature(a: Any, labels: Any, labelling: Labelling) -> None:
    """Refuse labels that came from one of the named features, which would give them away."""
    if not len(a.featlab) or a.classified or INDEX not in a.idents:
        return
    features = a.featlab.tolist()
    if isinstance(labels, str):
        sources = [labels] * (labels in features and labels not in a.lablist.tolist())
    else:
        named = list(_as_columns(labels)) if is_pandas(labels) else []
        sources = [name for name in named if isinstance(name, str) and name in features]
        if labelling.targets is not None:  # next year's price is a fair target beside today's
            sources = [name for name in sources if _is_monotonic_in(a, name, labelling.targets)]
        sources = sources or _features_equal_to(a, labelling)
    if 0 < len(sources) < len(features):
        raise PrpyError(
            f"the labels come from {sources[0]!r}, which is also among the features and gives "
            f"them away. Write prdataset(frame, {sources[0]!r}), or drop that column. To keep it, "
            "label frame.to_numpy()."
        )


def _is_monotonic_in(a: Any, name: str, targets: np.ndarray) -> bool:
    """Whether a target is a monotonic function of this feature, such as its logarithm."""
    feature = a.data[:, a.featlab.tolist().index(name)]
    steps = np.diff(targets[feature.argsort()], axis=0)
    return bool(np.any(~(steps < 0).any(axis=0) | ~(steps > 0).any(axis=0)))


def _features_equal_to(a: Any, labelling: Labelling) -> list[Any]:
    """The names of the features that hold the very labels, too many times for chance."""
    labels = labelling.labels if labelling.targets is None else labelling.targets[:, :1].ravel()
    if len(labels) < max(len(a), _FEWEST_EQUAL) or labels.dtype.kind not in "biuf":
        return []
    if np.all(labels == labels[0]):
        return []
    suspects = np.flatnonzero((a.data[0] == labels[0]) | np.isnan(a.data[0]))
    equal = [j for j in suspects if np.array_equal(a.data[:, j], labels, equal_nan=True)]
    return a.featlab[equal].tolist()


def _label_columns(title: str, labelling: Labelling) -> Iterator[tuple[str, Any]]:
    import pandas as pd

    if labelling.kind != "crisp":
        names = labelling.names.tolist()
        for name, column in zip(names, labelling.memberships.T, strict=True):
            yield title if len(names) == 1 else f"{title}:{name}", column.copy()
    elif len(labelling.names):
        yield title, pd.Categorical.from_codes(labelling.nlab - 1, labelling.names.tolist())


def _per_object(ident: np.ndarray) -> Any:
    return ident.copy() if ident.ndim == 1 else list(map(tuple, ident.tolist()))


def as_frame(a: Any, label: str | None) -> Any:
    """The work of ``Dataset.to_frame``."""
    import pandas as pd

    frame = pd.DataFrame(np.array(a), as_index(a.ident), a.featlab.tolist() or None, copy=False)
    if label is None:
        return frame
    columns = [
        column
        for name, labelling in a.labellings.items()
        for column in _label_columns(label if name == "default" else name, labelling)
    ]
    fields = [name for name in a.idents if name not in ("ident", INDEX)]
    columns += [(name, _per_object(a.idents[name])) for name in fields]
    for name, values in columns:
        if name in frame.columns:
            raise PrpyError(
                f"two columns would be called {name!r}. Rename the feature with setfeatlab, or "
                "the labels with to_frame(label=...)."
            )
        frame[name] = values
    return frame

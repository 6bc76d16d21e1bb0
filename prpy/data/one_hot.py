"""cat2real: one-hot encoding of categorical features and of groups."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np

from prpy.core.categories import feature_name, in_categories, is_categorical, recoded
from prpy.core.dataset import Dataset, group_names
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError, counted, listed
from prpy.core.inputs import AnyData
from prpy.core.labelling import Labelling
from prpy.core.mapping import Mapping
from prpy.core.memory import check_memory
from prpy.core.names import are_words, side_by_side
from prpy.core.parameters import accepts, refuse
from prpy.core.routine import Step

_MOST_RARE_CATEGORIES = 100  # a small sample may well have a category to each object


class _Categorical(NamedTuple):
    name: str
    codes: np.ndarray  # from 1, and NaN where the category is missing
    categories: np.ndarray

    @property
    def encoded(self) -> np.ndarray:
        """The codes that get a column. Of two, the second says it all."""
        count = len(self.categories)
        return np.array([2]) if count == 2 else np.arange(1, count + 1)

    @property
    def featlab(self) -> list[str]:
        return [f"{self.name}={category}" for category in self.categories[self.encoded - 1]]

    def fill(self, zeros: np.ndarray) -> None:
        """Objects of different categories come to lie at a distance of 1."""
        if len(self.categories) <= 2:
            zeros[:, 0] = self.codes == len(self.categories)
        else:
            rows = np.flatnonzero(~np.isnan(self.codes))
            zeros[rows, self.codes[rows].astype(np.int64) - 1] = np.sqrt(2) / 2
        zeros[np.isnan(self.codes)] = np.nan


@accepts(str, Sequence[str])
def _check_names(value: Any, name: str) -> list[str]:
    names = list(value) if np.ndim(value) == 1 else [value]
    if not all(isinstance(one, str) for one in names):
        refuse(name, "the name of a group, or a list of such names", value)
    return list(dict.fromkeys(map(str, names)))


def _identifies(group: Labelling) -> bool:
    used = np.count_nonzero(group.sizes)
    return bool(used > max(_MOST_RARE_CATEGORIES, np.count_nonzero(group.nlab) / 2))


def _group(a: Dataset, name: str) -> Labelling:
    if name not in a.labellings or a.labellings[name].kind != "crisp":
        is_feature = name in a.featlab.tolist()
        raise PrpyError(
            f"{name!r} is a feature already, and no group. Leave it out: features are encoded if "
            "setfeatdom has named their values."
            if is_feature
            else f"the data has no group {name!r}. Its groups are: {listed(group_names(a))}."
        )
    return a.labellings[name]


def _check_groups(a: Dataset, groups: Sequence[str]) -> None:
    """Refuse a choice of groups from which nothing can be learned, or too much."""
    for name in groups:
        if name == a.lablistname:
            raise PrpyError(
                f"{name!r} holds the classes, which a feature would give away. Leave it out, or "
                "make another labelling current with changelablist."
            )
        if _identifies(group := _group(a, name)):
            raise PrpyError(
                f"{name!r} has {np.count_nonzero(group.sizes):,} names for {len(a):,} objects, so "
                "it identifies them and says nothing of new ones. Leave it out."
            )
    if groups or any(map(is_categorical, a.featdom)):
        return
    # None is taken unasked, since a dish or a patient can give the classes away.
    texts = {name: a.labellings[name] for name in group_names(a)}
    names = [n for n, one in texts.items() if are_words(one.names) and len(one.names) < len(a)]
    if names := [name for name in names if not _identifies(texts[name])]:
        raise PrpyError(
            "no feature is categorical. Name the groups that are to become features, as in "
            f"cat2real(a, {names[:12]})."
        )


def _from_feature(a: Dataset, column: int, categories: np.ndarray) -> _Categorical:
    codes, name = a.data[:, column], feature_name(a, column)
    is_valid = np.isnan(codes) | ((codes >= 1) & (codes <= len(categories)) & (codes % 1 == 0))
    if not is_valid.all():
        raise PrpyError(
            f"object {is_valid.argmin()} has {codes[is_valid.argmin()]:g} for {name!r}, whose "
            f"categories are 1 to {len(categories)}. Put cat2real before misval and other steps "
            "that change the numbers."
        )
    return _Categorical(name, codes, categories)


def _from_group(a: Dataset, name: str, categories: np.ndarray) -> _Categorical:
    if not len(categories):
        raise PrpyError(f"no object has a name in the group {name!r}. Leave it out.")
    group = _group(a, name)
    codes = recoded(np.where(group.nlab, group.nlab, np.nan), group.names, categories, name)
    return _Categorical(name, codes, categories)


def _with_categories_of(step: Step, a: Dataset) -> Mapping:
    if "like" in step.parameters:
        return step
    groups = step.parameters.get("groups", [])
    _check_groups(a, groups)
    empty = a[:0]
    like = Dataset.of(empty.values).replace(featlab=a.featlab, featdom=a.featdom)
    like = like.replace(labellings=like.labellings | {n: empty.labellings[n] for n in groups})
    return cat2real(None, groups, like=like)


@fixed(takes="dataset", name="One-hot", when_trained=_with_categories_of, cleans=True)
def cat2real(
    a: Dataset, groups: Annotated[Sequence[str], _check_names] = (), *, like: AnyData | None = None
) -> Dataset:
    """One-hot encoding of the categorical features, and of chosen groups as new features.

    A feature is categorical if its domain is a list of names, as from ``prarff`` or
    ``setfeatdom``. With more than two, it makes way for a feature to each category, such as
    'island=Dream'. That is sqrt(2)/2 for the objects of the category and 0 for the others, so
    that different categories are at a distance of 1. These features come after those that stay.
    Where the category is missing they are all NaN, for ``misval``.

    In a chain that is trained, as in ``a * (cat2real * ldc)``, it keeps the categories of the
    training set and matches later ones by name. A new category is an error.

    Parameters
    ----------
    groups : str or list of str, optional
        Groups, such as a table's columns of text, that become features in the same way and come
        last. One of two categories gives a single feature of 0 and 1, such as 'sex=male'.
    like : Dataset, optional
        The training set, whose categories are to be used, outside a chain.

    See Also
    --------
    prarff, read_table, setfeatdom, misval, feat2lab

    Examples
    --------
    >>> a = setfeatdom(prdataset([1, 3], featlab=["skin"]), [["red", "green", "blue"]])
    >>> a = changelablist(addlabels(a, ["no", "yes"], "ripe"), "default")
    >>> cat2real(a, "ripe").to_frame(None).round(2)
       skin=red  skin=green  skin=blue  ripe=yes
    0      0.71         0.0       0.00       0.0
    1      0.00         0.0       0.71       1.0
    """
    if like is None:
        _check_groups(like := a, groups)
    a = a.loaded().as_input_for(like.featlab)
    if a.shape[1] != like.shape[1]:
        raise PrpyError(
            f"the training set has {counted(like.shape[1], 'feature')}, but the data has "
            f"{a.shape[1]}. Give it the same features, one object to a row."
        )
    a = in_categories(a, like.featdom)
    named = a.replace(featlab=like.featlab) if len(like.featlab) else a
    split = {j: one for j, one in enumerate(like.featdom) if is_categorical(one) and len(one) > 2}
    sources = [_from_feature(named, column, categories) for column, categories in split.items()]
    sources += [_from_group(a, name, _group(like, name).names) for name in groups]
    if not sources:
        return a
    kept = named[:, [column for column in range(a.shape[1]) if column not in split]]
    ends = np.cumsum([kept.shape[1], *(len(source.encoded) for source in sources)])
    what = f"{len(a):,} objects of {ends[-1]:,} features"
    check_memory(len(a) * int(ends[-1]), what, "Leave out what has many categories.")
    x = np.zeros((len(a), ends[-1]), np.result_type(a.data, np.float32))
    x[:, : ends[0]] = kept.data
    for source, start, end in zip(sources, ends, ends[1:], strict=False):
        source.fill(x[:, start:end])
    names = np.array([name for source in sources for name in source.featlab])
    b = a.with_values(x, side_by_side([kept.featlab, names], [kept.shape[1], len(names)]))
    if any(domain is not None for domain in kept.featdom):
        b = b.replace(featdom=kept.featdom + (None,) * len(names))
    gone = set(groups) - {a.lablistname, "default"}
    labellings = {name: one for name, one in a.labellings.items() if name not in gone}
    return b.replace(labellings=labellings, classified=False)

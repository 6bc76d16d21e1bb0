"""The values that features may take."""

from typing import Any

import numpy as np

from prpy.core.arrays import as_indices, frozen, is_skipped
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked, with_indices
from prpy.core.errors import PrpyError, counted, described
from prpy.core.inputs import AnyData
from prpy.core.parameters import refuse

_FORMS = "None, a list of numbers, a list of names, or a list of [low, high] pairs"


def _domain(given: Any) -> np.ndarray | None:
    if is_skipped(given):
        return None
    try:
        domain = np.array(given, ndmin=1)
    except ValueError:
        refuse("a domain", _FORMS, given)
    listed = domain.ndim == 1 and domain.dtype.kind == "U"
    numeric = domain.dtype.kind in "biuf" and domain.shape[1:] in ((), (2,))
    if not domain.size or not (listed or numeric):
        refuse("a domain", _FORMS, given)
    return frozen(domain if listed else domain.astype(np.float64))


def _are_within(values: np.ndarray, domain: np.ndarray) -> np.ndarray:
    if domain.dtype.kind == "U":
        return np.isin(values, np.arange(1, len(domain) + 1))
    domain = domain.astype(values.dtype)  # 0.1 in single precision is not 0.1 in double
    if domain.ndim == 1:
        return np.isin(values, domain)
    return np.asarray(((domain[:, :1] <= values) & (values <= domain[:, 1:])).any(axis=0))


def with_domains_that_hold(a: Dataset, domains: tuple[np.ndarray | None, ...]) -> Dataset:
    """With those of the domains that the values of their features are still in."""
    kept = [
        domain if domain is not None and np.all(_are_within(x, domain) | np.isnan(x)) else None
        for x, domain in zip(a.data.T, domains, strict=False)
    ]
    return a.replace(featdom=tuple(kept) if any(one is not None for one in kept) else ())


def _features(a: Dataset, k: Any) -> np.ndarray:
    return np.arange(a.shape[1])[as_indices(slice(None) if k is None else k, a.shape[1], "feature")]


@checked
@with_indices(parameters=("k",))
def setfeatdom(a: AnyData, featdom: Any = None, k: Any = None) -> Dataset:
    """The dataset with a domain for each feature, after checking that its values are in it.

    Domains follow their features through selection, joining and saving, and go when the numbers
    change. ``feat2lab`` takes class names from them, and ``cat2real`` categories.

    Parameters
    ----------
    featdom : list with a domain to each feature, optional
        A domain is None for any number, a list of numbers, a list of ``[low, high]`` pairs, or
        a list of N names that the values 1..N stand for. NaN is in every domain. Without
        ``featdom`` the domains are removed.
    k : indices, optional
        The features that ``featdom`` is for; the others keep their domains.

    See Also
    --------
    getfeatdom, feat2lab, cat2real

    Examples
    --------
    >>> a = setfeatdom([[0.5, 2], [0.9, 1]], [[[0, 1]], ["fig", "pear"]])
    >>> getlab(feat2lab(a, 1)).tolist()
    ['pear', 'fig']
    """
    features, domains = _features(a, k), getfeatdom(a)
    given = [None] * len(features) if featdom is None else featdom
    if not isinstance(given, list | tuple | np.ndarray) or len(given) != len(features):
        refuse("featdom", f"a list of {counted(len(features), 'domain')}", featdom)
    for feature, domain in zip(features, map(_domain, given), strict=True):
        values, domains[feature] = a.data[:, feature], domain
        if domain is None:
            continue
        if len(outside := np.flatnonzero(~(_are_within(values, domain) | np.isnan(values)))):
            raise PrpyError(
                f"object {outside[0]} has {values[outside[0]]:g} for feature {feature}, "
                f"outside the domain {described(domain.tolist())}. Correct the data or the "
                "domain; a range is written [[low, high]]."
            )
    return a.replace(featdom=tuple(domains) if any(d is not None for d in domains) else ())


@checked
@with_indices(parameters=("k",))
def getfeatdom(a: AnyData, k: Any = None) -> list[Any]:
    """What ``setfeatdom`` stored for all features, or for those in ``k``; None for no domain.

    See Also
    --------
    setfeatdom

    Examples
    --------
    >>> getfeatdom(setfeatdom([[0.5, 2]], [[2, 4, 8]], 1))
    [None, array([2., 4., 8.])]
    """
    return [a.featdom[feature] if a.featdom else None for feature in _features(a, k)]

"""Gaussian data, data with targets, and what all generators share."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

import numpy as np

from prpy.core.arrays import as_vector, is_pandas
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked, generator
from prpy.core.errors import PrpyError, counted
from prpy.core.inputs import any_dataset, features
from prpy.core.labelling import Labelling
from prpy.core.parameters import WholeNumbers, number, refuse
from prpy.core.random import Seed, random_source
from prpy.data.normals import Normals, covariances_for
from prpy.data.sampling import class_counts

Spread = Annotated[float, number(0, 1e150)]
Offset = Annotated[float, number(-1e150, 1e150)]
Labels = Literal["crisp", "soft"]


def sizes_of(
    n: np.ndarray | None, classes: int, source: np.random.Generator, each: int = 50
) -> np.ndarray:
    """The sizes of equally likely classes; by default ``each``."""
    if n is None:
        return np.full(classes, each)
    return class_counts(n, np.full(classes, 1 / classes), source)


@checked
def genclass(n: WholeNumbers, p: Any = None, *, rng: Seed | None = None) -> np.ndarray:
    """Random class sizes: a multinomial draw of ``n`` objects from classes with priors ``p``.

    Parameters
    ----------
    n : int, or one to each class
        The total. Class sizes are returned as they are, and so is ``n`` without ``p``.
    p : priors, which sum to 1
    rng : int or Generator, optional

    See Also
    --------
    gendat, genlab

    Examples
    --------
    >>> int(genclass(100, [0.2, 0.8]).sum()), genclass([3, 4], [0.2, 0.8])
    (100, array([3, 4]))
    """
    if p is None:
        return n.copy()
    prior = as_vector(p, "p", np.float64, any_index=True)
    if len(n) == len(prior):
        return n.copy()
    if len(n) == 1 and not (np.all(prior >= 0) and abs(prior.sum() - 1) <= 1e-10):
        refuse("p", "shares of 0 or more that sum to 1", p)
    return class_counts(n, prior / prior.sum() if len(n) == 1 else prior, random_source(rng))


def of_classes(parts: Sequence[np.ndarray], name: str) -> Dataset:
    """A dataset with these parts as its equally likely classes 1..C."""
    names = np.arange(1, len(parts) + 1)
    nlab = np.repeat(names, [len(part) for part in parts])
    labelling = Labelling(nlab, names).with_prior(0)
    return Dataset(np.vstack(parts), name=name).relabelled(labelling)


def normal_classes(
    classes: Normals, n: np.ndarray | None, labtype: Labels, rng: Seed | None, name: str
) -> Dataset:
    """A sample of equally likely normal classes."""
    source = random_source(rng)
    a = of_classes(classes.draw(sizes_of(n, len(classes.means), source), source), name)
    return a if labtype == "crisp" else classes.softened(a)


def arc(angles: np.ndarray, radius: Any, noise: float, source: np.random.Generator) -> np.ndarray:
    """Points at these angles round the origin, with normal noise in both directions."""
    points = np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])
    return points + noise * source.standard_normal(points.shape)


def _means(value: Any, name: str) -> Dataset:
    u = features(value)
    if np.ndim(value) < 2:
        return u.T
    if u.nlab.any() and not (u.nlab.all() and len(set(u.nlab.tolist())) == len(u)):
        raise PrpyError(f"{name} must have one mean to each class. Take the means with meancov.")
    return u


Means = Annotated[Dataset, _means]


@generator
def gauss(
    n: WholeNumbers | None = None,
    u: Means | None = None,
    g: Any = None,
    labtype: Labels = "crisp",
    *,
    rng: Seed | None = None,
) -> Dataset:
    """Normally distributed classes: class j is drawn from N(u_j, G_j).

    Parameters
    ----------
    n : int or one per row of ``u``, default 50
        A total, which is shared among the classes at random by their priors, or their sizes.
    u : (C, K) matrix or Dataset, optional
        The means; a vector is a single mean, and by default each is 0 in one dimension. A
        dataset also gives the class names and priors, which otherwise are 1..C and equal.
    g : (K, K) matrix, a list of C of them, or a (K, K, C) array, optional
        The covariances, by default the identity. In one dimension, one variance or C.
    labtype : {'crisp', 'soft'}
        Soft labels are the true posteriors.
    rng : int or Generator, optional

    See Also
    --------
    gendats, meancov, nbayesc

    Examples
    --------
    >>> gauss([20, 30], [[0, 0], [3, 1]], [np.eye(2), [[2, 1], [1, 4]]])
    Gaussian Data: 50 x 2 dataset with 2 classes {1: 20, 2: 30}
    """
    n = np.array([50]) if n is None else n
    u = Dataset(np.zeros(len(n))) if u is None else u
    if len(n) not in (1, len(u)):
        raise PrpyError(
            f"got {len(n)} sizes for {counted(len(u), 'mean')}. Give u a row for each class: "
            "in one dimension, [[-1], [1]]."
        )
    if u.nlab.any():
        labelling = u.labelling.as_kind("crisp").without_empty_classes()
    else:
        labelling = Labelling.crisp(np.arange(1, len(u) + 1), len(u))
    prior, source = labelling.effective_prior, random_source(rng)
    classes = Normals.of(u.data, covariances_for(g, *u.shape, u.featlab))
    counts = class_counts(n, prior[labelling.nlab - 1], source)
    x = np.vstack(classes.draw(counts, source))
    a = Dataset(x, featlab=u.featlab.tolist(), name="Gaussian Data")
    a = a.relabelled(Labelling(np.repeat(labelling.nlab, counts), labelling.names, prior=prior))
    return a if labtype == "crisp" else classes.softened(a, np.argsort(labelling.nlab))


@generator
def gendatgauss(
    n: WholeNumbers | None = None,
    u: Means | None = None,
    g: Any = None,
    labtype: Labels = "crisp",
    *,
    rng: Seed | None = None,
) -> Dataset:
    """Normally distributed classes: another name for ``gauss``, with the same parameters.

    See Also
    --------
    gauss

    Examples
    --------
    >>> gendatgauss(100, [1, 1]).shape
    (100, 2)
    """
    return gauss(n, u, g, labtype, rng=rng)


@checked
def gendatr(x: Any, y: Any) -> Dataset:
    """A regression dataset: the objects ``x``, with a target or a row of targets ``y`` each.

    See Also
    --------
    gendatlin, settargets, scatterr

    Examples
    --------
    >>> gendatr([[1, 2], [3, 4]], [0.5, 0.7])
    2 x 2 dataset with 1 target
    """
    if isinstance(x, Dataset):
        x = x.relabelled(Labelling.unlabelled(len(x)))
    return Dataset(x if is_pandas(x) else any_dataset(x), y, labtype="targets")

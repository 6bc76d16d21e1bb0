"""The classic synthetic classification problems."""

from typing import Annotated, Any

import numpy as np

from prpy.core.arrays import as_vector
from prpy.core.dataset import Dataset
from prpy.core.decorators import generator
from prpy.core.errors import PrpyError
from prpy.core.labelling import Labelling
from prpy.core.parameters import Count, WholeNumbers, number
from prpy.core.random import Seed, random_source
from prpy.data.generators.basic import (
    Labels,
    Offset,
    Spread,
    arc,
    normal_classes,
    of_classes,
    sizes_of,
)
from prpy.data.generators.shapes import gencirc
from prpy.data.normals import Normals


@generator
def gendatc(
    n: WholeNumbers | None = None,
    k: Count = 2,
    u: Any = 0,
    labtype: Labels = "crisp",
    *,
    rng: Seed | None = None,
) -> Dataset:
    """A narrow class inside a wide one: N(u, I) and N(0, diag(9, 9, 1, ..., 1)), equally likely.

    With the default mean the Bayes error is 0.16.

    Parameters
    ----------
    n, k, labtype, rng
        As for ``gendats``.
    u : float or k of them
        The mean of class 1. One number is its first feature, and the others are 0.

    See Also
    --------
    gendath, gendats

    Examples
    --------
    >>> gendatc([20, 30], 3)
    Spherical Set: 50 x 3 dataset with 2 classes {1: 20, 2: 30}
    """
    mean = as_vector(u, "u", np.float64)
    if len(mean) not in (1, k) or not np.isfinite(mean).all():
        raise PrpyError(f"u must be one finite number, or one to each of the {k} features.")
    means, spreads = np.zeros((2, k)), np.ones((2, k))
    means[0, : len(mean)], spreads[1, :2] = mean, 3
    return normal_classes(Normals(means, spreads), n, labtype, rng, "Spherical Set")


@generator
def gendatd(
    n: WholeNumbers | None = None,
    k: Annotated[int, number(2, whole=True)] = 2,
    d1: Offset = 2,
    d2: Offset = 1,
    labtype: Labels = "crisp",
    *,
    rng: Seed | None = None,
) -> Dataset:
    """Two long, parallel normal classes, which are difficult for small samples.

    They are equally likely, with means 0 and (d1, d2, 0, ..., 0) and the covariance matrix
    diag(1, 40, 1, ..., 1), before the first two features are turned 45 degrees clockwise.

    Parameters
    ----------
    n, labtype, rng
        As for ``gendats``.
    k : int
        The number of features, at least 2.
    d1, d2 : float
        The differences between the means, across the classes and along them.

    See Also
    --------
    gendats, gentrunk

    Examples
    --------
    >>> gendatd([20, 30], 10)
    Difficult Dataset: 50 x 10 dataset with 2 classes {1: 20, 2: 30}
    """
    means, spreads = np.zeros((2, k)), np.ones((2, k))
    means[1, :2], spreads[:, 1] = (d1, d2), np.sqrt(40)
    a = normal_classes(Normals(means, spreads), n, labtype, rng, "Difficult Dataset")
    x = +a
    x[:, :2] = x[:, :2] @ np.array([[1, -1], [1, 1]]) / np.sqrt(2)
    return a.with_values(x)


@generator
def gendath(
    n: WholeNumbers | None = None, labtype: Labels = "crisp", *, rng: Seed | None = None
) -> Dataset:
    """Highleyman's classes: N((1, 1), diag(1, 0.25)) and N((2, 0), diag(0.01, 4)), equally likely.

    Parameters
    ----------
    n, labtype, rng
        As for ``gendats``.

    See Also
    --------
    gendatc, gendats

    Examples
    --------
    >>> gendath()
    Highleyman Dataset: 100 x 2 dataset with 2 classes {1: 50, 2: 50}
    """
    classes = Normals(np.array([[1, 1], [2, 0]]), np.array([[1, 0.5], [0.1, 2]]))
    return normal_classes(classes, n, labtype, rng, "Highleyman Dataset")


@generator
def gendatl(n: WholeNumbers | None = None, s: Spread = 1, *, rng: Seed | None = None) -> Dataset:
    """Raudys' Lithuanian classes: two equally likely arcs round the origin.

    They are uniform from -60 to 60 degrees, at the radii 10 and 6.2, plus normal noise.

    Parameters
    ----------
    n, s, rng
        As for ``gendatb``.

    See Also
    --------
    gendatb, gendatm

    Examples
    --------
    >>> gendatl()
    Lithuanian Classes: 100 x 2 dataset with 2 classes {1: 50, 2: 50}
    """
    source = random_source(rng)
    parts = [
        arc(np.radians(source.uniform(-60, 60, size)), radius, s, source)
        for size, radius in zip(sizes_of(n, 2, source), (10, 6.2), strict=True)
    ]
    return of_classes(parts, "Lithuanian Classes")


@generator
def gendatm(n: WholeNumbers | None = None, *, rng: Seed | None = None) -> Dataset:
    """Eight equally likely classes 'a'..'h' in two dimensions: four problems side by side.

    'a' and 'b' are ``gendath``; 'g' is ``gencirc`` and 'c' a blob inside it, round (5, 5);
    'e' and 'f' are ``gendatb`` / 5 + (5, 0); 'd' and 'h' are ``gendatl`` / 5 + (0, 5).

    Parameters
    ----------
    n : int or eight of them, default 20 to each class
        The total number of objects, or the size of each class.
    rng : int or Generator, optional

    See Also
    --------
    gendatclust, gendatb

    Examples
    --------
    >>> classsizes(gendatm([1, 2, 3, 4, 5, 6, 7, 8]))
    array([1, 2, 3, 4, 5, 6, 7, 8])
    """
    source, names = random_source(rng), np.array(list("abcdefgh"))
    size = dict(zip(names.tolist(), sizes_of(n, 8, source, each=20), strict=True))

    def sizes(classes: str) -> np.ndarray:
        return np.array([size[name] for name in classes])

    pieces = {
        "ab": gendath(sizes("ab"), rng=source).data,
        "g": gencirc(size["g"], rng=source).data + 5,
        "c": gencirc(size["c"], 1, rng=source).data * 0.3 + 5,
        "ef": gendatb(sizes("ef"), rng=source).data / 5 + (5, 0),
        "dh": gendatl(sizes("dh"), rng=source).data / 5 + (0, 5),
    }
    order = "".join(pieces)
    nlab = np.repeat(names.searchsorted(list(order)) + 1, sizes(order))
    a = Dataset(np.vstack(list(pieces.values())), name="Multi-Class Problem")
    return a.relabelled(Labelling(nlab, names).with_prior(0))


@generator
def gendatmm(n: WholeNumbers | None = None, *, rng: Seed | None = None) -> Dataset:
    """Four equally likely classes 'a'..'d' in two dimensions, each with two modes.

    They are even mixtures of the classes of ``gendatm``: 'a' and 'h', 'b' and 'e', 'c' and 'f',
    and 'd' and 'g'.

    Parameters
    ----------
    n : int or four of them, default 50 to each class
        The total number of objects, or the size of each class.
    rng : int or Generator, optional

    See Also
    --------
    gendatm, mogc

    Examples
    --------
    >>> classsizes(gendatmm([1, 2, 3, 4]))
    array([1, 2, 3, 4])
    """
    source, class_of_mode = random_source(rng), np.array([0, 1, 2, 3, 1, 2, 3, 0])
    sizes = sizes_of(n, 4, source)
    first = source.binomial(sizes, 0.5)
    a = gendatm(np.concatenate([first, (sizes - first)[class_of_mode[4:]]]), rng=source)
    labelling = Labelling(class_of_mode[a.nlab - 1] + 1, a.lablist[:4]).with_prior(0)
    return a.relabelled(labelling).replace(name="Multi-modal multi-class problem")


@generator
def gentrunk(n: WholeNumbers | None = None, k: Count = 10, *, rng: Seed | None = None) -> Dataset:
    """Trunk's problem: N(u, I) and N(-u, I), equally likely, with u_j = 1 / sqrt(j) for j = 1..k.

    Every feature lowers the Bayes error, but for a finite training set ``nmc`` peaks.

    Parameters
    ----------
    n, k, rng
        As for ``gendats``.

    See Also
    --------
    gendatd, clevalf

    References
    ----------
    Trunk's example of the peaking phenomenon, 37steps.com/2448/trunks-example.

    Examples
    --------
    >>> gentrunk([20, 30], 200)
    Trunk's Problem: 50 x 200 dataset with 2 classes {1: 20, 2: 30}
    """
    mean = 1 / np.sqrt(np.arange(1, k + 1))
    classes = Normals(np.array([mean, -mean]), np.ones((2, k)))
    return normal_classes(classes, n, "crisp", rng, "Trunk's Problem")


@generator
def gendats(
    n: WholeNumbers | None = None,
    k: Count = 2,
    d: Offset = 2,
    labtype: Labels = "crisp",
    *,
    rng: Seed | None = None,
) -> Dataset:
    """A simple problem: the equally likely classes N(0, I) and N((d, 0, ..., 0), I).

    Parameters
    ----------
    n : int or two of them, default [50, 50]
        The total number of objects, or the size of each class.
    k : int
        The number of features.
    d : float
        The distance between the means. The Bayes error is Phi(-d / 2).
    labtype : {'crisp', 'soft'}
        Soft labels are the true posteriors.
    rng : int or Generator, optional

    See Also
    --------
    gendatd, gendath, gauss

    Examples
    --------
    >>> gendats([20, 30], 5)
    Simple Problem: 50 x 5 dataset with 2 classes {1: 20, 2: 30}
    """
    means = np.zeros((2, k))
    means[1, 0] = d
    return normal_classes(Normals(means, np.ones((2, k))), n, labtype, rng, "Simple Problem")


@generator
def gendatb(n: WholeNumbers | None = None, s: Spread = 1, *, rng: Seed | None = None) -> Dataset:
    """Two equally likely, banana-shaped classes in two dimensions.

    Each is uniform on 225 degrees of a circle of radius 5, plus normal noise. The centres
    are (0, 0) and (-3.75, -3.75).

    Parameters
    ----------
    n : int or two of them, default [50, 50]
        The total number of objects, or the size of each class.
    s : float
        The standard deviation of the noise.
    rng : int or Generator, optional

    See Also
    --------
    gendatl, spirals, gendats

    Examples
    --------
    >>> gendatb()
    Banana Set: 100 x 2 dataset with 2 classes {1: 50, 2: 50}
    """
    source = random_source(rng)
    first, second = sizes_of(n, 2, source)
    lower = arc(np.radians(source.uniform(-157.5, 67.5, first)), 5, s, source)
    upper = arc(np.radians(source.uniform(22.5, 247.5, second)), 5, s, source)
    return of_classes([lower, upper - 3.75], "Banana Set")

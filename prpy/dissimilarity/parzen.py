"""The Parzen classifier on a dissimilarity matrix: a Gaussian kernel on each column."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from prpy import _compiled
from prpy.core.alignment import by_class
from prpy.core.arrays import as_vector
from prpy.core.dataset import Dataset
from prpy.core.decorators import classifier, fixed
from prpy.core.errors import PrpyError, counted
from prpy.core.groupby import members_of
from prpy.core.inputs import check_classes, distances
from prpy.core.parameters import Aligned, refuse
from prpy.core.runtime.threads import run_all
from prpy.core.stored import stored
from prpy.core.values import LogValues
from prpy.data.prototypes import Prototypes, own_rows, prototypes_of
from prpy.dissimilarity.knn import ErrorAndOutputs
from prpy.dissimilarity.left_out import Exclusion, exclusion_for
from prpy.dissimilarity.options import LeftOut
from prpy.evaluate.metrics.classification import testc

_FAR = 1e300  # an exponent that stands for no kernel
_NARROWEST = 1 / 16  # of the usual distance to the nearest prototype, where the rule is 1-NN
_MIN_GAIN = 1e-3  # in the mean log posterior, for which the width is halved once more
_MAX_HALVINGS = 40


@stored(
    "prototype_kernels",
    "nlab prior h featlab",
    shapes="nlab[K]<C+1 prior[C] h[C?]",
    holds=lambda x: np.all(x.h > 0),
)
@dataclass(frozen=True)
class PrototypeKernels:
    """Each column's class number in ``featlab``, or 0; and the classes' priors and widths."""

    nlab: np.ndarray
    prior: np.ndarray
    h: float | np.ndarray
    featlab: np.ndarray

    takes_prototypes = True

    def log_outputs(self, x: np.ndarray, exclusion: Exclusion) -> np.ndarray:
        """The logarithm of the prior times the mean kernel, over the columns that count."""
        members = members_of(self.nlab, len(self.prior) + 1)[1:]
        widths = np.sqrt(2) * np.broadcast_to(self.h, len(members))
        log = np.full((len(x), len(members)), -np.inf)

        def fill(rows: slice) -> None:
            for label, columns in enumerate(members):
                with np.errstate(over="ignore"):
                    exponents = np.square(x[rows].take(columns, axis=1) / widths[label])
                left_out = exclusion.take(rows, columns).mask
                exponents[left_out] = _FAR
                counts = len(columns) - np.count_nonzero(left_out, axis=1)
                if counts.any() and self.prior[label]:
                    sums = _compiled.density.parzen.log_row_sums(np.minimum(exponents, _FAR))
                    sums += np.log(self.prior[label] / counts.clip(1))
                    log[rows, label] = np.where(counts, sums, -np.inf)

        run_all(fill, _compiled.distances.pairwise.row_blocks(*x.shape))
        return log

    def apply(self, x: np.ndarray) -> LogValues:
        x = distances(x, copy=False).data
        return LogValues(self.log_outputs(x, Exclusion.nothing(x.shape)))


def _best_width(d: Dataset, prototypes: Prototypes, prior: np.ndarray) -> float:
    """The width with the highest mean log posterior of the true classes, by leave-one-out."""
    from scipy.optimize import minimize_scalar

    x, exclusion, rows = d.data, exclusion_for(d, "loo"), np.flatnonzero(d.nlab)
    if not (widest := float(x.max())):
        return 1.0

    def loss(halvings: float) -> float:
        kernels = PrototypeKernels(prototypes.nlab, prior, widest / 2**halvings, prototypes.names)
        log = LogValues(kernels.log_outputs(x, exclusion)).normalised().log  # type: ignore[attr-defined]
        true = log[rows, d.nlab[rows] - 1]
        possible = true[true > -np.inf]  # the only object of a class has no chance
        return -float(possible.mean()) if len(possible) else 0.0

    usual = np.median(x.min(axis=1, where=x > 0, initial=widest))
    most = min(int(np.log2(widest / usual / _NARROWEST)), _MAX_HALVINGS)
    losses = np.array([loss(halvings) for halvings in range(most + 1)])
    best = int(np.argmax(losses <= losses.min() + _MIN_GAIN))
    if losses[best] > losses.min() or best in (0, most):  # it is flat from here on
        return widest / 2**best
    found = minimize_scalar(loss, bounds=(best - 1, best + 1), options={"xatol": 0.02})
    return widest / 2 ** float(found.x)


def _kernels(d: Dataset, h: np.ndarray | None) -> PrototypeKernels:
    prototypes, count = prototypes_of(d := distances(d)), len(d.lablist)
    further = (0, len(prototypes.names) - count)  # classes without rows have no prior
    prior = np.pad(d.prior, further)
    if h is not None and len(h) not in (1, count):
        raise PrpyError(
            f"got {len(h)} widths for {counted(count, 'class')}. Give one, or one to each class."
        )
    if h is None:
        width: Any = _best_width(d, prototypes, prior)
    else:
        width = h.item() if len(h) == 1 else np.pad(h, further, "edge")
    return PrototypeKernels(prototypes.nlab, prior, width, prototypes.names)


def _check_widths(value: Any, name: str) -> np.ndarray:
    h = as_vector(value, name)
    if h.dtype.kind not in "iuf" or not len(h) or not np.all((h > 0) & (h < np.inf)):
        refuse(name, "a number above 0, or one to each class", value)
    return h.astype(np.float64)


Widths = Annotated[np.ndarray, Aligned(_check_widths, by_class)]


@classifier(name="Parzen DisRep Classifier", outputs=("h",), takes="dissimilarities")
def parzenddc(d: Dataset, h: Widths | None = None) -> PrototypeKernels:
    """The Parzen classifier on dissimilarities to prototypes, which are as for ``knndc``.

    A class's output is its prior times the mean of ``exp(-d**2 / (2 * h**2))`` over its prototypes.
    ``classc`` turns these into posteriors, also where they underflow.

    Parameters
    ----------
    h : float, or one to each class, optional
        By default the one that maximises the geometric mean of the leave-one-out posteriors of
        the true classes, in some 20 passes over the matrix. After ``setgroups`` that leaves out
        whole groups. The kernels are not normalised, so a larger h favours its class.

    Returns
    -------
    Mapping
        With ``h``.

    See Also
    --------
    testpd, knndc, parzenc

    References
    ----------
    Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, 2nd ed., 2009, 6.6.2.

    Examples
    --------
    >>> a = prdataset([0, 2, 4, 6], ["x", "x", "y", "y"])
    >>> (+(eudistm(prdataset([3, 4]), a) * parzenddc(eudistm(a), 1) * classc)).round(2)
    array([[0.5 , 0.5 ],
           [0.11, 0.89]])
    """
    return _kernels(d, h)


@fixed(takes="distances", role="measure")
def testpd(d: Dataset, h: Widths | None = None, par: LeftOut = "all") -> ErrorAndOutputs:
    """The error of the Parzen classifier, from the dissimilarities to prototypes.

    The feature labels of ``d`` are the prototypes' classes. The priors of ``d`` weigh both the
    outputs and the errors.

    Parameters
    ----------
    h : float, or one to each class, default as ``parzenddc`` chooses
        An independent test set needs it given.
    par : {'all', 'loo'}
        As for ``testkd``.

    Returns
    -------
    float
        With ``full_output``, also the outputs ``c``, as from ``parzenddc``.

    See Also
    --------
    parzenddc, testkd, testp

    Examples
    --------
    >>> testpd(eudistm(prdataset([0, 1, 4, 8, 9], ["x", "x", "y", "y", "y"])), 1, "loo")
    0.2
    """
    check_classes(d)
    if h is None and own_rows(d).min() < 0:
        raise PrpyError(
            "h cannot be chosen on a test set. Take it from the training matrix: parzenddc(d).h."
        )
    kernels = _kernels(d, h)
    log = kernels.log_outputs(d.data, exclusion_for(d, par, required=True))
    outputs = d.with_values(LogValues(log), kernels.featlab).replace(classified=True)
    return ErrorAndOutputs(testc(outputs), outputs)

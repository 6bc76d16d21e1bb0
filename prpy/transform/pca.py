"""Principal component analysis (PCA), of the total or of the within-class covariance.

The components are exact: eigenvectors of the covariance matrix or, with fewer objects than
features, of the Gram matrix. Where those products would lose digits, an SVD of the data is used.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.decorators import trainable
from prpy.core.errors import PrpyError
from prpy.core.inputs import in_classes
from prpy.core.memory import check_decomposition
from prpy.core.parameters import Number, refuse
from prpy.core.stored import stored
from prpy.linalg.eigen import is_graded, scatter_matrix, spectrum, with_fixed_signs
from prpy.linalg.moments import class_scatters, column_means, pooled_rows, scatter_of
from prpy.linalg.orthonormal_basis import basis_factors
from prpy.transform.density.gaussian import centred_product

_ZERO_EIGENVALUE = 1e-12  # relative to the largest
_MIN_GRAM_EIGENVALUE = 1e-5  # relative to the largest; axes below it would lose digits


@stored("projection", "centre rot", shapes="rot[K,C] centre[K?]")
@dataclass(frozen=True)
class Projection:
    """``(x - centre) @ rot``."""

    centre: np.ndarray
    rot: np.ndarray

    @property
    def offset(self) -> np.ndarray:
        """The shift in PRTools' form of the mapping, ``x @ rot + offset``."""
        return -self.centre @ self.rot

    def apply(self, x: np.ndarray) -> np.ndarray:
        return centred_product(x, self.centre, self.rot)


@stored("components", "centre rot eigenvalues n frac noise")
@dataclass(frozen=True)
class Components(Projection):
    """A projection on ``n`` eigenvectors that explain the fraction ``frac`` of the variance."""

    eigenvalues: np.ndarray
    n: int
    frac: float
    noise: np.ndarray | None = None  # outputs up to this size are rounding errors, and become 0

    def apply(self, x: np.ndarray) -> np.ndarray:
        outputs = super().apply(x)
        if self.noise is not None:
            outputs[np.abs(outputs) <= self.noise] = 0
        return outputs


def rounding_variances(variances: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """The variance along each axis that rounding alone can cause, from the features' variances."""
    if is_graded(variances):  # then the axes come from the objects, not from their products
        return 1e-24 * variances @ axes**2
    return 1e-13 * variances @ axes**2 + 1e-26 * variances.max()


def _with_noise_floor(model: Components | np.ndarray, x: np.ndarray) -> Components | np.ndarray:
    """Set ``noise`` for the axes without variance, whose outputs would pass for tiny features."""
    if isinstance(model, np.ndarray):
        return model
    if model.eigenvalues[: model.n].min() > _ZERO_EIGENVALUE * model.eigenvalues.max():
        return model
    outputs = model.apply(x)
    constant = outputs.var(axis=0) <= rounding_variances(scatter_of(x).variances(), model.rot)
    return replace(model, noise=10 * np.abs(outputs).max(axis=0) * constant)


def principal_axes(
    deviations: np.ndarray, wanted: int | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """All eigenvalues of the scatter matrix, descending, and the ``wanted`` first eigenvectors.

    M centred objects span at most M - 1 axes, which are returned in columns.
    """
    n_objects, n_features = deviations.shape
    check_decomposition(n_objects, n_features)
    if n_objects > n_features:
        return spectrum(deviations.T @ deviations, wanted, lambda: deviations)
    max_rank = max(n_objects - 1, 1)
    wanted = min(wanted or max_rank, max_rank)
    eigenvalues, gram_vectors = spectrum(deviations @ deviations.T, wanted)
    if eigenvalues[wanted - 1] > _MIN_GRAM_EIGENVALUE * eigenvalues[0]:
        axes = deviations.T @ (gram_vectors / np.sqrt(eigenvalues[:wanted]))
        return eigenvalues[:max_rank], with_fixed_signs(axes, reuse=True)
    # With the largest features first, those in small units keep their accuracy.
    order = np.argsort(-np.abs(deviations).max(axis=0))
    axes, singular_values, _ = np.linalg.svd(deviations.T[order], full_matrices=False)
    return singular_values[:max_rank] ** 2, with_fixed_signs(axes[order.argsort(), :wanted])


def _n_leading(n: float) -> int | None:
    """How many leading axes will do for ``n``, if that is known beforehand."""
    return int(n) if 1 <= n < math.inf else None


def select_components(
    a: Dataset, variances: np.ndarray, axes: np.ndarray, n: float
) -> Components | np.ndarray:
    """The axes that ``n`` asks for: a number or a fraction, negative for the minor ones."""
    if n < 0:
        variances, axes = variances[::-1], axes[:, ::-1]
    total, wanted = variances.sum(), abs(n)
    explained = variances.cumsum() / total if total else np.ones(len(variances))
    if wanted == 0:
        return explained
    if wanted < 1:
        count = int(np.count_nonzero(explained[:-1] <= wanted)) + (n > 0)
        if not count:
            raise PrpyError(
                f"even the smallest component has more than {wanted:g} of the variance."
            )
    else:
        if wanted < math.inf and (wanted % 1 or wanted > a.shape[1]):
            refuse("n", f"a fraction, or a whole number up to the {a.shape[1]} features", n)
        count = int(min(wanted, len(variances)))
    rot = np.ascontiguousarray(axes[:, :count])
    return Components(column_means(a.data), rot, variances, count, float(explained[count - 1]))


def component_name(title: str, n: float) -> str:
    """The name of a projection, for tables and legends."""
    if math.isinf(n):
        return title
    return f"{title} ret. {100 * n:.1f}% var" if abs(n) < 1 else f"{title} to {n:g}D"


def other_output(n: float = math.inf) -> tuple[str]:
    """The output that was not asked for: the explained fraction, or the number of components."""
    return ("frac",) if 1 <= abs(n) < math.inf else ("n",)


@trainable(name=lambda n=math.inf: component_name("PCA", n), outputs=other_output)
def pcam(a: Dataset, n: Number = math.inf) -> Components | np.ndarray:
    """Principal component analysis (PCA): project on the directions of largest variance.

    The covariance matrix weighs each class by its prior, and the mean of ``a`` goes to 0. The axes
    are exact; for M objects with K features they take time in proportion to ``M K min(M, K)``.

    Parameters
    ----------
    n : number, default all
        The number of components, or below 1 the explained variance ratio to exceed. If it is
        negative the smallest components are taken, up to that number or fraction. With 0 the
        result is no mapping but the cumulative explained variance ratios.

    Returns
    -------
    Mapping
        With ``n`` and ``frac`` as retained, ``eigenvalues``, and the axes in ``rot``.
        ``full_output`` adds ``frac`` if a number was asked for, and else ``n``.

    See Also
    --------
    klm, fisherm : Axes of the variance within the classes; axes that separate them.
    scalem, tsnem

    References
    ----------
    Shalev-Shwartz and Ben-David, Understanding Machine Learning, 2014, 23.1.

    Examples
    --------
    >>> w = pcam(mnist8(), 0.9)
    >>> w.n, round(w.frac, 3)
    (29, 0.901)
    """
    b = in_classes(a)
    weighted = b.labtype == "crisp" and b.labelling.prior is not None
    weights = (b.prior / b.labelling.sizes)[b.nlab - 1] if weighted else None
    if len(b) > b.shape[1]:
        check_decomposition(*b.shape)
        eigenvalues, axes = spectrum(
            scatter_matrix(b.data, weights),
            _n_leading(n),
            lambda: scatter_of(b.data, weights).deviations,
        )
    else:
        eigenvalues, axes = principal_axes(scatter_of(b.data, weights).deviations, _n_leading(n))
    return _with_noise_floor(select_components(a, eigenvalues / len(b), axes, n), a.data)


@trainable(name="Reduction mapping")
def reducm(a: Dataset) -> Components:
    """Reduce to the smallest space that holds the objects, and keep all their distances.

    This is PCA with as many components as the centred data has rank, which for M objects is at
    most M - 1. The outputs have mean 0, no correlation and descending variances. If some objects
    are labelled only those count; priors play no part.

    Returns
    -------
    Mapping
        As from ``pcam``, with the rank in ``n``.

    See Also
    --------
    pcam, featselv : Also reduces with loss; drops constant features only.

    References
    ----------
    Shalev-Shwartz and Ben-David, Understanding Machine Learning, 2014, 23.1.

    Examples
    --------
    >>> x = np.array([[0, 0, 7], [3, 4, 7], [6, 8, 7]])
    >>> (x * reducm(x)).data.round(9).ravel() + 0
    array([-5.,  0.,  5.])
    """
    x = in_classes(a).data
    scatter = scatter_of(x)
    rank = basis_factors(scatter, in_own_units=False, dtype=x.dtype)[-1].shape[1]
    if not rank:
        raise PrpyError("all objects are equal, so they span no space. Give it some that differ.")
    eigenvalues, axes = principal_axes(scatter.deviations, rank)
    return Components(scatter.mean, np.ascontiguousarray(axes), eigenvalues / len(x), rank, 1.0)


def within_axes(a: Dataset, n: float = math.inf) -> tuple[np.ndarray, np.ndarray]:
    """The descending eigenvalues and the eigenvectors of the prior-weighted class covariance.

    Axes that ``select_components`` does not need for ``n`` may be left out.
    """

    def weighted_deviations() -> np.ndarray:
        return pooled_rows(class_scatters(a), a.prior, ddof=0)

    wanted = _n_leading(n)
    if len(a) <= a.shape[1] > 1:
        if wanted and a.labtype == "crisp" and wanted <= len(a) - len(a.lablist):
            variances, axes = principal_axes(weighted_deviations(), wanted)
            if variances[wanted - 1] > _MIN_GRAM_EIGENVALUE * variances[0]:
                return variances, axes
        # Work in the space that the objects span, which has the axes without variance too.
        deviations = scatter_of(a.data).deviations
        span = principal_axes(deviations)[1]
        variances, axes = within_axes(a.with_values(deviations @ span), n)
        return variances, with_fixed_signs(span @ axes)
    check_decomposition(*a.shape)
    scatters = zip(a.prior, class_scatters(a), strict=True)
    within = np.asarray(sum(p * s.covariance(0) for p, s in scatters))
    return spectrum(within, wanted, weighted_deviations)


@trainable(
    name=lambda n=math.inf: component_name("Karhunen-Loeve Mapping", n), outputs=other_output
)
def klm(a: Dataset, n: Number = math.inf) -> Components | np.ndarray:
    """Karhunen-Loeve mapping: PCA of the within-class covariance.

    The axes are the eigenvectors of ``sum(prior[j] * G[j])``, where the class covariance ``G[j]``
    divides by the class size. The mean of ``a`` goes to 0. Time grows as for ``pcam``.
    The number or fraction ``n``, and the attributes of the mapping, are as for ``pcam``.

    See Also
    --------
    pcam, klms, fisherm : Of the total covariance; with whitening; for class separation.

    Examples
    --------
    >>> a = prdataset([[0, 0], [0, 2], [9, 0], [9, 2]], ["x", "x", "y", "y"])
    >>> +(a * klm(a, 1)).T
    array([[-1.,  1., -1.,  1.]])
    """
    return _with_noise_floor(select_components(a, *within_axes(in_classes(a), n), n), a.data)

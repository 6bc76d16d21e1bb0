"""Feature selection criteria, for which higher is better: ``feateval`` and ``featrank``.

Filter criteria measure class separability, and wrapper criteria the accuracy of a classifier.
"""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np

from prpy.classify.training import with_features_of
from prpy.core import inputs
from prpy.core.bag_mappings import gives_bag_rows
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError, described
from prpy.core.mapping import Mapping
from prpy.core.names import check_shared_classes, renumbered
from prpy.core.parameters import accepts, number, one_of, refuse
from prpy.core.random import Seed
from prpy.evaluate.cross_validation.fit_and_score import apply_measure, apply_unlabelled, fit
from prpy.evaluate.cross_validation.kfold import CrossValidator, drop_unlabelled
from prpy.evaluate.metrics.classification import testc
from prpy.evaluate.parallel import Workers, new_seeds, run_tasks
from prpy.linalg.moments import scatter_of
from prpy.select.features.nearest_neighbour import nearest_neighbour_accuracy
from prpy.select.features.separability import Score, euclidean, inter_intra, mahalanobis

_SEPARABILITY = ("in-in", "maha-s", "maha-m", "eucl-s", "eucl-m")
_PROTOTYPE_LOSSES: dict[str, Any] = {"kcentres": np.max, "kcenters": np.max}
_PROTOTYPE_LOSSES |= {"reperror": np.mean, "representation_error": np.mean}
_REGRESSION_LOSSES = {"mad": np.abs, "mse": np.square}
_RIDGE = 0.001
_criterion_name = one_of("NN", *_SEPARABILITY, *_REGRESSION_LOSSES, *_PROTOTYPE_LOSSES)


@accepts(_criterion_name, Mapping)
def _check_criterion(value: Any, name: str) -> str | Mapping:
    if not isinstance(value, Mapping):
        return _criterion_name(value, name)
    if value.kind not in ("untrained", "fixed"):
        refuse(name, "a name, an untrained classifier or a fixed mapping", value)
    return value


def _check_validation(value: Any, name: str) -> Dataset | int:
    return inputs.features(value) if np.ndim(value) else int(number(2, whole=True)(value, name))


Criterion = Annotated[str | Mapping, _check_criterion]
ValidationData = Annotated[Dataset | int, _check_validation]  # a set, or a number of folds


class SubsetScorer:
    """Scores subsets of the features by one criterion, all with the same folds and seed."""

    def __init__(
        self,
        a: Dataset,
        crit: str | Mapping,
        t: Dataset | int | None,
        rng: Seed | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_features, self._n_jobs = a.shape[1], n_jobs
        (self._seed,) = new_seeds(rng, 1) if isinstance(crit, Mapping) else (0,)
        self._score = _score_function(a, crit, t, self._seed)

    def __call__(self, subsets: Sequence[Sequence[int]]) -> np.ndarray:
        """The value of each subset, in which the order plays no part."""
        columns = [np.sort(subset) for subset in subsets]
        values = run_tasks(self._score, columns, [self._seed] * len(columns), self._n_jobs)
        if np.isnan(values).any():
            subset = columns[int(np.isnan(values).argmax())].tolist()
            raise PrpyError(f"the criterion is NaN for the features {subset}. Choose another.")
        return np.array(values)

    def rounded(self, subsets: Sequence[Sequence[int]]) -> np.ndarray:
        """The values to about ten digits, so that rounding errors do not break ties."""
        mantissas, exponents = np.frexp(self(subsets))
        return np.ldexp(mantissas.round(10), exponents)


def _score_function(a: Dataset, crit: str | Mapping, t: Dataset | int | None, seed: int) -> Score:
    if isinstance(t, Dataset):
        t = with_features_of(a, t)
    if isinstance(crit, Mapping) and crit.kind == "untrained":
        labelled = _with_several_classes(a)  # but bags need their unlabelled instances too
        labelled = drop_unlabelled(a) if gives_bag_rows(crit) else labelled
        return _classifier_accuracy(labelled, crit, t, seed)
    if isinstance(t, int):
        raise PrpyError(
            "cross-validation needs an untrained classifier as the criterion, but got "
            f"{described(crit)}. Pass one, such as knnc(1), or leave t out."
        )
    if isinstance(crit, Mapping):
        return lambda columns: apply_measure(a[:, columns], crit)
    if crit in _PROTOTYPE_LOSSES:
        return lambda columns: _inverse(_PROTOTYPE_LOSSES[crit](a.data[:, columns].min(axis=1)))
    if crit in _REGRESSION_LOSSES:
        return _ridge_score(a, crit, a if t is None else t)
    a = _with_several_classes(a)
    if t is not None and t.nlab.any():
        check_shared_classes(t.lablist, a.lablist)
    if crit == "NN":
        return nearest_neighbour_accuracy(a, t)
    t = None if t is None else _with_classes_of(a, t)
    if crit == "in-in":
        return inter_intra(a, t)
    distances = (mahalanobis if crit.startswith("maha") else euclidean)(a, t)
    if crit.endswith("-s"):
        return lambda columns: float(distances(columns).sum() / 2)
    return lambda columns: _min_off_diagonal(distances(columns))


def _inverse(value: float) -> float:
    return 1 / float(value) if value else np.inf


def _min_off_diagonal(distances: np.ndarray) -> float:
    return float(distances[~np.eye(len(distances), dtype=bool)].min(initial=np.inf))


def _with_several_classes(a: Dataset) -> Dataset:
    a = inputs.in_classes(inputs.labelled_part(a))
    if len(a.lablist) < 2:
        raise PrpyError(
            "features are judged by how they separate classes, but the data has only one. "
            "Give it objects of two classes or more."
        )
    return a


def _with_classes_of(a: Dataset, t: Dataset) -> Dataset:
    t = inputs.in_classes(inputs.labelled_part(t))
    numbers = renumbered(np.arange(1, len(a.lablist) + 1), a.lablist, t.lablist)
    if len(t.lablist) != len(a.lablist) or not numbers.all():
        raise PrpyError(
            f"this criterion needs the same classes in both sets, but got {a.lablist.tolist()} "
            f"and in t {t.lablist.tolist()}. Select them with selclass."
        )
    return t.relabelled(t.labelling.with_classes(numbers - 1))


def _classifier_accuracy(a: Dataset, u: Mapping, t: Dataset | int | None, seed: int) -> Score:
    if isinstance(t, int):
        cv = CrossValidator.of(a, t, 1, seed)
        return lambda columns: 1 - cv.validate(a[:, columns], u).err
    test = a if t is None else t
    return lambda columns: (
        1 - apply_measure(apply_unlabelled(test[:, columns], fit(a[:, columns], u)), testc)
    )


def _ridge_score(a: Dataset, crit: str, t: Dataset) -> Score:
    if {a.labtype, t.labtype} != {"targets"} or a.targets.shape[1] != t.targets.shape[1]:
        raise PrpyError(
            f"{crit!r} is for regression, and needs the same kind of targets in all the data. "
            "Give them by prdataset(x, y, labtype='targets'), or choose another criterion."
        )
    x, y = scatter_of(a.data), scatter_of(a.targets)
    x_test, y_test = t.data - x.mean, t.targets - y.mean

    def score(columns: np.ndarray) -> float:
        u, s, vt = np.linalg.svd(x.deviations[:, columns], full_matrices=False)
        weights = (vt.T * (s / (s**2 + _RIDGE))) @ (u.T @ y.deviations)
        return 1 - float(_REGRESSION_LOSSES[crit](x_test[:, columns] @ weights - y_test).mean())

    return score


@fixed
def feateval(
    a: Dataset, crit: Criterion = "NN", t: ValidationData | None = None, *, rng: Seed | None = None
) -> float:
    """A feature selection criterion, such as class separability, for all features together.

    Higher is better, within one criterion.

    Parameters
    ----------
    crit : str or mapping
        - 'NN': 1 minus the leave-one-out error of the nearest neighbour rule, without priors.
          Equally near objects all vote, and if n classes win, each is chosen for 1/n. After
          ``setgroups`` it leaves out whole groups.
        - 'maha-s', 'maha-m': the sum or the minimum, over pairs of classes, of the squared
          Mahalanobis distance between their means, under the pooled covariance.
        - 'eucl-s', 'eucl-m': the same with squared Euclidean distances.
        - 'in-in': the inter-intra distance ``trace(inv(Sw) Sb)``, where Sw is the prior-weighted
          mean of the class covariances and Sb the covariance of the class means.
        - 'mse', 'mad': for targets, 1 minus the mean squared or absolute error of linear
          regression with a ridge of 0.001.
        - 'kcentres', 'reperror': for dissimilarities to prototypes, 1 over the largest or the
          mean dissimilarity of an object to its nearest prototype. Labels play no part.
        - An untrained classifier: 1 minus its error, by default on its training set.
        - A fixed mapping that gives a number: that number.
    t : Dataset or int, optional
        A validation set, on which errors and scatters are measured. Distances are then the mean
        ones from the objects of each of its classes to each class of ``a``, under that class's
        own covariance. With a classifier it may also be a number of folds for cross-validation.
    rng : int or Generator, optional
        Decides the folds and whatever is random in the classifier.

    See Also
    --------
    featrank, featselm

    Examples
    --------
    >>> a = prdataset([[0, 0], [2, 0], [3, 4], [5, 4]], ["x", "x", "y", "y"])
    >>> feateval(a, "eucl-s"), feateval(a[:, 0], "NN")
    (25.0, 0.5)
    """
    return float(SubsetScorer(a, crit, t, rng)([range(a.shape[1])])[0])


class Ranking(NamedTuple):
    order: np.ndarray
    values: np.ndarray


def rank_individually(scorer: SubsetScorer) -> Ranking:
    """The features from best to worst, each on its own; ties keep their order."""
    values = scorer.rounded([[feature] for feature in range(scorer.n_features)])
    order = (-values).argsort(kind="stable")
    return Ranking(order, values[order])


@fixed(index_outputs=("order",), gives_features=False, row_outputs=("order", "values"))
def featrank(
    a: Dataset,
    crit: Criterion = "NN",
    t: ValidationData | None = None,
    *,
    rng: Seed | None = None,
    n_jobs: Workers | None = None,
) -> Ranking:
    """The indices of the features from best to worst, by ``feateval`` of each on its own.

    ``crit``, ``t`` and ``rng`` are as for ``feateval``, and ``n_jobs`` as for ``prcrossval``.

    Returns
    -------
    ndarray
        With ``full_output``, also the values of the criterion in that order.

    See Also
    --------
    featseli, feateval, importance

    References
    ----------
    Shalev-Shwartz and Ben-David, Understanding Machine Learning, 2014, 25.1.1.

    Examples
    --------
    >>> a = prdataset([[0, 0], [2, 0], [3, 4], [5, 4]], ["x", "x", "y", "y"])
    >>> featrank(a, "eucl-s", full_output=True)
    Ranking(order=array([1, 0]), values=array([16.,  9.]))
    """
    return rank_individually(SubsetScorer(a, crit, t, rng, n_jobs))

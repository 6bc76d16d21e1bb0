"""Mappings as scikit-learn's estimators. The classes are loaded on first use."""

from typing import Annotated, Any, Literal

from prpy.core.bag_mappings import gives_bag_rows
from prpy.core.decorators import checked
from prpy.core.errors import UsageError, described
from prpy.core.mapping import Mapping
from prpy.interop.sklearn.tags import role_of

Kind = Literal["classifier", "regressor", "transformer", "clusterer", "outlier_detector"]


def _one_mapping(value: Any, name: str) -> Mapping:
    if not isinstance(value, Mapping):
        raise UsageError(
            f"{name} must be one mapping, such as knnc(3) or pcam * ldc, but got "
            f"{described(value)}."
        )
    return value


@checked
def to_sklearn(u: Annotated[Mapping, _one_mapping], kind: Kind | None = None) -> Any:
    """A mapping as a scikit-learn estimator, for ``Pipeline``, ``GridSearchCV`` and the like.

    Its parameters are those of the routine, such as ``k``. In a chain, and in a mapping that is a
    parameter, they follow the part's name: ``pcam__n``, ``knnc__k``. A part is a parameter too.
    A classifier predicts the best class even for the rows that its method ``rejects`` marks.
    With ``random_state=None``, the default, it draws from prpy's generator. For a mapping of bags,
    X is a sequence of matrices and y has a label for each; of two classes the second is positive.

    Parameters
    ----------
    u : Mapping
        One that is trained gives an estimator that is ready for use, and ``fit`` leaves it as is.
    kind : {'classifier', 'regressor', 'transformer', 'clusterer', 'outlier_detector'}, optional
        By default what the last trainable part is. A data description gives an outlier detector,
        a cluster routine a clusterer, and any other fixed mapping a transformer.

    Returns
    -------
    estimator
        After ``fit`` it has the trained mapping as ``mapping_``.

    See Also
    --------
    from_sklearn

    Examples
    --------
    >>> from sklearn.model_selection import GridSearchCV
    >>> a = gendatclust([20] * 10, rng=1)
    >>> search = GridSearchCV(to_sklearn(scalem("variance") * knnc), {"knnc__k": [3, 99]})
    >>> search.fit(+a, getlab(a)).best_params_
    {'knnc__k': 3}
    """
    from prpy.interop.sklearn.bag_estimators import BAG_ESTIMATORS
    from prpy.interop.sklearn.estimators import ESTIMATORS

    kinds, role = BAG_ESTIMATORS if gives_bag_rows(u) else ESTIMATORS, kind or role_of(u)
    if role and role not in kinds:
        raise UsageError(
            f"a mapping of bags cannot be of the kind {role!r}. Put to_sklearn(milvector) before "
            "that in a Pipeline."
        )
    estimator = kinds[role or "transformer"](u)
    return estimator.adopt(u) if u.kind == "trained" else estimator

"""Training classifiers and their combiner in one call."""

from typing import Annotated, Any

from prpy.classify.decisions.bayes_rule import costm
from prpy.core.arithmetic import are_mappings
from prpy.core.composites import stacked
from prpy.core.dataset import Dataset
from prpy.core.decorators import trainable
from prpy.core.mapping import Mapping, after_training
from prpy.core.parameters import accepts, refuse


@accepts(Mapping, list)
def _check_classifiers(value: Any, name: str) -> Mapping:
    w = stacked(value) if are_mappings(value) else value
    if not isinstance(w, Mapping):
        refuse(name, "classifiers, as in stacked([ldc, qdc])", value)
    return w


def _check_combiner(value: Any, name: str) -> Mapping:
    if not isinstance(value, Mapping):
        refuse(name, "a combining rule such as maxc, or a classifier", value)
    return value


@trainable(name=lambda cclassf=None, **_: cclassf.name if cclassf else "traincc", role="classifier")
def traincc(
    a: Dataset,
    w: Annotated[Any, _check_classifiers],
    cclassf: Annotated[Mapping, _check_combiner],
) -> Mapping:
    """Combine classifiers, and train whatever needs it: ``a * (w * cclassf)``.

    With a classifier as the combiner this is stacking. The costs of ``a`` are applied once, to
    the combined outputs.

    Parameters
    ----------
    w : stacked or parallel classifiers, trained or not; a list is stacked
    cclassf : mapping
        A fixed rule such as ``maxc``, or a classifier, which is trained on ``a * w``.

    See Also
    --------
    stacked, parallel, baggingc

    References
    ----------
    Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, 2nd ed., 2009, 8.8.

    Examples
    --------
    >>> a = iris()
    >>> a * traincc(a, stacked([ldc, nmc]) * classc, nmc) * testc < 0.05
    True
    """
    b = a.relabelled(a.labelling.with_cost(None))
    whole = after_training(b, w) * cclassf
    whole = after_training(b, whole) if whole.kind == "untrained" else whole
    return whole if a.labelling.cost is None else costm(whole, a.cost, a.lablist)

"""Selecting the best of several classifiers."""

from typing import Annotated

import numpy as np

from prpy.combine.candidates import Candidates, candidates_left_out, on_all_features
from prpy.combine.members import with_attributes
from prpy.core.dataset import Dataset
from prpy.core.decorators import trainable
from prpy.core.errors import UsageError
from prpy.core.inputs import labelled_part
from prpy.core.mapping import Mapping
from prpy.core.parameters import number
from prpy.core.random import Seed, random_source
from prpy.evaluate.cross_validation.fit_and_score import fit
from prpy.evaluate.cross_validation.kfold import CrossValidator, Repetitions
from prpy.evaluate.metrics.classification import testc
from prpy.evaluate.parallel import Workers, new_seeds, run_tasks

_TOLERANCE = 1e-12  # errors that are closer than this are equal


@trainable(
    name="Classifier Model Selection", role="classifier", preceding="w", shift=candidates_left_out
)
def modselc(
    a: Dataset,
    w: Candidates,
    n: Annotated[int, number(2, whole=True)] = 10,
    nrep: Repetitions = 1,
    *,
    rng: Seed | None = None,
    n_jobs: Workers | None = None,
) -> Mapping:
    """Model selection: the classifier with the least error; of equals, the first.

    Untrained classifiers are cross-validated on the same folds, and the best is trained on all of
    ``a``. Trained ones are tested on ``a``. ``w * modselc(n, nrep)`` is ``modselc(w, n, nrep)``.
    The least error is optimistic: for a fair one, cross-validate ``modselc`` itself.

    Parameters
    ----------
    w : stacked or parallel classifiers, or a list of them
    n : int, default 10
        The number of folds.
    nrep, rng, n_jobs
        As for ``prcrossval``.

    Returns
    -------
    Mapping
        The selected classifier, with its index from 0 in ``best``, and all the ``errors``.

    See Also
    --------
    dcsc, regoptc, prcrossval

    References
    ----------
    Shalev-Shwartz and Ben-David, Understanding Machine Learning, 2014, 11.2.

    Examples
    --------
    >>> w = gendatb(200, rng=1) * (stacked([nmc, knnc(3), ldc]) * modselc(5))
    >>> w.best, w.errors.shape
    (1, (3,))
    """
    members, b = on_all_features(w, a), labelled_part(a)
    if len({member.kind == "untrained" for member in members}) > 1:
        raise UsageError(
            "w has trained and untrained classifiers, whose errors cannot be compared. "
            "Train all or none."
        )
    source = random_source(rng)
    if w.kind == "untrained":
        b = b.relabelled(b.labelling.without_empty_classes())
        cv = CrossValidator.of(b, n, nrep, source, n_jobs)
        errors = np.array([cv.validate(b, u).err for u in members])
    else:
        errors = np.array([b * member * testc for member in members])
    best = int(np.argmax(errors <= errors.min() + _TOLERANCE))
    chosen = members[best]
    if w.kind == "untrained":
        (chosen,) = run_tasks(lambda u: fit(a, u), [chosen], new_seeds(source, 1))
    return with_attributes(chosen, best=best, errors=errors)

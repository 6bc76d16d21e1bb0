"""``wvotec``, which is also what ``adaboostc`` trains."""

import numpy as np

from prpy.combine.weighted_voting import wvotec
from prpy.core.chains import Sequential
from prpy.core.composites import SideBySide
from prpy.core.mapping import Mapping
from prpy.core.names import NO_NAMES, match_names
from prpy.core.trained import Trained
from prpy.io.matlab.mappings.parameters import finite, unusable
from prpy.io.matlab.mappings.registry import BUILDERS, builder
from prpy.io.matlab.values import Fields
from prpy.transform.affine import Affine

_TOLERANCE = 1e-12


@builder("wvotec")
def _wvotec(fields: Fields, is_first: bool) -> Mapping:
    members, weights = fields["data"]
    # PRTools takes the members one by one, and skips what their stack does to its outputs.
    voters = BUILDERS[members["mapping_file"]](members, is_first)
    if not isinstance(voters, SideBySide):
        raise unusable("it has no classifiers side by side")
    weights = finite(weights, "weights", len(voters.parts))
    w, own = wvotec(voters, weights), voters.parts[-1].labels
    # PRTools keeps the classifiers' order of the classes, which need not be sorted.
    w = w if np.array_equal(w.labels, own) else w[:, match_names(own, w.labels) - 1]
    total, size = np.abs(weights).sum(), len(own)
    if abs(total - 1) < _TOLERANCE:
        return w
    # Older versions of PRTools do not scale the weights to a sum of 1.
    scaling = Affine(np.full(size, total), np.zeros(size))
    return Sequential(
        [w, Trained(scaling, "wvotec", "", size, size, NO_NAMES, own, classifies=True)]
    )

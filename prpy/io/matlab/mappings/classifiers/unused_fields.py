"""What PRTools stores in a classifier, though it plays no part in the decisions."""

import numpy as np

from prpy.io.matlab.mappings.registry import REWRITES
from prpy.io.matlab.values import Fields, matrix_of


def _without_costs_of_rule(fields: Fields) -> Fields:
    """PRTools applies the costs of a fixed rule's members, but never those of the rule."""
    return Fields(fields | {"cost": None}) if fields["mapping_file"] == "fixedcc" else fields


def _without_missing_means(fields: Fields) -> Fields:
    """With an empty class, ``nmc`` is the nearest neighbour rule on means, of which one is NaN."""
    if fields["mapping_file"] != "knn_map" or "nlab" not in fields["data"][0]:
        return fields
    means, *more = fields["data"]
    if (known := ~np.isnan(matrix_of(means)).all(axis=1)).all():
        return fields
    nlab = matrix_of(means["nlab"]).reshape(len(known), -1)
    means = Fields(means | {"data": matrix_of(means)[known], "nlab": nlab[known]})
    return Fields(fields | {"data": [means, *more]})


REWRITES.extend([_without_costs_of_rule, _without_missing_means])

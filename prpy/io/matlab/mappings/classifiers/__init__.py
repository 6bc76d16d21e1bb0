"""PRTools' trained classifiers and trained combiners, a family to a module.

Those that PRTools builds from affine mappings and fixed rules, such as ``perlc``, ``loglc``,
``polyc`` and ``adaboostc``, need nothing of their own.
"""

from prpy.io.matlab.mappings.classifiers import (  # noqa: F401
    c45,
    dynamic_selection,
    naive_bayes,
    neural,
    quadratic,
    random_subspace,
    softmax,
    subspace,
    trees,
    unused_fields,
    voted_perceptron,
    weighted_voting,
)

"""The linear programme of ``lpdd`` and ``dlpdd``.

For dissimilarities D, labels y of +1 and -1 and a cost c, it and its dual are::

    minimise  rho + c * sum(max(y * (D @ w - rho), 0))    for w >= 0 with sum 1
    maximise  min(beta @ D)                               for beta from 0 to c * y with sum 1

``column_generation`` selects working sets of objects and prototypes, and ``subproblem`` solves the
programme on each.
"""

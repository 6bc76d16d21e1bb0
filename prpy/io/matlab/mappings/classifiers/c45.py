"""The trees of ``dtc``, which also split on nominal features and take missing values."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.classify.trees.decision_tree import Trees
from prpy.core.stored import stored
from prpy.io.matlab.mappings.classifiers.trees import NodeTable
from prpy.io.matlab.mappings.leaves import Leaf, leaf
from prpy.io.matlab.mappings.parameters import ANY, finite, indices, unusable
from prpy.io.matlab.values import names_of, vector_of
from prpy.linalg.row_blocks import by_rows

_LARGEST = np.finfo(np.float64).max  # only inf, which means "not applicable", is above it
_MAX_OUTPUTS = 2**22  # of fractional objects, held at once
_NO_BRANCH = -1


@stored(
    "c45_tree",
    "tree fractions",
    shapes="tree(K,C) fractions[_]",
    holds=lambda x: len(x.fractions) == len(x.tree.child) and len(x.tree.roots) == 1,
)
@dataclass(frozen=True)
class C45Tree:
    """A tree in which an object whose value is missing goes to both children, as in C4.5.

    Its weight is then multiplied by each child's entry in ``fractions``.
    """

    tree: Trees
    fractions: np.ndarray
    allows_missing = True

    def apply(self, x: np.ndarray) -> np.ndarray:
        incomplete = np.isnan(x).any(axis=1)
        outputs = self.tree.apply(np.where(np.isnan(x), 0, x) if incomplete.any() else x)
        if incomplete.any():
            block_size = _MAX_OUTPUTS // (len(self.fractions) * outputs.shape[1])
            outputs[incomplete] = by_rows(self._of_fractional_objects, x[incomplete], block_size)
        return outputs

    def _of_fractional_objects(self, x: np.ndarray) -> np.ndarray:
        tree, outputs = self.tree, np.zeros((len(x), self.tree.outputs.shape[1]))
        rows, nodes, weights = np.arange(len(x)), tree.roots.repeat(len(x)), np.ones(len(x))
        while len(rows):
            done = tree.feature[nodes] < 0
            np.add.at(
                outputs, rows[done], weights[done, None] * tree.outputs[tree.child[nodes[done]]]
            )
            rows, nodes, weights = rows[~done], nodes[~done], weights[~done]
            values = x[rows, tree.feature[nodes]]
            nodes, missing = tree.child[nodes] + (values > tree.threshold[nodes]), np.isnan(values)
            rows, nodes = np.append(rows, rows[missing]), np.append(nodes, nodes[missing] + 1)
            weights = np.append(weights, weights[missing])
            divided = np.append(missing, missing[missing])
            weights[divided] *= self.fractions[nodes[divided]]
        return outputs


def _intervals(values: np.ndarray, branches: list[int]) -> Iterator[tuple[float, int]]:
    """The upper ends of the intervals that a split makes of its feature, with their branches.

    No values part inf from the rest, one is a threshold, and more are those of a nominal feature.
    """
    if len(branches) not in ((2, 3) if len(values) == 1 else (len(values) or 2,)):
        raise unusable("the branches of a split do not fit its values")
    if len(values) < 2:
        ends = [*values, _LARGEST, np.inf]
        yield from zip(ends, [*branches, _NO_BRANCH], strict=False)
        return
    for value, branch in sorted(zip(values, branches, strict=True)):
        yield np.nextafter(value, -np.inf), _NO_BRANCH
        yield value, branch
    yield np.inf, _NO_BRANCH


def _as_binary(tree: Any, sizes: np.ndarray) -> tuple[NodeTable, np.ndarray]:
    """Each split as a search among its intervals; without a branch, the node's outputs count."""
    features = finite(tree["fidx"], "tree's features", len(sizes))
    rows: list[tuple[float, ...]] = []
    # What is yet to be added: the node, some of its intervals or None for all, and a fraction.
    queue: list[tuple[int, list[tuple[float, int]] | None, float]] = [(0, None, 1.0)]
    seen = {0}
    for node, intervals, fraction in queue:  # which grows meanwhile
        if intervals is not None and len(intervals) == 1:
            if (branch := intervals[0][1]) == _NO_BRANCH:
                rows.append((0, 0, 0, 0, 0, node + 1, 0))
                continue
            if branch in seen:
                raise unusable("a tree has a cycle, or a node with two parents")
            seen.add(branch)
            node, intervals, fraction = branch, None, sizes[branch] / sizes[node]
        if not features[node]:
            rows.append((0, 0, 0, 0, 0, node + 1, fraction))
            continue
        if intervals is None:
            branches = indices(tree["nidx"][node], "a node", len(sizes)).tolist()
            intervals = list(_intervals(vector_of(tree["fval"][node]), branches))
        half, first = len(intervals) // 2, len(queue) + 1
        rows.append((1, features[node], intervals[half - 1][0], first, first + 1, 0, fraction))
        queue += (node, intervals[:half], 1.0), (node, intervals[half:], 1.0)
    table = np.array(rows, np.float64)
    nodes = NodeTable(table[:, 0] > 0, table[:, 1], table[:, 2], table[:, 3:5], table[:, 5])
    return nodes, table[:, 6]


@leaf("dtc")
def _dtc(data: Any, inputs: int, outputs: int) -> Leaf:
    tree = data[0] if isinstance(data, list) else data  # PRTools 4 keeps it in a cell
    sizes = finite(tree["nsmp"], "tree's node sizes", ANY)
    posteriors = finite(tree["post"], "tree's outputs", len(sizes), outputs)
    table, fractions = _as_binary(tree, sizes)  # breadth first, so no node moves
    model = C45Tree(table.as_trees(np.ones(1), inputs, posteriors), fractions)
    return Leaf(model, names_of(tree.get("featlab")), classifies=True)

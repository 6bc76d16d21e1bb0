"""The binary trees of ``treec``, ``stumpc`` and ``randomforestc``."""

from typing import Any, NamedTuple

import numpy as np

from prpy.classify.trees.decision_tree import Trees
from prpy.core.memory import check_class_pairs
from prpy.io.matlab.mappings.leaves import Leaf, leaf
from prpy.io.matlab.mappings.parameters import finite, indices, unusable
from prpy.io.matlab.values import Fields, matrix_of, vector_of


class NodeTable(NamedTuple):
    """Nodes in any order, with MATLAB's numbers from 1.

    A split sends values up to its threshold to the first of its two ``children``. A leaf has a
    ``row`` of the outputs.
    """

    is_split: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    children: np.ndarray
    row: np.ndarray

    def breadth_first(self, roots: np.ndarray) -> np.ndarray:
        """The indices of the nodes that can be reached, level by level."""
        count = len(self.is_split)
        levels, reached = [indices(roots, "a node", count)], len(roots)
        while len(level := levels[-1]) and reached <= count:
            levels.append(
                indices(self.children[level[self.is_split[level]]].ravel(), "a node", count)
            )
            reached += len(levels[-1])
        order = np.concatenate(levels)
        if np.bincount(order).max() > 1:
            raise unusable("a tree has a cycle, or a node with two parents")
        return order

    def as_trees(self, roots: np.ndarray, inputs: int, outputs: np.ndarray) -> Trees:
        """The trees under these roots, with their nodes in the order of ``breadth_first``."""
        order = self.breadth_first(roots)
        is_split = self.is_split[order]
        splits, leaves = order[is_split], order[~is_split]
        feature, child = np.full(len(order), -1), np.empty(len(order), np.int64)
        feature[is_split] = indices(self.feature[splits], "a feature", inputs)
        child[is_split] = len(roots) + 2 * np.arange(len(splits))
        child[~is_split] = indices(self.row[leaves], "a class", len(outputs))
        threshold = np.where(is_split, self.threshold[order], 0.0)
        if np.isnan(threshold).any():
            raise unusable("a tree has a threshold that is no number")
        return Trees(feature, threshold, child, outputs, np.arange(len(roots)), crit="")


@leaf("tree_map")
def _tree_map(data: Any, inputs: int, outputs: int) -> Leaf:
    """A node is a row: feature, threshold, two children (0 in a leaf), and its outputs."""
    nodes = matrix_of(data[0]).astype(np.float64)
    posteriors = finite(nodes[:, 4:], "tree's outputs", len(nodes), outputs)
    rows = np.arange(1, len(nodes) + 1)
    table = NodeTable(nodes[:, 2] != 0, nodes[:, 0], nodes[:, 1], nodes[:, 2:4], rows)
    return Leaf(table.as_trees(vector_of(data[1])[:1], inputs, posteriors), classifies=True)


def _from_matrices(trees: list[Any]) -> tuple[NodeTable, np.ndarray]:
    """A node is a column: class (-1 in a split), feature from 0, threshold and two children."""
    matrices = list(map(matrix_of, trees))
    sizes = np.array([matrix.shape[1] for matrix in matrices])
    starts = sizes.cumsum() - sizes
    label, feature, threshold, left, right = np.hstack(matrices, dtype=np.float64)
    children, is_split = np.column_stack([left, right]), label < 0
    if not sizes.all() or np.any(is_split & (np.minimum(left, right) < 1)):
        raise unusable("a tree lacks a node")
    children += starts.repeat(sizes)[:, None]
    return NodeTable(is_split, feature + 1, threshold, children, label), starts + 1


def _from_structs(trees: list[Any]) -> tuple[NodeTable, np.ndarray]:
    """A split is a struct that holds its subtrees, and a leaf is a class number."""
    nodes, rows = list(trees), []
    for node in nodes:  # which grow meanwhile
        if isinstance(node, Fields):
            rows.append((1, node["bestf"], node["bestt"], len(nodes) + 1, len(nodes) + 2, 0))
            nodes += node["l"], node["r"]
        else:
            rows.append((0, 0, 0, 0, 0, node))
    table = np.array(rows, np.float64)
    roots = np.arange(1, len(trees) + 1)
    return NodeTable(table[:, 0] > 0, table[:, 1], table[:, 2], table[:, 3:5], table[:, 5]), roots


@leaf("randomforestc")
def _randomforestc(data: Any, inputs: int, outputs: int) -> Leaf:
    if not isinstance(data, list) or not data:
        raise unusable("its forest has no trees")
    # With its MEX file PRTools stores matrices, and gives the votes instead of their fractions.
    is_mex = isinstance(data[0], np.ndarray)
    table, roots = _from_matrices(data) if is_mex else _from_structs(data)
    with np.errstate(over="ignore"):  # here a value on the threshold goes to the second child
        table = table._replace(threshold=np.nextafter(table.threshold, -np.inf))
    winners, rows = np.unique(table.row[~table.is_split], return_inverse=True)
    columns = indices(winners, "a class", outputs)
    table.row[~table.is_split] = rows + 1
    check_class_pairs(2, len(columns))
    votes = np.eye(len(columns)) * (len(data) if is_mex else 1)
    return Leaf(table.as_trees(roots, inputs, votes), columns=columns, classifies=True)

"""The distance from a point to the nearest of many line segments between given vertices."""

import numpy as np

from prpy._compiled.distances.pairwise import row_blocks, squared_distances
from prpy._compiled.jit import as_input, compiled
from prpy.core.runtime.threads import run_all


@compiled
def _nearest_segments(squared: np.ndarray, edges: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """By the law of cosines, from the squared distances to the vertices and squared lengths."""
    nearest = np.zeros(len(squared), np.int64)
    for row in range(len(squared)):
        to_vertex, least = squared[row], np.inf
        for edge in range(len(edges)):
            a, b, length = to_vertex[edges[edge, 0]], to_vertex[edges[edge, 1]], lengths[edge]
            candidate = min(a, b)
            if candidate - length / 4 < least:  # else no point of the segment is nearer
                excess = length - abs(a - b)  # above 0 if the nearest point lies between the ends
                if excess > 0:
                    candidate -= excess / length * excess / 4
                if candidate < least:
                    nearest[row], least = edge, candidate
    return nearest


def segment_distances(x: np.ndarray, vertices: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """For each row the distance to the nearest segment; ``edges`` holds pairs of vertex indices."""
    starts, ends = vertices[edges[:, 0]], vertices[edges[:, 1]]
    directions = ends - starts
    lengths = np.einsum("ij,ij->i", directions, directions)
    pairs = as_input(edges, np.uint64)

    def of_block(rows: slice) -> np.ndarray:
        edge = _nearest_segments(squared_distances(x[rows], vertices), pairs, lengths)
        # Measured again by projection, as the law of cosines loses digits near the segment.
        offsets, along = x[rows] - starts[edge], directions[edge]
        shares = np.einsum("ij,ij->i", offsets, along) / np.maximum(lengths[edge], 1e-300)
        offsets -= shares.clip(0, 1)[:, None] * along
        return np.sqrt(np.einsum("ij,ij->i", offsets, offsets))

    return np.concatenate(run_all(of_block, row_blocks(len(x), max(vertices.shape))))

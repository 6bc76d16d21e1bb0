"""``bpxnc``, ``lmnc``, ``neurc`` and ``rnnc``, which hold a network of MATLAB's toolbox.

That is an object of the class ``network``, or a struct with its fields. ``rbnc`` keeps none: it is
a chain of distances and affine mappings.
"""

from typing import Any

import numpy as np

from prpy.classify.neural.network import Network
from prpy.core.errors import PrpyError
from prpy.io.matlab.mappings.leaves import Leaf, leaf
from prpy.io.matlab.mappings.parameters import ANY, finite
from prpy.io.matlab.mappings.routines import adapter, stored_call
from prpy.io.matlab.values import Fields, is_empty
from prpy.transform.scaling import Scaling

adapter("nodatafile")(lambda: stored_call("unitm", []))  # the first step of rbnc


def _cells(value: Any) -> list[Any]:
    """The cells that are not empty, row by row."""
    if isinstance(value, list):
        return [cell for item in value for cell in _cells(item)]
    return [value] if isinstance(value, Fields) or not is_empty(value) else []


def _unlike_prtools(net: Fields) -> set[str]:
    """What the network has that none of PRTools' has, which are layers of sigmoid units."""
    found = {layer[key] for layer in net["layers"] for key in ("transferFcn", "netInputFcn")}
    for connection in _cells([net["inputWeights"], net["layerWeights"]]):
        found |= {connection["weightFcn"], "delays" if np.any(connection["delays"]) else "dotprod"}
    for end in _cells([net["inputs"], net["outputs"]]):
        found.update(_cells(end.get("processFcns")))
    count = len(net["layers"])
    connections = np.column_stack(
        [np.ravel(net["inputConnect"]), np.atleast_2d(net["layerConnect"])]
    )
    if not np.array_equal(connections, np.eye(count, count + 1)):
        found.add("other connections than from one layer to the next")
    return found - {"logsig", "netsum", "dotprod"}


@leaf("neurc")
def _neurc(data: Any, inputs: int, outputs: int) -> Leaf:
    (net,) = data
    if unlike := _unlike_prtools(net):
        raise PrpyError(
            f"its network has {', '.join(sorted(unlike))}, so PRTools did not train it. "
            "Load the training set, and train lmnc or bpxnc on that."
        )
    layers, width = [], inputs
    for weights, biases in zip(_cells([net["IW"], net["LW"]]), net["b"], strict=True):
        biases = finite(biases, "biases", ANY)
        weights = finite(weights, "weights", len(biases), width)
        layers.append(np.vstack([weights.T, biases]))
        width = len(biases)
    unscaled = Scaling(np.zeros(1), np.ones(1))  # PRTools scales in a step before
    return Leaf(Network(unscaled, tuple(layers), paired=width == 1), classifies=True)

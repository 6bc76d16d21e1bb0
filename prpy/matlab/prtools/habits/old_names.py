"""PRTools 4's names, two of which MATLAB's Statistics Toolbox has too."""

from typing import Any

import numpy as np

from prpy import matlab as ml
from prpy.core.dataset import Dataset
from prpy.matlab.builtins.statistics_toolbox import statistics_kmeans, statistics_pca
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import UnsupportedError
from prpy.matlab.runtime.values import Value, is_cell, is_handle


def _is_for_prtools(args: tuple[Value, ...]) -> bool:
    return not args or isinstance(args[0], Dataset) or is_cell(args[0]) or not np.size(args[0])


@builtin()
def datafile(*args: Value) -> Dataset:
    return ml.prdatafile(*args)


@builtin(alone="nargout")
def crossval(*args: Value, nargout: int) -> Any:
    if args and (isinstance(args[0], str) or is_handle(args[0])):
        raise UnsupportedError("the Statistics Toolbox's crossval is not supported, only PRTools'.")
    if len(args) > 4 and isinstance(args[-1], int | float):
        args = args[:-1]  # the file for reports of progress
    return ml.prcrossval(*args, nargout=nargout)


@builtin()
def roc(*args: Value) -> Value:
    if not _is_for_prtools(args):
        raise UnsupportedError("the Neural Network Toolbox's roc is not supported, only PRTools'.")
    return ml.prroc(*args)


@builtin()
def pca(*args: Value, nargout: int) -> Any:
    """The toolbox takes its options by name, so a number after a matrix is PRTools' too."""
    if _is_for_prtools(args) or (args[1:] and not isinstance(args[1], str)):
        return ml.pcam(*args, nargout=nargout)
    return statistics_pca(*args)


@builtin()
def kmeans(*args: Value, nargout: int) -> Any:
    if _is_for_prtools(args) or (args[2:] and not isinstance(args[2], str)):
        return ml.prkmeans(*args, nargout=nargout)
    return statistics_kmeans(*args)

"""Affine and projective transformations of images. A point is a row, ``[x y 1] * T``."""

import math

import numpy as np

from prpy.matlab.builtins.images.geometry import METHODS, interpolated
from prpy.matlab.builtins.images.image_classes import as_image
from prpy.matlab.builtins.numeric_arguments import (
    as_ints,
    as_matrix,
    as_vector,
    choice,
    named_options,
)
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.growth import check_size
from prpy.matlab.runtime.values import Struct, Value

_LARGEST_GROWTH = 2  # of the longest side, beyond which MATLAB may choose larger pixels


def _homogeneous(points: np.ndarray) -> np.ndarray:
    return np.concatenate([points, np.ones((*points.shape[:-1], 1))], axis=-1)


def _moved(points: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    moved = _homogeneous(points) @ matrix
    return moved[..., :2] / moved[..., 2:]


def _from_basis(points: np.ndarray) -> np.ndarray:
    """The projective matrix that takes the unit vectors and their sum to four points."""
    corners = _homogeneous(points)
    return np.linalg.solve(corners[:3].T, corners[3])[:, None] * corners[:3]


def _matrix(kind: str, given: list[np.ndarray]) -> np.ndarray:
    shapes = [one.shape for one in given]
    if shapes == [(3, 3)] or (kind, shapes) == ("affine", [(3, 2)]):
        matrix = given[0] if shapes == [(3, 3)] else np.c_[given[0], [0, 0, 1]]
        if kind == "affine" and matrix[:, 2].tolist() != [0, 0, 1]:
            raise MatlabError("the last column of an affine matrix must be [0; 0; 1].")
        return matrix
    if (kind, shapes) == ("affine", [(3, 2), (3, 2)]):
        return np.c_[np.linalg.solve(_homogeneous(given[0]), given[1]), [0, 0, 1]]
    if (kind, shapes) == ("projective", [(4, 2), (4, 2)]):
        matrix = np.linalg.solve(_from_basis(given[0]), _from_basis(given[1]))
        return matrix / matrix[2, 2]
    raise UnsupportedError("takes a 3 x 3 matrix, or the corners before and after, in a plane.")


@builtin()
def maketform(kind: Value, *matrices: Value) -> Value:
    kind = choice(kind, "affine", "projective")
    try:
        matrix = _matrix(kind, [as_matrix(one).astype(float) for one in matrices])
        inverse = np.linalg.inv(matrix)
    except np.linalg.LinAlgError:
        inverse = np.array(np.nan)
    if not np.isfinite(inverse).all():
        raise MatlabError("the transformation must be finite, and have an inverse.")
    return Struct(
        ndims_in=2,
        ndims_out=2,
        forward_fcn=tformfwd,
        inverse_fcn=tforminv,
        tdata=Struct(T=matrix, Tinv=inverse),
    )


def _matrices(transformation: Value) -> Struct:
    if not hasattr(data := getattr(transformation, "tdata", None), "Tinv"):
        raise MatlabError("needs a transformation from maketform.")
    return data  # type: ignore[return-value]


def _points_moved(field: str, first: Value, second: Value) -> np.ndarray:
    points, transformation = (second, first) if isinstance(first, Struct) else (first, second)
    if (rows := as_matrix(points)).shape[1] != 2:
        raise MatlabError("the points must be rows of x and y.")
    return _moved(rows, getattr(_matrices(transformation), field))


@builtin()
def tformfwd(first: Value, second: Value) -> Value:
    return _points_moved("T", first, second)


@builtin()
def tforminv(first: Value, second: Value) -> Value:
    return _points_moved("Tinv", first, second)


def _limits(given: dict[str, Value], names: tuple[str, str], default: np.ndarray) -> np.ndarray:
    """The centres of the first and the last pixel, with a column for x and one for y."""
    limits = np.array(default, float)
    for axis, name in enumerate(names):
        if given[name] is not None:
            if len(two := as_vector(given[name])) != 2:
                raise MatlabError(f"{name} must be two numbers.")
            limits[:, axis] = two
    return limits


@builtin()
def imtransform(picture: Value, transformation: Value, *options: Value) -> tuple[Value, ...]:
    """By default the result just holds the transformed centres of the corner pixels."""
    image, matrices = as_image(picture), _matrices(transformation)
    method = choice(options[0], *METHODS) if len(options) % 2 else "bilinear"
    names = ("udata", "vdata", "xdata", "ydata", "xyscale", "size")
    given = named_options(options[len(options) % 2 :], **dict.fromkeys(names), fillvalues=0)
    old = np.array(image.shape[1::-1])
    source = _limits(given, ("udata", "vdata"), np.array([[1, 1], old]))
    pixel = np.where(old > 1, (source[1] - source[0]) / (old - 1), 1)
    corners = _moved(np.array([[u, v] for u in source[:, 0] for v in source[:, 1]]), matrices.T)
    first, last = _limits(given, ("xdata", "ydata"), np.array([corners.min(0), corners.max(0)]))
    if given["size"] is not None:
        new = np.array(as_ints(given["size"], "the size")[1::-1])
        step = (last - first) / np.maximum(new - 1, 1)
    else:
        step = np.abs(pixel if given["xyscale"] is None else as_vector(given["xyscale"]))
        step = np.copysign(step, last - first)
        new = np.ceil((last - first) / step) + 1
        is_huge = new.max() > max(64, _LARGEST_GROWTH * old.max()) * _LARGEST_GROWTH
        if not np.isfinite(new).all() or (is_huge and given["xyscale"] is None):
            raise UnsupportedError("MATLAB would choose larger pixels for this. Give 'XYScale'.")
    check_size((*map(int, new), math.prod(image.shape[2:]), 8))
    x, y = (first[axis] + step[axis] * np.arange(new[axis]) for axis in (0, 1))
    places = (_moved(np.stack(np.meshgrid(x, y), axis=2), matrices.Tinv) - source[0]) / pixel
    fill = as_vector(given["fillvalues"])
    result = interpolated(image, places[..., 1], places[..., 0], method, fill)
    return result, x[[0, -1]], y[[0, -1]]

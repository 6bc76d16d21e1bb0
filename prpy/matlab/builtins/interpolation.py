"""Polynomials, interpolation, integration of samples, and polygons."""

import numpy as np

from prpy.matlab.builtins.casting import common_dtype
from prpy.matlab.builtins.numeric_arguments import (
    along,
    as_float,
    as_floats,
    as_vector,
    choice,
    column,
    is_omitted,
    is_vector,
    padded,
    regular_struct,
    to_reduce,
)
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_int, cast


@builtin()
def polyfit(x: Value, y: Value, degree: Value, *, nargout: int = 1) -> Value:
    from scipy import linalg

    points, values, n = as_vector(x) * 1.0, as_vector(y) * 1.0, as_int(degree, "the degree") + 1
    if len(points) != len(values):
        raise MatlabError("x and y must have the same number of elements.")
    if n > len(np.unique(points)):
        raise UnsupportedError("the polynomial is not unique. Give more points or a lower degree.")
    mu = np.array([[points.mean()], [points.std(ddof=1)]]) if nargout > 2 else np.array([0, 1])
    vandermonde = np.vander((points - mu[0]) / mu[1], n)
    q, r = np.linalg.qr(vandermonde)
    p = linalg.solve_triangular(r, q.conj().T @ values, check_finite=False)
    residual = np.linalg.norm(values - vandermonde @ p)
    return p, regular_struct(R=r, df=len(points) - n, normr=residual), mu


@builtin()
def polyval(p: Value, x: Value, fit: Value = None, mu: Value = None, *, nargout: int = 1) -> Value:
    if nargout > 1:
        raise UnsupportedError("gives no error estimates.")
    centre, scale = (0, 1) if is_omitted(mu) else as_vector(mu).tolist()
    points = (as_floats(x) - centre) / scale
    first, *others = as_vector(p).tolist() or [0]
    result = np.zeros_like(points) + first
    for coefficient in others:  # np.polyval starts from 0 * x, which is NaN at Inf
        result = result * points + coefficient
    return result


@builtin()
def roots(p: Value) -> Value:
    return np.roots(as_vector(p))[:, None]


def _interpolated(x: np.ndarray, v: np.ndarray, at: np.ndarray, method: str) -> np.ndarray:
    """The columns of v between the ascending x, and beyond them."""
    if method in ("spline", "pchip"):
        from scipy import interpolate

        kind = interpolate.CubicSpline if method == "spline" else interpolate.PchipInterpolator
        return kind(x, v)(at)
    left = (np.searchsorted(x, at, side="right") - 1).clip(0, len(x) - 2)
    part = (at - x[left]) / (x[left + 1] - x[left])
    if method != "linear":
        result = v[left + {"nearest": part >= 0.5, "previous": part >= 1, "next": part > 0}[method]]
        result[
            np.isnan(at) | (part < 0) & (method == "previous") | (part > 1) & (method == "next")
        ] = np.nan
        return result
    t, a, b = part[:, None], v[left], v[left + 1]
    return np.where(t == 0, a, np.where(t == 1, b, a + t * (b - a)))


@builtin()
def interp1(first: Value, second: Value, *args: Value) -> Value:
    has_points = bool(args) and not isinstance(args[0], str)
    samples, queries, *options = (second, *args) if has_points else (first, second, *args)
    v, at = as_floats(samples), as_floats(queries)
    if v.ndim > 2 or len(options) > 2:
        raise UnsupportedError("takes a vector or a matrix of values, a method and a filling.")
    v = column(v) if is_vector(v) else v
    x = as_vector(first) if has_points else np.arange(1.0, len(v) + 1)
    if not len(np.unique(x[np.isfinite(x)])) == len(x) == len(v) > 1:
        raise MatlabError("needs two or more distinct, finite points, and a value for each.")
    method = "linear" if not options or is_omitted(options[0]) else options[0]
    method = choice(method, "linear", "nearest", "previous", "next", "spline", "pchip")
    fill = options[1] if options[1:] else "extrap" if method in ("spline", "pchip") else np.nan
    order, flat = np.argsort(x), at.ravel("F")
    result = _interpolated(x[order], v[order], flat, method)
    if isinstance(fill, str):
        choice(fill, "extrap")
    else:
        result[(flat < x.min()) | (flat > x.max())] = as_float(fill, "the filling")
    if v.shape[1] > 1 and is_vector(at):
        return result
    return result.reshape((*at.shape, v.shape[1]), order="F")


def _trapezia(x: Value, y: Value, dim: Value, reduces: bool) -> tuple[np.ndarray, int]:
    """The areas between the samples, from (y), (y, dim), (x, y) or (x, y, dim)."""
    if dim is None and (y is None or as_floats(y).size == 1 < as_floats(x).size):
        x, y, dim = 1, x, y
    array, axis = (to_reduce if reduces else along)(as_floats(y), dim)
    lines, points = np.moveaxis(array, axis, 0), as_floats(x)
    if points.size == 1:
        widths = points.ravel()
    elif points.shape == array.shape:
        widths = np.diff(np.moveaxis(points, axis, 0), axis=0)
    elif points.size == len(lines):
        widths = padded(np.diff(points.ravel()), lines.ndim)
    else:
        raise MatlabError(f"needs one spacing, or {len(lines)} points.")
    areas = widths * (lines[1:] + lines[:-1]) / 2
    return np.moveaxis(cast(areas, common_dtype(array, points)), 0, axis), axis


@builtin()
def trapz(x: Value, y: Value = None, dim: Value = None) -> Value:
    areas, axis = _trapezia(x, y, dim, reduces=True)
    return areas.sum(axis, keepdims=True)


@builtin()
def cumtrapz(x: Value, y: Value = None, dim: Value = None) -> Value:
    areas, axis = _trapezia(x, y, dim, reduces=False)
    is_empty = not as_floats(x).size
    return np.cumulative_sum(areas, axis=axis, include_initial=not is_empty)


@builtin()
def gradient(f: Value, *spacings: Value, nargout: int = 1) -> Value:
    array = as_floats(f)
    axes = [along(array)[1]] if is_vector(array) else [1, 0, *range(2, array.ndim)]
    if len(spacings) not in (0, 1, len(axes)):
        raise MatlabError("needs one spacing, or one for each dimension.")
    results = []
    for axis, spacing in zip(axes[: max(nargout, 1)], (spacings or (1,)) * len(axes), strict=False):
        if array.shape[axis] < 2:
            results.append(np.zeros_like(array))
            continue
        points = as_vector(spacing) * 1.0
        steps = points if points.size == 1 else padded(np.gradient(points), array.ndim - axis)
        results.append((np.gradient(array, axis=axis) / steps).astype(array.dtype))
    return tuple(results)


@builtin()
def polyarea(x: Value, y: Value, dim: Value = None) -> Value:
    if as_floats(x).shape != as_floats(y).shape:
        raise MatlabError("x and y must have the same size.")
    (a, axis), (b, _) = to_reduce(as_floats(x), dim), to_reduce(as_floats(y), dim)
    strips = (np.roll(a, 1, axis) - a) * (np.roll(b, 1, axis) + b)
    return np.abs(strips.sum(axis, keepdims=True)) / 2


@builtin()
def inpolygon(x: Value, y: Value, xv: Value, yv: Value) -> tuple[Value, ...]:
    """By the winding number. Points on an edge are inside."""
    px, py, vx, vy = as_floats(x), as_floats(y), as_vector(xv), as_vector(yv)
    if px.shape != py.shape or vx.shape != vy.shape:
        raise MatlabError("x and y must have the same size.")
    if np.isnan(vx + vy).any():
        raise UnsupportedError("takes one polygon, without NaN.")
    winding, on_edge = np.zeros(px.shape, int), np.zeros(px.shape, bool)
    for x0, y0, x1, y1 in zip(vx, vy, np.roll(vx, -1), np.roll(vy, -1), strict=True):
        left, right = (x0 - px) * (y1 - py), (x1 - px) * (y0 - py)
        is_between = (x0 - px) * (x1 - px) + (y0 - py) * (y1 - py) <= 0
        rounding = 3 * np.finfo(float).eps * (np.abs(left) + np.abs(right))
        on_edge |= is_between & (np.abs(left - right) <= rounding)
        winding += (y0 <= py) & (py < y1) & (left > right)
        winding -= (y1 <= py) & (py < y0) & (left < right)
    return (winding != 0) | on_edge, on_edge

"""The plots of dd_tools and DisTools, and the grids that they are drawn on."""

import numpy as np

from prpy.core.mapping import Mapping
from prpy.matlab.builtins.graphics import handles, styles
from prpy.matlab.builtins.graphics.axes import axis, new_plot, set_hold
from prpy.matlab.builtins.graphics.axes_properties import label_of, number, vector
from prpy.matlab.builtins.graphics.handles import Graphic
from prpy.matlab.builtins.graphics.lines import add_line, styled
from prpy.matlab.builtins.graphics.properties import set_properties
from prpy.matlab.builtins.graphics.surfaces import contour, contourf
from prpy.matlab.prtools.conversion import to_prpy
from prpy.matlab.prtools.plots import drawn, row_of
from prpy.matlab.prtools.products import mtimes
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import OBJECTS, Struct, Value, as_int, as_numbers

_OTHER_CURVES = {"hit": ("Hit rate", "False alarm rate"), "precisionatk": ("Rank", "Precision")}


def _name_axes(axes: Graphic, x: str, y: str) -> None:
    set_properties(label_of(axes, "xlabel"), {"string": x})
    set_properties(label_of(axes, "ylabel"), {"string": y})


def _curve(points: Value, options: list[Value], names: tuple[str, str]) -> Graphic:
    axes = new_plot(())[0]
    line = add_line(axes, points, {"color": "b", "linewidth": 2} | styled(options)[1])
    _name_axes(axes, *names)
    set_hold(axes, True)
    return line


@builtin(alone="dropped")
def plotroc(e: Value, *args: Value) -> Value:
    options = list(args)
    if isinstance(e, Struct) and getattr(e, "type", "") in _OTHER_CURVES:
        return _curve(as_numbers(e.err).T, options, _OTHER_CURVES[e.type]).handle
    second = [options.pop(0)] if options and isinstance(options[0], OBJECTS) else []
    if isinstance(e, Struct) and not hasattr(e, "type"):
        e = Struct(type="roc", **vars(e))
    spec = [options.pop(0)] if len(options) % 2 else []
    lines = drawn("plotroc", to_prpy(e), [*second, *spec], hold=True, keeps_legend=True)
    for line in lines:
        set_properties(line, ["tag", "curve", *options])
    return row_of(lines)


@builtin()
def makegriddat(
    left: Value, right: Value, bottom: Value, top: Value, columns: Value = 30, rows: Value = 30
) -> tuple[Value, ...]:
    x = np.linspace(number(left), number(right), as_int(columns, "the number of steps"))
    y = np.linspace(number(bottom), number(top), as_int(rows, "the number of steps"))
    return np.column_stack([x.repeat(len(y)), np.tile(y, len(x))]), x, y


@builtin()
def gendatgrid(a: Value = None, steps: Value = 30, low: Value = None, high: Value = None) -> Value:
    if low is None:
        x = axis()[:4].reshape(2, 2).T if a is None else as_numbers(a)
        margin = np.ptp(x, axis=0) / 4
        low, high = x.min(axis=0) - margin, x.max(axis=0) + margin
    elif high is None:
        raise MatlabError("needs both the lowest and the highest values.")
    limits = np.column_stack([vector(low), vector(high)])[:2].ravel()
    return makegriddat(*limits, *np.resize(vector(steps), 2))[0]


@builtin(alone="dropped")
def plotg(grid: Value, outputs: Value, levels: Value = 10) -> Value:
    points, z = as_numbers(grid), as_numbers(outputs)
    if z.shape[1] > 2 or len(z) != len(points):
        raise MatlabError("needs one or two outputs to each point of the grid.")
    columns = int((points[:, 1] == points[0, 1]).sum())
    z = z[:, 0] - z[:, 1] if z.shape[1] == 2 else z[:, 0]
    data = [one.reshape(columns, -1).T for one in (points[:, 0], points[:, 1], z)]
    set_hold(handles.current_axes(), True)
    if isinstance(levels, str) or np.array_equal(levels, 1):
        return contour(*data, [0, 0], levels if isinstance(levels, str) else "k", nargout=0)[1]
    return contourf(*data, levels, nargout=0)[1]


@builtin(alone="dropped")
def plotw(w: Value, levels: Value = 10) -> Value:
    if not isinstance(w, Mapping):
        raise MatlabError("needs a trained mapping.")
    grid = makegriddat(*axis()[:4])[0]
    outputs = as_numbers(mtimes(grid, w))
    (graphic,) = handles.graphics_in(plotg(grid, outputs, levels))
    if graphic.parts:  # the filled areas go under the data
        graphic.parts[0].set_zorder(0)
        set_properties(graphic, {"linecolor": "none"})
        if outputs.shape[1] == 2:
            set_properties(handles.graphics_in(plotg(grid, outputs, "w"))[0], {"linewidth": 2})
    return graphic.handle


@builtin(alone="dropped")
def plotspectrum(spectrum: Value) -> tuple[Value, ...]:
    if isinstance(spectrum, OBJECTS):
        from prpy.matlab.library import find

        if (getspectrum := find("getspectrum")) is None:
            raise UnsupportedError("needs the eigenvalues themselves here.")
        spectrum = getspectrum(spectrum)
    values, axes = np.sort(vector(spectrum))[::-1], new_plot(())[0]
    ranks = np.arange(1, len(values) + 1)
    parts = ((values >= 0, styles.COLOUR_ORDER[0]), (values < 0, "r"))
    lines = [
        add_line(axes, (ranks[kept], values[kept]), {"color": colour, "marker": "."})
        for kept, colour in parts
    ]
    _name_axes(axes, "Eigenvector", "Eigenvalue")
    set_properties(label_of(axes, "title"), {"string": "Eigenspectrum"})
    set_properties(axes, {"xlim": [-1, len(values) + 2]})
    return tuple(line.handle for line in lines)

"""Graphics objects and their handles, which are numbers as in Octave and MATLAB before 2014."""

import itertools
import sys
import warnings
from collections.abc import Iterable, Iterator
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.values import Value, as_numbers, as_value

# Figures have whole numbers. The fraction keeps other handles apart from ordinary data.
_numbers = itertools.count(1 + 2**-13)
_by_handle: "WeakValueDictionary[float, Graphic]" = WeakValueDictionary()
remarks: set[str] = set()


class Graphic:
    """An object of MATLAB's graphics, and the Matplotlib artist that shows it."""

    def __init__(
        self, kind: str, artist: Any, parent: "Graphic | None", *, listed: bool = True
    ) -> None:
        self.kind, self.parent = kind, parent
        self.handle = float(artist.number) if kind == "figure" else next(_numbers)
        self.children: list[Graphic] = []  # oldest first; titles and labels are not listed
        self.parts: list[Any] = []  # further artists, such as error bars
        self.values: dict[str, Value] = {}  # the properties that were set, in lower case
        self.colours_used = 0
        self.attach(artist)
        if parent is not None and listed:
            parent.children.append(self)

    def attach(self, artist: Any) -> None:
        """The artist owns the object, so both go when Matplotlib lets go of a figure."""
        self.artist, vars(artist)["graphic"] = artist, self
        _by_handle[self.handle] = self

    def forget(self) -> None:
        """Make its handle invalid, and those of its children."""
        for child in self.children:
            child.forget()
        if _by_handle.get(self.handle) is self:
            del _by_handle[self.handle]

    def descendants(self) -> Iterator["Graphic"]:
        """Itself and all below it, newest first."""
        yield self
        for child in reversed(children_of(self)):
            yield from child.descendants()


def pyplot() -> Any:
    from matplotlib import pyplot

    return pyplot


def registry() -> Any:
    """The managers of the open figures, which pyplot can list only by activating each."""
    from matplotlib._pylab_helpers import Gcf

    return Gcf


def open_figures() -> list[Any]:
    """Matplotlib's figures, with the current one last. It imports nothing if there are none."""
    if "matplotlib.pyplot" not in sys.modules:
        return []
    return [manager.canvas.figure for manager in registry().get_all_fig_managers()]


def graphic_of(artist: Any, kind: str, parent: Graphic | None, *, listed: bool = True) -> Graphic:
    """The object of an artist, which gets one if it has none."""
    return vars(artist).get("graphic") or Graphic(kind, artist, parent, listed=listed)


def figure_of(figure: Any) -> Graphic:
    return graphic_of(figure, "figure", None)


def axes_of(ax: Any) -> Graphic:
    return graphic_of(ax, "axes", figure_of(ax.figure), listed=False)


def children_of(graphic: Graphic) -> list[Graphic]:
    if graphic.kind == "figure":
        return [axes_of(ax) for ax in graphic.artist.axes]
    return graphic.children


def open_figure(number: int | None = None) -> Graphic:
    """Make this figure the current one. By default it gets the lowest number that is free."""
    if number is None:
        taken = set(pyplot().get_fignums())
        number = next(one for one in itertools.count(1) if one not in taken)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "More than .* figures")
        return figure_of(pyplot().figure(number))


def current_figure() -> Graphic:
    return figure_of(pyplot().gcf())


def current_axes() -> Graphic:
    return axes_of(pyplot().gca())


def find(handle: float) -> Graphic | None:
    """The object that has this handle, unless it was deleted."""
    if float(handle).is_integer():
        return next((figure_of(one) for one in open_figures() if one.number == handle), None)
    top = graphic = _by_handle.get(handle)
    while top is not None and top.parent is not None and _by_handle.get(top.handle) is top:
        top = top.parent
    return graphic if top is not None and top.artist in open_figures() else None


def graphics_in(handles: Value) -> list[Graphic]:
    """The objects of an array of handles."""
    found = [find(one) for one in as_numbers(handles).real.ravel("F").tolist()]
    if None in found:
        raise MatlabError("got a number that is no graphics handle, or whose object was deleted.")
    return [one for one in found if one is not None]


def is_graphic(value: Value, *kinds: str) -> bool:
    """Whether this is one handle, of one of these kinds if any are given."""
    graphic = find(value) if type(value) in (float, int) else None
    return graphic is not None and (not kinds or graphic.kind in kinds)


def handles_of(graphics: Iterable[Graphic]) -> Value:
    """A column of handles."""
    return as_value(np.array([one.handle for one in graphics], float).reshape(-1, 1))


def target_axes(args: Iterable[Value]) -> tuple[Graphic, list[Value]]:
    """The axes that a call names, first or as its 'Parent', or the current; and the rest."""
    rest = list(args)
    if rest and is_graphic(rest[0], "axes"):
        return graphics_in(rest[0])[0], rest[1:]
    for index, (name, value) in enumerate(itertools.pairwise(rest)):
        if isinstance(name, str) and name.lower() == "parent" and is_graphic(value, "axes"):
            return graphics_in(value)[0], rest[:index] + rest[index + 2 :]
    return current_axes(), rest


def remark(text: str) -> None:
    """Tell, once, how a plot will look different."""
    if text not in remarks:
        remarks.add(text)
        print(f"prpy: {text}", file=sys.stderr)


def leave_out(what: str) -> None:
    remark(f"{what} is left out of the plot.")


def remove(graphic: Graphic) -> None:
    """Take an object out of its figure."""
    graphic.forget()
    parent = graphic.parent
    if parent is not None and graphic in parent.children:
        parent.children.remove(graphic)
    elif graphic.kind == "text":  # a title or a label, which the axes need
        del vars(graphic.artist)["graphic"]
        graphic.artist.set_text("")
        return
    for artist in (graphic.artist, *graphic.parts):
        artist.remove()

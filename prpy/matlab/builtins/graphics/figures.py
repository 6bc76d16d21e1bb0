"""Opening, clearing, closing, saving and showing figures. Nothing is rendered before that."""

import contextlib
import itertools
import re
import sys
import warnings
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from prpy.matlab.builtins.graphics import handles
from prpy.matlab.builtins.graphics.handles import Graphic, graphics_in, is_graphic, pyplot
from prpy.matlab.builtins.graphics.properties import set_properties
from prpy.matlab.runtime.calls import Function, builtin, helper
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_int, as_numbers, as_text

_MAX_KEPT = 50
_FORMATS = {name: name for name in ("png", "pdf", "svg", "eps", "ps", "jpg", "tif")} | {
    "jpeg": "jpg",
    "tiff": "tif",
    "tiffn": "tif",
    "psc": "ps",
    **dict.fromkeys(("epsc", "eps2", "epsc2"), "eps"),
}
_DRAWING_MODULES = (
    "prpy.matlab.builtins.graphics",
    "prpy.matlab.prtools.plots",
    "prpy.matlab.prtools.addon_plots",
)

_closed: list[tuple[int, Any]] = []  # with their numbers, for own_figures


def draws(function: Function) -> bool:
    """Whether a function of the library can leave a figure open."""
    return getattr(function, "__module__", "").startswith(_DRAWING_MODULES)


@contextlib.contextmanager
def own_figures(script: Path, folder: Path | None) -> Iterator[None]:
    """Around a script. It sees no earlier figure, and its own are saved if there is a folder."""
    _closed.clear()
    handles.remarks.clear()
    earlier = [one.canvas.manager for one in handles.open_figures()]
    if earlier:
        handles.registry().figs.clear()
    try:
        yield
    finally:
        try:
            if folder is not None:
                _save_all(script, folder)
        finally:
            _closed.clear()
            _bring_back(earlier)


def _bring_back(earlier: list[Any]) -> None:
    """Give these managers back to pyplot. The new figures are numbered after them."""
    if not earlier:
        return
    registry, last = handles.registry(), max(one.num for one in earlier)
    new = registry.get_all_fig_managers()
    registry.figs.clear()
    registry.figs.update({one.num: one for one in earlier})
    for manager in new:
        manager.num += last
        registry._set_new_active_manager(manager)
        graphic = handles.figure_of(manager.canvas.figure)
        graphic.handle = float(manager.num)


def _save_all(script: Path, folder: Path) -> None:
    """Save the open figures and the first 50 closed ones, over this script's own files only."""
    figures = {f"figure_{one.number}": one for one in handles.open_figures() if one.axes}
    figures |= {f"figure_{number}_closed_{n}": one for n, (number, one) in enumerate(_closed, 1)}
    mark = f"prpy run {zlib.crc32(bytes(script)):08x}"

    def is_free(path: Path) -> bool:
        if not path.is_file():
            return not path.exists()
        with path.open("rb") as file:
            return mark.encode() in file.read(1024)

    for name, figure in figures.items():
        names = itertools.chain([name], (f"{name} ({n})" for n in itertools.count(2)))
        path = next(filter(is_free, (folder / f"{one}.png" for one in names)))
        if path.stem != name:
            handles.remark(f"{name}.png is not from this script, so its figure is {path}.")
        _save(figure, path, metadata={"Software": mark})


def show_open_figures() -> bool:
    """Show them until they are closed. It is false if there are some and no window can open."""
    figures = handles.open_figures()
    if not (figures and figures[0].canvas.required_interactive_framework):
        return not any(map(_has_plot, figures))
    for one in figures:
        _lay_out(one)
    pyplot().show()
    return True


@helper
def show_figures() -> None:
    """Show the figures, if the script that calls this is the one that Python was started with."""
    caller = sys._getframe(1)
    is_main = caller.f_globals is vars(sys.modules["__main__"])
    if is_main and caller.f_code.co_filename == caller.f_globals.get("__file__"):
        show_open_figures()


def _lay_out(figure: Any) -> None:
    if figure.get_layout_engine() is None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # where it cannot, the axes stay as they are
            figure.tight_layout()


def _save(figure: Any, path: Path, **options: Any) -> None:
    _lay_out(figure)
    try:
        figure.savefig(path, bbox_inches="tight", **options)
    except OSError as error:
        raise MatlabError(f"cannot write {path}: {error.strerror or error}.") from None


def _has_plot(figure: Any) -> bool:
    return any(ax.has_data() or ax.texts for ax in figure.axes)


def close_figure(figure: Graphic) -> None:
    if _has_plot(figure.artist) and len(_closed) < _MAX_KEPT:
        _closed.append((int(figure.handle), figure.artist))
    pyplot().close(figure.artist)


def clear_figure(figure: Graphic) -> None:
    """Empty it. What it showed is kept for saving, by putting a new figure in its place."""
    old = figure.artist
    for axes in handles.children_of(figure):
        axes.forget()
    if not _has_plot(old) or len(_closed) >= _MAX_KEPT or pyplot().isinteractive():
        old.clear()
        return
    current = handles.current_figure()
    close_figure(figure)
    figure.attach(handles.open_figure(int(figure.handle)).artist)
    figure.artist.set_size_inches(old.get_size_inches())
    handles.open_figure(int(current.handle))


def _target_figure(args: tuple[Value, ...]) -> tuple[Graphic, tuple[Value, ...]]:
    if not args or isinstance(args[0], str):
        return handles.current_figure(), args
    if not is_graphic(args[0]):
        raise MatlabError("the first argument is not the handle of a figure.")
    (graphic,) = graphics_in(args[0])
    return handles.figure_of(graphic.artist.figure), args[1:]


@builtin(alone="dropped")
def figure(*args: Value) -> Value:
    number = None
    if args and not isinstance(args[0], str):
        number, args = as_int(args[0], "the number of a figure"), args[1:]
        if number < 1:
            raise MatlabError("the number of a figure must be 1 or more.")
    graphic = handles.open_figure(number)
    set_properties(graphic, args)
    return graphic.handle


@builtin()
def gcf() -> Value:
    return handles.current_figure().handle


@builtin("gcbf", "gcbo", "gco")
def gcbf() -> Value:
    """Nothing is clicked, and no callback runs, while a script does."""
    return np.empty((0, 0))


@builtin(alone="dropped")
def clf(*args: Value) -> Value:
    graphic, rest = _target_figure(args)
    clear_figure(graphic)
    if rest:
        graphic.values.clear()
    return graphic.handle


@builtin(alone="dropped")
def close(*args: Value) -> Value:
    figures = [handles.figure_of(one) for one in handles.open_figures()]
    for one in args:
        if not isinstance(one, str):
            figures = graphics_in(one)
        elif one.isdigit():
            figures = graphics_in(int(one))
        elif one == "gcf":
            figures = figures[-1:]
        elif one.lower() not in ("all", "hidden", "force"):
            figures = [figure for figure in figures if figure.values.get("name") == one]
    for graphic in figures if args else figures[-1:]:
        if graphic.kind != "figure":
            raise MatlabError("only a figure can be closed. Use delete.")
        close_figure(graphic)
    return 1.0


def delete_graphics(value: Value) -> None:
    """What ``delete`` does with handles. One whose object is gone already is passed over."""
    for handle in as_numbers(value).ravel().tolist():
        graphic = handles.find(handle)
        if graphic is not None and graphic.kind == "figure":
            close_figure(graphic)
        elif graphic is not None:
            handles.remove(graphic)


@builtin("ishandle", "ishghandle", "isgraphics")
def ishandle(value: Value, kind: Value = None) -> Value:
    if isinstance(value, str) or np.asarray(value).dtype.kind not in "fiu":
        return False
    kinds = () if kind is None else (as_text(kind, "the type").lower(),)
    is_valid = np.vectorize(lambda one: is_graphic(float(one), *kinds), otypes=[bool])
    return is_valid(as_numbers(value)) | ((as_numbers(value) == 0) & (not kinds))


@builtin("drawnow", "shg", "refresh")
def drawnow(*options: Value) -> None:
    """Figures are shown when the script ends."""


def _export(figure: Graphic, name: str, kind: str, **options: Any) -> None:
    path = Path(name).expanduser()
    kind = (kind or path.suffix[1:] or "fig").lower()
    if not path.suffix:
        path = path.with_name(f"{path.name}.{_FORMATS.get(kind, kind)}")
    if kind == "fig":
        handles.remark("a .fig file is MATLAB's own, so the figure is saved as .fig.png.")
        path, kind = path.with_name(f"{path.name}.png"), "png"
    if kind not in _FORMATS:
        raise UnsupportedError(f"cannot write the format {kind!r}. Use png, pdf, eps or svg.")
    _save(figure.artist, path, format=_FORMATS[kind], **options)


@builtin()
def saveas(handle: Value, name: Value, kind: Value = "") -> None:
    _export(_target_figure((handle,))[0], as_text(name, "the file"), as_text(kind, "the format"))


@builtin("savefig", "hgsave")
def savefig(*args: Value) -> None:
    graphic, rest = _target_figure(args)
    _export(graphic, as_text(rest[0], "the file") if rest else "Untitled", "fig")


@builtin()
def print_(*args: Value) -> None:
    graphic, rest = _target_figure(args)
    name, kind, options = "", "", {}
    for word in (as_text(one, "an option") for one in rest):
        if not word.startswith("-"):
            name = word
        elif word.startswith("-d"):
            kind = word[2:]
        elif re.fullmatch(r"-r\d+", word):
            options["dpi"] = int(word[2:]) or "figure"
        elif re.fullmatch(r"-f\d+", word):
            (graphic,) = graphics_in(int(word[2:]))
        else:
            handles.leave_out(f"print's option {word}")
    if not name:
        raise UnsupportedError("cannot use a printer or the clipboard. Give the name of a file.")
    _export(graphic, name, kind, **options)

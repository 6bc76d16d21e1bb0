"""What all plots share: their axes, colours, markers and text."""

from collections.abc import Iterable, Sequence
from typing import Any
from weakref import WeakSet

from prpy.core.parameters import refuse
from prpy.plot.fonts import fallback_for

# Okabe and Ito's palette for colour-blind readers; yellow is last, as it is faint on white.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#F0E442")
GREY = "#777777"
# Their number is coprime to that of the colours, so 88 classes all look different.
MARKERS = ("+", "*", "o", "x", "s", "d", "v", "^", "<", ">", "p")
DASHES = ("-", "--", "-.", ":")

_in_legend: WeakSet[Any] = WeakSet()


def axes_for(ax: Any = None) -> Any:
    """The axes that were given, or else Matplotlib's current ones."""
    from matplotlib.axes import Axes

    if ax is None:
        from matplotlib import pyplot

        return pyplot.gca()
    if not isinstance(ax, Axes):
        refuse("ax", "one of Matplotlib's Axes, such as pyplot.gca()", ax)
    return ax


def colour(index: int) -> str:
    """The colour of the class or curve with this index."""
    return COLOURS[index % len(COLOURS)]


def marker(index: int) -> str:
    """The marker of the class or curve with this index."""
    return MARKERS[index % len(MARKERS)]


def dashes(index: int) -> str:
    """The line style of the curve with this index: solid until the colours run out."""
    return DASHES[index // len(COLOURS) % len(DASHES)]


def escaped(text: object) -> str:
    """A user's text, escaped so that Matplotlib does not read it as mathematics."""
    return str(text).replace("$", r"\$")


def font_for(texts: Iterable[str]) -> dict[str, Any]:
    """The text properties with which these texts have their glyphs, if any font has them."""
    return {"fontfamily": list(fallback_for(texts).families)}


def set_texts(ax: Any, fontsize: float | None, **texts: str) -> None:
    """Set the title or the axis labels, and their size and the ticks'. '' leaves a text alone."""
    size = {} if fontsize is None else {"fontsize": fontsize}
    for part, text in texts.items():
        if text:
            getattr(ax, f"set_{part}")(escaped(text), **size, **font_for([text]))
    if size:
        ax.tick_params(labelsize=fontsize)


def labelled(artist: Any, name: object) -> Any:
    """The artist, with a label under which ``legend`` lists it."""
    artist.set_label(escaped(name))
    _in_legend.add(artist)
    return artist


def legend(ax: Any, handles: Sequence[Any] = (), names: Sequence[str] = (), **options: Any) -> None:
    """Draw a legend that adds these artists, under these names, to those that it had."""
    for handle, name in zip(handles, names, strict=True):
        labelled(handle, name)
    entries = [artist for artist in ax.get_children() if artist in _in_legend]
    entries += [artist for artist in ax.get_legend_handles_labels()[0] if artist not in _in_legend]
    entries += [handle for handle in handles if handle not in entries]
    # Matplotlib before 3.10 drops a name that starts with '_', so the texts are set afterwards.
    box = ax.legend(entries, ["name"] * len(entries), **options)
    for text, artist in zip(box.get_texts(), entries, strict=True):
        text.set(text=artist.get_label(), **font_for([artist.get_label()]))


def refresh_legend(ax: Any, fontsize: float | None = None) -> None:
    """Draw the legend anew, if any artist has a legend label; by default in the same font."""
    if count := sum(artist in _in_legend for artist in ax.get_children()):
        texts = ax.get_legend().get_texts() if ax.get_legend() else []
        size = fontsize or (texts[0].get_fontsize() if texts else "small")
        legend(ax, loc="best", fontsize=size, ncols=1 + count // 16, labelspacing=0.3)

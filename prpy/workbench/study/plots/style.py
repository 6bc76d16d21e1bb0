"""How the figures of a study are drawn."""

from dataclasses import dataclass

from prpy.core.parameters import number
from prpy.workbench.study.classifiers import Record

SIZE_LIMITS = (30, 1000)  # millimetres
DPI_LIMITS = (72, 1200)


@dataclass(frozen=True, repr=False)
class Style(Record):
    """The fonts and the size of the figures.

    Parameters
    ----------
    axis_size, legend_size : float
        Font sizes in points, from 4 to 40: the second for the names and numbers of the ROC
        curves, the first for all other text.
    top : int
        The number of features that the importance figure shows, up to 200.
    width, height : float, optional
        The size of the whole figure in millimetres, from 30 to 1000. One that is not given
        follows from the contents. ``figure_notes`` says what gave way if they do not fit.
    dpi : int
        The pixels per inch of a PNG file, from 72 to 1200.
    """

    axis_size: float = 11
    legend_size: float = 10
    top: int = 15
    width: float | None = None
    height: float | None = None
    dpi: int = 300

    def __post_init__(self) -> None:
        self._set(
            axis_size=number(4, 40)(self.axis_size, "the axis font size"),
            legend_size=number(4, 40)(self.legend_size, "the legend font size"),
            top=number(1, 200, whole=True)(self.top, "the number of features shown"),
            dpi=number(*DPI_LIMITS, whole=True)(self.dpi, "the resolution in dpi"),
        )
        for side in ("width", "height"):
            if (size := getattr(self, side)) is not None:
                self._set(**{side: number(*SIZE_LIMITS)(size, f"the {side} in millimetres")})

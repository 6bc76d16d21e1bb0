"""How the figures of a study are drawn."""

from dataclasses import dataclass

from prpy.core.parameters import number
from prpy.workbench.study.classifiers import Record


@dataclass(frozen=True, repr=False)
class Style(Record):
    """Font sizes in points, and the number of features that the importance figure shows."""

    axis_size: float = 11
    legend_size: float = 10
    top: int = 15

    def __post_init__(self) -> None:
        self._set(
            axis_size=number(4, 40)(self.axis_size, "the axis font size"),
            legend_size=number(4, 40)(self.legend_size, "the legend font size"),
            top=number(1, 200, whole=True)(self.top, "the number of features shown"),
        )

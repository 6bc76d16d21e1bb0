"""The classifiers' hyperparameters, declared once for the page and the command line."""

from dataclasses import MISSING, dataclass, field, fields, replace
from typing import Any, ClassVar

from prpy.classify.logistic.penalised import PENALTIES
from prpy.core.errors import PrpyError
from prpy.core.parameters import flag, number, one_of

DECADES = (0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0)


@dataclass(frozen=True)
class Setting:
    """One setting: a flag, one of ``words``, or a number from ``low`` to ``high``.

    With both words and limits it may be either. ``usual`` lists numbers worth offering.
    """

    label: str
    default: Any
    low: float | None = None
    high: float | None = None
    words: tuple[str, ...] = ()
    usual: tuple[float, ...] = ()
    name: str = ""

    @property
    def whole(self) -> bool:
        return isinstance(self.low, int)

    def checked(self, value: Any) -> Any:
        if isinstance(self.default, bool):
            return flag(value, self.name)
        if self.low is None or self.high is None or (self.words and isinstance(value, str)):
            return one_of(*self.words)(value, self.name)
        return number(self.low, self.high, whole=self.whole)(value, self.name)


def _setting(label: str, default: Any, *limits: float, **extra: Any) -> Any:
    low, high = limits or (None, None)
    return field(default=default, metadata={"setting": Setting(label, default, low, high, **extra)})


class Record:
    """A base for frozen dataclasses that check and convert their own fields."""

    def __repr__(self: Any) -> str:
        """The call that makes it, without the arguments that have their defaults."""
        arguments = [
            f"{one.name}={value!r}" if one.default is not MISSING else repr(value)
            for one in fields(self)
            if (value := getattr(self, one.name)) != one.default
        ]
        return f"{type(self).__name__}({', '.join(arguments)})"

    def _set(self, **values: Any) -> None:
        for name, value in values.items():
            object.__setattr__(self, name, value)


@dataclass(frozen=True, repr=False)
class Classifier(Record):
    """What they have in common. Wrong settings are refused at once."""

    title: ClassVar[str]

    def __post_init__(self) -> None:
        self._set(**{one.name: one.checked(getattr(self, one.name)) for one in self.settings()})

    @property
    def name(self) -> str:
        """Its key in ``CLASSIFIERS``."""
        return next(name for name, kind in CLASSIFIERS.items() if isinstance(self, kind))

    @classmethod
    def settings(cls) -> list[Setting]:
        return [replace(one.metadata["setting"], name=one.name) for one in fields(cls)]

    def unused(self) -> tuple[str, ...]:
        """The settings that have no effect, given the others."""
        return ()


@dataclass(frozen=True, repr=False)
class Forest(Classifier):
    title: ClassVar[str] = "Random forest"
    trees: int = _setting("Trees", 100, 1, 10_000)
    depth: int | str = _setting("Largest depth", "unlimited", 1, 1000, words=("unlimited",))
    min_split: int = _setting("Fewest objects to split", 2, 2, 10_000)
    min_leaf: int = _setting("Fewest objects in a leaf", 1, 1, 10_000)
    split_features: str = _setting("Features per split", "sqrt", words=("sqrt", "log2", "all"))


@dataclass(frozen=True, repr=False)
class Boosting(Classifier):
    title: ClassVar[str] = "Gradient boosting"
    stages: int = _setting("Stages", 100, 1, 10_000)
    rate: float = _setting("Learning rate", 0.1, 0.001, 2.0)
    depth: int = _setting("Largest depth", 3, 1, 1000)
    subsample: float = _setting("Share of the objects per stage", 1.0, 0.1, 1.0)


@dataclass(frozen=True, repr=False)
class Svm(Classifier):
    title: ClassVar[str] = "Support vector machine"
    kernel: str = _setting("Kernel", "linear", words=("linear", "rbf", "poly", "sigmoid"))
    c: float = _setting("C", 1.0, 1e-6, 1e6, usual=DECADES)
    gamma: float | str = _setting("Gamma", "scale", 1e-9, 1e6, words=("scale", "auto"))
    degree: int = _setting("Degree", 3, 2, 8)
    coef0: float = _setting("Constant term", 0.0, -5.0, 5.0)
    tol: float = _setting("Tolerance", 1e-3, 1e-9, 1.0)

    def unused(self) -> tuple[str, ...]:
        by_kernel = {"linear": ("gamma", "degree", "coef0"), "rbf": ("degree", "coef0")}
        return (by_kernel | {"poly": (), "sigmoid": ("degree",)})[self.kernel]


@dataclass(frozen=True, repr=False)
class Logistic(Classifier):
    title: ClassVar[str] = "Logistic regression"
    solver: str = _setting("Solver", "lbfgs", words=tuple(PENALTIES))
    penalty: str = _setting("Penalty", "l2", words=PENALTIES["saga"])
    c: float = _setting("C", 1.0, 1e-6, 1e6, usual=DECADES)
    l1_ratio: float = _setting("Share of l1 in the elastic net", 0.5, 0.0, 1.0)
    iterations: int = _setting("Most iterations", 10_000, 1, 1_000_000)
    tol: float = _setting("Tolerance", 1e-4, 1e-9, 1.0)
    intercept: bool = _setting("Intercept", True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.penalty not in PENALTIES[self.solver]:
            raise PrpyError(
                f"the solver {self.solver} has no penalty {self.penalty!r}. Choose "
                f"{' or '.join(PENALTIES[self.solver])}, or the solver saga."
            )

    def unused(self) -> tuple[str, ...]:
        return {"elasticnet": (), "none": ("c", "l1_ratio")}.get(self.penalty, ("l1_ratio",))


@dataclass(frozen=True, repr=False)
class Ldc(Classifier):
    title: ClassVar[str] = "Linear discriminant"


@dataclass(frozen=True, repr=False)
class Qdc(Classifier):
    title: ClassVar[str] = "Quadratic discriminant"


@dataclass(frozen=True, repr=False)
class Knn(Classifier):
    title: ClassVar[str] = "Nearest neighbours"
    k: int | str = _setting("Neighbours", "auto", 1, 10_000, words=("auto",))


CLASSIFIERS: dict[str, type[Classifier]] = {
    "forest": Forest,
    "boosting": Boosting,
    "svm": Svm,
    "logistic": Logistic,
    "ldc": Ldc,
    "qdc": Qdc,
    "knnc": Knn,
}

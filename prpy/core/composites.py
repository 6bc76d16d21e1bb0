"""Mappings side by side: on the same features, or each on its own."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

from prpy.core.arrays import is_skipped
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, UsageError, described, on_behalf_of
from prpy.core.inputs import any_dataset
from prpy.core.joining import horzcat
from prpy.core.mapping import Mapping, after_training, kind_of_whole
from prpy.core.names import side_by_side
from prpy.core.parameters import whole_numbers


class SideBySide(Mapping):
    """Mappings whose outputs are joined. With ``sizes`` each gets its own run of features."""

    def __init__(self, parts: Sequence[Mapping], *, split: bool, sizes: Sequence[int] = ()) -> None:
        self.parts, self.split, self.sizes = tuple(parts), split, tuple(sizes)
        self.kind = kind_of_whole(parts)
        self.name = "Parallel" if split else "Stacked"
        self.size_in = sum(sizes) if split else max(part.size_in for part in parts)
        known = [part.labels_in for part in parts if len(part.labels_in)]
        if split and len(known) == len(parts):
            self.labels_in = side_by_side(known, [len(names) for names in known])
        widths = [part.size_out for part in parts]
        if all(widths):
            self.size_out = sum(widths)
            self.labels = side_by_side([part.labels for part in parts], widths)

    @property
    def shape(self) -> tuple[int, int]:
        """As in PRTools, it has none until it is trained."""
        return (0, 0) if self.kind == "untrained" else super().shape

    def with_parts(self, parts: Sequence[Mapping], sizes: Sequence[int] = ()) -> "SideBySide":
        """The same arrangement of other mappings."""
        copied = SideBySide(parts, split=self.split, sizes=sizes or self.sizes).annotated_as(self)
        copied.size_in, copied.labels_in = copied.size_in or self.size_in, self.labels_in
        return copied

    def _map(self, data: Any) -> Any:
        if self.kind == "untrained":
            return self._learned(data)
        return horzcat([part._map(piece) for piece, part in self._pairs(self._aligned(data))])

    @property
    def learns(self) -> bool:  # type: ignore[override]
        return any(part.learns for part in self.parts)

    def _learned(self, data: Any) -> Mapping:
        pairs = self._pairs(data := self._aligned(data))
        parts = [after_training(piece, part) for piece, part in pairs]
        sizes = [piece.shape[1] for piece, _ in pairs] if self.split else ()
        return self.with_parts(parts, sizes)._with_feature_names(data)

    def _pairs(self, data: Any) -> list[tuple[Any, Mapping]]:
        """Each part, after the features that it gets."""
        with on_behalf_of("parallel"):
            pieces = self._pieces(data) if self.split else [data] * len(self.parts)
        return list(zip(pieces, self.parts, strict=True))

    def _pieces(self, data: Any) -> list[Any]:
        a = any_dataset(data)
        sizes = self.sizes or a.featsets
        if len(sizes) != len(self.parts):
            raise PrpyError(
                f"it is not known which features each of the {len(self.parts)} mappings gets. "
                "Give their numbers, as in parallel([u1, u2], [3, 4]), or join the feature "
                "sets with horzcat."
            )
        if sum(sizes) != a.shape[1]:
            raise PrpyError(
                f"the mappings take {' + '.join(map(str, sizes))} features, but the data has "
                f"{a.shape[1]}. Join one feature set to each mapping, with horzcat."
            )
        pieces = [a[:, start:stop] for start, stop in pairwise(accumulate(sizes, initial=0))]
        plain = self.kind == "fixed" and not isinstance(data, Dataset)
        return [+piece for piece in pieces] if plain else pieces

    def __pos__(self) -> tuple[Mapping, ...]:
        return self.parts

    def _expression(self) -> str:
        parts = ", ".join(part._expression() for part in self.parts)
        return f"{'parallel' if self.split else 'stacked'}([{parts}])"


def _mappings(given: Any) -> list[Mapping]:
    if not isinstance(given, list | tuple) or not given:
        raise UsageError(f"got {described(given)}. Pass a list of mappings: [w1, w2].")
    if others := [part for part in given if not isinstance(part, Mapping)]:
        raise UsageError(
            f"the list must hold mappings, but has {described(others[0])}. "
            "Datasets are joined by horzcat and vertcat."
        )
    return list(given)


def stacked(mappings: Sequence[Mapping] | Mapping, *more: Mapping) -> Mapping:
    """Mappings that all get the same features, with their outputs joined: MATLAB's ``[w1 w2]``.

    Parameters
    ----------
    mappings : list of Mapping
        Or one by one: ``stacked(w1, w2)``.

    See Also
    --------
    parallel, meanc, votec

    Examples
    --------
    >>> a = gendatclust(100)
    >>> (a * stacked([ldc, qdc])).shape
    (2, 20)
    """
    with on_behalf_of("stacked"):
        parts = _mappings([mappings, *more] if more or isinstance(mappings, Mapping) else mappings)
        if len(sizes := {part.size_in for part in parts} - {0}) > 1:
            raise PrpyError(
                f"the mappings take different numbers of features: {sorted(sizes)}. "
                "For mappings on different features, use parallel."
            )
    return SideBySide(parts, split=False)


def _parallel_parts(given: list[Any]) -> tuple[list[Mapping], Any]:
    """The mappings and the sizes among the arguments. A parallel first mapping is continued."""
    given = [one for one in given if not is_skipped(one)] or [[]]
    sizes = given.pop() if len(given) > 1 and not isinstance(given[-1], Mapping) else None
    first, *others = given
    if isinstance(first, SideBySide) and first.split and not (first.sizes and others):
        return _mappings([*first.parts, *others]), (first.sizes or None) if sizes is None else sizes
    return _mappings(given if others or isinstance(first, Mapping) else first), sizes


def parallel(mappings: Sequence[Mapping] | Mapping, *more: Any, sizes: Any = None) -> Mapping:
    """Mappings that each get their own features, with their outputs joined: ``[w1; w2]``.

    Parameters
    ----------
    mappings : list of Mapping
        Or one by one: ``parallel(w1, w2)``. After a parallel mapping, the others join its parts.
    sizes : list of int, optional
        By name, or last. How many features each gets. By default what trained mappings take, or
        else the widths of the sets that ``horzcat`` joined.

    See Also
    --------
    stacked, horzcat, meanc

    Examples
    --------
    >>> a = gendatclust(100)
    >>> (a * parallel([ldc, qdc], [1, 1])).shape
    (2, 20)
    """
    with on_behalf_of("parallel"):
        parts, sizes = _parallel_parts([mappings, *more, sizes])
        known = [part.size_in for part in parts]
        if sizes is None:
            return SideBySide(parts, split=True, sizes=known if all(known) else ())
        given = whole_numbers(1)(sizes, "sizes").tolist()
        if len(given) != len(parts) or any(
            k not in (0, g) for k, g in zip(known, given, strict=True)
        ):
            raise PrpyError(f"sizes must be the number of features of each mapping, not {given}.")
    return SideBySide(parts, split=True, sizes=given)

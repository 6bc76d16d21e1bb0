"""Recognising the mappings that give a row for each bag, and making one the model of another."""

from dataclasses import dataclass
from typing import Any

from prpy.core.bags import Bags, bags_to_keep_whole
from prpy.core.dataset import Dataset
from prpy.core.errors import UsageError
from prpy.core.mapping import Mapping
from prpy.core.routine import Step
from prpy.core.stored import stored
from prpy.core.trained import Applied, Trained
from prpy.core.traits import resolved
from prpy.core.values import Values


def gives_bag_rows(w: Any) -> bool:
    """Whether a mapping gives a row for each bag, or will once it is trained."""
    if isinstance(w, Trained):
        return hasattr(w.model, "apply_bags")
    if isinstance(w, Step):
        held = w.parameters.values() if w.kind == "untrained" else ()
        return resolved(w.routine.traits.per_bag, w.parameters) or any(map(gives_bag_rows, held))
    parts = +w if isinstance(w, Mapping) else w
    return isinstance(parts, tuple | list) and any(map(gives_bag_rows, parts))


def refuse_bag_mapping(w: Mapping) -> None:
    """For a routine that needs outputs for each object from a mapping that it is given."""
    if gives_bag_rows(w):
        raise UsageError(
            f"this needs a row of outputs for each object, but {w.name} gives one for each bag. "
            "Use an ordinary classifier here; milvector or milproxm can come first in the chain."
        )


def refuse_resampled_bags(step: Mapping, data: Any, later: tuple[Mapping, ...]) -> None:
    """Refuse to repeat or drop instances of the bags that a later step learns from."""
    learners = [w for w in later if w.kind == "untrained"]
    if gives_bag_rows(learners) and isinstance(data, Dataset) and bags_to_keep_whole(data):
        raise UsageError(
            f"{step.name} draws instances, which would change the bags. Put it after milvector or "
            "milproxm, or inside simple_mil; or draw whole bags first, with gendatmil."
        )


@stored("applied_to_bags", "mapping")
@dataclass(frozen=True)
class AppliedToBags:
    """As ``Applied``, for a mapping that gives a row for each bag."""

    mapping: Mapping

    def apply_bags(self, bags: Bags) -> Values:
        return self.mapping(bags.as_dataset()).values


def as_model(w: Mapping) -> Any:
    """A trained mapping as the model of another."""
    return AppliedToBags(w) if gives_bag_rows(w) else Applied(w)

"""The results of a session, so that nothing is trained twice and any two can be compared."""

from dataclasses import dataclass, replace
from typing import Any

from prpy.workbench.app.source import Source
from prpy.workbench.study import TUNINGS, Result, Study, can_reuse, run_study
from prpy.workbench.study.evaluation.training import same_training

MAX_ENTRIES = 20


@dataclass(frozen=True)
class Entry:
    number: int
    source: Source
    result: Result

    @property
    def name(self) -> str:
        return f"Result {self.number}"

    def __str__(self) -> str:
        """With the classifier's settings that are not at their defaults, and the tuning."""
        study, classifier = self.result.study, self.result.study.classifier
        used = (one for one in classifier.settings() if one.name not in classifier.unused())
        values = {one: getattr(classifier, one.name) for one in used}
        words = [f"{one.label} {value}" for one, value in values.items() if value != one.default]
        words += [f"Thresholds: {TUNINGS[study.tune]}"] * (study.tune != "none")
        return " · ".join([f"{self.name}: {classifier.title}", *words])

    def viewed_as(self, study: Study) -> "Entry":
        """The same result, for a study that differs at most in how it is shown."""
        if study == self.result.study:
            return self
        return replace(self, result=run_study(self.result.table, study, self.result))


class History:
    """``entries`` by number, with the one that was seen longest ago first."""

    def __init__(self) -> None:
        self.entries: dict[int, Entry] = {}
        self.count = 0

    def _seen(self, entry: Entry) -> Entry:
        others = [one for one in self.entries.values() if one.number != entry.number]
        self.entries = {one.number: one for one in [*others, entry][-MAX_ENTRIES:]}
        return entry

    def _results(self, source: Source) -> list[Result]:
        return [one.result for one in self.entries.values() if one.source == source]

    def peek(self, source: Source, study: Study) -> Entry | None:
        """The study's result, whatever its positive class and the columns that break it down."""
        view: dict[str, Any] = {"positive": study.positive, "results_by": study.results_by}
        for one in self.entries.values():
            if one.source == source and replace(one.result.study, **view) == study:
                return one
        return None

    def add(self, source: Source, result: Result) -> Entry:
        if same := self.peek(source, result.study):
            return same
        self.count += 1
        return self._seen(Entry(self.count, source, result))

    def find(self, source: Source, study: Study) -> Entry | None:
        """The study's result, if that takes no training."""
        if same := self.peek(source, study):
            return self._seen(same.viewed_as(study))
        ready = next((one for one in self._results(source) if can_reuse(one, study)), None)
        return self.add(source, run_study(ready.table, study, ready)) if ready else None

    def about(self, entry: Entry, study: Study) -> Entry:
        """The entry with the study's positive class, if that is one of its two."""
        classes = entry.result.classes
        if len(classes) != 2 or study.positive not in classes:
            return entry
        return self._seen(entry.viewed_as(replace(entry.result.study, positive=study.positive)))

    def reusable(self, source: Source, study: Study) -> Result | None:
        """A result that saves a part of the study's training."""
        return next((r for r in self._results(source) if same_training(r.study, study)), None)

    def newest_first(self) -> list[Entry]:
        return sorted(self.entries.values(), key=lambda one: -one.number)

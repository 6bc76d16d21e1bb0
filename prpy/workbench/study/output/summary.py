"""A result as tables of text, for the terminal, the report and the page."""

import html
from dataclasses import dataclass

import numpy as np

from prpy.evaluate.display import GAP, Table, shown_indices
from prpy.workbench.study.classifiers import CLASSIFIERS
from prpy.workbench.study.config import SAMPLINGS, TUNINGS
from prpy.workbench.study.evaluation.scores import OVERALL, PER_CLASS, Estimate
from prpy.workbench.study.result import Result

_MAX_GROUPS = 50  # that are shown
_MAX_CELL = 30  # characters of a list of classes
_ENDS = ("", "_low", "_high")
_TOP_FEATURES = 10  # that are printed
_IMPORTANCES = {"permutation": "Fall in AUC", "std": "Its std", "impurity": "Share of impurity"}
_TUNED_MEAN = {"balanced_accuracy": "sensitivity", "f1": "f1"}
_TWO_BY_TWO = {
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "ppv": "Positive predictive value",
    "npv": "Negative predictive value",
}


@dataclass(frozen=True)
class MetricTable(Table):
    """With the row and the column of the cell that the thresholds were tuned for."""

    highlight: tuple[int, int] | None = None

    def html(self) -> str:
        if self.highlight is None:
            return super().html()
        row, column = self.highlight
        # Users' text is escaped by now, so these tags are the table's own.
        lines = super().html().split("<tr>")
        cells, value = lines[row + 1].split("<td>"), html.escape(self.rows[row][column])
        cells[column] = f"<mark>{value}</mark>{cells[column].removeprefix(value)}"
        lines[row + 1] = "<td>".join(cells)
        return "<tr>".join(lines)


def _level(value: float) -> str:
    return "" if np.isnan(value) else f"{value:.3f}"


def _difference(estimate: Estimate) -> str:
    return "" if np.isnan(estimate.value) else f"{estimate.value:+.4f} {estimate.interval}".strip()


def _overall(result: Result) -> MetricTable:
    tune, validation, p_values = result.study.tune, result.validation, result.p_values
    rows = [["", "Test set", "95% interval", "Chance"]]
    rows[0] += ["p"] * bool(p_values) + ["Cross-validated", "95% interval"] * bool(validation)
    for metric, title in OVERALL.items():
        test, chance = result.score(metric), _level(result.chance(metric))
        rows.append([title + " (tuned)" * (metric == tune), test.number, test.interval, chance])
        if p_values:
            rows[-1].append("" if np.isnan(p_values[metric]) else f"{p_values[metric]:.3g}")
        if validation:
            rows[-1] += [validation[metric].number, validation[metric].interval]
    tuned = (list(OVERALL).index(tune) + 1, 1) if tune in OVERALL else None
    return MetricTable(f"All classes, N = {len(result.test)} test rows", rows, tuned)


def _per_class(result: Result) -> MetricTable:
    def lines(title: str, size: object, clas: str | None) -> list[list[str]]:
        scores = [result.score(metric, clas) for metric in PER_CLASS]
        intervals = ["", "", *(one.interval for one in scores)]
        chance = ["", "chance", *(_level(result.chance(metric, clas)) for metric in PER_CLASS)]
        values = [title, str(size), *(one.number for one in scores)]
        return [values, *[intervals] * any(intervals), chance]

    rows = [["", "N", *PER_CLASS.values()]]
    for name, size in zip(result.classes, result.test.labelling.sizes, strict=True):
        rows += lines(name, size, name)
    mean = _TUNED_MEAN.get(result.study.tune)
    tuned = (len(rows), list(PER_CLASS).index(mean) + 2) if mean else None
    rows += lines("Mean", "", None)
    return MetricTable("Each class against the rest, with 95% intervals", rows, tuned)


def _counts(result: Result) -> list[MetricTable]:
    caption = "True class in rows, predicted class in columns"
    if result.positive is None:
        matrix = result.confusion.matrix.tolist()
        rows = [[n, *map(str, [*r, sum(r)])] for n, r in zip(result.classes, matrix, strict=True)]
        return [MetricTable(caption, [["", *result.classes, "Total"], *rows])]
    rates = [["", "Test set", "Chance"]]
    for metric, title in _TWO_BY_TWO.items():
        key = metric, result.positive
        rates.append([title, str(result.score(*key)), _level(result.chance(*key))])
    return [
        MetricTable(caption, result.contingency.two_by_two().rows),
        MetricTable(f"With {result.positive} as the positive class", rates),
    ]


def metric_tables(result: Result) -> list[MetricTable]:
    """The overall metrics, those of each class, and the counts."""
    return [_overall(result), _per_class(result), *_counts(result)]


def group_table(result: Result) -> MetricTable | None:
    """``result.by_group``; of many groups, those with the lowest and the highest accuracy."""
    if (frame := result.by_group) is None:
        return None
    caption = f"For each {' and '.join(result.study.results_by or result.sample.groups)}"
    if len(frame) > _MAX_GROUPS:
        frame = frame.sort_values("accuracy", kind="stable")
        caption += f": the worst and the best of {len(frame)}"
    metrics = [metric for metric in OVERALL if frame[metric].notna().any()]
    rows, groups = (
        [["", "Classes", "N", *map(OVERALL.__getitem__, metrics)]],
        frame.to_dict("records"),
    )
    for index in shown_indices(len(groups), _MAX_GROUPS):
        if index is None:
            rows.append([GAP] * len(rows[0]))
            continue
        group = groups[index]
        found = (Estimate(*(group.get(m + end, np.nan) for end in _ENDS)) for m in metrics)
        cells = ["" if np.isnan(one.value) else str(one) for one in found]
        is_long = len(group["classes"]) > _MAX_CELL
        classes = f"{group['classes'][:_MAX_CELL]}{GAP}" if is_long else group["classes"]
        rows.append([group["group"], classes, str(group["rows"]), *cells])
    return MetricTable(caption, rows)


def classifier_table(result: Result) -> MetricTable | None:
    """All classifiers, best first, with their paired differences from the best."""
    if not result.study.all_classifiers:
        return None
    metric, scores = "balanced_accuracy", result.by_classifier
    names = sorted(scores, key=lambda name: -scores[name].estimate(metric).value)
    rows = [["", *OVERALL.values(), "Balanced accuracy less the best"]]
    for name in names:
        values = [scores[name].estimate(one).number for one in OVERALL]
        gap = "" if name == names[0] else _difference(scores[name].minus(scores[names[0]], metric))
        rows.append([f"{CLASSIFIERS[name].title} ({name})", *values, gap])
    return MetricTable("Classifiers on the same splits, with paired 95% intervals", rows)


def importance_table(result: Result, top: int | None = None) -> MetricTable | None:
    """``result.importances``, or its first rows."""
    if (frame := result.importances.dropna(axis=1, how="all")).empty:
        return None
    kinds = [kind for kind in _IMPORTANCES if kind in frame]
    rows = [["", *map(_IMPORTANCES.__getitem__, kinds)]]
    rows += [[name, *(f"{x:.4f}" for x in row)] for name, *row in frame[kinds][:top].itertuples()]
    part = f", top {len(rows) - 1} of {len(frame)}" * (len(rows) <= len(frame))
    return MetricTable(f"Importance of the features{part}", rows)


def _settings(result: Result) -> dict[str, str]:
    study, sample, classifier = result.study, result.sample, result.study.classifier
    used = [one for one in classifier.settings() if one.name not in classifier.unused()]
    thresholds = zip(result.classes, result.thresholds, strict=True)
    return {
        "Table": result.table.name,
        "Filters": " and ".join(map(str, study.filters)) or "None",
        "Classes from": ", ".join(sample.by),
        "Task": " vs ".join(result.classes),
        "Features": f"{len(result.features)}: {', '.join(result.features)}",
        "Incomplete rows left out": str(sample.missing),
        "Split": sample.description,
        "Cross-validation": f"{study.repeats} x {study.folds} folds" if study.repeats else "None",
        "Permutations": str(study.permutations or "None"),
        "Classifier": classifier.title,
        "Its settings": ", ".join(f"{s.name} {getattr(classifier, s.name)}" for s in used)
        or "None",
        "Sampling": SAMPLINGS[study.sampling],
        "Class weights": "Inverse class size" if study.balanced else "None",
        "Threshold tuning": TUNINGS[study.tune],
        "Thresholds": ", ".join(f"{name} {threshold:.3g}" for name, threshold in thresholds),
        "Model": result.model_description,
        "Seed": str(study.seed),
    }


def settings_table(result: Result) -> MetricTable:
    """What was done, in words."""
    return MetricTable("Settings", [["Setting", "Value"], *map(list, _settings(result).items())])


def _are_paired(first: Result, second: Result) -> bool:
    """Whether both tested the same rows, as the same classes, in the same groups."""
    one, other = first.sample, second.sample
    return (
        first.table.frame.index[one.rows].equals(second.table.frame.index[other.rows])
        and (first.table.name, one.groups) == (second.table.name, other.groups)
        and (first.classes, one.in_turn) == (second.classes, other.in_turn)
        and np.array_equal(one.test, other.test)
        and np.array_equal(one.a.nlab, other.a.nlab)
    )


def comparison(
    first: Result, second: Result, names: tuple[str, str] = ("Previous", "Now")
) -> MetricTable:
    """The overall metrics side by side, and below them the settings that differ.

    If both tested the same rows, each change has a paired 95% interval.
    """
    rows, are_paired = [["", *names, "Change"]], _are_paired(first, second)

    def line(title: str, old: Estimate, new: Estimate, paired: Estimate | None = None) -> list[str]:
        change = paired or Estimate(new.value - old.value, np.nan, np.nan)
        return [title, str(old), str(new), _difference(change)]

    for metric, title in OVERALL.items():
        paired = second.scores.minus(first.scores, metric) if are_paired else None
        rows.append(line(title, first.score(metric), second.score(metric), paired))
    for metric, old in first.validation.items() if second.validation else ():
        rows.append(line(f"{OVERALL[metric]}, cross-validated", old, second.validation[metric]))
    before, after = _settings(first), _settings(second)
    for settings, own, other in ((before, first, second), (after, second, first)):
        extra = [name for name in own.features if name not in other.features]
        listing = f", with {', '.join(extra[:5])}{', ...' * (len(extra) > 5)}" if extra else ""
        settings["Features"] = f"{len(own.features)}{listing}"
    rows += [[name, old, after[name], ""] for name, old in before.items() if old != after[name]]
    return MetricTable("Test set, with 95% intervals", rows)


def summary_text(result: Result) -> str:
    """The headline, the metrics and the notes, as the command prints them."""
    caveats = [f"Caution: {caveat}" for caveat in result.caveats]
    tables = [*metric_tables(result), classifier_table(result), group_table(result)]
    tables.append(importance_table(result, _TOP_FEATURES))
    parts = [
        "\n".join([*result.headline, *caveats, result.verdict]),
        *(table.text() for table in tables if table),
        "\n".join(f"Note: {note}" for note in result.notes),
    ]
    return "\n\n".join(filter(None, parts))

"""What runs when a routine gets data: the checks before its function, and the labels after."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np

from prpy.core import inputs
from prpy.core.arithmetic import are_mappings
from prpy.core.arrays import frozen, is_frame, is_read_only_map
from prpy.core.bag_labels import bag_labelling, one_row_per_bag
from prpy.core.bag_mappings import as_model, gives_bag_rows
from prpy.core.bag_splits import in_labelled_bags
from prpy.core.bags import BagIndex, Bags
from prpy.core.clustering import as_clustering
from prpy.core.composites import stacked
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, UsageError, counted, described
from prpy.core.joining import horzcat
from prpy.core.labelling import Labelling, costs_of
from prpy.core.mapping import Mapping, is_list_of_operands
from prpy.core.names import NO_NAMES, are_words, as_name_list, as_names, match_names, names_at
from prpy.core.outputs import named_outputs
from prpy.core.routine import Step
from prpy.core.trained import Trained
from prpy.core.traits import Takes, resolved
from prpy.core.values import Values, as_values

_ACCEPT: dict[str, Callable[..., Any]] = {
    "features": inputs.features,
    "distances": inputs.distances,
    "dissimilarities": inputs.dissimilarities,
    "outputs": inputs.outputs,
    "dataset": inputs.any_dataset,
    "clustering": lambda data, copy: as_clustering(data),
    "anything": lambda data, copy: data,
}


def run_fixed(step: Step, data: Any, takes: Takes | None = None) -> Any:
    traits = step.routine.traits
    takes = takes or traits.takes
    if takes == "outputs" and step.parameters.get("w") is not None:
        takes = "dataset"  # the input of that classifier, which alone knows what it can take
    # Results for an array are copied on the way out, so the array need not be on the way in.
    given = _ACCEPT[takes](data, copy=False)
    result = step.compute(given)
    plain = isinstance(given, Dataset) and not isinstance(data, Dataset) and not is_frame(data)

    def finished(output: Any, first: bool) -> Any:
        if type(output) is list:
            return [finished(item, False) for item in output]
        first &= traits.gives_features
        if first and isinstance(given, Dataset) and gives_bag_rows(step) and not plain:
            return _for_bags(given, output)
        if first and isinstance(given, Dataset) and _are_features(output, len(given)):
            if plain:
                return output if _is_new(output) else np.array(as_values(output).array)
            return given.with_results(output)
        return +output if plain and isinstance(output, Dataset) else output

    if not hasattr(result, "_fields"):
        result = finished(result, True)
        return named_outputs({"result": result}) if step.full_output else result
    if not step.full_output and traits.returns is None:
        return finished(result[0], True)
    kind = type(result) if step.full_output else traits.returns
    leading = result[: len(kind._fields)]
    return kind(*(finished(output, index == 0) for index, output in enumerate(leading)))


def _for_bags(a: Dataset, output: Any) -> Any:
    """A matrix with a row for each bag as a dataset of the bags."""
    if not isinstance(output, Values | np.ndarray):
        return output
    index = BagIndex.of(a)
    if not _are_features(output, len(index)):
        raise PrpyError(
            f"got {described(output)} for {counted(len(index), 'bag')}. Return a matrix with one "
            "row to each bag."
        )
    return one_row_per_bag(a, index, output)


def _are_features(output: Any, count: int) -> bool:
    matrix = isinstance(output, Values) or (isinstance(output, np.ndarray) and output.ndim == 2)
    return matrix and output.shape[0] == count


def _is_new(output: Any) -> bool:
    return isinstance(output, np.ndarray) and output.flags.writeable


def run_combiner(step: Step, source: Any) -> Any:
    if is_list_of_operands(source):
        if any(map(is_list_of_operands, source)) or _of_several_sets(source):
            return [step.__rmul__(item) for item in source]
        source = stacked(source) if are_mappings(source) else horzcat(source)
    return run_fixed(step, source, "anything" if isinstance(source, Mapping) else None)


def _of_several_sets(outputs: list[Any]) -> bool:
    """Whether these are joined outputs for each of several sets, not several outputs for one."""
    if not all(isinstance(d, Dataset) for d in outputs):
        return False
    joined = all(len(np.unique(d.featlab)) < len(d.featlab) for d in outputs)
    first = outputs[0]
    return joined and not all(
        np.array_equal(d.ident, first.ident) and d.labelling is first.labelling for d in outputs
    )


def learned_model(step: Step, a: Dataset) -> Any:
    """The model. It may keep objects, but no view of a file, which could be overwritten."""
    model = step.compute(a)
    return deepcopy(model) if is_read_only_map(a.data) else model


def train(step: Step, data: Any) -> Any:
    keeps_features = step.routine.traits.keeps_features
    a = inputs.features(data, allows_missing=step.routine.traits.allows_missing)
    model = learned_model(step, a)
    if isinstance(model, np.ndarray):  # an answer about the data, as from pcam(a, 0)
        return model
    if isinstance(model, Mapping):
        return with_outputs(step, model.named(step.name))
    labels = as_names(model.featlab) if hasattr(model, "featlab") else NO_NAMES
    if step.role == "regressor" and not len(labels) and are_words(a.lablist):
        labels = a.lablist  # so that a test set's targets are matched by name
    w = as_trained(step, a, model, a.featlab if keeps_features else labels)
    w.featsize = a.featsize if keeps_features else ()
    return with_outputs(step, w)


def train_classifier(step: Step, data: Any) -> Any:
    allowed = step.routine.traits.allows_missing
    a = inputs.features(data, allows_missing=allowed)
    if gives_bag_rows(step):  # a labelled bag needs its unlabelled instances too
        inputs.check_classes(a)
        a = a[in_labelled_bags(a, a.nlab > 0)]
        present = a.relabelled(_with_bag_classes(a))
    else:
        present = inputs.in_classes(a := inputs.labelled_part(a))
    inputs.refuse_targets_as_classes(present)
    model = learned_model(step, present.relabelled(present.labelling.with_cost(None)))
    w = as_trained(step, a, as_model(model) if isinstance(model, Mapping) else model, a.lablist)
    columns = _class_columns(model, present.lablist)
    if w.size_out != len(columns):
        raise PrpyError(
            f"apply gave {counted(w.size_out, 'column')} for {len(columns)} classes. "
            "Return one column to each class."
        )
    w.cost = a.labelling.cost
    if columns is not present.lablist:
        w.labels = np.concatenate([columns, a.lablist[match_names(a.lablist, columns) == 0]])
        w.cost = None if w.cost is None else _costs_in_order(a, w.labels)
    if len(columns) < len(w.labels):
        w.columns = match_names(columns, w.labels) - 1
    if w.cost is not None and w.cost.shape[1] > len(w.labels):  # the unnamed column rejects
        w.labels = names_at(w.labels, np.roll(np.arange(len(w.labels) + 1), -1))
    w.size_out, w.classifies = len(frozen(w.labels)), True
    return with_outputs(step, w)


def _with_bag_classes(a: Dataset) -> Labelling:
    """The labelling without the classes that no instance and no bag has."""
    sizes = a.labelling.sizes + bag_labelling(a, BagIndex.of(a)).sizes
    return a.labelling if sizes.all() else a.labelling.with_classes(np.flatnonzero(sizes))


def _class_columns(model: Any, classes: np.ndarray) -> np.ndarray:
    """The class of each of the model's outputs: as it names them, or else in the data's order."""
    if isinstance(model, Mapping):  # which may have been trained on the classes' numbers
        names = model.labels
        if len(names) != len(classes) or {*names.tolist()} != {*classes.tolist()}:
            return classes
    elif not len(names := as_name_list(getattr(model, "featlab", NO_NAMES))):
        return classes
    if len(absent := classes[match_names(classes, names) == 0]):
        raise PrpyError(
            f"the record's featlab is {described(names.tolist())}, which lacks the class "
            f"{described(absent[0])}. Use the same names in both, or drop featlab."
        )
    return classes if np.array_equal(names, classes) else names


def _costs_in_order(a: Dataset, names: np.ndarray) -> np.ndarray:
    order = match_names(names, a.lablist) - 1
    if order.min() < 0:
        raise PrpyError(
            f"the data has no costs for {described(names[order < 0][0])} in the record's featlab. "
            "Train without costs, and add them with costm."
        )
    return costs_of(a.cost, order)


def _width(model: Any, a: Dataset) -> int:
    """The number of outputs, found by applying the model to the first object or bag."""
    if hasattr(model, "apply_bags"):
        return as_values(model.apply_bags(Bags.of(a)[:1])).shape[1]
    if hasattr(model, "apply"):
        return as_values(model.apply(a.data[:1])).shape[1]
    raise UsageError(
        f"training gave {type(model).__name__}. Return a record with a method apply(x)."
    )


def as_trained(step: Step, a: Dataset, model: Any, labels: np.ndarray, width: int = 0) -> Trained:
    """The model as a mapping that takes the features of ``a``, with these names for its outputs."""
    width = width or _width(model, a)
    w = Trained(model, step.routine.__name__, step.name, a.shape[1], width, a.featlab, labels)
    if len(a.featsize) > 1:  # so that its weights can be shown as images
        vars(w)["featsize_in"] = a.featsize
    if step.role == "regressor":
        vars(w)["regresses"] = True
    return w._with_categories(a)


def with_outputs(step: Step, w: Mapping) -> Any:
    """The mapping, and with ``full_output`` the routine's further outputs."""
    if step.user is not None:
        w = w.annotated_as(step)
    if not step.full_output:
        return w
    names = resolved(step.routine.traits.outputs, step.parameters)
    return named_outputs({"w": w} | {name: getattr(w, name) for name in names})

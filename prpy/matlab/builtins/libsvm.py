"""LIBSVM's ``svmtrain`` and ``svmpredict``, on the copy of LIBSVM in scikit-learn."""

import itertools
from typing import Any

import numpy as np

from prpy.core.random import random_source
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Struct, Value, as_numbers, as_text, as_value, empty

_DEFAULTS = {"s": 0, "t": 2, "d": 3, "g": 0, "r": 0, "c": 1, "n": 0.5, "p": 0.1, "e": 1e-3}
_DEFAULTS |= {"m": 100, "h": 1, "v": 0, "b": 0}
_KERNELS = ("linear", "poly", "rbf", "sigmoid", "precomputed")
_ONE_CLASS = 2  # the types before it are classifiers, and those after it regressors


def _options(text: Value) -> dict[str, float]:
    words = [word for word in as_text(text, "the options").split() if word != "-q"]
    try:
        given = {name[1:]: float(one) for name, one in zip(words[::2], words[1::2], strict=True)}
    except ValueError:
        raise MatlabError(f"the options must be as in '-t 2 -c 10', not {text!r}.") from None
    if unknown := [name for name in given if name not in _DEFAULTS and name[:1] != "w"]:
        raise MatlabError(f"there is no option -{unknown[0]}.")
    if given.get("s", 0) not in range(5) or given.get("t", 0) not in range(5):
        raise MatlabError("-s and -t must be from 0 to 4.")
    if given.get("b"):
        raise UnsupportedError("-b 1 is not supported. For probabilities use PRTools' libsvc.")
    return _DEFAULTS | given


def _problem(labels: Value, instances: Value) -> tuple[np.ndarray, np.ndarray]:
    y, x = as_numbers(labels), as_numbers(instances)
    if y.shape != (len(x), 1):
        raise UnsupportedError(
            "is LIBSVM's here, which takes a column of labels first, and then the instances."
        )
    return y[:, 0].astype(float), x.astype(float)


def _trained(y: np.ndarray, x: np.ndarray, options: dict[str, float]) -> Struct:
    from sklearn import svm

    kind, kernel = int(options["s"]), _KERNELS[int(options["t"])]
    gamma = options["g"] or 1 / x.shape[1]
    settings: dict[str, Any] = {"kernel": kernel, "degree": int(options["d"]), "gamma": gamma}
    settings |= {"coef0": options["r"], "tol": options["e"], "shrinking": bool(options["h"])}
    classes = np.empty(0)
    if kind < _ONE_CLASS:
        classes = np.array(list(dict.fromkeys(np.trunc(y).tolist())))  # in the order of the rows
        classes = classes[::-1] if classes.tolist() == [-1, 1] else classes
        y = (np.trunc(y)[:, None] == classes).argmax(axis=1)
    weights = {at: options.get(f"w{one:g}", 1) for at, one in enumerate(classes)}
    machine = [
        svm.SVC(C=options["c"], class_weight=weights, **settings),
        svm.NuSVC(nu=options["n"], **settings),
        svm.OneClassSVM(nu=options["n"], **settings),
        svm.SVR(C=options["c"], epsilon=options["p"], **settings),
        svm.NuSVR(C=options["c"], nu=options["n"], **settings),
    ][kind]
    is_precomputed = kernel == "precomputed"  # its first column numbers the instances
    machine.fit(x[:, x[:, 0].astype(int)] if is_precomputed else x, y)
    sign = -1 if len(classes) == 2 else 1  # scikit-learn makes the second of two classes positive
    fields = {
        "Parameters": np.c_[[kind, options["t"], options["d"], gamma, options["r"]]],
        "nr_class": len(classes) or 2,
        "totalSV": len(machine.support_),
        "rho": np.c_[-sign * machine.intercept_],
        "Label": np.c_[classes],
        "sv_indices": np.c_[machine.support_ + 1.0],
        "ProbA": empty(),
        "ProbB": empty(),
        "nSV": np.c_[machine.n_support_[: len(classes)].astype(float)],
        "sv_coef": sign * machine.dual_coef_.T,
        "SVs": x[machine.support_, : 1 if is_precomputed else None],
    }
    return Struct(**{name: as_value(value) for name, value in fields.items()})


def _predicted(x: np.ndarray, model: Struct) -> tuple[np.ndarray, np.ndarray]:
    """The labels, and the decision values: one-vs-one for a classifier."""
    from sklearn.metrics import pairwise_kernels

    kind, kernel, degree, gamma, coef0 = as_numbers(model.Parameters).ravel()
    vectors, coefficients, rho = map(as_numbers, (model.SVs, model.sv_coef, model.rho))
    if (name := _KERNELS[int(kernel)]) == "precomputed":
        products = x[:, vectors[:, 0].astype(int)]
    else:
        settings = {"degree": degree, "gamma": gamma, "coef0": coef0}
        products = pairwise_kernels(x, vectors, name, filter_params=True, **settings)
    if kind >= _ONE_CLASS:
        values = products @ coefficients - rho
        return np.where(values[:, 0] > 0, 1.0, -1) if kind == _ONE_CLASS else values[:, 0], values
    owner = np.repeat(np.arange(int(model.nr_class)), as_numbers(model.nSV).ravel().astype(int))
    votes, columns = np.zeros((len(x), int(model.nr_class))), []
    for (i, j), offset in zip(itertools.combinations(range(votes.shape[1]), 2), rho, strict=True):
        weights = (owner == i) * coefficients[:, j - 1] + (owner == j) * coefficients[:, i]
        columns.append(products @ weights - offset)
        votes[np.arange(len(x)), np.where(columns[-1] > 0, i, j)] += 1
    return as_numbers(model.Label).ravel()[votes.argmax(axis=1)], np.transpose(columns)


def _scores(y: np.ndarray, found: np.ndarray) -> list[float]:
    """The accuracy in percent, the mean squared error, and the squared correlation."""
    a, b = y - y.mean(), found - found.mean()
    return [100 * np.mean(y == found), np.mean((y - found) ** 2), (a @ b) ** 2 / (a @ a) / (b @ b)]


@builtin()
def svmtrain(labels: Value, instances: Value, text: Value = "", *others: Value) -> Value:
    (y, x), options = _problem(labels, instances), _options(text)
    if others:
        raise UnsupportedError("is LIBSVM's here, which takes its options in one text.")
    if not (count := min(int(options["v"]), len(y))):
        return _trained(y, x, options)
    order = random_source(None).permutation(len(y))
    is_classifier = options["s"] < _ONE_CLASS
    order = order[np.argsort(y[order], kind="stable")] if is_classifier else order  # stratified
    found = np.empty(len(y))
    for fold in range(count):
        test, train = order[fold::count], np.delete(order, slice(fold, None, count))
        found[test] = _predicted(x[test], _trained(y[train], x[train], options))[0]
    accuracy, error, _ = _scores(y, found)
    if options["s"] > _ONE_CLASS:
        print(f"Cross Validation Mean squared error = {error:g}")
        return error
    print(f"Cross Validation Accuracy = {accuracy:g}%")
    return accuracy


@builtin()
def svmpredict(
    labels: Value, instances: Value, model: Value, text: Value = ""
) -> tuple[Value, ...]:
    y, x = _problem(labels, instances)
    _options(text)
    if not (isinstance(model, Struct) and hasattr(model, "sv_coef")):
        raise MatlabError("the third argument must be a model from svmtrain.")
    found, values = _predicted(x, model)
    scores = _scores(y, found)
    if "-q" not in text and as_numbers(model.Parameters).flat[0] > _ONE_CLASS:
        print(f"Mean squared error = {scores[1]:g} (regression)")
    elif "-q" not in text:
        print(f"Accuracy = {scores[0]:g}% ({np.sum(y == found)}/{len(y)}) (classification)")
    return np.c_[found], np.c_[scores], values

"""Results made up for the figures, and the checks of a drawn figure."""

import warnings
from types import SimpleNamespace

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.path import Path
from matplotlib.text import Text

from prpy.workbench.study import Forest, Study
from prpy.workbench.study.result import Roc

FEATURES = [f"feature {index}" for index in range(20)]


def made_up(classes, features=FEATURES, size=40, kinds=("permutation",), tune="none"):
    """What the figures use of a result, with so many objects in each class."""
    rng, count = np.random.default_rng(0), len(classes)
    matrix = rng.multinomial(size, 0.9 * np.eye(count) + 0.1 / count)
    rates = np.linspace(0, 1, 9)
    powers = rng.uniform(0.05, 0.9, count)
    rocs = [
        Roc(name, rates, rates**power, 1 / (1 + power), (0.25, 0.25**power), 0.5)
        for name, power in zip(classes, powers, strict=True)
    ]
    values = {kind: rng.exponential(0.02, len(features)) for kind in kinds}
    return SimpleNamespace(
        classes=classes,
        positive=classes[0] if count == 2 else None,
        confusion=SimpleNamespace(matrix=matrix),
        rocs=rocs[:1] if count == 2 else rocs,
        importances=pd.DataFrame(values | {"std": 0.004}, features),
        features=features,
        study=Study(classifier=Forest(), tune=tune),
    )


def shown_texts(figure):
    """Each text that Matplotlib draws, with the corners of its box, in pixels."""
    found, draw = {}, Text.draw

    def spy(text, renderer):
        if text.get_visible() and text.get_text().strip():
            found[text] = _corners(text, renderer)

    Text.draw = spy
    try:
        with rc_context({"text.hinting": "no_hinting"}), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            FigureCanvasAgg(figure).draw()
    finally:
        Text.draw = draw
    return found


def _corners(text, renderer):
    if text.get_rotation() != 45:
        return text.get_window_extent(renderer).corners()[[0, 1, 3, 2]]
    text.set_rotation(0)
    corners = text.get_window_extent(renderer).corners()[[0, 1, 3, 2]]
    text.set_rotation(45)
    anchor = text.get_transform().transform(text.get_position())
    return anchor + (corners - anchor) @ np.array([[1, 1], [-1, 1]]) / np.sqrt(2)


def _inset(box):
    """By a pixel, since boxes may touch, and Matplotlib rounds them."""
    edges = [np.roll(box, step, axis=0) - box for step in (1, -1)]
    return box + sum(edge / np.linalg.norm(edge, axis=1, keepdims=True) for edge in edges)


def faults(figure):
    """The texts that are cut off, that overlap, or that lie in the wrong axes."""
    texts, found = shown_texts(figure), []
    boxes = {text: _inset(box) for text, box in texts.items()}
    paths = {text: Path([*box, box[0]]) for text, box in boxes.items()}
    for text, box in boxes.items():
        if box.min() < 0 or (box > figure.bbox.size).any():
            found.append(f"{text.get_text()!r} is cut off")
        for ax in figure.axes:
            if text not in ax.texts and paths[text].intersects_bbox(ax.bbox):
                found.append(f"{text.get_text()!r} is in the axes")
    order, corners = list(boxes), np.array(list(boxes.values()))
    starts_before = (corners.min(axis=1)[:, None] < corners.max(axis=1)).all(axis=2)
    for i, j in np.argwhere(np.triu(starts_before & starts_before.T, 1)):
        if paths[order[i]].intersects_path(paths[order[j]]):
            found.append(f"{order[i].get_text()!r} overlaps {order[j].get_text()!r}")
    return found

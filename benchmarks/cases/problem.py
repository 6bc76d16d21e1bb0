"""The data that the sweep runs on."""

import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.spatial.distance import squareform

from prpy import *

Kind = Literal["structured", "blobs", "ties", "noise"]
COMPONENTS = 30
LEVELS = [20, 25, 35, 50, 100, 200]


class Setting(NamedTuple):
    objects: int
    features: int = 16
    kind: Kind = "structured"
    classes: int = 2
    threads: int = 2


def draw(count: int, features: int, kind: Kind) -> tuple[np.ndarray, np.ndarray]:
    """Objects in random order, and the component that each comes from.

    Structured: overlapping clusters in at most 12 dimensions, with some noise in all. Blobs: round
    clusters that fill all dimensions. Ties: structured, rounded to a few whole numbers, and with
    most objects present more than once. Noise: one round cloud.
    """
    rng = np.random.default_rng(features)
    rank = min(features, 12)
    centres = rng.normal(size=(COMPONENTS, features))
    mixing = np.linalg.qr(rng.normal(size=(features, rank)))[0].T * np.sqrt(features / rank)
    mixing *= np.linspace(1.4, 0.5, rank)[:, None]
    components = rng.permutation(count) % COMPONENTS
    x = rng.standard_normal((count, features))
    if kind == "noise":
        return x, components
    if kind == "blobs":
        return x + 5 * centres[components], components
    x = 0.2 * x + (rng.normal(size=(count, rank)) + 1.2 * centres[components, :rank]) @ mixing
    if kind == "ties":
        rows = rng.integers(count // 3, size=count)
        return np.round(x[rows] * max(1, 16 / features)), components[rows]
    return x, components


@dataclass
class Problem:
    """A training set, a test set as large, and what the routines downstream start from."""

    setting: Setting

    def __post_init__(self) -> None:
        self.n, self.features, self.classes = *self.setting[:2], self.setting.classes
        self.rank = min(5, self.features)  # of projections
        self.width = float(np.sqrt(self.features))  # of kernels
        x, components = draw(2 * self.n, self.features, self.setting.kind)
        labels = components % self.classes
        self.x, self.z = x[: self.n], x[self.n :]
        self.y, self.truth = labels[: self.n], labels[self.n :]
        self.a, self.t = prdataset(self.x, self.y), prdataset(self.z, self.truth)

    @cached_property
    def x32(self) -> np.ndarray:
        return self.x.astype(np.float32)

    @cached_property
    def w(self) -> Mapping:
        return self.a * ldc * classc

    @cached_property
    def d(self) -> Dataset:
        """A classifier's outputs, already computed."""
        return setdat(self.t, +(self.t * self.w), self.w)

    @cached_property
    def p(self) -> np.ndarray:
        return +self.d

    @cached_property
    def guess(self) -> np.ndarray:
        return self.d * labeld

    @cached_property
    def described(self) -> Dataset:
        """A data description's outputs."""
        return oc_set(self.t) * gauss_dd(oc_set(self.a))

    @cached_property
    def three(self) -> Dataset:
        return horzcat([self.t * (self.a * u * classc) for u in (ldc, qdc, udc)])

    @cached_property
    def groups(self) -> np.ndarray:
        return np.arange(self.n) % 5

    @cached_property
    def holes(self) -> Dataset:
        return setdat(self.a, np.where(self.x > 3, np.nan, self.x))

    @cached_property
    def flat(self) -> Dataset:
        return self.a[:, :2]

    @cached_property
    def tuned(self) -> Mapping:
        return thresholdc(self.a, ldc)

    @cached_property
    def twice_labelled(self) -> Dataset:
        return addlabels(self.a, self.groups, "dish")

    @cached_property
    def values(self) -> np.ndarray:
        """Regression targets."""
        noise = np.random.default_rng(0).normal(0, 0.3, self.n)
        slopes = np.linspace(-1, 1, self.features) / self.width
        return np.sin(self.x[:, 0]) + self.x @ slopes + noise

    @cached_property
    def r(self) -> Dataset:
        return gendatr(self.x, self.values)

    @cached_property
    def lasso_alpha(self) -> float:
        """The penalty at which scikit-learn solves the problem of ``lassor``."""
        return np.abs(lassor(self.r).rot).sum() / self.n

    @cached_property
    def fit(self) -> Dataset:
        return self.r * linearr(self.r)

    @cached_property
    def matrix(self) -> np.ndarray:
        """All distances."""
        return np.sqrt(distm(self.x))

    @cached_property
    def condensed(self) -> np.ndarray:
        return squareform(self.matrix)

    @cached_property
    def levels(self) -> list[int]:
        return [k for k in LEVELS if 5 * k <= self.n]

    @cached_property
    def labc(self) -> Clustering:
        return clustk(self.a, self.levels, rng=0)

    @cached_property
    def images(self) -> np.ndarray:
        """Smooth blots of 24 x 24 pixels, on a background of 0."""
        noise = np.random.default_rng(0).normal(size=(self.n, 24, 24))
        y, x = np.ogrid[-12:12, -12:12]
        blots = ndimage.gaussian_filter(noise, (0, 2, 2)) + 0.3 - (x**2 + y**2) / 200
        return blots.clip(0, 1)

    @cached_property
    def gray(self) -> Dataset:
        return im2obj(self.images)

    @cached_property
    def masks(self) -> np.ndarray:
        return self.images > 0

    @cached_property
    def binary(self) -> Dataset:
        return self.gray > 0

    @cached_property
    def bands(self) -> np.ndarray:
        return np.stack([self.images, self.images**2, 1 - self.images], axis=-1)

    @cached_property
    def colour(self) -> Dataset:
        return im2obj(self.bands)

    @cached_property
    def pixels(self) -> Dataset:
        """A classifier's outputs for the pixels of one image."""
        return setobjsize(self.d, [10, self.n // 10])

    @cached_property
    def scratch(self) -> tempfile.TemporaryDirectory:
        return tempfile.TemporaryDirectory()

    @cached_property
    def files(self) -> Path:
        """A folder with the training set as a.prpy, a.npz, a.mat, a.csv and a.arff."""
        folder, table = Path(self.scratch.name), np.column_stack([self.x, self.y])
        save(folder / "a.prpy", self.a)
        np.savez(folder / "a.npz", self.x, self.y)
        savemat(folder / "a.mat", {"a": self.a})
        names = [f"f{j}" for j in range(self.features)]
        arff = ["@relation a", *(f"@attribute {name} numeric" for name in names)]
        arff += ["@attribute class {" + ",".join(map(str, range(self.classes))) + "}", "@data"]
        for name, head in ("a.csv", ",".join([*names, "class"])), ("a.arff", "\n".join(arff)):
            np.savetxt(folder / name, table, "%.6g", ",", header=head, comments="")
        return folder

    @cached_property
    def pictures(self) -> Path:
        """A folder of PNG files for each class."""
        folder = Path(self.scratch.name) / "pictures"
        for number, (image, label) in enumerate(zip(self.images, self.y, strict=True)):
            (folder / str(label)).mkdir(parents=True, exist_ok=True)
            Image.fromarray(np.uint8(255 * image)).save(folder / str(label) / f"{number}.png")
        return folder

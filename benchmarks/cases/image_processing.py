"""Histograms, contrast, spectra, components and patches; and the small routines on labels."""

import numpy as np
from scipy import fft
from skimage import exposure, measure, util

from cases.case import Case, each
from cases.images import in_loop, on_stack
from cases.plots import plotting
from prpy import *

CENTRES = np.linspace(0, 1, 32) ** 2
EDGES = np.r_[-np.inf, (CENTRES[1:] + CENTRES[:-1]) / 2, np.inf]


def largest_blob(image: np.ndarray) -> np.ndarray:
    labels = measure.label(image > 0)
    return labels == 1 + np.bincount(labels.ravel())[1:].argmax()


def stretched(image: np.ndarray) -> np.ndarray:
    return exposure.rescale_intensity(image, tuple(np.percentile(image, [5, 95])), (0, 255))


CASES = {
    "im_label": in_loop(lambda p: p.binary * im_label, lambda x: measure.label(x > 0)),
    "im_select_blob": in_loop(lambda p: p.binary * im_select_blob, largest_blob),
    "im_stretch": in_loop(lambda p: p.gray * im_stretch(5, 95), stretched),
    "im_hist_equalize": in_loop(lambda p: p.gray * im_hist_equalize, exposure.equalize_hist),
    "im_patch": in_loop(
        lambda p: p.gray * im_patch(8, 3), lambda x: util.view_as_blocks(x, (8, 8)).copy()
    ),
    "im_fft": on_stack(
        lambda p: p.gray * im_fft("abs", "fftshift"),
        lambda p: fft.fftshift(np.abs(fft.fft2(p.images)), (1, 2)),
    ),
    "im_hist": on_stack(
        lambda p: p.gray * im_hist,
        lambda p: [np.histogram(x, 256, (0, 1))[0] for x in p.images],
        "NumPy",
    ),
    "histm": on_stack(
        lambda p: p.gray * histm(CENTRES),
        lambda p: [np.histogram(x, EDGES)[0] for x in p.images],
        "NumPy",
    ),
    "obj2feat": Case(lambda p: obj2feat(p.gray), usual=1000),
    **each("feat2obj labelim", lambda f, p: f(p.pixels)),
    "filenames": Case(lambda p: filenames(prdatafile(p.pictures)), usual=500, axes=""),
    "prdatasets": Case(lambda p: prdatasets("a", p.files)),
    "ploto": plotting(lambda p: ploto(p.a[:12, :])),
    **each("labcmp nlabcmp matchlablist", lambda f, p: f(p.truth, p.guess)),
    **each("getfeat ismisval", lambda f, p: f(p.a)),
    "findfeatlab": Case(lambda p: findfeatlab(p.d, p.d.featlab)),
    "cat2dset": Case(lambda p: cat2dset(p.x.round())),
    "genclass": Case(lambda p: genclass(p.n, p.a.prior), axes="classes"),
    "gendatmm": Case(lambda p: gendatmm(p.n), axes=""),
}

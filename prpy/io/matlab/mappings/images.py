"""PRTools' trained ``histm``, and the image routines whose stored arguments are not prpy's."""

from typing import Any

import numpy as np

from prpy.core.mapping import Mapping
from prpy.images.histograms import Histograms, edges_between
from prpy.images.patches import im_patch
from prpy.io.matlab.mappings.functions import function_called
from prpy.io.matlab.mappings.parameters import ANY, finite, stated_size, unusable
from prpy.io.matlab.mappings.registry import builder
from prpy.io.matlab.mappings.routines import adapter, call
from prpy.io.matlab.values import Fields


@builder("histm")
def _histm(fields: Fields, is_first: bool) -> Mapping:
    data, outputs = fields["data"], stated_size(fields, "size_out")
    centres = finite(data[0] if isinstance(data, list) else data, "bins", ANY)
    if len(centres) < 2 or np.any(np.diff(centres) <= 0):
        raise unusable("its bins are not in rising order")
    if not outputs or outputs % len(centres):
        raise unusable(f"its histm does not give the {outputs} outputs that it states")
    return Histograms(edges_between(centres), outputs)


@adapter("im_fft")
def _im_fft(*post: Any) -> Mapping:
    return call("im_fft", [function_called(name) for name in post if name is not None] or None)


@adapter("im_patch")
def _im_patch(psize: Any = None, pnum: Any = None, kind: Any = None, *_: Any) -> Mapping:
    if kind != "user":
        return call("im_patch", psize, pnum, kind)
    centres, units = (pnum, "prtools") if np.max(pnum) <= 1 else (np.subtract(pnum, 1), "pixels")
    return im_patch(None, psize, centres, kind, units=units)

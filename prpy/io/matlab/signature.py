"""A pseudo-Euclidean signature, which DisTools keeps in two of a dataset's user fields."""

from typing import Any

import numpy as np

from prpy.core.arrays import are_whole
from prpy.core.errors import PrpyError
from prpy.core.signature import Signature
from prpy.io.matlab.values import vector_of

_COUNTS, _SPECTRUM = SIGNATURE_FIELDS = "pe_signature", "pe_spectrum"


def signature_from(user: dict[str, Any], n_features: int) -> Signature | None:
    """None if there is none, or if it is for other features: DisTools keeps it in a selection."""
    counts, spectrum = vector_of(user.get(_COUNTS)), vector_of(user.get(_SPECTRUM))
    if len(counts) != 2 or not are_whole(counts) or counts.min() < 0 or counts.sum() != n_features:
        return None
    signature = Signature.of(*map(int, counts))
    eigenvalues = np.concatenate(
        [-np.sort(-spectrum[spectrum > 0]), np.sort(spectrum[spectrum < 0])]
    )
    fits = np.array_equal(np.sign(eigenvalues), signature.signs) and np.isfinite(spectrum).all()
    return Signature.of_axes(eigenvalues.astype(np.float64)) if fits else signature


def signature_fields(signature: Signature | None) -> dict[str, np.ndarray]:
    """The user fields for it."""
    if signature is None:
        return {}
    if np.any(np.diff(signature.signs) > 0):
        raise PrpyError(
            "DisTools needs the positive axes of a pseudo-Euclidean space before the negative "
            "ones. Put them in that order: a[:, np.argsort(-a.signature.signs)]."
        )
    fields = {_COUNTS: signature.counts[None].astype(np.float64)}
    if signature.eigenvalues is not None:
        fields[_SPECTRUM] = -np.sort(-signature.eigenvalues)[:, None]
    return fields

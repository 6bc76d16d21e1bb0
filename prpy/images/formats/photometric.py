"""What the samples of a TIFF image mean: its photometric interpretation and its extra samples."""

from typing import Any

import numpy as np

from prpy.images.formats.refusals import RefusedImageError
from prpy.images.formats.samples import from_cmyk, from_palette, unpremultiplied, without_alpha

WHITE_IS_ZERO, RGB, PALETTE, CMYK, YCBCR, CIELAB = 0, 2, 3, 5, 6, 8
_PHOTOMETRIC_TAG = 262
_ASSOCIATED_ALPHA, _ALPHA = 1, (1, 2, 999)  # Corel Draw writes 999


def interpreted(samples: np.ndarray, series: Any) -> np.ndarray:
    """Grey values, colours or channels, from the ``(height, width, samples)`` of a series."""
    page = series.keyframe
    has_channels = any(
        name in "CE" and size > 1 for name, size in zip(series.axes, series.shape, strict=True)
    )
    if _is_indexed(page) and not has_channels:
        alpha = samples[..., 1] if _alpha_index(page, samples) == 1 else None
        return from_palette(samples[..., 0].view(f"u{samples.itemsize}"), _palette(page), alpha)
    samples, full = _filling_a_byte(samples, page.bitspersample)
    index = None if has_channels else _alpha_index(page, samples)
    if index is None or (_may_be_a_channel(page) and (samples[..., index] != full).any()):
        return _colours(samples, page, full)
    alpha = samples[..., index]
    others = samples[..., :-1] if index == samples.shape[2] - 1 else np.delete(samples, index, 2)
    if _ASSOCIATED_ALPHA in page.extrasamples:
        others = unpremultiplied(others, alpha, full)
    colours = _colours(others, page, full)
    shown = without_alpha(colours, alpha)
    if shown is colours and _has_default_alpha(page) and _is_unlike_opacity(alpha, full):
        return _colours(samples, page, full)
    return shown


def _is_indexed(page: Any) -> bool:
    """A table with fewer colours than there are values only tells how to display them."""
    return page.photometric == PALETTE and np.size(page.colormap) >= 3 * 2**page.bitspersample


def _alpha_index(page: Any, samples: np.ndarray) -> int | None:
    """Extra samples that are not declared as alpha, such as infrared, are bands."""
    if page.photometric == RGB and samples.shape[2] == 4 and not page.extrasamples:
        return 3  # older programs leave out the declaration
    first = samples.shape[2] - len(page.extrasamples)
    found = (first + j for j, kind in enumerate(page.extrasamples) if kind in _ALPHA)
    return next(found, None) if first > 0 else None


def _has_default_alpha(page: Any) -> bool:
    """``tifffile.imwrite`` declares any array of four planes as RGB and alpha."""
    is_by_tifffile = page.is_shaped or page.software.startswith("tifffile")
    return bool(is_by_tifffile and page.photometric == RGB and page.extrasamples == (2,))


def _may_be_a_channel(page: Any) -> bool:
    return _has_default_alpha(page) and (page.planarconfig == 2 or page.dtype.kind != "u")


def _is_unlike_opacity(alpha: np.ndarray, full: Any) -> bool:
    """Whether it varies, and hardly any pixel is opaque."""
    return bool(np.count_nonzero(alpha == full) < 0.02 * alpha.size and np.ptp(alpha))


def _filling_a_byte(samples: np.ndarray, bits: int | tuple[int, ...]) -> tuple[np.ndarray, Any]:
    """The samples, those of 2 to 7 bits stretched to 8 as in PNG, and their highest value."""
    if samples.dtype.kind in "fb":
        return samples, 1
    if samples.dtype.kind != "u" or isinstance(bits, tuple):  # tifffile has stretched RGB565
        return samples, np.iinfo(samples.dtype).max if samples.dtype.kind in "iu" else 1
    if bits >= 8:
        return samples, 2**bits - 1
    return np.linspace(0, 255, 2**bits).round().astype(np.uint8)[samples], 255


def _palette(page: Any) -> np.ndarray:
    palette = np.reshape(page.colormap, (3, -1)).T
    if page.bitspersample > 8:
        return palette
    # The entries have 16 bits, but some programs write 8-bit values in them.
    return (palette >> 8 if palette.max() > 255 else palette).astype(np.uint8)


def _colours(samples: np.ndarray, page: Any, full: Any) -> np.ndarray:
    kind, bands = samples.dtype.kind, samples.shape[2]
    # Floats have no highest value. Without the tag, only a scan of one bit has white as zero.
    is_invertible = kind == "b" or (kind != "f" and _PHOTOMETRIC_TAG in page.tags)
    if page.photometric == WHITE_IS_ZERO and is_invertible:
        return np.subtract(full, samples, samples) if kind == "u" else np.invert(samples, samples)
    if page.photometric == CMYK and bands >= 4 and kind in "uf":
        colours = from_cmyk(samples[..., :4], full)
        return colours if bands == 4 else np.dstack([colours, samples[..., 4:]])
    if page.photometric == CIELAB and bands > 1:
        return _from_cielab(samples)
    return samples


def _from_cielab(samples: np.ndarray) -> np.ndarray:
    from PIL import Image

    if samples.itemsize > 1 or samples.shape[2] != 3:
        raise RefusedImageError(
            "CIELAB is read with three samples of 8 bits only. Save the image as RGB, or take "
            "the samples as they are: prdatafile(folder, readcmd=tifffile.imread)."
        )
    image = Image.frombytes("LAB", samples.shape[1::-1], samples.tobytes())
    return np.asarray(image.convert("RGB"))

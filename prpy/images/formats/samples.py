"""From the samples that a file stores to upright grey values or colours."""

import numpy as np

ORIENTATION_TAG = 274  # in TIFF and in EXIF
_SUBSAMPLE = np.s_[::16, ::16]  # settles most questions without a pass over all pixels


def upright(pixels: np.ndarray, orientation: object) -> np.ndarray:
    """A view in which row 0 is the top and column 0 the left. Unknown orientations count as 1."""
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    if orientation in (2, 3, 6, 7):
        pixels = pixels[:, ::-1]
    return pixels[::-1] if orientation in (3, 4, 7, 8) else pixels


def without_alpha(colours: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    """The colours, ``(height, width, bands)``, or for a drawing in one ink its opacity."""
    if _has_one_ink(colours[_SUBSAMPLE], alpha[_SUBSAMPLE]) and _is_drawing(colours, alpha):
        return np.repeat(alpha[..., None], colours.shape[2], axis=2)
    return colours


def _has_one_ink(colours: np.ndarray, alpha: np.ndarray) -> bool:
    visible = colours[alpha != 0]
    return bool((visible == visible[:1]).all())


def _is_drawing(colours: np.ndarray, alpha: np.ndarray) -> bool:
    """Whether the opacity shows something that the colours do not."""
    lowest, highest = alpha.min(), alpha.max()
    if lowest == highest:
        return False
    if (colours == colours[0, 0]).all():
        return True
    # Fully transparent pixels may have any colour. The colours then give only a silhouette.
    return bool(((alpha > lowest) & (alpha < highest)).any()) and _has_one_ink(colours, alpha)


def from_palette(indices: np.ndarray, palette: np.ndarray, alpha: np.ndarray | None) -> np.ndarray:
    """The colours, or grey values if the image has no others."""
    is_coloured = (palette != palette[:, :1]).any(axis=1)
    if is_coloured[indices[_SUBSAMPLE]].any() or (is_coloured.any() and is_coloured[indices].any()):
        colours = look_up(palette, indices)
    else:
        colours = look_up(palette[:, :1], indices)
    shown = colours if alpha is None else without_alpha(colours, alpha)
    return shown if shown is colours else shown[..., :1]


def look_up(table: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """``table[indices]``, by blocks of rows because NumPy widens the indices to 64 bits."""
    result = np.empty(indices.shape + table.shape[1:], table.dtype)
    step = max(2**16 // indices.shape[1], 1)
    for row in range(0, len(indices), step):
        table.take(indices[row : row + step], 0, result[row : row + step], "clip")
    return result


def from_cmyk(inks: np.ndarray, full: float) -> np.ndarray:
    """Red, green and blue without a colour profile, as Pillow computes them."""
    light = full - inks[..., 3:]
    if inks.dtype.kind == "f":
        return light * (full - inks[..., :3])
    product = (full - inks[..., :3]).astype(f"u{min(2 * inks.itemsize, 8)}") * light
    return ((product + full // 2) // full).astype(inks.dtype)


def unpremultiplied(colours: np.ndarray, alpha: np.ndarray, full: float) -> np.ndarray:
    """Colours that were stored multiplied by their opacity."""
    partial = (alpha > 0) & (alpha < full)
    restored = colours[partial].astype(float) * full / alpha[partial][:, None]
    colours[partial] = restored if colours.dtype.kind == "f" else np.minimum(restored, full)
    return colours

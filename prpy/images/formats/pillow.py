"""PNG, JPEG and the other formats that Pillow opens, at the depth that the file has."""

import io
from typing import Any, BinaryIO

import numpy as np

from prpy.images.formats.refusals import (
    RefusedImageError,
    check_size,
    damaged,
    several_images,
    too_large,
)
from prpy.images.formats.samples import (
    ORIENTATION_TAG,
    from_palette,
    look_up,
    upright,
    without_alpha,
)

HEADER_SIZE = 2**16  # bytes; a smaller file is decoded from memory, which saves system calls
PNG_DEPTH = 24  # where its header has the bits per sample
_CODESTREAM_START = b"\xff\x4f\xff\x51"  # of JPEG 2000
_CODESTREAM_DEPTH = 42  # bytes from there to the depth of the first component
_PLAIN_MODES = ("1", "L", "RGB", "F", "LA", "RGBA")


def read_with_pillow(file: BinaryIO, header: bytes) -> np.ndarray:
    """The upright image in an open file."""
    from PIL import Image, UnidentifiedImageError

    if len(header) < HEADER_SIZE:
        file = io.BytesIO(header)
    try:
        image = Image.open(file)
    except Image.DecompressionBombError:
        limit = 2 * (Image.MAX_IMAGE_PIXELS or 0)
        raise too_large(f"it has more than Pillow's limit of {limit:,} pixels") from None
    except UnidentifiedImageError:
        raise damaged("no known image format") from None
    _check_header(image)
    pixels = deep_samples(image, file, header)
    if pixels is None:
        pixels = _pixels(image)
    if pixels.ndim == 3 and pixels.shape[2] in (2, 4):
        pixels = without_alpha(pixels[..., :-1], pixels[..., -1])
    return upright(pixels, _orientation(image)) if "exif" in image.info else pixels


def _check_header(image: Any) -> None:
    if image.format == "EPS":  # Pillow would run it
        raise RefusedImageError("it is a PostScript program. Save the picture as PNG or TIFF.")
    check_size((image.height, image.width, len(image.getbands())))
    # After its photo a camera's MPO has previews or a depth map, and a PSD has its layers.
    if getattr(image, "is_animated", False) and image.format not in ("MPO", "PSD"):
        raise several_images(f"{image.n_frames} frames", 'PIL.Image.open(path).convert("RGB")')


def _orientation(image: Any) -> object:
    from PIL import Image

    exif = Image.Exif()
    try:
        exif.load(image.info["exif"])
        return exif.get(ORIENTATION_TAG)
    except Exception:  # a viewer, too, shows a photo whose EXIF is broken
        return None


def _pixels(image: Any) -> np.ndarray:
    if image.mode in _PLAIN_MODES:
        return np.asarray(image)
    if image.mode in ("P", "PA"):
        return _palette_pixels(image)
    if not image.mode.startswith("I"):
        return np.asarray(image.convert("RGB"))
    # Pillow widens 16-bit PGM to 32 bits, and its older releases PNG too.
    widened = image.mode == "I" and image.format in ("PPM", "PNG")
    return np.asarray(image).astype(np.uint16) if widened else np.asarray(image)


def _palette_pixels(image: Any) -> np.ndarray:
    samples = np.asarray(image)
    entries = np.reshape(image.getpalette("RGBA") or [], (-1, 4))
    palette = np.full((256, 4), (0, 0, 0, 255), np.uint8)
    palette[: len(entries)] = entries
    if image.mode == "PA":
        return from_palette(samples[..., 0], palette[:, :3], samples[..., 1])
    transparency = image.info.get("transparency")
    if isinstance(transparency, bytes):
        palette[: len(transparency), 3] = list(transparency[:256])
    elif transparency is not None:
        palette[transparency : transparency + 1, 3] = 0
    alpha = look_up(palette[:, 3], samples) if palette[:, 3].min() < 255 else None
    return from_palette(samples, palette[:, :3], alpha)


def deep_samples(image: Any, file: BinaryIO, header: bytes) -> np.ndarray | None:
    """The samples, if Pillow would cut them to fewer bits."""
    if image.format == "PNG" and header[PNG_DEPTH] == 16 and image.mode in ("RGB", "RGBA", "LA"):
        import imagecodecs

        file.seek(0)
        return imagecodecs.png_decode(file.read())
    if image.format == "PPM" and image.mode == "RGB":
        return _deep_ppm(image, file, header)
    if image.format == "JPEG2000":
        return _deep_jpeg2000(image, file)
    return None


def _deep_ppm(image: Any, file: BinaryIO, header: bytes) -> np.ndarray | None:
    """Pillow keeps 16 bits of a grey image, so it is given the samples as one of triple width."""
    from PIL import Image

    decoder, _, offset, arguments = image.tile[0]
    if decoder == "raw" or (maximum := arguments[-1]) < 256:
        return None
    magic = b"P5" if header.startswith(b"P6") else b"P2"
    file.seek(offset)
    content = b"%s %d %d %d\n" % (magic, 3 * image.width, image.height, maximum) + file.read()
    grey = Image.OPEN["PPM"][0](io.BytesIO(content), "")  # past the limit on pixels, checked before
    return _pixels(grey).reshape(image.height, image.width, 3)


def _deep_jpeg2000(image: Any, file: BinaryIO) -> np.ndarray | None:
    file.seek(0)
    content = file.read()
    start = content.find(_CODESTREAM_START)
    bits = (content[start + _CODESTREAM_DEPTH] & 0x7F) + 1 if start >= 0 else 0
    if bits <= (16 if image.mode == "I;16" else 8) or image.mode == "CMYK":
        return None
    import imagecodecs

    samples = imagecodecs.jpeg2k_decode(content)
    # Pillow fills the 16 bits of a grey image in this way.
    return samples << (16 - bits) if samples.dtype == np.uint16 and bits < 16 else samples

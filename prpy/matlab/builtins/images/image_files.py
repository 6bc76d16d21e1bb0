"""Reading and writing image files, with the pixels as they are stored."""

from pathlib import Path
from typing import Any

import numpy as np

from prpy.core.file_errors import cannot_read
from prpy.images.formats.pillow import HEADER_SIZE, PNG_DEPTH, deep_samples
from prpy.matlab.builtins.images.image_classes import as_image, rescaled
from prpy.matlab.builtins.numeric_arguments import named_options
from prpy.matlab.runtime import session
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_int, as_text, empty

_FORMATS = {"jpg": "JPEG", "jpeg": "JPEG", "tif": "TIFF", "tiff": "TIFF", "png": "PNG"}
_FORMATS |= {"bmp": "BMP", "gif": "GIF", "pbm": "PPM", "pgm": "PPM", "ppm": "PPM", "pnm": "PPM"}
_MODES = ("1", "L", "LA", "P", "RGB", "RGBA", "CMYK", "F", "I", "I;16", "I;16B")


@builtin()
def imread(name: Value, option: Value = None) -> tuple[Value, ...]:
    """The pixels, the colour map and the opacity. The option is a format or a page."""
    from PIL import Image, UnidentifiedImageError

    name = as_text(name, "the name of the file")
    if "://" in name:
        raise UnsupportedError("downloads are refused. Save the image, and give its path.")
    path = session.find_file(name)
    if path is None and isinstance(option, str):
        path = session.find_file(f"{name}.{option}")
    if path is None:
        raise MatlabError(
            f"the file {name} does not exist.", "MATLAB:imagesci:imread:fileDoesNotExist"
        )
    page = 1 if option is None or isinstance(option, str) else as_int(option, "the page")
    try:
        with open(path, "rb") as file:
            header = file.read(HEADER_SIZE)
            image = Image.open(file, formats=sorted({*_FORMATS.values()}))
            image.seek(page - 1)
            return _contents(image, file, header)
    except UnidentifiedImageError:
        raise UnsupportedError(f"{name} is no PNG, JPEG, TIFF, BMP, GIF or PNM file.") from None
    except OSError as error:
        raise MatlabError(cannot_read(path, error)) from None
    except (EOFError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise MatlabError(f"cannot read {name}: {error}") from None


def _contents(image: Any, file: Any, header: bytes) -> tuple[Value, ...]:
    is_rescaled = image.format == "PNG" and image.mode == "L" and header[PNG_DEPTH] < 8
    is_animation = image.format == "GIF" and image.is_animated
    if image.mode not in _MODES or is_rescaled or is_animation:
        raise UnsupportedError(f"cannot read this kind of {image.format} file as MATLAB does.")
    if image.format == "TIFF" and image.mode != "P":
        import tifffile  # which keeps the depth of colours

        file.seek(0)
        page = tifffile.TiffFile(file).pages[image.tell()]
        pixels = page.asarray()
        return np.moveaxis(pixels, 0, 2) if page.axes == "SYX" else pixels, empty(), empty()
    if (pixels := deep_samples(image, file, header)) is None:
        pixels = np.array(image, np.uint16 if image.mode.startswith("I") else None)
    if image.mode == "P":
        return pixels, np.reshape(image.getpalette(), (-1, 3)) / 255, empty()
    if image.mode.endswith("A"):
        return pixels[..., :-1], empty(), pixels[..., -1]
    return pixels.view(np.uint8) != 0 if image.mode == "1" else pixels, empty(), empty()


@builtin()
def imwrite(picture: Value, name: Value, *options: Value) -> None:
    from PIL import Image

    if not isinstance(name, str):
        raise UnsupportedError("cannot write a colour map. Convert the image to RGB first.")
    image, path = as_image(picture), Path(name)
    suffix = as_text(options[0], "the format") if len(options) % 2 else path.suffix[1:]
    given = named_options(options[len(options) % 2 :], quality=75)
    if (kind := _FORMATS.get(suffix.lower())) is None:
        raise UnsupportedError(f"cannot write '{suffix}'. It writes {', '.join(_FORMATS)}.")
    if image.shape[2:] not in ((), (3,)) or not image.size:
        raise MatlabError("an image has pixels, and one band or three.")
    if image.dtype == np.uint16 and (image.ndim == 3 or kind not in ("PNG", "TIFF")):
        raise UnsupportedError("writes 16 bits for grey PNG and TIFF only. Use im2uint8.")
    is_bilevel = image.dtype == bool and image.ndim == 2 and kind != "JPEG" and suffix != "pgm"
    pixels = image if is_bilevel or image.dtype == np.uint16 else rescaled(image, "u1")
    quality = {"quality": as_int(given["quality"], "the quality")} if kind == "JPEG" else {}
    try:
        Image.fromarray(np.ascontiguousarray(pixels)).save(path, kind, **quality)
    except OSError as error:
        raise MatlabError(f"cannot write {name}: {error.strerror or error}.") from None

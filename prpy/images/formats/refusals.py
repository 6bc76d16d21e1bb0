"""Refusing an image file: for too many pixels, for more than one image, or for damage."""

import math

from prpy.core.errors import PrpyError
from prpy.core.memory import check_memory
from prpy.images.stacks import size_text

MAX_VALUES = 2**29  # over all bands and pages of a file: 4 GiB as floats
_IN_PARTS = "Cut it into tiles, or give prdatafile a readcmd that reads a part of it."


class RefusedImageError(PrpyError):
    """The cause and a remedy. ``read`` puts the path before them."""


def too_large(cause: str) -> RefusedImageError:
    return RefusedImageError(f"{cause}. {_IN_PARTS}")


def check_size(shape: tuple[int, ...]) -> None:
    if math.prod(shape) > MAX_VALUES:
        raise too_large(f"it holds {size_text(shape)} values, and the limit is {MAX_VALUES:,}")
    if math.prod(shape) > 2**24:
        try:
            check_memory(2 * math.prod(shape), f"its {size_text(shape)} values", _IN_PARTS)
        except PrpyError as error:
            raise RefusedImageError(*error.args) from None


def several_images(contents: str, example: str, advice: str = "") -> RefusedImageError:
    """The example is an expression in ``path`` that gives one image."""
    return RefusedImageError(
        f"it holds {contents}, but an object is one image, with its channels as bands. {advice}"
        "Save each image in a file of its own, or say how to make one of them, as in "
        f"prdatafile(folder, readcmd=lambda path: {example})."
    )


def damaged(detail: str) -> RefusedImageError:
    return RefusedImageError(
        f"it is damaged, cut off or of an unsupported kind ({detail}). Repair or remove the file, "
        "or give prdatafile a function that reads it."
    )

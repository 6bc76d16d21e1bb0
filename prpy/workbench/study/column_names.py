"""What a column's name says about its role."""

import re

_IMAGE = re.compile(r"\b(image|img|fov|field of view|file ?name)s?( name| id| number| nr| no)?$")
_GROUPING = re.compile(
    r"\b(dish|plate|well|slide|batch|patient|subject|donor|animal|mouse|participant|replicate"
    r"|session|experiment|specimen|sample|site|run)(s| name| id| number| nr| no)?$"
)


def words(name: str) -> str:
    return " ".join(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def names_group(name: str) -> bool:
    """Whether the name suggests a group of rows, such as an image, a dish or a patient."""
    text = words(name)
    return " per " not in text and bool(_IMAGE.search(text) or _GROUPING.search(text))


def names_image(name: str) -> bool:
    """Whether the name suggests an image or a field of view."""
    return bool(_IMAGE.search(words(name)))

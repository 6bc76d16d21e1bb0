"""What a column's name says about its role."""

import re

_IMAGE = re.compile(
    r"\b(image|img|picture|photo|fov|field of view|file ?name)s?( name| id| number| nr| no)?$"
)


def words(name: str) -> str:
    return " ".join(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def names_image(name: str) -> bool:
    """Whether the name suggests an image or a field of view."""
    return bool(_IMAGE.search(words(name)))


def _has(name: str, pattern: str) -> bool:
    return bool(re.search(rf"\b(?:{pattern})\b", words(name)))


def names_measurement(name: str) -> bool:
    """Whether the name is that of something counted, graded or measured."""
    return name.startswith("#") or _has(
        name,
        r"^(?:n|num|total) \w+|(?:number|no|nr) of|counts?|"
        "grade|score|stage|rating|severity|foci|puncta|spots|sites|age|area|size|length|width"
        r"|height|weight|mass|volume|diameter|intensity|ratio|\w*lifetime|tau|decay",
    )


def names_dose(name: str) -> bool:
    """Whether the name is that of a dose, which is given and not measured."""
    return _has(name, "doses?(?! response)|dosage|dosis|moi|dilution")


def names_concentration(name: str) -> bool:
    """Whether the name says so, or has such a unit; 'uM' is one, and 'um' is a length."""
    unit = re.search(r"(?<![A-Za-z])([muµμnp]M|Gy|mg[\W_]+(per[\W_]+)?kg)(?![A-Za-z])", name)
    return bool(unit) or _has(name, "conc|concentration")


def names_setting(name: str) -> bool:
    """Whether the name, over a few recurring numbers, is that of a dose, a code or a setting."""
    others = "code|coded|encoded|setting|exposure|gain|laser|treated|label"
    return names_dose(name) or names_concentration(name) or _has(name, others)


def _without_units(name: str) -> str:
    units = r"\b(?:[mun]?s|secs?|seconds|min|minutes|h|hrs?|hours|days|in|of|at|utc|no|nr|number)\b"
    return " ".join(re.sub(units, "", words(name)).split())


def names_acquisition(name: str) -> bool:
    """Whether the name can only mean when, or in which turn, a row was measured."""
    return bool(
        re.fullmatch(
            r"(?:.* )?(?:time ?stamp|date|date ?time|acquired|recorded|since start)"
            r"|(?:.* )?(?:unix ?time|epoch time)"
            r"|(?:time )?elapsed(?: time)?|frame(?: index| idx)?|time (?:acq|acquisition)"
            r"|(?:acq|acquisition|injection|run|measurement) (?:order|index)"
            r"|(?:acq|acquisition)(?: time)?|t acq",
            _without_units(name),
        )
    )


def names_time(name: str) -> bool:
    """Whether the name says 'time' or 'order' and no more, as a clock's may and a latency's too."""
    pattern = "t|(start )?time( day)?|zeit|when|clock|day|hour|"
    pattern += "order|index|idx|seq|sequence|counter|event|"
    return bool(words(name) and re.fullmatch(pattern, _without_units(name)))

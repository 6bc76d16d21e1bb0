"""The names of the page's controls, and the library's messages in those names."""

import re
from typing import Any

from prpy.workbench.study import CLASSIFIERS, SAMPLINGS, TUNINGS

# By the keyword of Study, Style or open_table that the control sets.
LABELS = {
    "sep": "Separator",
    "decimal": "Decimal mark",
    "dayfirst": "Dates",
    "encoding": "Encoding",
    "header": "Row with the column names",
    "sheet": "Sheet of a workbook",
    "categories": "Columns that are categories",
    "ident": "Column that identifies the rows",
    "spellings": "Values that differ only in spelling",
    "filters": "Filter the rows by",
    "by": "Form the classes from",
    "task": "Tell apart",
    "positive": "Positive class",
    "features": "Use only",
    "include": "Also use",
    "without": "Leave out",
    "groups": "Keep together",
    "train_share": "Rows to train on, in %",
    "test": "Or test on rows chosen by",
    "results_by": "Give results for each",
    "permutations": "Permutations for a p-value",
    "repeats": "Repeats of a cross-validation",
    "folds": "Folds",
    "shuffles": "Shuffles per feature",
    "seed": "Seed",
    "classifier": "Classifier",
    "all_classifiers": "Also test the other classifiers",
    "tune": "Tune the thresholds for",
    "sampling": "Even out the classes",
    "balanced": "Give small classes more weight",
    "refit": "Refit the model on all rows",
    "axis_size": "Axis font size",
    "legend_size": "Legend font size",
    "top": "Features shown",
    "width": "Width in mm",
    "height": "Height in mm",
    "dpi": "Pixels per inch of a PNG",
}
OPTIONS: dict[str, dict[Any, str]] = {
    "sep": {
        None: "Detect",
        ",": "Comma",
        ";": "Semicolon",
        "\t": "Tab",
        "|": "Bar",
        ":": "Colon",
        " ": "Space",
    },
    "decimal": {None: "Detect", ".": "Point", ",": "Comma"},
    "dayfirst": {None: "Detect", True: "Day first", False: "Month first"},
    "encoding": {None: "utf-8"}
    | {name: name for name in ("cp1252", "latin-1", "utf-16", "cp1250", "gb18030", "shift-jis")},
    "spellings": {None: "Ask", "merge": "Merge them", "keep": "Keep them apart"},
    "groups": {"auto": "Automatic", "none": "Nothing: split row by row", "own": "Chosen columns"},
    "tune": dict(TUNINGS),
    "sampling": dict(SAMPLINGS),
}

_TEXT = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_LITERAL = rf"{_TEXT}|(?:\w*\(|\[)(?:{_TEXT}|[^'\")\]])*[)\]]+|\w+(?:\.\d+)?"
_KEYWORD = rf"(?:\b(?P<verb>[Pp]ass|[Gg]ive) )?\b(?P<name>{'|'.join(LABELS)})=(?P<value>{_LITERAL})"
_TITLES = {kind.__name__: kind.title.lower() for kind in CLASSIFIERS.values()}
_CALL = rf"\b(?P<kind>{'|'.join(_TITLES)})\([^()]*\)"
# Quoted names are the user's own text, and are passed over.
_SYNTAX = re.compile(rf"{_KEYWORD}|{_CALL}|(?<!\w)(?:{_TEXT})")
# Remedies that only a program or a terminal can follow, and what the page has in their place.
_REMEDIES = {
    r"Read it with [\w. ]+ in Python, or export": "Export",
    r", or in Python open a folder of pictures with prdatafile": "",
    r"Save one with prpy classify.*": "Save one with “Model”, under “Download”.",
    rf", as in by=(?:{_TEXT})": f" under “{LABELS['by']}”",
}


def control(name: str) -> str:
    return f"“{LABELS[name]}”"


def _in_words(match: re.Match[str]) -> str:
    if match["kind"]:
        return f"this {_TITLES[match['kind']]}"
    if not (name := match["name"]):
        return match[0]
    options = {repr(value): f"“{text}”" for value, text in OPTIONS.get(name, {}).items()}
    options |= {"True": "a tick", "False": "no tick"} if name not in OPTIONS else {}
    value = match["value"]
    words = options.get(value) or ", ".join(re.findall(_TEXT, value)) or value
    verb = match["verb"] and ("Choose " if match["verb"].istitle() else "choose ")
    is_last = f"{name}=" not in match.string[match.end() :]
    return f"{verb or ''}{words}" + f" under {control(name)}" * is_last


def with_controls(message: str) -> str:
    """A message of the library as a sentence, with controls in place of keyword arguments."""
    for remedy, on_the_page in _REMEDIES.items():
        message = re.sub(remedy, on_the_page, message)
    message = _SYNTAX.sub(_in_words, message)
    return message[:1].upper() + message[1:]

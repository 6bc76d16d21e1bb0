"""From a translation to Python's code."""

import ast
from types import CodeType

from prpy.matlab.runtime.errors import SourceError
from prpy.matlab.translator.interface import Translation


def compiled(translation: Translation, file: str) -> CodeType:
    """Python's code for a translation, so that a traceback shows the lines of the .m file."""
    lines = [1, *(max(line, 1) for line in translation.lines)]
    try:
        tree = ast.parse(translation.text)
    except SyntaxError as error:
        line = lines[min(error.lineno or 0, len(lines) - 1)]
        raise SourceError(f"Python cannot read the translation: {error.msg}.", file, line) from None
    for node in ast.walk(tree):
        if "lineno" in (place := vars(node)):
            line = lines[place["lineno"]]
            place.update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
    try:
        return compile(tree, file, "exec")
    except SyntaxError as error:
        message = f"Python cannot run the translation: {error.msg}."
        raise SourceError(message, file, error.lineno or 1) from None
